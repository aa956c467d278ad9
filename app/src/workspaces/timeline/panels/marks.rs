//! The trace's notes and findings, as a list to jump from.

use egui::{Align2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use netinput_analysis::edit::Edit;

use super::super::roll::fitted;
use super::super::session::{Order, Prompt, Session};
use super::lines;
use crate::theme::{Icon, Palette, number_font};
use crate::widgets::{Button, empty};

pub fn marks(ui: &mut Ui, session: &mut Session) {
    let palette = Palette::of(ui);
    let trace = session.trace().clone();
    let notes = &trace.body.markers;
    let findings = session.summaries.findings();
    let mut orders = Vec::new();
    if notes.is_empty() && findings.is_empty() {
        empty(
            ui,
            "No notes and no findings",
            "A press that was lost, merged, late or taken by Sanitize would be listed here.",
            |ui| {
                orders.extend(
                    ui.add(Button::new("Write a note").icon(Icon::Flag))
                        .clicked()
                        .then_some(Order::Prompt(Prompt::Note)),
                );
            },
        );
    }
    let digits = trace.ticks().end.to_string().len() as f32;
    lines(ui, notes.len() + findings.len(), |ui, index, line| {
        let (tick, text, icon, color, player) = match notes.get(index) {
            Some(note) => (
                note.tick,
                if note.note.is_empty() { "A marker".into() } else { note.note.clone() },
                Icon::Flag,
                palette.good,
                None,
            ),
            None => {
                let finding = &findings[index - notes.len()];
                (finding.tick, finding.to_string(), Icon::Warning, palette.warning, finding.player)
            }
        };
        line.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Tick {tick}: {text}")));
        let painter = ui.painter();
        let y = line.rect.center().y;
        let left = line.rect.left() + 24.0 + 7.3 * digits;
        icon.paint(painter, line.rect.left_center() + vec2(9.0, 0.0), 10.0, color);
        let ink = if tick == session.cursor { palette.accent } else { palette.weak };
        painter.text(pos2(left, y), Align2::RIGHT_CENTER, tick, number_font(), ink);
        fitted(
            painter,
            pos2(left + 8.0, y),
            line.rect.right() - left - 26.0,
            &text,
            egui::FontId::proportional(12.0),
            palette.text,
        );
        if index < notes.len() {
            let place = Rect::from_center_size(pos2(line.rect.right() - 9.0, y), vec2(18.0, 18.0));
            let remove = ui.interact(place, line.id.with("remove"), Sense::CLICK);
            remove.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Remove the note at tick {tick}"))
            });
            Icon::Close.paint(
                painter,
                place.center(),
                9.0,
                if remove.hovered() { palette.text } else { palette.faint },
            );
            orders.extend(remove.clicked().then_some(Order::Edit(Edit::RemoveNote { tick })));
            orders.extend(line.double_clicked().then_some(Order::Prompt(Prompt::Note)));
        }
        if line.on_hover_text(text).clicked() {
            orders.extend([Order::Seek(tick)].into_iter().chain(player.map(Order::FollowPlayer)));
        }
    });
    orders.into_iter().for_each(|order| session.order(order));
}
