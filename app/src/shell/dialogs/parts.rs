//! What every dialog has: a heading, a row of buttons and a result.

use egui::{Align, Layout, Ui};

use crate::widgets::Button;

/// Whether a dialog is still open, and how it ended if not.
pub(super) enum DialogResult<T> {
    Open,
    Cancelled,
    Answered(T),
}

pub(super) fn heading(ui: &mut Ui, title: &str, width: f32) {
    ui.set_width(width);
    ui.heading(title);
    ui.add_space(4.0);
}

/// The row of buttons at the bottom, with the main one on the right. Returns whether `cancel` was clicked.
pub(super) fn buttons(ui: &mut Ui, cancel: &str, others: impl FnOnce(&mut Ui)) -> bool {
    ui.add_space(10.0);
    let row = egui::vec2(ui.available_width(), 26.0);
    let added = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        others(ui);
        ui.add(Button::new(cancel)).clicked()
    });
    added.inner
}
