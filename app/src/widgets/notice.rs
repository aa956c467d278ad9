//! What a panel shows in place of its content, or above it.

use egui::{Color32, Frame, Label, Margin, RichText, ScrollArea, Sense, Ui, Vec2};

use crate::theme::{Icon, Palette, number, strong_font};

/// Fills a panel that has nothing to show with what to do about it. `actions` adds buttons below.
pub fn empty(ui: &mut Ui, title: &str, advice: &str, actions: impl FnOnce(&mut Ui)) {
    ui.add_space((ui.available_height() / 2.0 - 44.0).max(0.0));
    ui.vertical_centered(|ui| {
        ui.set_max_width(ui.available_width().min(440.0));
        ui.label(RichText::new(title).font(strong_font(14.0)));
        ui.label(RichText::new(advice).weak());
        ui.add_space(4.0);
        actions(ui);
    });
}

/// A band across a panel, in the palette's `good`, `warning`, `danger` or `accent`.
pub fn notice<R>(ui: &mut Ui, icon: Icon, color: Color32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let band = Frame::new().fill(Palette::of(ui).wash(color)).corner_radius(6);
    let shown = band.inner_margin(Margin::symmetric(10, 5)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
            icon.paint(ui.painter(), rect.center(), 13.0, color);
            content(ui)
        })
    });
    shown.inner.inner
}

/// A compiler's message with its lines of source, unwrapped so that the carets line up.
pub fn source_error(ui: &mut Ui, text: &str) {
    Frame::new().fill(Palette::of(ui).sunken).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ScrollArea::both().auto_shrink([false, true]).show(ui, |ui| {
            ui.add(Label::new(number(text.trim_end())).extend().selectable(true));
        });
    });
}
