//! Two peers' traces on one axis: each row of the open trace, A, over the same row of the other, B.

use egui::{
    Align2, Painter, Rangef, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use netinput_analysis::edit::Track;
use netinput_analysis::summary::Signal;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Slot};

use super::super::session::{Marks, Order, Session, Summaries};
use super::canvas::{Canvas, Heights};
use super::names::fitted;
use crate::model::Model;
use crate::theme::{
    Palette, SmallText as _, ValueStyle, caption, number_font, small_font, strong, strong_font,
};
use crate::widgets::{Button, TimeAxis, player_heading};
use crate::workspaces::Cx;

/// The height of one peer's half of a row.
const HALF: f32 = 15.0;
const LETTERS: [&str; 2] = ["A", "B"];

#[derive(Clone, Copy)]
enum Row {
    Rollbacks,
    /// The ticks on which a player was guessed.
    Player(PlayerId),
    Track(Track),
}

/// Says which trace is which.
pub fn legend(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    ui.spacing_mut().item_spacing.x = 5.0;
    for (letter, document) in LETTERS.into_iter().zip(model.document.iter().chain(&model.compared)) {
        let header = &document.trace().header;
        let machine = header
            .local_player
            .map(|local| format!(", {}'s machine", header.player_ids.describe(local.into())));
        ui.label(strong(letter));
        ui.label(caption(format!("{}{}", document.name(), machine.unwrap_or_default())));
        ui.add_space(8.0);
    }
    if ui.add(Button::new("Swap").quiet()).on_hover_text("Show B in the other panels").clicked() {
        cx.act(|model| model.unless_unsaved(Model::swap_peers));
    }
    ui.add_space(8.0);
    ValueStyle::Guessed.legend(ui, "guessed");
    ValueStyle::Differing.legend(ui, "the inputs differ");
}

/// Draws the rows that are in a scrolled viewport. A click picks a rollback, or moves the cursor.
pub fn rows(ui: &mut Ui, session: &mut Session, axis: TimeAxis, viewport: Rect) {
    let palette = Palette::of(ui);
    let open = session.trace().clone();
    let of_player = |player: PlayerId| {
        [Row::Player(player)].into_iter().chain(Track::all_of(&open, player.into()).map(Row::Track))
    };
    let rows: Vec<Row> =
        [Row::Rollbacks].into_iter().chain(open.players().iter().flat_map(of_player)).collect();
    let top_left = ui.max_rect().min;
    ui.set_height(rows.len() as f32 * 2.0 * HALF);
    let shown = Rect::from_x_y_ranges(axis.across, viewport.translate(top_left.to_vec2()).y_range());
    let painter = ui.painter_at(shown);
    let under = painter.add(Shape::Noop);
    let mut drawing = Drawing { canvas: Canvas::default(), painter: &painter, palette, axis };

    for (place, &row) in rows.iter().enumerate() {
        let top = top_left.y + place as f32 * 2.0 * HALF;
        let both = Rangef::new(top, top + 2.0 * HALF);
        if !both.intersects(shown.y_range()) {
            continue;
        }
        let title = name(ui, &open, row, Rect::from_x_y_ranges(top_left.x..=axis.across.min, both));
        for (peer, letter) in LETTERS.into_iter().enumerate() {
            let up = Rangef::new(top + peer as f32 * HALF, top + (peer + 1) as f32 * HALF);
            ui.painter().small_text(
                pos2(axis.across.min - 6.0, up.center()),
                Align2::RIGHT_CENTER,
                letter,
                palette.faint,
            );
            drawing.half(session, row, peer, up.shrink(1.5));
            let half = ui.interact(
                Rect::from_x_y_ranges(axis.across, up),
                ui.scope_id().with((place, peer)),
                Sense::CLICK,
            );
            half.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("{title} in {letter}")));
            if let Some(near) =
                half.interact_pointer_pos().filter(|_| half.clicked()).map(|at| axis.tick_at(at.x))
            {
                session.order(if let Row::Rollbacks = row {
                    Order::ShowRollback { peer, near }
                } else {
                    Order::Seek(near)
                });
            }
        }
        if let Row::Track(track) = row {
            drawing.differences(session, track, both);
        }
        drawing.canvas.fill(axis.across, Rangef::point(both.max).expand(0.5), palette.line);
    }
    painter.set(under, drawing.canvas.0);
    if session.other_peer.as_ref().is_some_and(|other| other.summaries.is_behind()) {
        ui.request_repaint();
    }
}

