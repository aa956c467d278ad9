//! What each row draws along the time axis.

use std::ops::Range;

use egui::{Align2, Color32, Painter, Rangef, Rect, Shape, Stroke, pos2, vec2};
use netinput_analysis::edit::Track;
use netinput_analysis::summary::{Cell, Signal};
use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::input::Kind;
use netinput_formats::trace::{Focus, Trace, in_ticks};
use netinput_formats::{PlayerId, Slot, Tick, Value};

use super::super::session::{Footage, Marks, Session};
use super::canvas::{Canvas, Heights};
use super::film;
use super::rows::Row;
use crate::theme::{Icon, Palette, SmallText as _, ValueStyle, small_font};
use crate::widgets::TimeAxis;

/// The most points in a plot. Between them it is a straight line.
const PLOT_POINTS: f64 = 400.0;
/// From this many points to a tick, runs have their values written on them.
const WRITTEN: f64 = 5.0;
/// The buttons that a folded player's row has room for.
const FOLDED_BUTTONS: usize = 4;
/// How many ticks after a change of focus are searched for the releases that it forced.
const LATE_TICKS: u64 = 60;

/// Draws rows. What goes on the painter lies over what goes on the canvas.
pub struct Lanes<'a> {
    pub canvas: Canvas,
    pub painter: &'a Painter,
    pub palette: &'static Palette,
    pub axis: TimeAxis,
}

/// A value in a few characters.
pub fn brief(value: &Value) -> String {
    match value.as_f64() {
        Some(float) if matches!(value, Value::F32(_) | Value::F64(_)) => match float.abs() {
            1e7.. => format!("{float:.1e}"),
            100.0.. => format!("{float:.1}"),
            _ => format!("{float:.3}"),
        },
        _ => value.to_string(),
    }
}

/// The ticks at which the pinned fields are read for a view, and how far apart they are.
pub fn plotted_ticks(trace: &Trace, axis: TimeAxis) -> (Vec<Tick>, u64) {
    let all = trace.ticks();
    let shown = axis.shown();
    let stride = ((axis.view.span / PLOT_POINTS).ceil() as u64).next_power_of_two();
    // Ticks this far apart fall on saved states, so that a wide view runs no tick at all.
    let steps = (Tick(shown.start) - all.start) / stride..=(Tick(shown.end) - all.start) / stride + 1;
    let mut ticks: Vec<Tick> =
        steps.map(|step| (all.start + (step * stride).saturating_sub(1)).min(all.end - 1)).collect();
    ticks.dedup();
    (ticks, stride)
}

