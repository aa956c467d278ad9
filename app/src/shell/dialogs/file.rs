//! Choosing a file: a path to type, with the system's dialog beside it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use egui::text::{CCursor, CCursorRange};
use egui::{Key, RichText, TextEdit, TextStyle, Ui};
use netinput_formats::output::Existing;

use super::parts::{DialogResult, buttons, heading};
use crate::model::{Chosen, FilePrompt, Model, file_name};
use crate::theme::{Icon, Palette, caption};
use crate::widgets::Button;

/// Where the system has no dialog, rfd answers as if it were cancelled, sooner than anyone could.
const TOO_SOON_TO_CANCEL: Duration = Duration::from_millis(400);

pub(super) struct Form {
    typed: String,
    is_new: bool,
    objection: Option<String>,
    /// A file that exists, which only the Replace button replaces.
    to_replace: Option<PathBuf>,
    browsing: Option<Receiver<(Option<PathBuf>, Duration)>>,
}

impl Form {
    pub fn new(prompt: &FilePrompt) -> Self {
        let typed = prompt.suggested.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        Self { typed, is_new: true, objection: None, to_replace: None, browsing: None }
    }

    pub fn draw(&mut self, ui: &mut Ui, prompt: &FilePrompt, model: &Model) -> DialogResult<Chosen> {
        heading(ui, &prompt.title, 560.0);
        let mut submitted = ui.horizontal(|ui| self.path_row(ui, prompt)).inner | self.take_browsed();
        match &self.objection {
            Some(objection) => ui.label(RichText::new(objection).color(Palette::of(ui).warning)),
            None if self.typed.trim().is_empty() => ui.label(caption(prompt.kind.name)),
            None => ui.label(caption(self.path(prompt).display().to_string())),
        };
        if prompt.suggested.is_none() {
            submitted |= self.recent_files(ui, prompt, model);
        }
        let verb = if prompt.suggested.is_some() { "Save" } else { "Open" };
        let mut agreed = None;
        let is_typed = !self.typed.trim().is_empty();
        if buttons(ui, "Cancel", |ui| {
            // Replace has a place of its own, so that a double click on Save cannot reach it.
            submitted |=
                ui.add_enabled(is_typed && self.to_replace.is_none(), Button::new(verb).primary()).clicked();
            let replace = Button::new("Replace").primary().tint(Palette::of(ui).danger);
            if self.to_replace.is_some() && ui.add(replace).clicked() {
                agreed = self.to_replace.clone();
                submitted = true;
            }
        }) {
            return DialogResult::Cancelled;
        }
        match submitted && !self.typed.trim().is_empty() {
            true => self.submit(prompt, model, agreed).map_or(DialogResult::Open, DialogResult::Answered),
            false => DialogResult::Open,
        }
    }

    /// Returns whether Enter was pressed.
    fn path_row(&mut self, ui: &mut Ui, prompt: &FilePrompt) -> bool {
        let label = ui.label("Path");
        let field =
            TextEdit::singleline(&mut self.typed).font(TextStyle::Monospace).margin(egui::vec2(8.0, 6.0));
        let mut field = field.hint_text("Type or paste a path").desired_width(410.0).show(ui);
        let response = egui::Response::clone(&field.response).labelled_by(label.id);
        if response.changed() {
            self.objection = None;
            self.to_replace = None;
        }
        let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if self.is_new && !ui.is_sizing_pass() {
            self.is_new = false;
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui, response.id);
            response.request_focus();
        } else if entered {
            response.request_focus();
        }
        if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…").icon(Icon::Folder)).clicked() {
            self.browse(ui.ctx().clone(), prompt);
        }
        entered
    }

    fn recent_files(&mut self, ui: &mut Ui, prompt: &FilePrompt, model: &Model) -> bool {
        let fits = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|end| prompt.kind.endings.iter().any(|ending| end.eq_ignore_ascii_case(ending)))
        };
        let mut picked = false;
        for (place, path) in model.recent.iter().filter(fits).take(6).enumerate() {
            if place == 0 {
                ui.separator();
            }
            ui.horizontal(|ui| {
                if ui.link(file_name(path)).clicked() {
                    self.typed = path.display().to_string();
                    picked = true;
                }
                let folder = path.parent().unwrap_or(path).display().to_string();
                ui.add(egui::Label::new(caption(folder)).truncate());
            });
        }
        picked
    }

    /// The system's dialog blocks its thread, so it gets one of its own.
    fn browse(&mut self, ctx: egui::Context, prompt: &FilePrompt) {
        let path = self.path(prompt);
        let saving = prompt.suggested.is_some();
        let mut dialog = rfd::FileDialog::new().set_title(&prompt.title);
        if let Some(folder) = path.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        dialog = match saving {
            true => dialog.set_file_name(file_name(&path)),
            false => dialog.add_filter(prompt.kind.name, prompt.kind.endings).add_filter("All files", &["*"]),
        };
        let (answer, answered) = mpsc::channel();
        self.browsing = Some(answered);
        std::thread::spawn(move || {
            let began = Instant::now();
            let picked = if saving { dialog.save_file() } else { dialog.pick_file() };
            let _ = answer.send((picked, began.elapsed()));
            ctx.request_repaint();
        });
    }

    /// Returns whether the system's dialog has given a path.
    fn take_browsed(&mut self) -> bool {
        let (picked, took) = match self.browsing.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return false,
            Some(answer) => answer.unwrap_or_default(),
        };
        self.browsing = None;
        match &picked {
            Some(path) => {
                self.typed = path.display().to_string();
                self.to_replace = None;
            }
            None if took < TOO_SOON_TO_CANCEL => {
                self.objection = Some("This desktop has no file dialog. Type or paste the path.".into());
            }
            None => {}
        }
        picked.is_some()
    }

    /// What was typed, read as a shell would: a pasted path may be quoted, and `~` is the home folder.
    fn path(&self, prompt: &FilePrompt) -> PathBuf {
        let typed = Path::new(self.typed.trim().trim_matches(['"', '\'']));
        let at_home =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let mut path = at_home.unwrap_or_else(|| typed.into());
        if let Some(suggested) = &prompt.suggested {
            if path.is_dir() {
                path.push(file_name(suggested));
            } else if path.extension().is_none() {
                path.set_extension(prompt.kind.endings[0]);
            }
        }
        // The name of a bundled game is not a path.
        let is_name = prompt.suggested.is_none()
            && path.to_str().and_then(netinput_runner::game::bundled::source).is_some();
        if is_name { path } else { std::path::absolute(&path).unwrap_or(path) }
    }

    fn submit(&mut self, prompt: &FilePrompt, model: &Model, agreed: Option<PathBuf>) -> Option<Chosen> {
        let path = self.path(prompt);
        let agreed = agreed.is_some_and(|agreed| agreed == path);
        self.to_replace = None;
        self.objection = Some(if prompt.suggested.is_none() {
            return Some(Chosen { path, existing: Existing::Refuse });
        } else if let Some(objection) = model.objection_to_saving(prompt, &path) {
            objection
        } else if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
            format!("There is no folder {}.", folder.display())
        } else if path.exists() && !agreed {
            self.to_replace = Some(path.clone());
            format!("{} already exists. Replace it?", file_name(&path))
        } else {
            return Some(Chosen { path, existing: Existing::forced(agreed) });
        });
        None
    }
}
