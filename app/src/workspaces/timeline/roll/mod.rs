//! The piano roll: a lane for each player and field, under one cursor.

mod canvas;
mod film;
mod gesture;
mod lanes;
mod names;
mod peers;
mod rows;
mod ruler;
mod tools;

use std::ops::Range;

use canvas::Canvas;
use egui::{
    Align2, PointerButton, Rangef, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, vec2,
};
use gesture::{Gesture, Grid};
use lanes::Lanes;
pub use lanes::brief;
pub use names::{fitted, fold_mark};
use netinput_analysis::edit::Track;
use netinput_formats::trace::in_ticks;
use netinput_formats::{PlayerId, Tick};
use rows::{FEW_PLAYERS, Folds, Row};

use super::session::{Session, Zoom};
use crate::model::Document;
use crate::theme::{Palette, SmallText as _};
use crate::widgets::{TimeAxis, TimeWindow};
use crate::workspaces::Cx;

const NAMES_WIDTH: f32 = 190.0;
const SCROLL_BAR: f32 = 8.0;
/// Seconds across the roll when a trace is opened at a tick.
const OPENING_SECONDS: f64 = 10.0;
/// The share of the view that a playing cursor reaches before the view moves with it.
const LEAD: f64 = 0.8;

pub struct Roll {
    view: TimeWindow,
    /// The view that it is easing towards.
    goal: Option<TimeWindow>,
    /// The trace's ticks and the cursor, as the last frame had them.
    ticks: Range<Tick>,
    cursor: Tick,
    folds: Folds,
    gesture: Option<Gesture>,
    typed: String,
    /// How many plots the last frame had, and the one track that it had selected.
    plots: usize,
    picked: Option<Track>,
    /// The row to scroll to on the first frame.
    opening_row: Option<Row>,
}

impl Roll {
    pub fn new(document: &Document, followed: PlayerId) -> Self {
        let trace = document.trace();
        let cursor = document.cursor();
        let span = OPENING_SECONDS * trace.header.tick_rate.per_second();
        let ticks = trace.ticks();
        let view = if cursor == ticks.start {
            TimeWindow::of(&ticks)
        } else {
            TimeWindow::around(cursor.0 as f64, span)
        };
        Self {
            view,
            goal: None,
            ticks,
            cursor,
            folds: Folds::new(trace, followed),
            gesture: None,
            typed: String::new(),
            plots: 0,
            picked: None,
            opening_row: (trace.players().len() > FEW_PLAYERS).then_some(Row::Slot(followed.into())),
        }
    }

    pub fn is_still(&self) -> bool {
        self.goal.is_none()
    }