impl Lanes<'_> {
    pub fn row(&mut self, session: &mut Session, row: Row, up: Rangef, open: bool) {
        let axis = self.axis;
        let trace = session.editor.trace().clone();
        match row {
            Row::Plot(pin) => self.plot(session, pin, up),
            Row::Rollbacks => {
                if let Some(depths) = session.summaries.marks(&trace, Marks::Rollbacks) {
                    self.canvas.columns(depths, axis, up.shrink(2.0), self.palette.faint);
                }
            }
            Row::Slot(slot) => self.slot(session, slot, up, open),
            Row::Track(track) => self.track(session, track, up),
            Row::Devices(player) if !open => self.events(&trace, player, up),
            Row::Film => {
                if let Footage::Open(reel) = &mut session.footage {
                    film::strip(self.painter, &trace, reel, axis, up);
                }
            }
            Row::Focus => film::focus(self.painter, self.palette, &trace, axis, up),
            Row::Devices(_) | Row::Quiet(..) => {}
            Row::Control(player, control) => self.control(session, player, control, up),
        }
    }

    fn slot(&mut self, session: &mut Session, slot: Slot, up: Rangef, open: bool) {
        let axis = self.axis;
        let palette = self.palette;
        let color = self.palette.slot(slot);
        let trace = session.editor.trace();
        let summaries = &mut session.summaries;
        let band = up.shrink(2.0);
        let edge = Rangef::new(up.min + 2.0, up.min + 5.0);
        if let Some(player) = slot.player() {
            self.canvas.marks(
                summaries.marks(trace, Marks::Present(player)),
                axis,
                band,
                color.gamma_multiply(0.14),
            );
        }
        let buttons = Track::all_of(trace, slot).filter(|track| !open && track.lane(trace).is_button());
        for (track, place) in buttons.take(FOLDED_BUTTONS).zip(0_u8..) {
            let top = band.min + 2.0 + 4.0 * f32::from(place);
            if let Some(summary) = summaries.track(trace, track) {
                let bars = self.canvas.bars(axis, Rangef::new(top, top + 2.5), color);
                summary.cells(Signal::of(trace, track), axis.scale(), axis.shown(), bars);
            }
        }
        self.canvas.marks(summaries.marks(trace, Marks::Edited(slot)), axis, edge, palette.accent);
        let Some(player) = slot.player() else { return };
        let foot = Rangef::new(band.max - 6.0, band.max);
        match summaries.marks(trace, Marks::Late(player)) {
            Some(late) if axis.width >= WRITTEN => {
                self.spans(ValueStyle::Guessed, foot, |give| late.cells(0, axis.shown(), give))
            }
            late => self.canvas.marks(late, axis, foot.shrink(1.0), palette.faint),
        }
        let shown = Tick(axis.shown().start)..Tick(axis.shown().end);
        let commands = in_ticks(&trace.body.commands, &shown, |command| command.tick);
        if commands.len() > axis.across.span() as usize / 16 {
            self.canvas.marks(
                summaries.marks(trace, Marks::Commands(player)),
                axis,
                band.shrink(5.0),
                palette.text,
            );
        } else {
            for command in commands.iter().filter(|command| command.player == player) {
                diamond(self.painter, pos2(axis.middle(command.tick), up.center()), palette.text);
            }
        }
        let comings = in_ticks(&trace.body.presence, &shown, |change| change.tick).iter();
        let mut free = f32::MIN;
        for change in comings.filter(|change| change.player == player) {
            let x = axis.x(change.tick.0 as f64);
            let side = if change.joined { 6.0 } else { -6.0 };
            if x >= free {
                let corners =
                    vec![pos2(x, band.min + 3.0), pos2(x + side, up.center()), pos2(x, band.max - 3.0)];
                self.painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
                free = x + 2.0;
            }
        }
    }

    fn track(&mut self, session: &mut Session, track: Track, up: Rangef) {
        let axis = self.axis;
        let color = self.palette.slot(track.slot);
        let trace = session.editor.trace();
        let summaries = &mut session.summaries;
        let lane = track.lane(trace);
        let signal = Signal::of(trace, track);
        let Some(summary) = summaries.track(trace, track) else { return };
        if lane.is_button() {
            summary.cells(signal, axis.scale(), axis.shown(), self.canvas.bars(axis, up.shrink(3.0), color));
        } else {
            let heights = Heights::of_track(trace, track, summary.whole(), up.shrink(3.0));
            summary.cells(signal, axis.scale(), axis.shown(), self.canvas.curve(axis, heights, color));
            if axis.width >= WRITTEN {
                summary.cells(signal, 0, axis.shown(), |time, cell| {
                    let word = track.word(trace, Tick(time.start));
                    if word != track.default_word(trace) || matches!(lane.kind, Kind::Enum(_)) {
                        self.write_on(axis, &time, up, cell, heights, || brief(&lane.kind.value(word)));
                    }
                });
            }
        }
        match summaries.mended(track) {
            Some(mended) if axis.width >= WRITTEN => {
                self.spans(ValueStyle::Changed, Rangef::new(up.max - 4.5, up.max - 0.5), |give| {
                    mended.cells(0, axis.shown(), give)
                })
            }
            mended => {
                self.canvas.marks(mended, axis, Rangef::new(up.max - 2.5, up.max - 0.5), self.palette.warning)
            }
        }
    }

    /// A stroke for each event, where they are far enough apart to tell.
    fn events(&mut self, trace: &Trace, player: PlayerId, up: Rangef) {
        let shown = self.axis.shown();
        let axis = self.axis.in_micros(trace.header.tick_rate);
        let events =
            in_ticks(&trace.body.events[player.index()], &(Tick(shown.start)..Tick(shown.end + 1)), |e| {
                e.tick
            });
        if events.len() > axis.across.span() as usize / 2 {
            let hint = format!("{} raw events here. Zoom in, or unfold them by control.", events.len());
            self.painter.small_text(
                pos2(axis.across.min + 6.0, up.center()),
                Align2::LEFT_CENTER,
                hint,
                self.palette.faint,
            );
            return;
        }
        for latched in events {
            let x = axis.x(latched.event.time.0 as f64);
            let is_button = latched.event.control.kind() == ControlKind::Button;
            let (inset, color) =
                if is_button { (3.0, self.palette.player(player)) } else { (6.0, self.palette.faint) };
            self.canvas.fill(Rangef::new(x - 0.6, x + 0.6), up.shrink(inset), color);
        }
    }

    fn control(&mut self, session: &mut Session, player: PlayerId, control: Control, up: Rangef) {
        let trace = session.editor.trace();
        let axis = self.axis.in_micros(trace.header.tick_rate);
        let color = self.palette.player(player);
        let Some(series) = session.summaries.marks(trace, Marks::Control(player, control)) else { return };
        if control.index() < Control::AXES {
            let heights = Heights::of(series.whole(), up.shrink(2.0));
            return series.cells(axis.scale(), axis.shown(), self.canvas.curve(axis, heights, color));
        }
        self.forced_releases(trace, player, control, up);
        let close = self.axis.width >= WRITTEN;
        series.cells(
            if close { 0 } else { axis.scale() },
            axis.shown(),
            self.canvas.bars(axis, up.shrink(2.0), color),
        );
        if close {
            let shown = axis.shown();
            series.cells(0, shown.clone(), |time, cell| {
                let across = axis.extent(&time);
                if cell.max > 0.0 && across.span() > 56.0 && shown.start < time.start && time.end < shown.end
                {
                    let held = format!("{:.1} ms", (time.end - time.start) as f64 / 1000.0);
                    self.painter.small_text(
                        pos2(across.center(), up.center()),
                        Align2::CENTER_CENTER,
                        held,
                        self.palette.on_accent,
                    );
                }
            });
        }
    }

    /// A cross at the end of each press that the recorder ended, and not the tester.
    fn forced_releases(&self, trace: &Trace, player: PlayerId, control: Control, up: Rangef) {
        let axis = self.axis.in_micros(trace.header.tick_rate);
        let events = &trace.body.events[player.index()];
        for change in
            film::changes_in_view(trace, self.axis).iter().filter(|change| change.focus != Focus::Held)
        {
            // A release that was heard late is in a later tick than its time's.
            let near = in_ticks(events, &(change.tick..change.tick + LATE_TICKS), |latched| latched.tick);
            let mut released =
                near.iter().map(|latched| latched.event).filter(|event| event.control == control);
            if released
                .any(|event| event.time == change.time && Focus::forcing(&trace.body.focus, &event).is_some())
            {
                let center = pos2(axis.x(change.time.0 as f64) + 5.0, up.center());
                Icon::Close.paint(self.painter, center, 10.0, self.palette.warning);
            }
        }
    }

    fn plot(&mut self, session: &mut Session, pin: usize, up: Rangef) {
        let (ticks, stride) = plotted_ticks(session.trace(), self.axis);
        session.replay.plot(&ticks);
        let known = ticks.iter().filter_map(|&tick| {
            Some((tick, session.replay.point(pin, tick)?.filter(|value| value.is_finite())))
        });
        let points: Vec<(Tick, Option<f64>)> = known.collect();
        let values = points.iter().filter_map(|point| point.1);
        let Some((low, high)) = values.clone().reduce(f64::min).zip(values.reduce(f64::max)) else { return };
        let y = |value: f64| {
            up.max
                - 5.0
                - if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 } * (up.span() - 10.0)
        };
        let x = |tick: Tick| {
            self.axis.across.min + ((tick.0 as f64 + 0.5 - self.axis.view.start) * self.axis.width) as f32
        };
        for part in points.split(|point| point.1.is_none()) {
            let line = part.iter().filter_map(|&(tick, value)| Some(pos2(x(tick), y(value?))));
            self.painter.line(line.collect(), Stroke::new(1.5, self.palette.accent));
        }
        let every = if stride > 1 { format!("  ·  read every {stride} ticks") } else { String::new() };
        let [low, high] = [low, high].map(|end| {
            if end.fract() == 0.0 && end.abs() < 1e7 { end.to_string() } else { brief(&end.into()) }
        });
        let range = format!("{low} to {high}{every}");
        let text = self.painter.layout_no_wrap(range, small_font(), self.palette.weak);
        let corner = pos2(self.axis.across.max - 14.0 - text.size().x, up.min + 1.0);
        self.painter.rect_filled(
            Rect::from_min_size(corner, text.size()).expand2(vec2(3.0, 0.0)),
            3.0,
            self.palette.sunken.gamma_multiply(0.85),
        );
        self.painter.galley(corner, text, self.palette.weak);
    }

    /// Paints a style's pattern wherever the cells are not 0.
    fn spans(&self, style: ValueStyle, up: Rangef, cells: impl FnOnce(&mut dyn FnMut(Range<u64>, Cell))) {
        cells(&mut |time, cell| {
            if cell.max > 0.0 {
                style.paint_span(
                    self.painter,
                    Rect::from_x_y_ranges(self.axis.extent(&time), up),
                    style.color(self.palette),
                );
            }
        });
    }

    /// Writes a run's value beside its line, if it has room.
    fn write_on(
        &self,
        axis: TimeAxis,
        time: &Range<u64>,
        up: Rangef,
        cell: Cell,
        heights: Heights,
        text: impl FnOnce() -> String,
    ) {
        let across = axis.extent(time).intersection(axis.across);
        if across.span() > 30.0 {
            let text = self.painter.layout_no_wrap(text(), small_font(), self.palette.text);
            let above = cell.is_empty() || heights.y(cell.max) > up.center();
            let top = if above { up.min } else { up.max - text.size().y };
            if text.size().x + 6.0 < across.span() {
                self.painter.galley(pos2(across.min + 3.0, top), text, self.palette.text);
            }
        }
    }
}

/// The mark of a command.
pub fn diamond(painter: &Painter, center: egui::Pos2, color: Color32) {
    let corners = [vec2(0.0, -4.5), vec2(4.5, 0.0), vec2(0.0, 4.5), vec2(-4.5, 0.0)];
    painter.add(Shape::convex_polygon(corners.map(|corner| center + corner).into(), color, Stroke::NONE));
}
