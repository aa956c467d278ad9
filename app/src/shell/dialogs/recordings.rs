//! The recordings that were never given a name.

use std::time::SystemTime;

use egui::{Align, Layout, ScrollArea, Ui};

use super::parts::{DialogResult, buttons, heading};
use crate::model::{Action, Model, Unnamed, file_name};
use crate::theme::{caption, strong};
use crate::widgets::Button;

pub(super) fn draw(ui: &mut Ui, model: &Model) -> DialogResult<Action> {
    heading(ui, "Unsaved recordings", 560.0);
    let unnamed = model.recordings.unnamed();
    ui.label(match unnamed {
        [] => "There are none. A recording that you stop without saving waits here, even after a crash.",
        _ => "These were recorded and never given a name. They are kept until you save or delete them.",
    });
    let mut result = DialogResult::Open;
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for recording in unnamed {
            ui.separator();
            if let Some(action) = ui.horizontal(|ui| row(ui, recording)).inner {
                result = DialogResult::Answered(action);
            }
        }
    });
    if buttons(ui, "Close", |_| {}) { DialogResult::Cancelled } else { result }
}

fn row(ui: &mut Ui, recording: &Unnamed) -> Option<Action> {
    ui.label(strong(file_name(&recording.path))).on_hover_text(recording.path.display().to_string());
    ui.label(caption(format!("{}  ·  {} KB", age(recording.ended), recording.bytes.div_ceil(1000))));
    let path = recording.path.clone();
    let chosen = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let delete = ui.add(Button::new("Delete").quiet()).clicked();
        // Edits are saved from the Timeline, which runs the game again for their checksums.
        let save = !recording.is_edits && ui.add(Button::new("Save as…")).clicked();
        [delete, save, ui.add(Button::new(if recording.is_edits { "Restore" } else { "Open" })).clicked()]
    });
    match chosen.inner {
        [true, _, _] => Some(Box::new(|model| model.delete_recording(path))),
        [_, true, _] => Some(Box::new(|model| model.name_recording(path))),
        [_, _, true] => Some(Box::new(|model| model.open(path, None))),
        _ => None,
    }
}

fn age(ended: SystemTime) -> String {
    match ended.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
