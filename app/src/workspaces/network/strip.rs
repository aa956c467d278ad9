//! The Sent and used panel: each player's late ticks, and the followed player's fields as they
//! were sent, over what the match used.

use std::ops::Range;

use egui::{
    Align2, Color32, Painter, Pos2, Rangef, Rect, Response, ScrollArea, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use netinput_analysis::edit::overlap;
use netinput_analysis::findings::FindingKind;
use netinput_formats::input::{Lane, Word};
use netinput_formats::text::{counted, printable};
use netinput_formats::trace::{Arrival, in_ticks};
use netinput_formats::{PlayerId, Tick};

use super::Shown;
use crate::theme::{Palette, SmallText as _, ValueStyle, caption, number_font, small_font, strong_font};
use crate::widgets::{TimeAxis, TimeWindow, player_heading};
use crate::workspaces::Cx;

const GUTTER: f32 = 104.0;
const PLAYER_HEIGHT: f32 = 14.0;
const LANE_HEIGHT: Rangef = Rangef { min: 17.0, max: 34.0 };

/// One row of the strip: a name, and a track with the shown ticks across it.
struct Row {
    response: Response,
    painter: Painter,
    track: Rect,
    axis: TimeAxis,
}

impl Row {
    /// Makes room for a row. Returns None if the row is scrolled out of sight.
    fn add(ui: &mut Ui, shown: &Shown<'_>, height: f32) -> Option<Self> {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
        let track = rect.with_min_x(rect.left() + GUTTER);
        let axis = TimeAxis::new(track.x_range(), TimeWindow::of(&shown.ticks));
        ui.is_rect_visible(rect).then(|| Self { response, painter: ui.painter_at(track), track, axis })
    }

    fn name(&self, ui: &Ui, name: &str, font: egui::FontId, indent: f32, color: Color32) {
        let gutter = self.response.rect.with_max_x(self.track.left() - 4.0);
        ui.painter_at(gutter).text(
            gutter.left_center() + vec2(indent, 0.0),
            Align2::LEFT_CENTER,
            name,
            font,
            color,
        );
    }

    fn span(&self, ticks: &Range<Tick>, y: Rangef) -> Rect {
        let x = self.axis.ticks(ticks);
        Rect::from_x_y_ranges(x.min..=x.max.max(x.min + 2.0), y)
    }

    fn tick_at(&self, point: Option<Pos2>) -> Option<Tick> {
        point.filter(|point| self.axis.across.contains(point.x)).map(|point| self.axis.tick_at(point.x))
    }

    /// Draws the cursor over the row, moves it on a click, and explains the tick under the pointer.
    fn finish(self, ui: &Ui, cx: &mut Cx<'_>, shown: &Shown<'_>, explain: impl FnOnce(Tick) -> String) {
        if let Some(cursor) = shown.cursor {
            let x = self.axis.middle(cursor);
            ui.painter().vline(x, self.track.y_range().expand(1.0), Stroke::new(1.5, Palette::of(ui).accent));
            if let Some(tick) = self.tick_at(self.response.interact_pointer_pos()) {
                cx.act(move |model| model.seek(tick));
            }
        }
        let hovered = self.tick_at(self.response.hover_pos());
        if let Some(tick) = hovered.filter(|tick| shown.outcome.confirmed.ticks().contains(tick)) {
            self.response.on_hover_text_at_pointer(format!("Tick {tick}: {}", explain(tick)));
        }
    }
}

/// The runs of ticks for which something holds.
fn runs(ticks: Range<Tick>, holds: impl Fn(Tick) -> bool) -> Vec<Range<Tick>> {
    let mut runs: Vec<Range<Tick>> = Vec::new();
    for tick in Tick::each(ticks).filter(|&tick| holds(tick)) {
        match runs.last_mut() {
            Some(run) if run.end == tick => run.end = tick + 1,
            _ => runs.push(tick..tick + 1),
        }
    }
    runs
}

fn arrival<'a>(shown: &Shown<'a>, player: PlayerId, tick: Tick) -> Option<&'a Arrival> {
    let arrivals =
        in_ticks(&shown.outcome.confirmed.body.arrivals, &(tick..tick + 1), |arrival| arrival.tick);
    arrivals.iter().find(|arrival| arrival.player == player)
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>) {
    let served = shown.outcome.server.is_some();
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal(|ui| {
        ui.label(caption("Each field: as sent above, as the match used it below."));
        ValueStyle::Guessed.legend(ui, "guessed");
        match served {
            true => ValueStyle::Differing.legend(ui, "sent and never used"),
            false => ValueStyle::Changed.legend(ui, "guessed wrong, then corrected"),
        }
    });
    ui.spacing_mut().item_spacing.y = 2.0;
    ruler(ui, cx, shown);
    let players = shown.outcome.confirmed.players();
    let lanes = shown.outcome.confirmed.header.input.lanes();
    let room = ui.available_height() - players.len() as f32 * (PLAYER_HEIGHT + 2.0);
    let height = LANE_HEIGHT.clamp((room / lanes.len().max(1) as f32 - 2.0).floor());
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let wrong = if served { ValueStyle::Differing } else { ValueStyle::Changed };
        let followed = cx.model.player;
        // Up to four players are listed above the fields. With more, only the followed one is.
        let (before, after): (Vec<_>, Vec<_>) =
            players.iter().filter(|&other| other != followed).partition(|_| players.len() <= 4);
        before.into_iter().chain([followed]).for_each(|player| player_row(ui, cx, shown, player, wrong));
        // Buttons come first, since presses are what gets lost.
        let (buttons, rest): (Vec<_>, Vec<_>) = lanes.iter().partition(|lane| lane.is_button());
        buttons.into_iter().chain(rest).for_each(|lane| lane_row(ui, cx, shown, followed, lane, height));
        after.into_iter().for_each(|player| player_row(ui, cx, shown, player, wrong));
    });
}

