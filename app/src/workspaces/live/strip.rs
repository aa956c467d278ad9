//! The Events panel: raw events over tick boundaries, and what each tick latched of them.

use std::collections::VecDeque;

use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};
use netinput_formats::devices::{Control, ControlKind, DeviceEvent};
use netinput_formats::{Micros, PlayerId, TickRate};

use crate::model::live::Played;
use crate::model::{Model, Revision};
use crate::theme::{Palette, SmallText as _, number_font};
use crate::widgets::{TimeAxis, TimeWindow, paint_edge};

const NAMES: f32 = 104.0;
const RULER: f32 = 16.0;
const LEGEND: f32 = 20.0;
const LANE: f32 = 19.0;
/// Ticks go by too fast to read, so the strip waits this long at the last press.
const HOLD_SECONDS: u64 = 3;

pub(super) struct Strip {
    /// A button keeps its lane until a newer one needs the room.
    lanes: Vec<Control>,
    /// The match and the player that the lanes were chosen for.
    followed: Option<(Revision, PlayerId)>,
    tick_width: f32,
    /// How many ticks the user has dragged it back, while paused.
    dragged_back: f64,
}

impl Default for Strip {
    fn default() -> Self {
        Self { lanes: Vec::new(), followed: None, tick_width: 16.0, dragged_back: 0.0 }
    }
}

/// The ticks that are in view, and where they are.
struct VisibleTicks<'a> {
    painter: Painter,
    palette: &'a Palette,
    ticks: Vec<&'a Played>,
    player: PlayerId,
    rate: TickRate,
    color: Color32,
    axis: TimeAxis,
}

impl Strip {
    pub fn panel(&mut self, ui: &mut Ui, model: &Model) {
        let live = &model.live;
        let player = model.player;
        let palette = Palette::of(ui);
        let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
        let area = Rect::from_min_max(whole.min + vec2(NAMES, 0.0), whole.max - vec2(0.0, LEGEND));
        if self.followed.replace((live.id(), player)) != Some((live.id(), player)) {
            self.lanes.clear();
        }
        if response.hovered() {
            let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            self.tick_width = (self.tick_width * zoom).clamp(3.0, 120.0);
        }
        let dragged = self.dragged_back + f64::from(response.drag_delta().x / self.tick_width);
        self.dragged_back = if live.is_running() { 0.0 } else { dragged };

        let span = f64::from(area.width().max(1.0) / self.tick_width);
        let history = live.history();
        let now = history.back().map_or(0.0, |played| played.tick.0 as f64 + 1.0);
        let held_at = last_edge(history, player, HOLD_SECONDS * u64::from(live.rate().rounded()));
        let resting = held_at.map_or(now, |tick| now.min(tick + (span * 0.3).ceil()));
        let end = (resting - self.dragged_back).clamp((now - history.len() as f64 + span).min(resting), now);
        self.dragged_back = resting - end;
        let in_view = |played: &&Played| (end - span - 1.0..end).contains(&(played.tick.0 as f64));
        let view = VisibleTicks {
            painter: ui.painter_at(area),
            palette,
            ticks: history.iter().filter(in_view).collect(),
            player,
            rate: live.rate(),
            color: palette.player(player),
            axis: TimeAxis::new(area.x_range(), TimeWindow { start: end - span, span }),
        };

        let rows = Rect::from_min_max(area.min + vec2(0.0, RULER), area.max);
        self.assign_lanes(&view, ((rows.height() / LANE) as usize).saturating_sub(1));
        view.grid(rows);
        let row = |index: usize| Rangef::point(rows.top() + LANE * (index as f32 + 0.5)).expand(LANE / 2.0);
        let name = |index: usize, text: &str, ink| {
            let place = pos2(whole.left() + 2.0, row(index).center());
            ui.painter_at(whole.with_max_x(area.left() - 4.0)).text(
                place,
                Align2::LEFT_CENTER,
                text,
                number_font(),
                ink,
            );
        };
        name(0, "motion", palette.weak);
        view.motion(row(0));
        for (index, &control) in self.lanes.iter().enumerate() {
            let read = live.session().is_some_and(|session| session.header().controls.contains(control));
            let short = control.name().trim_start_matches("keyboard.").trim_start_matches("gamepad.");
            name(index + 1, short, if read { palette.text } else { palette.faint });
            view.button(control, row(index + 1));
        }
        if self.lanes.is_empty() {
            let hint = "Tap a key, and see which tick latches it";
            view.painter.small_text(
                rows.center() + vec2(0.0, 8.0),
                Align2::CENTER_CENTER,
                hint,
                palette.weak,
            );
        }
        ui.painter().small_text(whole.min + vec2(2.0, 6.0), Align2::LEFT_CENTER, "tick", palette.weak);
        let status = match live.is_running() {
            true if end < now => "waiting at the last press",
            true => "scroll to zoom",
            false => "drag to look back",
        };
        view.legend(ui.painter(), whole.with_min_y(area.bottom() + 6.0), status);
    }

    fn assign_lanes(&mut self, view: &VisibleTicks<'_>, room: usize) {
        self.lanes.truncate(room);
        let pressed = |played: &&Played| played.latched(view.player).0.pressed.iter();
        let mut newest_first: Vec<Control> = Vec::new();
        for control in view.ticks.iter().rev().flat_map(pressed) {
            if newest_first.len() < room && !newest_first.contains(&control) {
                newest_first.push(control);
            }
        }
        for &control in newest_first.iter().rev() {
            if self.lanes.contains(&control) {
                continue;
            } else if self.lanes.len() < room {
                self.lanes.push(control);
            } else if let Some(idle) = self.lanes.iter_mut().find(|lane| !newest_first.contains(lane)) {
                *idle = control;
            }
        }
    }
}

