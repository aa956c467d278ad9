//! Plots over ticks, in the window's style.

use egui::{Color32, FontId, Ui};
use egui_plot::{AxisHints, Line, Plot};

use crate::theme::Palette;

/// A plot that its panel moves rather than the user, with narrow axes and no legend.
pub fn plot<'a>(ui: &Ui, id: impl egui::AsIdSalt) -> Plot<'a> {
    let labels = |axis: AxisHints<'a>| {
        axis.tick_label_font(FontId::monospace(10.5)).tick_label_color(Palette::of(ui).weak)
    };
    Plot::new(id)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .grid_color(Palette::of(ui).hover)
        .cursor_color(Palette::of(ui).accent)
        .custom_x_axes(vec![labels(AxisHints::new_x())])
        .custom_y_axes(vec![labels(AxisHints::new_y()).min_thickness(24.0).label_spacing(12.0..=16.0)])
        .min_size(egui::vec2(32.0, 32.0))
}

/// A line through values that each hold until the next tick. A value that is not finite is left out.
pub fn step_line<'a>(name: &str, values: impl IntoIterator<Item = [f64; 2]>, color: Color32) -> Line<'a> {
    let mut points: Vec<[f64; 2]> = Vec::new();
    for [tick, value] in values.into_iter().filter(|point| point[1].is_finite()) {
        match points.last_mut() {
            Some(end) if end[1] == value => end[0] = tick + 1.0,
            _ => points.extend([[tick, value], [tick + 1.0, value]]),
        }
    }
    Line::new(name, points).color(color).width(1.5).allow_band(false)
}