fn ruler(ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>) {
    let Some(row) = Row::add(ui, shown, 13.0) else { return };
    let palette = Palette::of(ui);
    let step = (shown.ticks.end - shown.ticks.start) / 6;
    for tick in (shown.ticks.start.0.next_multiple_of(step)..shown.ticks.end.0).step_by(step as usize) {
        let x = row.axis.start_of(Tick(tick));
        row.painter.vline(x, row.track.y_range(), Stroke::new(1.0, palette.faint));
        let label = row.painter.layout_no_wrap(tick.to_string(), small_font(), palette.weak);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 3.0, row.track.center().y), label.size());
        // A number with its end cut off would read as another.
        if place.right() <= row.track.right() {
            row.painter.galley(place.min, label, palette.weak);
        }
    }
    row.finish(ui, cx, shown, |tick| shown.outcome.confirmed.header.tick_rate.start_of(tick).to_string());
}

fn player_row(ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>, player: PlayerId, wrong: ValueStyle) {
    let Some(row) = Row::add(ui, shown, PLAYER_HEIGHT) else { return };
    let palette = Palette::of(ui);
    let color = palette.player(player);
    let y = row.track.y_range();
    row.name(ui, &player_heading(shown.outcome.ids(), player), strong_font(12.0), 0.0, color);
    row.response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Button,
            true,
            format!("Inputs of player {}", shown.outcome.ids().show(player)),
        )
    });
    row.painter.rect_filled(row.track, 2.0, palette.wash(color));
    for late in runs(shown.ticks.clone(), |tick| arrival(shown, player, tick).is_some()) {
        ValueStyle::Guessed.paint_span(&row.painter, row.span(&late, y), ValueStyle::Guessed.color(palette));
    }
    let all = &shown.findings.all;
    let begun = &all[..all.partition_point(|it| it.tick < shown.ticks.end)];
    let wrong_guesses =
        begun.iter().filter(|it| it.kind == FindingKind::WrongGuess && it.player == Some(player));
    for finding in wrong_guesses.rev().take_while(|it| it.ticks().end > shown.ticks.start) {
        let span = row.span(&finding.ticks(), y.shrink(3.0));
        row.painter.rect_filled(span, 2.0, palette.panel);
        wrong.paint_span(&row.painter, span, wrong.color(palette));
    }
    if row.response.clicked() {
        cx.act(move |model| model.player = player);
    }
    row.finish(ui, cx, shown, |tick| match arrival(shown, player, tick).map(|arrival| arrival.late_by) {
        None => "not late".into(),
        Some(Some(by)) => format!("came {} late", counted(by.into(), "tick")),
        Some(None) => "has not come".into(),
    });
}

