//! What stands in for a workspace that needs a trace, and what shows while a file is dragged over the window.

use egui::{Align2, Frame, Id, LayerId, Order, ProgressBar, Rect, Sense, Stroke, StrokeKind, Ui};
use netinput_analysis::summary::Sketch;
use netinput_formats::text::{abridged, printable};

use crate::model::{JobStatus, Model, Preview, file_name};
use crate::theme::{Icon, Palette, SmallText as _, caption, strong, strong_font};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

const SKETCH_LANE: f32 = 15.0;
const SKETCH_HEIGHT: f32 = 12.0 * SKETCH_LANE;

pub(super) fn no_trace(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    Frame::new().fill(Palette::of(ui).panel).corner_radius(6).show(ui, |ui| {
        ui.set_min_size(ui.available_size());

        if let Some(opening) = model.opening() {
            return loading(ui, opening, model.preview(), model.sketch().as_deref());
        }
        ui.set_max_height(ui.available_height() * 0.8);
        let advice = "Drop a trace or a report here, or record one in the Live tab.";
        widgets::empty(ui, "No trace is open", advice, |ui| {
            if ui.add(Button::new("Open a trace…").icon(Icon::Folder).primary()).clicked() {
                cx.act(Model::ask_to_open);
            }
            let unnamed = model.recordings.unnamed().iter().map(|recording| &recording.path).take(2);
            let offered: Vec<_> = unnamed.chain(&model.recent).take(6).cloned().collect();
            if !offered.is_empty() {
                ui.add_space(16.0);
                ui.label(caption("Recent"));
            }
            for path in offered {
                if ui.link(file_name(&path)).on_hover_text(path.display().to_string()).clicked() {
                    cx.act(|model| model.open(path, None));
                }
            }
        });
    });
}

fn loading(ui: &mut Ui, opening: &JobStatus, preview: Option<&Preview>, sketch: Option<&Sketch>) {
    let words = 70.0 + SKETCH_HEIGHT;
    ui.vertical_centered(|ui| {
        ui.add_space(((ui.available_height() - Preview::SIZE.y - words) / 2.0).max(12.0));
        // The room is kept while there is no picture, so that the words do not jump when it comes.
        let (rect, _) = ui.allocate_exact_size(Preview::SIZE, Sense::hover());
        let advice = "The rest of the window works in the meantime.";
        ui.add_space(8.0);
        ui.label(strong(opening.label()));
        ui.add(ProgressBar::new(opening.fraction().unwrap_or(0.0)).desired_width(240.0).desired_height(6.0));
        ui.label(caption(match preview {
            Some(preview) => {
                widgets::paint_match(ui, rect, &preview.picture);
                format!("This is tick {}. {advice}", preview.tick)
            }
            None => advice.into(),
        }));
        sketch.inspect(|sketch| lanes_so_far(ui, sketch));
    });
}

/// The piano roll of the part that has been read, which fills in from the left.
fn lanes_so_far(ui: &mut Ui, sketch: &Sketch) {
    let palette = Palette::of(ui);
    let height = (ui.available_height() - 8.0).clamp(0.0, SKETCH_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width() - 32.0, height), Sense::hover());
    let painter = ui.painter_at(rect);
    let across = egui::Rangef::new(rect.left() + 170.0, rect.right());
    for (place, lane) in sketch.lanes().enumerate() {
        let up = egui::Rangef::point(rect.top() + (place as f32 + 0.5) * SKETCH_LANE)
            .expand(SKETCH_LANE / 2.0 - 1.0);
        let color = palette.slot(lane.slot);
        let name = abridged(&lane.name, 26);
        painter.small_text(
            egui::pos2(rect.left(), up.center()),
            Align2::LEFT_CENTER,
            printable(&name),
            color,
        );
        painter.rect_filled(Rect::from_x_y_ranges(across, up), 0.0, palette.sunken);
        for (shares, in_use) in &lane.slices {
            let [left, right] = [shares.start, shares.end].map(|share| egui::lerp(across, share).round());
            painter.rect_filled(
                Rect::from_x_y_ranges(left..=right, up),
                0.0,
                color.gamma_multiply(0.1 + 0.9 * in_use),
            );
        }
    }
}

pub(super) fn drop_target(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let palette = Palette::of(ui);
    let whole = ui.ctx().content_rect();
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop target")));
    painter.rect_filled(whole, 0.0, palette.backdrop.gamma_multiply(0.85));
    painter.rect_stroke(whole.shrink(24.0), 12.0, Stroke::new(2.0, palette.accent), StrokeKind::Inside);
    let text = "Drop a trace, a report or a game to open it";
    painter.text(whole.center(), Align2::CENTER_CENTER, text, strong_font(18.0), palette.text);
}
