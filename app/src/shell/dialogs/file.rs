//! Choosing a file: a path to type, with the system's dialog beside it.

use std::path::{MAIN_SEPARATOR, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Modifiers, RichText, ScrollArea, TextEdit, TextStyle, Ui};
use netinput_formats::output::Existing;
use netinput_formats::text::printable;
use netinput_runner::choice::GameFlags;

use super::folder_listing::{FolderListing, expanded};
use super::parts::{DialogResult, buttons, heading};
use crate::model::{Chosen, FileKind, FilePrompt, Model, file_name};
use crate::theme::{Icon, Palette, caption, number};
use crate::widgets::Button;

/// Where the system has no dialog, rfd answers as if it were cancelled, sooner than anyone could.
const TOO_SOON_TO_CANCEL: Duration = Duration::from_millis(400);

/// The height of the list of a folder's files, and of each line in it.
const LIST_HEIGHT: f32 = 132.0;
const LIST_LINE: f32 = 20.0;

pub(super) struct Form {
    typed: String,
    /// What `typed` could go on to be.
    listing: FolderListing,
    /// The field takes the focus on the next frame, with its text selected from this character on.
    select_from: Option<usize>,
    objection: Option<String>,
    /// A file that exists, which only the Replace button replaces.
    to_replace: Option<PathBuf>,
    browsing: Option<Receiver<(Option<PathBuf>, Duration)>>,
}

impl Form {
    pub fn new(prompt: &FilePrompt) -> Self {
        let typed = prompt.suggested.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let listing = FolderListing::of(typed.trim_end_matches(|c| !std::path::is_separator(c)), prompt.kind);
        Self { typed, listing, select_from: Some(0), objection: None, to_replace: None, browsing: None }
    }

    /// Takes in a change to the typed text.
    fn retyped(&mut self, prompt: &FilePrompt) {
        self.listing = FolderListing::of(&self.typed, prompt.kind);
        self.objection = None;
        self.to_replace = None;
    }

    /// Types a path for the user, who can carry on from its end.
    fn type_in(&mut self, path: String, prompt: &FilePrompt) {
        self.select_from = Some(path.chars().count());
        self.typed = path;
        self.retyped(prompt);
    }

    /// Lists the folder that is being typed in. Returns whether a file in it was clicked.
    fn folder(&mut self, ui: &mut Ui, prompt: &FilePrompt) -> bool {
        let mut clicked = None;
        let frame = egui::Frame::new().fill(Palette::of(ui).sunken).corner_radius(6).inner_margin(6);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = LIST_LINE;
            ui.spacing_mut().button_padding.y = 0.0;
            let list = ScrollArea::vertical()
                .auto_shrink(false)
                .max_height(LIST_HEIGHT)
                .min_scrolled_height(LIST_HEIGHT);
            list.show_rows(ui, LIST_LINE, 1 + self.listing.names.len(), |ui, lines| {
                for name in lines.map(|line| line.checked_sub(1).map(|place| &self.listing.names[place])) {
                    let text = name.map_or(caption("Up a folder"), |name| number(printable(name)));
                    // Tab completes the path or goes on to the buttons, and does not walk the list.
                    let line = egui::Button::selectable(false, text).truncate().sense(egui::Sense::CLICK);
                    if ui.add(line).clicked() {
                        clicked = name.map_or(self.listing.above(), |name| Some(self.listing.with(name)));
                    }
                }
            });
        });
        let Some(path) = clicked else { return false };
        let is_file = !path.ends_with(MAIN_SEPARATOR);
        self.type_in(path, prompt);
        is_file
    }

    pub fn draw(&mut self, ui: &mut Ui, prompt: &FilePrompt, model: &Model) -> DialogResult<Chosen> {
        heading(ui, &prompt.title, 560.0);
        let mut submitted = ui.horizontal(|ui| self.path_row(ui, prompt)).inner | self.take_browsed();
        match &self.objection {
            Some(objection) => ui.label(RichText::new(objection).color(Palette::of(ui).warning)),
            None if self.typed.trim().is_empty() => ui.label(caption(prompt.kind.name)),
            None if self.is_command(prompt) => {
                ui.label(caption("This is no file, so it will be run as a command."))
            }
            None => ui.label(caption(self.path(prompt).display().to_string())),
        };
        let picked = self.folder(ui, prompt);
        if prompt.suggested.is_none() {
            // A program is not run by one click on its name.
            submitted |= picked && prompt.kind != FileKind::RUNNABLE;
            submitted |= self.recent_files(ui, prompt, model);
        }
        let verb = match prompt.suggested {
            Some(_) => "Save",
            None if prompt.kind == FileKind::RUNNABLE => "Attach",
            None => "Open",
        };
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
        let completed = self.listing.completed(&self.typed).filter(|_| !self.typed.is_empty());
        let id = ui.scope_id().with("path");
        let can_complete = completed.is_some();
        if let Some(completed) = completed
            && ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab))
        {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            self.type_in(completed, prompt);
        }

        let field =
            TextEdit::singleline(&mut self.typed).font(TextStyle::Monospace).margin(egui::vec2(8.0, 6.0));
        let field = field.id(id).lock_focus(can_complete).hint_text("Type or paste a path. Tab completes it");
        let response = ui.add(field.desired_width(410.0)).labelled_by(label.id);
        // The field takes the focus after it is drawn, or the key that opened the prompt would be typed into it.
        if let Some(from) = self.select_from.take_if(|_| !ui.is_sizing_pass()) {
            let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
            let selected = CCursorRange::two(CCursor::new(from), CCursor::new(self.typed.chars().count()));
            state.cursor.set_char_range(Some(selected));
            state.store(ui, id);
            response.request_focus();
        }
        if response.changed() {
            self.retyped(prompt);
        }
        let entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered {
            response.request_focus();
        }
        if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…").icon(Icon::Folder)).clicked() {
            self.browse(ui.ctx().clone(), prompt);
        }
        entered
    }

    fn recent_files(&mut self, ui: &mut Ui, prompt: &FilePrompt, model: &Model) -> bool {
        let kind = if prompt.kind == FileKind::RUNNABLE { FileKind::GAME } else { prompt.kind };
        let fits = |path: &&PathBuf| kind.includes(path);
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
            // macOS has no list of filters: it allows only their endings together, and `*` is none.
            false if prompt.kind.endings.is_empty() || cfg!(target_os = "macos") => dialog,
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
                self.objection =
                    Some("This desktop has no file dialog. Type the path, or use the list.".into());
            }
            None => {}
        }
        picked.is_some()
    }

    fn is_command(&self, prompt: &FilePrompt) -> bool {
        prompt.kind == FileKind::RUNNABLE && GameFlags::is_command(&expanded(&self.typed))
    }

    /// The file that the typed text means.
    fn path(&self, prompt: &FilePrompt) -> PathBuf {
        if self.is_command(prompt) {
            return self.typed.trim().into();
        }
        let mut path = expanded(&self.typed);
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
