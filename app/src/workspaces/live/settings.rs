//! The Settings panel: the game's local singletons, to edit as it runs.

use egui::{DragValue, Grid, Response, ScrollArea, TextEdit, Ui};
use netinput_formats::Value;

use crate::model::Model;
use crate::theme::{ValueStyle, caption};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

pub(super) fn panel(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    if live.settings().entries().is_empty() {
        let advice = "Declare a local singleton, such as a dead zone for Sample to read, and tune it here.";
        return widgets::empty(ui, "This game has no settings", advice, |_| {});
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label(caption("This machine's local singletons. A recording keeps each change."));
        let mut any_changed = false;
        Grid::new("settings").spacing([20.0, 6.0]).show(ui, |ui| {
            live.settings().for_each_leaf(&mut |path, value| {
                let path = &*path.to_string();
                let changed = live.is_setting_changed(path);
                any_changed |= changed;
                let label =
                    ui.label(if changed { ValueStyle::Changed } else { ValueStyle::Sent }.text(ui, path));
                let mut edited = value.clone();
                ui.push_id(path, |ui| editor(ui, &mut edited).labelled_by(label.id));
                if edited != *value {
                    let path = path.to_owned();
                    cx.act(|model| {
                        model.messages.or_report(model.live.set_setting(path, edited));
                    });
                }
                ui.end_row();
            });
        });
        let reset = Button::new("Restart with the game's own");
        if any_changed && ui.add_enabled(live.recording().is_none(), reset).clicked() {
            cx.act(Model::reset_settings);
        }
    });
}

fn editor(ui: &mut Ui, value: &mut Value) -> Response {
    fn float<N: egui::emath::Numeric>(float: &mut N) -> DragValue<'_> {
        let speed = float.to_f64().abs().max(0.2) * 0.01;
        DragValue::new(float).speed(speed).update_while_editing(false)
    }
    match value {
        Value::Bool(on) => ui.checkbox(on, ""),
        Value::Int(int) => ui.add(DragValue::new(int).speed(0.1).update_while_editing(false)),
        Value::F32(single) => ui.add(float(single)),
        Value::F64(double) => ui.add(float(double)),
        Value::Text(member) => {
            // A half-typed name matches no enum member, so the text is applied only when editing ends.
            let id = ui.scope_id().with("draft");
            let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| member.clone());
            let field =
                ui.add(TextEdit::singleline(&mut draft).code_editor().lock_focus(false).desired_width(120.0));
            if field.lost_focus() {
                *member = draft.trim().into();
            } else if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, draft));
            }
            field
        }
        other => ui.monospace(other.to_string()),
    }
}