    pub fn span(&self) -> f64 {
        self.view.span
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| tools::show(ui, session, &mut self.typed));
        if std::mem::take(&mut session.unfold) {
            self.folds.toggle_all();
        }
        self.under_ruler(ui, session, Self::rows);
    }

    /// Shows the open trace's lanes together with those of the trace that it is compared with.
    pub fn show_both_peers(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.horizontal(|ui| peers::legend(ui, cx));
        self.under_ruler(ui, session, |_, ui, session, axis, viewport| {
            peers::rows(ui, session, axis, viewport)
        });
    }

    /// Draws the overview, the ruler and the cursor around some rows, which are given their viewport.
    fn under_ruler(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        rows: impl FnOnce(&mut Self, &mut Ui, &mut Session, TimeAxis, Rect),
    ) {
        let palette = Palette::of(ui);
        let area = ui.available_rect_before_wrap();
        let across =
            Rangef::new(area.left() + NAMES_WIDTH.min(area.width() / 3.0), area.right() - SCROLL_BAR);
        let mut strip = |height: f32, name: &str| {
            let (_, rect) = ui.allocate_space(vec2(area.width(), height));
            ui.painter().small_text(
                rect.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                name,
                palette.faint,
            );
            Rect::from_x_y_ranges(across, rect.y_range())
        };
        let [overview, ruler, notes] = [(18.0, "Whole trace"), (21.0, ""), (15.0, "Notes and findings")]
            .map(|(height, name)| strip(height, name));

        self.steer(ui, session, Rect::from_x_y_ranges(across, area.y_range()), notes.top());
        if let Some(view) = ruler::overview(ui, session, overview, self.view) {
            self.view = view.within(TimeWindow::of(&self.ticks));
            self.goal = None;
        }
        let axis = TimeAxis::new(across, self.view);
        let painter = ui.painter_at(Rect::from_x_y_ranges(across, ruler.bottom() - 4.0..=area.bottom()));
        painter.rect_filled(
            Rect::from_x_y_ranges(across, notes.bottom() + 3.0..=area.bottom()),
            0.0,
            palette.sunken,
        );
        ruler::ruler(ui, session, ruler, axis);
        ruler::notes(ui, session, notes, axis);
        // More players lie below, so the bar shows even when nothing points at it.
        let bar = &mut ui.spacing_mut().scroll;
        bar.bar_width = SCROLL_BAR - 2.0;
        bar.floating_width = 4.0;
        bar.dormant_handle_opacity = 0.35;
        ScrollArea::vertical()
            .auto_shrink(false)
            .show_viewport(ui, |ui, viewport| rows(self, ui, session, axis, viewport));

        if let Some(taken) = session.take.as_ref().and_then(|take| take.ticks()) {
            painter.rect_filled(
                Rect::from_x_y_ranges(axis.ticks(&taken), area.y_range()),
                0.0,
                palette.danger.gamma_multiply(0.15),
            );
        }
        let cursor = axis.ticks(&(session.cursor..session.cursor + 1));
        if cursor.span() > 6.0 {
            painter.rect_filled(
                Rect::from_x_y_ranges(cursor, area.y_range()),
                0.0,
                palette.accent.gamma_multiply(0.1),
            );
            for x in [cursor.min, cursor.max] {
                painter.vline(x, area.y_range(), Stroke::new(1.0, palette.accent));
            }
        } else {
            painter.vline(cursor.center(), area.y_range(), Stroke::new(1.5, palette.accent));
        }
        if session.summaries.is_behind() || self.goal.is_some() {
            ui.ctx().request_repaint();
        }
    }

    /// Moves the view with the wheel, the zoom orders and the cursor. Above `strips_end` the wheel zooms.
    fn steer(&mut self, ui: &Ui, session: &mut Session, rect: Rect, strips_end: f32) {
        let whole = TimeWindow::of(&session.trace().ticks());
        let cursor = session.cursor.0 as f64 + 0.5;
        let before = std::mem::replace(&mut self.ticks, session.trace().ticks());
        if before != self.ticks && self.view == TimeWindow::of(&before) {
            self.view = whole;
            self.goal = None;
        }
        let aim = self.goal.unwrap_or(self.view);
        let was = std::mem::replace(&mut self.cursor, session.cursor);
        let running = session.playhead.playing || session.take.is_some();
        if was != session.cursor && running && aim.holds(was.0 as f64 + 0.5) && cursor > aim.start {
            self.view.start = self.view.start.max(cursor - LEAD * self.view.span);
        } else if was != session.cursor
            && !aim.holds(cursor)
            && !ui.input(|input| input.pointer.any_down())
            && (!running || cursor < was.0 as f64)
        {
            self.goal = Some(TimeWindow::around(cursor, aim.span));
        }
        for zoom in session.zooms.drain(..) {
            let aim = self.goal.unwrap_or(self.view);
            let anchor = if aim.holds(cursor) { cursor } else { aim.start + aim.span / 2.0 };
            let chosen = TimeWindow::of(
                session
                    .selection
                    .as_ref()
                    .map_or(&(session.cursor..session.cursor + 1), |selection| &selection.ticks),
            );
            self.goal = Some(match zoom {
                Zoom::In => aim.zoomed(2.5, anchor, whole),
                Zoom::Out => aim.zoomed(0.4, anchor, whole),
                Zoom::Whole => whole,
                Zoom::Selection => {
                    TimeWindow::around(chosen.start + chosen.span / 2.0, chosen.span * 1.2 + 2.0)
                }
            });
        }
        if let Some(goal) = self.goal.map(|goal| goal.within(whole)) {
            let share = 1.0 - (-18.0 * f64::from(ui.input(|input| input.stable_dt))).exp();
            self.view = self.view.towards(goal, share);
            if self.view.is_near(goal) {
                self.view = goal;
                self.goal = None;
            }
        }
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect)) {
            let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            let factor =
                f64::from(pinch * if pointer.y < strips_end { (wheel.y / 200.0).exp() } else { 1.0 });
            if factor != 1.0 || wheel.x != 0.0 {
                let axis = TimeAxis::new(rect.x_range(), self.view.within(whole));
                self.view = axis.view.zoomed(factor * factor, axis.time_at(pointer.x), whole);
                self.view.start -= f64::from(wheel.x) / axis.width;
                self.goal = None;
            }
        }
        self.view = self.view.within(whole);
    }

    /// A plot that was just pinned, or a track that was just picked, to bring into view.
    fn new_row(&mut self, session: &Session) -> Option<Row> {
        let plots = session.replay.pins().len();
        let picked = session
            .selection
            .as_ref()
            .filter(|selection| selection.tracks.len() == 1)
            .map(|only| only.tracks[0]);
        if std::mem::replace(&mut self.plots, plots) < plots {
            return Some(Row::Plot(plots - 1));
        }
        let track = picked.filter(|_| self.picked != picked && self.gesture.is_none());
        self.picked = picked;
        track.inspect(|track| self.folds.unfold(track.slot)).map(Row::Track)
    }

    fn rows(&mut self, ui: &mut Ui, session: &mut Session, axis: TimeAxis, viewport: Rect) {
        let palette = Palette::of(ui);
        let top_left = ui.max_rect().min;
        let news = self.new_row(session);
        let mut rows = self.folds.rows(session);
        ui.set_height(rows.last().map_or(0.0, |(_, up)| up.max));
        rows.iter_mut().for_each(|(_, up)| *up = Rangef::new(up.min + top_left.y, up.max + top_left.y));
        if let Some((_, up)) = rows.iter().find(|(row, _)| Some(*row) == news) {
            ui.scroll_to_rect(Rect::from_x_y_ranges(axis.across, *up), None);
        }
        let shown = Rect::from_x_y_ranges(axis.across, viewport.translate(top_left.to_vec2()).y_range());
        // Of many players only the followed one starts unfolded, and they may be far down the list.
        if let Some(opening) = self.opening_row.take()
            && let Some((_, up)) = rows.iter().find(|(row, up)| *row == opening && up.min > shown.center().y)
        {
            ui.scroll_to_rect(Rect::from_x_y_ranges(axis.across, *up), Some(egui::Align::TOP));
        }
        let response = ui.interact(shown, ui.scope_id().with("lanes"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Lanes"));

        let painter = ui.painter_at(shown);
        let under = painter.add(Shape::Noop);
        let mut lanes = Lanes { canvas: Canvas::default(), painter: &painter, palette, axis };
        let step =
            if axis.width > 8.0 { 1 } else { ruler::label_step(axis, session.trace().header.tick_rate) };
        for x in ruler::multiples(axis, step).map(|tick| axis.x(tick as f64).round()) {
            lanes.canvas.fill(Rangef::new(x, x + 1.0), shown.y_range(), palette.line.gamma_multiply(0.7));
        }
        let mut unpinned = None;
        for &(row, up) in rows.iter().filter(|(_, up)| up.intersects(shown.y_range())) {
            lanes.canvas.fill(
                axis.across,
                Rangef::new(up.max - 0.5, up.max + 0.5),
                palette.line.gamma_multiply(0.5),
            );
            lanes.row(session, row, up, self.folds.is_open(row) == Some(true));
            if row == Row::Rollbacks {
                peers::outline_picked(&painter, session, 0, axis, up.shrink(2.0), palette);
            }
            let name = Rect::from_x_y_ranges(top_left.x..=axis.across.min, up);
            unpinned = unpinned.or(names::show(ui, session, &mut self.folds, row, name));
        }
        painter.set(under, lanes.canvas.0);

        let grid = Grid { rows: &rows, axis };
        if let Some(selection) = &session.selection {
            grid.outline(&painter, &selection.tracks, &selection.ticks, palette.text);
        }
        Gesture::follow(&mut self.gesture, &response, &grid, session, &painter, palette);
        if response.dragged_by(PointerButton::Middle) {
            self.view.start -= f64::from(response.drag_delta().x) / axis.width;
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.secondary_clicked())
            && session
                .selection
                .as_ref()
                .is_none_or(|selection| !axis.ticks(&selection.ticks).contains(pointer.x))
        {
            grid.pick(session, pointer);
        }
        response.context_menu(|ui| tools::menu(ui, session));
        if let Some(pointer) =
            response.hover_pos().filter(|_| self.gesture.is_none() && !response.context_menu_opened())
            && let Some(text) = grid.row_at(pointer.y).and_then(|row| describe(session, row, axis, pointer.x))
        {
            response.on_hover_text_at_pointer(text);
        }
        if let Some(pin) = unpinned {
            session.replay.toggle_pin(&session.replay.pins()[pin].clone());
        }
    }
}

/// What a player's own row marks at a place.
fn describe(session: &Session, row: Row, axis: TimeAxis, x: f32) -> Option<String> {
    let Row::Slot(slot) = row else { return None };
    let body = &session.trace().body;
    let player = slot.player()?;
    let near = axis.tick_at(x - 5.0)..axis.tick_at(x + 5.0) + 1;
    let comings =
        in_ticks(&body.presence, &near, |change| change.tick).iter().filter(|change| change.player == player);
    let commands = in_ticks(&body.commands, &near, |command| command.tick)
        .iter()
        .filter(|command| command.player == player);
    let arrivals = in_ticks(&body.arrivals, &near, |arrival| arrival.tick)
        .iter()
        .filter(|arrival| arrival.player == player);
    let lines = (comings
        .map(|change| (change.tick, String::from(if change.joined { "joins" } else { "leaves" }))))
    .chain(commands.map(|command| (command.tick, format!("sends {} {}", command.name, command.value))))
    .chain(arrivals.map(|arrival| {
        (
            arrival.tick,
            arrival
                .late_by
                .map_or("the input never came".into(), |late| format!("the input was late by {late}")),
        )
    }));
    let lines: Vec<_> = lines.take(6).map(|(tick, text)| format!("Tick {tick}: {text}")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
