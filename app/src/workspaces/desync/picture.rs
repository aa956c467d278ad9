//! Both matches, drawn over each other.

use egui::{Sense, Ui};
use netinput_formats::Tick;

use super::case::Case;
use super::excerpt::Excerpts;
use crate::theme::{Palette, caption};
use crate::widgets;

/// Games draw for a dark picture, whatever the window's theme.
const OUTLINE: egui::Color32 = egui::Color32::from_rgb(0xFF, 0x5C, 0x6C);

pub(super) fn draw(excerpts: &mut Excerpts, case: &Case, cursor: Tick, ui: &mut Ui) {
    let [expected_name, actual_name] = case.side_names();
    excerpts.picture_size = (ui.available_size() - egui::vec2(0.0, 22.0)).max(egui::Vec2::splat(1.0));
    let picture =
        |side: usize| excerpts.pictures.as_ref()?[side].get(&cursor).filter(|shapes| !shapes.is_empty());
    let (under, ghost, legend) = match (picture(0), picture(1)) {
        (Some(expected), Some(actual)) if expected == actual => {
            (actual, None, "Both sides draw the same picture on this tick.".into())
        }
        (Some(expected), Some(actual)) => (
            actual,
            Some(expected),
            format!("Solid: {actual_name}. Red outlines: {expected_name}, where it differs."),
        ),
        (Some(only), None) => (only, None, format!("Only {expected_name} can be drawn.")),
        (None, Some(only)) => (only, None, format!("Only {actual_name} can be drawn.")),
        (None, None) if excerpts.is_busy() || excerpts.pictures.is_none() && excerpts.states.is_some() => {
            return widgets::empty(ui, "Drawing both sides…", "", |_| {});
        }
        (None, None) => {
            return widgets::empty(
                ui,
                "No picture",
                "Drawing the matches takes the game, and one that draws.",
                |_| {},
            );
        }
    };
    let (rect, _) = ui.allocate_exact_size(excerpts.picture_size, Sense::hover());
    widgets::paint_match(ui, rect, under);
    ghost.into_iter().for_each(|ghost| widgets::paint_ghost(ui, rect, ghost, under, OUTLINE));
    ui.add(egui::Label::new(caption(legend).color(Palette::of(ui).weak)).truncate());
}
