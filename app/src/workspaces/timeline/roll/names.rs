//! The column at the left: each row's name, and its value at the cursor.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use netinput_formats::{Slot, text};

use super::super::session::{Order, Session};
use super::lanes::brief;
use super::rows::{Folds, Row};
use crate::theme::{Icon, Palette, SmallText as _, ValueStyle, number_font, small_font, strong_font};
use crate::widgets::player_heading;

/// What a screen reader, and a tooltip, call a row.
pub fn full_name(session: &Session, row: Row) -> String {
    let ids = &session.trace().header.player_ids;
    match row {
        Row::Plot(pin) => format!("Plot of {}", session.replay.pins()[pin]),
        Row::Rollbacks => "Rollbacks".into(),
        Row::Film => "Film strip".into(),
        Row::Focus => "Focus of the game's window".into(),
        Row::Quiet(slot, count) => format!("{} of {}", quiet_lanes(count), ids.describe(slot)),
        Row::Slot(slot) => format!("Lanes of {}", ids.describe(slot)),
        Row::Track(track) => {
            format!("{} of {}", text::printable(&track.lane(session.trace()).name), ids.describe(track.slot))
        }
        Row::Devices(player) => format!("Raw events of player {}", ids.show(player)),
        Row::Control(player, control) => format!("{control} of player {}", ids.show(player)),
    }
}

fn quiet_lanes(count: usize) -> String {
    text::counted(count as u64, "unchanging lane")
}

/// Paints one line of text from its left middle, cut short to fit.
pub fn fitted(
    painter: &Painter,
    left: egui::Pos2,
    room: f32,
    text: &str,
    font: FontId,
    color: Color32,
) -> f32 {
    let mut job = LayoutJob::simple_singleline(text::printable(text).into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(room.max(0.0));
    let line = painter.layout_job(job);
    let size = line.size();
    painter.galley(left - vec2(0.0, size.y / 2.0), line, color);
    size.x
}

/// Paints the triangle of something that folds.
pub fn fold_mark(painter: &Painter, center: egui::Pos2, open: bool, color: Color32) {
    let corners =
        if open { [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)] } else { [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)] };
    painter.add(Shape::convex_polygon(corners.map(|(x, y)| center + vec2(x, y)).into(), color, Stroke::NONE));
}

/// Returns the pin to take out, if its button was clicked.
pub fn show(ui: &Ui, session: &mut Session, folds: &mut Folds, row: Row, rect: Rect) -> Option<usize> {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let trace = session.trace().clone();
    let id = ui.scope_id().with(row);
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, full_name(session, row)));
    let mut line = rect.shrink2(vec2(6.0, 0.0));
    let mut unpinned = None;
    if let Some(open) = folds.is_open(row) {
        let indent = if let Row::Slot(_) = row { 4.0 } else { 16.0 };
        let color = if response.hovered() { palette.text } else { palette.weak };
        fold_mark(painter, line.left_center() + vec2(indent, 0.0), open, color);
    }
    let (indent, name, font, color) = match row {
        Row::Slot(slot) => {
            let name = slot
                .player()
                .map_or("Server".into(), |player| player_heading(&trace.header.player_ids, player));
            if slot == Slot::Player(session.player) {
                let mark =
                    painter.small_text(line.right_center(), Align2::RIGHT_CENTER, "followed", palette.faint);
                line.max.x = mark.left() - 4.0;
            }
            (14.0, name, strong_font(12.0), palette.slot(slot))
        }
        Row::Track(track) => {
            let lane = track.lane(&trace);
            let word = track.word(&trace, session.cursor);
            let mended =
                session.summaries.mended(track).is_some_and(|mended| mended.at(session.cursor.0) > 0.0);
            let style = if mended { ValueStyle::Changed } else { ValueStyle::Sent };
            let color = if !mended && word == track.default_word(&trace) {
                palette.faint
            } else {
                style.color(palette)
            };
            let value: String = brief(&lane.kind.value(word)).chars().take(10).collect();
            let shown = painter.text(
                line.right_center(),
                Align2::RIGHT_CENTER,
                format!("{}{value}", style.sign()),
                number_font(),
                color,
            );
            line.max.x = shown.left() - 4.0;
            (14.0, lane.name.clone(), number_font(), palette.text)
        }
        Row::Plot(pin) => {
            let path = session.replay.pins()[pin].clone();
            let value =
                session.replay.moment().and_then(|moment| moment.after.at(&path)).map_or("–".into(), brief);
            let close = Rect::from_center_size(pos2(line.right() - 6.0, line.top() + 12.0), vec2(18.0, 18.0));
            let button = ui.interact(close, id.with("unpin"), Sense::CLICK);
            button.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Remove the plot of {path}"))
            });
            Icon::Close.paint(
                painter,
                close.center(),
                9.0,
                if button.hovered() { palette.text } else { palette.faint },
            );
            unpinned = button.clicked().then_some(pin);
            painter.text(
                line.right_bottom() - vec2(0.0, 12.0),
                Align2::RIGHT_CENTER,
                value,
                number_font(),
                palette.text,
            );
            line.max = pos2(close.left(), line.top() + 24.0);
            (0.0, path, number_font(), palette.accent)
        }
        Row::Rollbacks => (0.0, "Rollbacks, by depth".into(), small_font(), palette.weak),
        Row::Film => (0.0, "Pictures".into(), small_font(), palette.weak),
        Row::Focus => (0.0, "Focus".into(), small_font(), palette.weak),
        Row::Quiet(_, count) => (26.0, quiet_lanes(count), small_font(), palette.weak),
        Row::Devices(_) => (26.0, "Raw events".into(), small_font(), palette.weak),
        Row::Control(_, control) => (26.0, control.name().into(), small_font(), palette.weak),
    };
    let room = line.width() - indent;
    if fitted(painter, line.left_center() + vec2(indent, 0.0), room, &name, font, color) > room - 12.0 {
        response.clone().on_hover_text(full_name(session, row));
    }
    if response.clicked() {
        match row {
            // The first click on another player's open lanes follows them, and the second folds them.
            Row::Slot(Slot::Player(player)) if player != session.player => {
                session.order(Order::FollowPlayer(player));
                let on_mark =
                    response.interact_pointer_pos().is_some_and(|pointer| pointer.x < rect.left() + 20.0);
                if on_mark || folds.is_open(row) == Some(false) {
                    folds.toggle(row);
                }
            }
            _ => folds.toggle(row),
        }
    }
    unpinned
}
