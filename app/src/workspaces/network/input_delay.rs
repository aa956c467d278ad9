//! The Input delay panel: stalls and rollbacks for each delay, and the one to ship with.

use egui::{
    Align2, Color32, Label, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use egui_plot::{Bar, BarChart, Line, LineStyle, PlotBounds, VLine};
use netinput_analysis::netcode::{DelayFigures, Mode, Preset, Settings, Tuning};

use super::tuner::{Tuned, Tuner};
use crate::theme::{Icon, Palette, SmallText as _, caption, number_font, strong};
use crate::widgets::{self, Button, empty};

const ROW: f32 = 17.0;
const CELL: f32 = 74.0;

pub fn show(ui: &mut Ui, tuner: &mut Tuner, settings: &mut Settings, is_live: bool) {
    if !std::mem::replace(&mut tuner.is_shown, true) && tuner.results().is_none() {
        ui.request_repaint();
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.horizontal(|ui| {
        for (label, all) in [("This link", false), ("All presets", true)] {
            if ui.add(Button::new(label).selected(tuner.all_presets == all)).clicked() {
                tuner.all_presets = all;
            }
        }
        let about = match (tuner.is_working(), is_live) {
            (true, _) => "Trying each delay…",
            (_, true) => "From the live match's last ticks. A link's delay is one way: half of the ping.",
            _ => "From the whole trace. A link's delay is one way: half of the ping.",
        };
        ui.add(Label::new(caption(about)).truncate());
    });
    match tuner.results().map(|done| done.as_deref()) {
        None => empty(ui, "Trying each delay", "It takes only the inputs, and runs no game.", |_| {}),
        Some(Err(failure)) => empty(ui, "Nothing to tune", failure, |_| {}),
        Some(Ok([(None, tuning)])) => one_link(ui, tuning, settings),
        Some(Ok(presets)) => {
            if let Some((preset, delay)) = every_preset(ui, presets) {
                settings.links.fill(preset.link());
                settings.input_delay = delay;
                tuner.all_presets = false;
            }
        }
    }
}

fn one_link(ui: &mut Ui, tuning: &Tuning, settings: &mut Settings) {
    let palette = Palette::of(ui);
    let best = tuning.recommended().input_delay;
    let (icon, color) =
        if tuning.is_smooth() { (Icon::Check, palette.good) } else { (Icon::Warning, palette.warning) };
    widgets::notice(ui, icon, color, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.label(strong(format!("Recommended: {}.", tuning.in_words(best))));
        ui.label(tuning.reason());
    });
    let served = settings.mode == Mode::Server;
    ui.horizontal_top(|ui| {
        let room = vec2(6.0 * CELL + 26.0, ui.available_height());
        ui.allocate_ui_with_layout(room, egui::Layout::default(), |ui| table(ui, tuning, settings, served));
        let marks = [(best, color), (settings.input_delay, palette.accent)];
        ui.columns_const(|[left, right]| {
            rollback_plot(left, tuning, marks);
            trouble_plot(right, tuning, marks, served);
        });
    });
}

/// A row of cells, each set to its right edge, after room for a mark.
fn paint_cells(ui: &Ui, row: Rect, cells: &[String], color: Color32, is_heading: bool) {
    for (place, cell) in (1..).zip(cells) {
        let right = pos2(row.left() + 14.0 + place as f32 * CELL, row.center().y);
        match is_heading {
            true => ui.painter().small_text(right, Align2::RIGHT_CENTER, cell, color),
            false => ui.painter().text(right, Align2::RIGHT_CENTER, cell, number_font(), color),
        };
    }
}

fn table(ui: &mut Ui, tuning: &Tuning, settings: &mut Settings, served: bool) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    let trouble = if served { "Lost presses" } else { "Stalled" };
    let titles = ["Delay, ticks", "ms", trouble, "Rollbacks", "Typical", "Worst"].map(String::from);
    let (heading, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    paint_cells(ui, heading, &titles, palette.weak, true);
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW).show(ui, |ui| {
        for row in tuning.rows() {
            let cells = [
                row.input_delay.to_string(),
                tuning.milliseconds(row.input_delay).to_string(),
                if served { row.lost_presses.to_string() } else { row.stalled_percent() },
                row.rollbacks.to_string(),
                row.typical_rollback.to_string(),
                row.max_rollback.to_string(),
            ];
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width() - 6.0, ROW), Sense::click());
            let is_used = row.input_delay == settings.input_delay;
            let spoken = || {
                titles.iter().zip(&cells).map(|(title, cell)| format!("{title} {cell}")).collect::<Vec<_>>()
            };
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_used, spoken().join("; ")));
            if is_used {
                let outline = Stroke::new(1.0, palette.accent);
                ui.painter().rect(rect, 3.0, palette.wash(palette.accent), outline, StrokeKind::Inside);
            } else if response.hovered() {
                ui.painter().rect_filled(rect, 3.0, palette.raised);
            }
            if row == tuning.recommended() {
                Icon::Check.paint(ui.painter(), rect.left_center() + vec2(12.0, 0.0), 10.0, palette.good);
            }
            paint_cells(ui, rect, &cells, palette.text, false);
            if response.on_hover_text("Simulate with this delay").clicked() {
                settings.input_delay = row.input_delay;
            }
        }
    });
}