fn lane_row(ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>, player: PlayerId, lane: &Lane, height: f32) {
    let Some(row) = Row::add(ui, shown, height) else { return };
    let palette = Palette::of(ui);
    let outcome = shown.outcome;
    let ticks = overlap(&shown.ticks, &shown.outcome.confirmed.ticks());
    let sent = |tick| lane.of(outcome.sent(player.into(), lane.field, tick));
    let used = |tick| lane.of(outcome.used(player.into(), lane.field, tick));
    row.name(ui, &printable(&lane.name), number_font(), 8.0, palette.text);
    row.painter.rect_filled(row.track, 2.0, palette.sunken);

    let all = row.track.y_range();
    let mark = |ticks: &Range<Tick>, style: ValueStyle| {
        style.paint_span(&row.painter, row.span(ticks, all), style.color(palette))
    };
    runs(ticks.clone(), |tick| sent(tick) != used(tick))
        .iter()
        .for_each(|run| mark(run, ValueStyle::Differing));
    // A change that came late was missing from every tick that ran before it did.
    let mut corrected: Vec<Range<Tick>> = Vec::new();
    for tick in Tick::each(ticks.clone()).filter(|&tick| used(tick) != used(tick - 1)) {
        let Some(by) = arrival(shown, player, tick).and_then(|arrival| arrival.late_by) else { continue };
        match corrected.last_mut() {
            Some(run) if run.end >= tick => run.end = run.end.max(tick + by.into()),
            _ => corrected.push(tick..tick + by.into()),
        }
    }
    corrected.iter().for_each(|run| mark(run, ValueStyle::Changed));

    for run in runs(ticks.clone(), |tick| !lane.kind.number(used(tick)).is_finite()) {
        mark(&run, ValueStyle::Changed);
        let span = row.span(&run, all);
        let text = format!("{}, repaired", lane.kind.value(used(run.start)));
        let painter = row.painter.with_clip_rect(span);
        painter.small_text(span.center(), Align2::CENTER_CENTER, text, ValueStyle::Changed.color(palette));
    }

    let above = Rangef::new(all.min + 2.0, all.center() - 1.0);
    let below = Rangef::new(all.center() + 1.0, all.max - 2.0);
    let sides: [(&dyn Fn(Tick) -> Word, _, _); 2] =
        [(&sent, above, palette.text), (&used, below, palette.player(player))];
    // The scale is that of the values as the pipeline would let them through, so that a hostile one does not flatten the rest.
    let field = &outcome.confirmed.header.input.fields()[lane.field];
    let number = |word| {
        let bound = |bound: Option<Word>, or| bound.map_or(or, |bound| lane.kind.number(bound));
        lane.kind
            .number(word)
            .clamp(bound(field.min, f64::from(f32::MIN)), bound(field.max, f64::from(f32::MAX)))
    };
    let numbers = Tick::each(ticks.clone()).flat_map(|tick| [sent(tick), used(tick)]).map(number);
    let (low, high) = numbers.fold((0.0_f64, 0.0_f64), |(low, high), it| (low.min(it), high.max(it)));
    for (word, y, color) in sides {
        if lane.is_button() {
            let held = runs(ticks.clone(), |tick| word(tick).bool());
            held.iter().for_each(|run| ValueStyle::Sent.paint_span(&row.painter, row.span(run, y), color));
            continue;
        }
        for run in runs(ticks.clone(), |tick| lane.kind.number(word(tick)).is_finite()) {
            let height =
                |tick| y.max - y.span() * ((number(word(tick)) - low) / (high - low).max(1e-9)) as f32;
            let mut points = vec![pos2(row.axis.start_of(run.start), height(run.start))];
            for tick in Tick::each(run.start + 1..run.end).filter(|&tick| height(tick) != height(tick - 1)) {
                points.extend([tick - 1, tick].map(|held| pos2(row.axis.start_of(tick), height(held))));
            }
            points.push(pos2(row.axis.start_of(run.end), height(run.end - 1)));
            row.painter
                .extend(points.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], (1.0, color))));
        }
    }
    row.finish(ui, cx, shown, |tick| {
        format!("sent {}, used {}", lane.kind.value(sent(tick)), lane.kind.value(used(tick)))
    });
}
