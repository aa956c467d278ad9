//! The Plots panel: the last seconds of each analog field.

use egui::{ScrollArea, Ui, vec2};
use egui_plot::PlotBounds;
use netinput_formats::input::{Lane, Schema};

use crate::model::Model;
use crate::model::live::Played;
use crate::theme::{Palette, ValueStyle, caption, number};
use crate::widgets;

const SECONDS: u32 = 4;
const NARROWEST: f32 = 160.0;

pub(super) fn panel(ui: &mut Ui, model: &Model) {
    let Some(session) = model.live.session() else { return };
    let groups = vectors(&session.header().input);
    if groups.is_empty() {
        return widgets::empty(ui, "Nothing to plot", "This game's input has no analog field.", |_| {});
    }
    let across = ((ui.available_width() / NARROWEST) as usize).clamp(1, groups.len());
    let width = (ui.available_width() - ui.spacing().item_spacing.x * (across - 1) as f32) / across as f32;
    let size = vec2(width.floor(), (ui.available_height() / groups.len().div_ceil(across) as f32).max(84.0));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for row in groups.chunks(across) {
            ui.horizontal_top(|ui| {
                for (name, lanes) in row {
                    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
                    if ui.is_rect_visible(rect) {
                        let place = egui::UiBuilder::new().max_rect(rect).layout(egui::Layout::default());
                        plot(&mut ui.new_child(place), model, name, lanes);
                    }
                }
            });
        }
    });
}

/// The floats, with the parts of each vector together.
fn vectors(schema: &Schema) -> Vec<(&str, Vec<&Lane>)> {
    let mut groups: Vec<(&str, Vec<&Lane>)> = Vec::new();
    for lane in schema.lanes().iter().filter(|lane| lane.kind.is_float()) {
        let vector = lane.name.rsplit_once('.').filter(|parts| matches!(parts.1, "x" | "y" | "z" | "w"));
        let name = vector.map_or(lane.name.as_str(), |parts| parts.0);
        match groups.last_mut() {
            Some((last, lanes)) if *last == name => lanes.push(lane),
            _ => groups.push((name, vec![lane])),
        }
    }
    groups
}

fn plot(ui: &mut Ui, model: &Model, name: &str, lanes: &[&Lane]) {
    let palette = Palette::of(ui);
    let player = model.player;
    let history = model.live.history();
    let span = (model.live.rate().rounded() * SECONDS).min(600) as usize;
    let shown: Vec<&Played> = history.range(history.len().saturating_sub(span)..).collect();
    let inks = [palette.player(player), palette.weak, palette.accent, palette.good];

    let mut lines = Vec::new();
    let mut reach = 1.0_f64;
    let mut changed = false;
    for (lane, ink) in lanes.iter().zip(inks).rev() {
        let point = |played: &Played, input: &[_]| [played.tick.0 as f64, lane.kind.number(lane.get(input))];
        let differs = |played: &Played| lane.get(&played.sent[player]) != lane.get(&played.sanitized[player]);
        let extremes = shown
            .iter()
            .flat_map(|played| [&played.sent, &played.sanitized].map(|all| point(played, &all[player])[1]));
        reach = extremes.filter(|value| value.is_finite()).fold(reach, |reach, value| reach.max(value.abs()));
        for run in shown.chunk_by(|a, b| differs(a) == differs(b)).filter(|run| differs(run[0])) {
            let sent = run.iter().map(|played| point(played, &played.sent[player]));
            let line = widgets::step_line(
                &format!("{} as sent", lane.name),
                sent,
                ValueStyle::Changed.color(palette),
            );
            lines.push(line.style(egui_plot::LineStyle::Dashed { length: 3.0 }));
            changed = true;
        }
        lines.push(widgets::step_line(
            &lane.name,
            shown.iter().map(|played| point(played, &played.sanitized[player])),
            ink,
        ));
    }

    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        ui.label(number(name.strip_prefix("devices.").unwrap_or(name)));
        for (lane, ink) in lanes.iter().zip(inks).filter(|_| lanes.len() > 1) {
            ui.label(number(&lane.name[name.len()..]).color(ink));
        }
        if changed {
            ui.label(caption("- - as sent").size(11.0).color(ValueStyle::Changed.color(palette)));
        }
    });
    // The scale moves in steps, or a stick at rest would make it shiver.
    let reach = 2_f64.powf(reach.log2().ceil()).min(1e30);
    let end = shown.last().map_or(0.0, |played| played.tick.0 as f64 + 1.0);
    let marks =
        move |_| [-reach, 0.0, reach].map(|value| egui_plot::GridMark { value, step_size: reach }).into();
    let plot = widgets::plot(ui, name).show_axes([false, true]).show_grid([false, true]).y_grid_spacer(marks);
    plot.height(ui.available_height()).show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [end - span as f64, -1.25 * reach],
            [end, 1.25 * reach],
        ));
        lines.into_iter().for_each(|line| plot.line(line));
    });
}
