//! The named versions of the open trace, to keep and to go back to.

use std::path::Path;

use egui::{ScrollArea, TextEdit, Ui};
use netinput_formats::text::printable;

use super::super::session::{Prompt, Session};
use super::super::transport::entered;
use crate::theme::{Icon, caption};
use crate::widgets::{Button, empty};
use crate::workspaces::Cx;

#[derive(Default)]
pub struct BranchPanel {
    /// The name that is being typed.
    name: String,
}

impl BranchPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
        let asked = session.prompt.take_if(|prompt| *prompt == Prompt::Branch).is_some();
        let (Some((trunk, branches)), Some(document)) = (cx.model.branches(), &cx.model.document) else {
            let advice = "Branches are kept beside their trace. Save this one as a file, and open that.";
            return empty(ui, "This trace has no folder", advice, |_| {});
        };
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.name).hint_text("A name for this version").margin(4);
            let field = ui.add(field.desired_width((ui.available_width() - 80.0).max(60.0)));
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "The branch's name"));
            if asked {
                field.request_focus();
            }
            let is_named = !self.name.trim().is_empty();
            if (ui.add_enabled(is_named, Button::new("Keep")).clicked() || entered(&field)) && is_named {
                let name = std::mem::take(&mut self.name);
                cx.act(move |model| model.keep_branch(&name));
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let mut line = |ui: &mut Ui, name: &str, path: &Path| {
                let is_shown = document.path == path;
                let label =
                    if is_shown && document.unsaved { format!("{name}, with edits") } else { name.into() };
                let button = Button::new(&label).quiet().selected(is_shown);
                if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
                    let path = path.to_owned();
                    cx.act(|model| model.switch_branch(path));
                }
                // The file that is on show, or that was opened, is never taken from under the window.
                let can_delete = path != trunk && !is_shown && path != document.original;
                let delete = format!("Delete the branch {name}");
                if can_delete && ui.add(Button::icon_only(Icon::Close, &delete).quiet()).clicked() {
                    let path = path.to_owned();
                    cx.act(|model| model.delete_branch(path));
                }
            };
            ui.horizontal(|ui| line(ui, "The original", trunk));
            for (name, path) in branches {
                ui.horizontal(|ui| line(ui, &printable(name), path));
            }
            if branches.is_empty() {
                ui.label(caption("Keep your edits under a name, try something else, and come back to them."));
            }
        });
    }
}
