//! What the tester sees when a recording has ended: what it holds, and the report to send.

use egui::Ui;

use crate::model::EndedPlaytest;
use crate::theme::{Icon, Palette, caption, strong};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

/// `with_pictures` is the tester's choice for the report.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx<'_>, ended: &EndedPlaytest, with_pictures: &mut bool) {
    let palette = Palette::of(ui);
    let is_unnamed = cx.model.recordings.holds(&ended.path);
    let title = if is_unnamed { "Recorded, and not saved yet" } else { "Recorded and saved" };
    widgets::notice(ui, Icon::Check, palette.good, |ui| ui.label(strong(title)));
    ui.label(ended.progress.summary());
    if let Some(warning) = ended.progress.unkept_warning() {
        widgets::notice(ui, Icon::Warning, palette.warning, |ui| {
            ui.label(format!("{warning} To keep them next time, tick \"Every other control too\"."));
        });
    }
    if ended.progress.pictures > 0 {
        ui.checkbox(with_pictures, "Put the pictures in the report");
    }
    ui.horizontal_wrapped(|ui| {
        let path = ended.path.clone();
        let with_pictures = *with_pictures && ended.progress.pictures > 0;
        let report = ui.add(Button::new("Save a report…").icon(Icon::Save).primary());
        let watch = ui.add(Button::new("Watch it").icon(Icon::Play));
        let keep = is_unnamed && ui.add(Button::new("Save the trace…").quiet()).clicked();
        if report.clicked() {
            cx.act(move |model| model.report_playtest(path, with_pictures));
        } else if watch.clicked() {
            cx.act(move |model| model.open(path, None));
        } else if keep {
            cx.act(move |model| model.name_recording(path));
        }
    });
    ui.label(caption(
        "The report is one file to send to the developer. Watch it first to see what it shows.",
    ));
    ui.separator();
}
