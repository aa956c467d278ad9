//! The Match panel: the picture, and above it whatever needs the user's attention.

use egui::{Align2, Color32, Ui};

use crate::model::{Model, file_name};
use crate::theme::{Icon, Palette, strong, strong_font};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

/// Says what has gone wrong with the game, or what has become of a recording.
fn notices(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    if let Some(error) = live.load_error() {
        let name = file_name(live.game_path());
        let outcome = match (live.game(), live.is_watching()) {
            (Some(_), true) => "The last good version is still running. Save the file to try again.",
            (Some(_), false) => "The last game is still running.",
            (None, true) => "Save the file to try again.",
            (None, false) => "Choose another in the File menu.",
        };
        problem(ui, &format!("{name} cannot be loaded."), outcome, error, live.game().is_some());
    } else if let Some(failure) = live.failure() {
        problem(
            ui,
            "The game has stopped.",
            "Restart the match, or mend the game and save it.",
            failure,
            true,
        );
    } else if live.recording().is_none() {
        finished_recording(ui, cx);
    }
}

/// Stands in for the panel where a game has only controls, which are then played in their drawing.
pub(super) fn in_devices(ui: &mut Ui, cx: &mut Cx<'_>) {
    notices(ui, cx);
    let rect = ui.available_rect_before_wrap();
    super::inputs::devices(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(12.0))), cx.model);
    if widgets::play_area(ui, cx, rect) {
        cx.act(|model| model.live.set_paused(false));
    }
}

pub fn panel(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    notices(ui, cx);
    if live.game().is_none() && live.load_error().is_some() {
        return;
    }

    let rect = ui.available_rect_before_wrap();
    widgets::paint_match(ui, rect, live.picture());
    let note = match live.session() {
        Some(_) if live.is_paused() => "Paused",
        Some(_) if live.picture().is_empty() => {
            "This game draws nothing. Its input shows in the other panels."
        }
        _ => "",
    };
    if !note.is_empty() {
        let painter = ui.painter_at(rect);
        let text = painter.layout_no_wrap(note.into(), strong_font(14.0), Color32::WHITE);
        let place = Align2::CENTER_CENTER.anchor_size(rect.center(), text.size());
        painter.rect_filled(place.expand2(egui::vec2(16.0, 9.0)), 8.0, Color32::from_black_alpha(190));
        painter.galley(place.min, text, Color32::WHITE);
    }
    if widgets::play_area(ui, cx, rect) {
        cx.act(|model| model.live.set_paused(false));
    }
}

fn problem(ui: &mut Ui, what: &str, outcome: &str, details: &str, shares_panel: bool) {
    widgets::notice(ui, Icon::Warning, Palette::of(ui).danger, |ui| {
        ui.label(strong(what));
        ui.label(outcome);
    });
    let room = ui.available_size() * egui::vec2(1.0, if shares_panel { 0.5 } else { 1.0 });
    ui.allocate_ui(room, |ui| {
        widgets::source_error(ui, details.trim_start_matches("the game has errors\n\n"))
    });
}

/// Offers the recording that has just ended, or else those left from an earlier run.
fn finished_recording(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    let palette = Palette::of(ui);
    if model.recordings.is_offered() {
        match model.live.last_recording().map(std::path::Path::to_owned) {
            Some(path) => widgets::notice(ui, Icon::Check, palette.good, |ui| {
                let unnamed = model.recordings.holds(&path);
                ui.label(format!(
                    "Recorded {}{}",
                    file_name(&path),
                    if unnamed { ", not saved yet." } else { "." }
                ));
                if unnamed && ui.add(Button::new("Save as…").icon(Icon::Save)).clicked() {
                    cx.act(Model::save);
                }
                if ui.add(Button::new("Open").icon(Icon::Folder)).clicked() {
                    cx.act(|model| model.open(path, None));
                }
                dismiss(ui, cx);
            }),
            None if model.recordings.unnamed().is_empty() => {}
            None => widgets::notice(ui, Icon::Save, palette.accent, |ui| {
                ui.label(match model.recordings.unnamed().len() {
                    1 => "A recording from before was never saved.".into(),
                    count => format!("{count} recordings from before were never saved."),
                });
                if ui.add(Button::new("Review…")).clicked() {
                    cx.act(Model::offer_recordings);
                }
                dismiss(ui, cx);
            }),
        }
    }
}

fn dismiss(ui: &mut Ui, cx: &mut Cx<'_>) {
    if ui.add(Button::new("Later").quiet()).clicked() {
        cx.act(|model| model.recordings.set_offered(false));
    }
}