/// The last of the newest ticks on which a button went down or up.
fn last_edge(history: &VecDeque<Played>, player: PlayerId, newest: u64) -> Option<f64> {
    let has_edge = |played: &&Played| {
        let frame = played.latched(player).0;
        !frame.down.is_empty() || !frame.up.is_empty()
    };
    history.iter().rev().take(newest as usize).find(has_edge).map(|played| played.tick.0 as f64)
}

impl VisibleTicks<'_> {
    fn x_of(&self, time: Micros) -> f32 {
        self.axis.x(time.seconds() * self.rate.per_second())
    }

    fn events<'a>(&self, played: &'a Played) -> impl Iterator<Item = DeviceEvent> + use<'a> {
        played.latched(self.player).1.iter().map(|latched| latched.event)
    }

    fn grid(&self, rows: Rect) {
        self.painter.rect_filled(rows, 4.0, self.palette.sunken);
        let every =
            [1, 2, 5, 10, 20].into_iter().find(|&ticks| ticks as f64 * self.axis.width > 56.0).unwrap_or(50);
        for played in &self.ticks {
            let x = self.axis.start_of(played.tick);
            let numbered = played.tick.0.is_multiple_of(every);
            let ink = if numbered { self.palette.hover } else { self.palette.line.gamma_multiply(0.7) };
            self.painter.vline(x, rows.y_range(), (1.0, ink));
            if numbered && (rows.left()..rows.right() - 28.0).contains(&x) {
                let place = pos2(x, rows.top() - 10.0);
                self.painter.text(
                    place,
                    Align2::LEFT_CENTER,
                    played.tick,
                    egui::FontId::monospace(10.5),
                    self.palette.weak,
                );
            }
        }
    }

    /// A mark for each report of a mouse, a stick or a trigger.
    fn motion(&self, row: Rangef) {
        let moves = self.ticks.iter().flat_map(|played| self.events(played));
        let mut last = f32::NEG_INFINITY;
        for event in moves.filter(|event| event.control.kind() != ControlKind::Button) {
            let x = self.x_of(event.time);
            if (x - last).abs() >= 1.0 {
                self.painter.vline(x, row.shrink(6.0), (1.0, self.palette.weak));
                last = x;
            }
        }
    }

    fn button(&self, control: Control, row: Rangef) {
        let mut held_since = None;
        let mut presses = Vec::new();
        for played in &self.ticks {
            let cell = Rect::from_x_y_ranges(self.axis.ticks(&(played.tick..played.tick + 1)), row)
                .shrink2(vec2(0.5, 1.5));
            if !played.latched(self.player).0.pressed.contains(control) {
                continue;
            }
            self.painter.rect_filled(cell, 2.0, self.color.gamma_multiply(0.3));
            let mut own = self.events(played).filter(|event| event.control == control).peekable();
            if held_since.is_none() && own.peek().is_none_or(|event| event.value == 0.0) {
                held_since = Some(Micros(0));
            }
            for event in own {
                match held_since.take() {
                    Some(since) if event.value == 0.0 => presses.push((since, Some(event.time))),
                    _ => held_since = Some(event.time),
                }
            }
        }
        presses.extend(held_since.map(|since| (since, None)));
        for (index, &(down, up)) in presses.iter().enumerate() {
            let left = self.x_of(down);
            let right = up.map_or(self.axis.across.max, |up| self.x_of(up)).max(left + 2.0);
            self.painter.rect_filled(Rect::from_x_y_ranges(left..=right, row.shrink(6.5)), 1.0, self.color);
            let room = presses.get(index + 1).map_or(f32::INFINITY, |next| self.x_of(next.0) - right);
            let lasted = up.map(|up| Micros(up.0.saturating_sub(down.0)).seconds());
            if let Some(lasted) =
                lasted.filter(|&lasted| lasted * self.rate.per_second() < 1.0 && room > 70.0)
                && right >= self.axis.across.min
            {
                let place = pos2(right + self.axis.width.min(18.0) as f32, row.center());
                let text = if lasted < 1e-3 {
                    "tap under 1 ms".into()
                } else {
                    format!("{:.0} ms tap", lasted * 1e3)
                };
                self.painter.small_text(place, Align2::LEFT_CENTER, text, self.palette.text);
            }
            paint_edge(&self.painter, pos2(left, row.min + 4.0), 2.8, true, self.palette.text);
            if up.is_some() {
                paint_edge(&self.painter, pos2(right, row.max - 4.0), 2.8, false, self.palette.text);
            }
        }
    }

    fn legend(&self, painter: &Painter, row: Rect, status: &str) {
        let mut at = row.left_center();
        let swatches = [
            (6.0, self.color, "held on the device"),
            (13.0, self.color.gamma_multiply(0.3), "ticks that saw it pressed"),
        ];
        for (height, fill, meaning) in swatches {
            painter.rect_filled(Align2::LEFT_CENTER.anchor_size(at, vec2(14.0, height)), 2.0, fill);
            let written =
                painter.small_text(at + vec2(19.0, 0.0), Align2::LEFT_CENTER, meaning, self.palette.weak);
            at.x = written.right() + 14.0;
        }
        if row.right() - at.x > 130.0 {
            painter.small_text(row.right_center(), Align2::RIGHT_CENTER, status, self.palette.faint);
        }
    }
}