/// Paints a row's name, and returns it in full.
fn name(ui: &Ui, open: &Trace, row: Row, rect: Rect) -> String {
    let palette = Palette::of(ui);
    let ids = &open.header.player_ids;
    let (indent, text, font, color) = match row {
        Row::Rollbacks => (6.0, "Rollbacks".into(), small_font(), palette.weak),
        Row::Player(player) => (6.0, player_heading(ids, player), strong_font(12.0), palette.player(player)),
        Row::Track(track) => (20.0, track.lane(open).name.clone(), number_font(), palette.text),
    };
    fitted(
        ui.painter(),
        rect.left_center() + vec2(indent, 0.0),
        rect.width() - indent - 20.0,
        &text,
        font,
        color,
    );
    if let Row::Track(track) = row { format!("{text} of {}", ids.describe(track.slot)) } else { text }
}

/// Outlines the ticks of the rollback that was picked, if it is this peer's.
pub fn outline_picked(
    painter: &Painter,
    session: &Session,
    peer: usize,
    axis: TimeAxis,
    up: Rangef,
    palette: &Palette,
) {
    if let Some(picked) = session.rollback.as_ref().filter(|picked| picked.peer == peer) {
        let rect = Rect::from_x_y_ranges(axis.ticks(&picked.rollback.ticks()), up);
        painter.rect_stroke(rect, 2.0, Stroke::new(1.5, palette.text), StrokeKind::Outside);
    }
}

struct Drawing<'a> {
    canvas: Canvas,
    painter: &'a Painter,
    palette: &'a Palette,
    axis: TimeAxis,
}

impl Drawing<'_> {
    /// Draws one peer's half of a row.
    fn half(&mut self, session: &mut Session, row: Row, peer: usize, up: Rangef) {
        if let Row::Rollbacks = row {
            outline_picked(self.painter, session, peer, self.axis, up, self.palette);
        }
        let open = session.editor.trace();
        let Some(other) = &mut session.other_peer else { return };
        let color = self.palette.slot(match row {
            Row::Rollbacks => Slot::Server,
            Row::Player(player) => player.into(),
            Row::Track(track) => track.slot,
        });
        let theirs = match row {
            Row::Rollbacks => Some(row),
            Row::Player(player) => Some(Row::Player(other.player(open, player))),
            Row::Track(track) => other.track(open, track).map(Row::Track),
        };
        match (peer, theirs) {
            (0, _) => self.row(open, &mut session.summaries, row, up, color),
            (_, Some(row)) => self.row(other.document.trace(), &mut other.summaries, row, up, color),
            (_, None) => {}
        }
    }

    fn row(&mut self, trace: &Trace, summaries: &mut Summaries, row: Row, up: Rangef, color: egui::Color32) {
        let axis = self.axis;
        match row {
            Row::Rollbacks => {
                if let Some(depths) = summaries.marks(trace, Marks::Rollbacks) {
                    self.canvas.columns(depths, axis, up, color);
                }
            }
            Row::Player(player) => {
                self.canvas.marks(
                    summaries.marks(trace, Marks::Present(player)),
                    axis,
                    up,
                    self.palette.wash(color),
                );
                if let Some(guessed) = summaries.marks(trace, Marks::Guessed(player)) {
                    guessed.cells(axis.scale(), axis.shown(), |time, cell| {
                        self.span(ValueStyle::Guessed, &time, cell.max, up)
                    });
                }
            }
            Row::Track(track) => {
                let Some(summary) = summaries.track(trace, track) else { return };
                let signal = Signal::of(trace, track);
                if track.lane(trace).is_button() {
                    summary.cells(signal, axis.scale(), axis.shown(), self.canvas.bars(axis, up, color));
                } else {
                    let heights = Heights::of_track(trace, track, summary.whole(), up);
                    summary.cells(
                        signal,
                        axis.scale(),
                        axis.shown(),
                        self.canvas.curve(axis, heights, color),
                    );
                }
            }
        }
    }

    fn differences(&self, session: &mut Session, track: Track, both: Rangef) {
        let open = session.editor.trace();
        if let Some(differing) = session.other_peer.as_mut().and_then(|other| other.differing(open, track)) {
            let mark = |time, cell: netinput_analysis::summary::Cell| {
                self.span(ValueStyle::Differing, &time, cell.max, both.shrink(1.0))
            };
            differing.cells(self.axis.scale(), self.axis.shown(), mark);
        }
    }

    /// Marks some time in a style, if a series is above 0 there.
    fn span(&self, style: ValueStyle, time: &std::ops::Range<u64>, value: f32, up: Rangef) {
        if value > 0.0 {
            style.paint_span(
                self.painter,
                Rect::from_x_y_ranges(self.axis.extent(time), up),
                style.color(self.palette),
            );
        }
    }
}