fn points(tuning: &Tuning, value: impl Fn(&DelayFigures) -> f64) -> Vec<[f64; 2]> {
    tuning.rows().iter().map(|row| [row.input_delay.into(), value(row)]).collect()
}

/// A plot over the delays, with a line at each of the `marks`.
fn plot<'a>(
    ui: &mut Ui,
    title: &str,
    values: &[[f64; 2]],
    marks: [(u32, Color32); 2],
    draw: impl FnOnce(&mut egui_plot::PlotUi<'a>) + 'a,
) {
    ui.add(Label::new(caption(title)).truncate());
    let highest = values.iter().map(|point| point[1]).fold(0.0, f64::max);
    let highest = if highest > 0.0 { highest } else { 1.0 };
    let bounds =
        PlotBounds::from_min_max([-0.6, -0.08 * highest], [values.len() as f64 - 0.4, 1.25 * highest]);
    let step = values.len().div_ceil(10);
    let delays = (0..values.len()).step_by(step);
    let delays = move |_| {
        delays.clone().map(|it| egui_plot::GridMark { value: it as f64, step_size: 100.0 }).collect()
    };
    let top = if highest >= 4.0 { highest.round() } else { (highest * 100.0).ceil() / 100.0 };
    let ends = move |_| [0.0, top].map(|value| egui_plot::GridMark { value, step_size: top }).into();
    let plot = widgets::plot(ui, title)
        .x_grid_spacer(delays)
        .y_grid_spacer(ends)
        .y_axis_formatter(|mark, _| mark.value.to_string())
        .show_grid([false, true]);
    plot.x_axis_formatter(|mark, _| mark.value.to_string()).height(ui.available_height()).show(
        ui,
        move |plot| {
            plot.set_plot_bounds(bounds);
            marks.into_iter().for_each(|(delay, color)| plot.vline(VLine::new("", delay).color(color)));
            draw(plot);
        },
    );
}

fn rollback_plot(ui: &mut Ui, tuning: &Tuning, marks: [(u32, Color32); 2]) {
    let palette = Palette::of(ui);
    let worst = points(tuning, |row| row.max_rollback.into());
    let typical = points(tuning, |row| row.typical_rollback.into());
    plot(ui, "Typical and worst (dashed) rollback", &worst.clone(), marks, move |plot| {
        plot.line(Line::new("worst", worst).color(palette.weak).style(LineStyle::Dashed { length: 4.0 }));
        plot.line(Line::new("typical", typical).color(palette.text).width(1.5));
    });
}

fn trouble_plot(ui: &mut Ui, tuning: &Tuning, marks: [(u32, Color32); 2], served: bool) {
    let color = Palette::of(ui).warning;
    let (title, values) = match served {
        true => ("Lost presses", points(tuning, |row| row.lost_presses as f64)),
        false => ("Time spent stalled, in percent", points(tuning, |row| 100.0 * row.stalled_share())),
    };
    let bars = values.iter().map(|&[delay, value]| Bar::new(delay, value).width(0.6).fill(color)).collect();
    plot(ui, title, &values, marks, move |plot| plot.bar_chart(BarChart::new(title, bars).color(color)));
}

/// A line for each preset. Returns the one that was clicked, with its recommended delay.
fn every_preset(ui: &mut Ui, presets: &[Tuned]) -> Option<(Preset, u32)> {
    let mut picked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (preset, tuning) in presets.iter().filter_map(|(preset, tuning)| Some(((*preset)?, tuning))) {
            let palette = Palette::of(ui);
            let best = tuning.recommended().input_delay;
            ui.horizontal(|ui| {
                if ui
                    .add(Button::new(preset.label()).min_width(100.0))
                    .on_hover_text(preset.link().to_string())
                    .clicked()
                {
                    picked = Some((preset, best));
                }
                let color = if tuning.is_smooth() { palette.good } else { palette.warning };
                ui.label(crate::theme::number(format!("{:<18}", tuning.in_words(best))).color(color));
                ui.add(Label::new(caption(tuning.reason())).truncate());
            });
        }
    });
    picked
}
