//! Where to begin with one's own game: a new controls file, or the manual's page for an engine.

use std::path::{Path, PathBuf};

use egui::{ScrollArea, Ui, vec2};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::parts::{DialogResult, buttons, heading};
use crate::model::{Action, Model};
use crate::theme::{Icon, Palette, caption, number, strong};
use crate::widgets::Button;

/// Each way in, and its page in `docs/`.
const PAGES: [(&str, &str); 10] = [
    ("Rust", "rust-games.md"),
    ("Rust with GGRS", "ggrs.md"),
    ("Bevy", "bevy.md"),
    ("Godot", "godot.md"),
    ("C and C++", "c.md"),
    ("C#", "csharp.md"),
    ("TypeScript", "typescript.md"),
    ("Python", "python.md"),
    ("Another engine", "other-engines.md"),
    ("A game that I cannot change", "playtests.md"),
];

const LIST_WIDTH: f32 = 210.0;

/// The page that is being read, if one is.
#[derive(Default)]
pub(super) struct Guide {
    page: Option<Page>,
    cache: CommonMarkCache,
}

struct Page {
    name: String,
    /// Its file and its text, unless the manual is not on this machine.
    found: Option<(PathBuf, String)>,
    /// The other pages that it links to.
    links: Vec<String>,
}

impl Page {
    /// The manual is beside or above the program, or else in the source that it was built from.
    fn read(name: &str) -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let roots = program.ancestors().chain(Path::new(env!("CARGO_MANIFEST_DIR")).parent());
        let mut manuals =
            roots.map(|root| root.join("docs")).filter(|docs| docs.join("trace-format.md").is_file());
        let found =
            manuals.find_map(|docs| Some((docs.join(name), std::fs::read_to_string(docs.join(name)).ok()?)));
        let targets = found
            .iter()
            .flat_map(|(_, text)| text.split("](").skip(1))
            .filter_map(|rest| rest.split_once(')'));
        let is_page = |target: &&str| !target.contains('/') && target.contains(".md");
        let links = targets.map(|(target, _)| target).filter(is_page).map(Into::into).collect();

        Self { name: name.into(), found, links }
    }
}

impl Guide {
    pub fn draw(&mut self, ui: &mut Ui) -> DialogResult<Action> {
        let room = ui.ctx().content_rect().size() - vec2(100.0, 190.0);
        heading(ui, "Start with your own game", room.x.min(980.0));
        let height = room.y.min(640.0);
        let mut result = DialogResult::Open;
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), egui::Layout::default(), |ui| self.list(ui));
            ui.add_space(12.0);
            ui.allocate_ui_with_layout(vec2(ui.available_width(), height), egui::Layout::default(), |ui| {
                ui.set_min_size(ui.available_size());
                match self.page.is_some() {
                    true => self.show_page(ui),
                    false => result = controls(ui),
                }
            });
        });
        if buttons(ui, "Close", |_| {}) { DialogResult::Cancelled } else { result }
    }

    fn list(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let entry = |label, selected| Button::new(label).quiet().selected(selected).min_width(LIST_WIDTH);
        if ui.add(entry("Only the controls", self.page.is_none())).clicked() {
            self.page = None;
        }
        for (label, name) in PAGES {
            if ui.add(entry(label, self.page.as_ref().is_some_and(|page| page.name == name))).clicked() {
                self.page = Some(Page::read(name));
            }
        }
    }

    fn show_page(&mut self, ui: &mut Ui) {
        let Some(Page { name, found, links }) = &self.page else { return };
        let Some((file, text)) = found else {
            ui.label(format!(
                "The manual is not on this machine. This page is docs/{name} in netinput's source."
            ));
            return;
        };
        ui.add(egui::Label::new(caption(file.display().to_string())).selectable(true));
        links.iter().for_each(|link| self.cache.add_link_hook(link));
        let mut followed = None;
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
            ui.style_mut().interaction.selectable_labels = true;
            // The viewer's own blocks of code are pale, and their button needs a font that the window lacks.
            for (place, part) in text.split("```").enumerate() {
                ui.push_id(place, |ui| match part.split_once('\n').filter(|_| place % 2 == 1) {
                    Some((_language, code)) => code_block(ui, code),
                    None => drop(CommonMarkViewer::new().show(ui, &mut self.cache, part)),
                });
                followed =
                    followed.or(links.iter().find(|link| self.cache.get_link_hook(link) == Some(true)));
            }
        });
        if let Some(link) = followed {
            self.page = Some(Page::read(link.split('#').next().unwrap_or(link)));
            self.cache.link_hooks_clear();
        }
    }
}

fn code_block(ui: &mut Ui, code: &str) {
    egui::Frame::new().fill(Palette::of(ui).sunken).corner_radius(6).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(number(code.trim_end())).wrap());
    });
}

fn controls(ui: &mut Ui) -> DialogResult<Action> {
    ui.label(strong("Try out your controls, whatever the engine"));
    ui.label(
        "A controls file says in a few lines which keys, buttons and sticks make up your game's input. \
         Play it here to see every press reach its tick, record it, and send it over a bad link. \
         The window follows each save.",
    );
    ui.add_space(4.0);
    let wants_new = ui.add(Button::new("New controls file…").icon(Icon::Plus).primary()).clicked();
    ui.add_space(16.0);
    ui.label(strong("Replay your matches and find desyncs"));
    ui.label("For that, your game records its own matches. Choose its engine or language in the list.");
    if wants_new { DialogResult::Answered(Box::new(Model::ask_for_new_controls)) } else { DialogResult::Open }
}
