//! The panels above the piano roll. Each shows the cursor's tick, or acts on it.

mod branches;
mod inspector;
mod marks;
mod picture;
mod playtest;
mod rollback;
mod story;
mod systems;
mod tree;
mod what_if;

pub use branches::BranchPanel;
use egui::{Response, ScrollArea, Sense, TextEdit, Ui, vec2};
pub use inspector::Inspector;
pub use marks::marks;
pub use picture::picture;
pub use playtest::PlaytestPanels;
pub use rollback::rollback;
pub use story::story;
pub use systems::Systems;
pub use what_if::WhatIf;

use super::session::{Order, Session};
use crate::theme::{Icon, Palette};
use crate::widgets::{Button, empty};

const LINE_HEIGHT: f32 = 19.0;

/// Says that the game is not at hand, what that costs, and how to attach it.
fn no_game(ui: &mut Ui, session: &mut Session, title: &str, advice: &str) {
    empty(ui, title, advice, |ui| {
        if ui.add(Button::new("Attach the game…").icon(Icon::Folder)).clicked() {
            session.order(Order::AttachGame);
        }
    });
}

/// Fills a panel with the reason why its tick's state is not known yet.
fn no_moment(ui: &mut Ui, session: &Session) {
    match (session.replay.failure(), &session.take) {
        (_, Some(_)) => {
            empty(ui, "A take-over is under way", "This follows the cursor again when it ends.", |_| {})
        }
        (Some(_), _) => {
            empty(ui, "The game has stopped", "The Match panel says why. Earlier ticks can be seen.", |_| {})
        }
        (None, None) => empty(ui, "Nothing to show yet", "The match is on its way to the cursor.", |_| {}),
    }
}

fn search_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) {
    let field = ui.add(TextEdit::singleline(text).hint_text(hint).margin(4).desired_width(width.max(60.0)));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, hint));
}

/// A scrolling list of lines, of which only those in view are drawn.
fn lines(ui: &mut Ui, count: usize, mut line: impl FnMut(&mut Ui, usize, Response)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE_HEIGHT, count, |ui, shown| {
        for index in shown {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width() - 8.0, LINE_HEIGHT), Sense::CLICK);
            if response.contains_pointer() {
                ui.painter().rect_filled(rect, 3.0, Palette::of(ui).raised.gamma_multiply(0.6));
            }
            line(ui, index, response);
        }
    });
}
