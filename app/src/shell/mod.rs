//! Everything around the panels.

mod dialogs;
mod focus;
mod launch;
mod menus;
mod panels;
mod preferences;
mod status;
mod welcome;

use std::any::Any;
use std::time::Duration;

use dialogs::Dialogs;
use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};
pub use launch::Launch;
use panels::Arranged;
use preferences::Preferences;

use crate::model::{Model, Tab, file_name};
use crate::theme::{self, Palette};
use crate::workspaces::{self, Cx, Workspace};

/// The whole window. Call [`App::update`] and then [`App::draw`] for each frame.
pub struct App {
    /// What the workspaces share.
    pub model: Model,
    workspaces: Vec<Arranged>,
    dialogs: Dialogs,
    title: String,
}

impl App {
    /// Sets up a context that has not begun its next frame, with the preferences in `storage`.
    /// It fails only if a recording that was asked for cannot start.
    pub fn new(
        ctx: &egui::Context,
        launch: Launch,
        storage: Option<&dyn eframe::Storage>,
    ) -> anyhow::Result<Self> {
        let Preferences { theme, zoom, recent, mut layouts } = Preferences::load(storage);
        theme::install(ctx);
        ctx.set_theme(launch.theme.unwrap_or(theme));
        ctx.set_zoom_factor(zoom.filter(|zoom| (0.2..=5.0).contains(zoom)).unwrap_or(1.0));
        // Quitting asks about unsaved work, so egui must not do it unasked.
        ctx.options_mut(|options| options.quit_shortcuts.clear());
        let arrange = |workspace: Box<dyn Workspace>| {
            let saved = layouts.remove(workspace.tab().title());
            Arranged::new(workspace, saved)
        };
        let workspaces = workspaces::all().into_iter().map(arrange).collect();
        Ok(Self {
            model: launch.start(ctx, recent)?,
            workspaces,
            dialogs: Dialogs::default(),
            title: String::new(),
        })
    }

    /// The workspace of this type.
    pub fn workspace<W: Workspace>(&mut self) -> Option<&mut W> {
        self.workspaces
            .iter_mut()
            .find_map(|arranged| (&mut *arranged.workspace as &mut dyn Any).downcast_mut())
    }

    /// Runs the ticks that are due and takes in finished work. It also runs while the window is hidden.
    pub fn update(&mut self) {
        let ctx = self.model.ctx.clone();
        let must_wait = self.model.has_unsaved_work() || self.model.is_writing();
        if ctx.input(|input| input.viewport().close_requested()) && must_wait {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.model.dialogs.clear();
            self.dialogs = Dialogs::default();
            self.model.quit();
        }
        let live_is_shown = self.workspaces[self.shown()].workspace.shows_live(&self.model);
        self.model.update(live_is_shown);
        self.workspaces.iter_mut().for_each(|arranged| arranged.workspace.update(&mut self.model));
        self.model.back_up_edits();
        self.model.devices.forget_events();

        if self.model.live.is_running() {
            let is_watched = live_is_shown && ctx.input(|input| input.focused);
            ctx.request_repaint_after(Duration::from_millis(if is_watched { 0 } else { 60 }));
        }
        let title = title(&self.model);
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Draws a frame, and then does what it asked for.
    pub fn draw(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let shown = self.shown();
        let tabs: Vec<_> = self.workspaces.iter().map(|arranged| arranged.workspace.tab()).collect();
        let arranged = &mut self.workspaces[shown];
        if let Some(title) = self.model.panel_to_show.take() {
            arranged.bring_forward(title);
        }
        let mut cx = Cx::new(&self.model);

        let bar = |x, y| Frame::new().inner_margin(Margin::symmetric(x, y));
        let top = Panel::top("menus").exact_size(37.0).frame(bar(12, 6).fill(palette.panel));
        if top.show(ui, |ui| menus::top_bar(ui, &mut cx, &tabs)).inner.reset_panels {
            arranged.reset();
        }
        let bottom = Panel::bottom("status").exact_size(28.0).frame(bar(12, 0)).show_separator_line(false);
        bottom.show(ui, |ui| status::status_bar(ui, &mut cx));
        if arranged.workspace.needs_trace() && self.model.document.is_none() {
            let margin = Margin { left: 6, right: 6, top: 6, bottom: 0 };
            CentralPanel::no_frame()
                .frame(Frame::new().inner_margin(margin))
                .show(ui, |ui| welcome::no_trace(ui, &mut cx));
        } else {
            Panel::top("toolbar").exact_size(40.0).frame(bar(8, 7)).show_separator_line(false).show(
                ui,
                |ui| {
                    ui.horizontal_centered(|ui| arranged.workspace.toolbar(ui, &mut cx));
                },
            );
            CentralPanel::no_frame().frame(bar(6, 0)).show(ui, |ui| arranged.draw(ui, &mut cx));
        }
        status::messages(ui, &mut cx);
        welcome::drop_target(ui);
        let dropped =
            |index: usize| ui.input(|input| Some(input.raw.dropped_files.get(index)?.path().to_owned()));
        if let Some(file) = dropped(0) {
            let other = dropped(1);
            cx.act(|model| model.open_in(file, other, false, None));
        }

        let actions = cx.into_actions();
        let before = FrameState::of(&self.model);
        actions.into_iter().for_each(|action| action(&mut self.model));
        self.dialogs.draw(ui, &mut self.model, &self.workspaces);
        focus::ring(ui, palette);
        let needs_keys = !self.model.dialogs.is_empty() || ui.text_edit_focused() || ui.any_popup_open();
        self.model.devices.end_frame(needs_keys);
        // egui draws a second frame after any input, which shows what the actions did.
        // Other changes need a frame to be asked for.
        if before != FrameState::of(&self.model) {
            ui.request_repaint();
        }
    }

    /// Finishes any recording or save, and keeps unsaved edits. Call it once the window has closed.
    pub fn finish(&mut self) -> anyhow::Result<()> {
        // A take-over becomes an edit when it loses the keys.
        self.model.update(false);
        self.model.devices.give_keys_to_interface();
        self.workspaces.iter_mut().for_each(|arranged| arranged.workspace.update(&mut self.model));
        self.model.devices.forget_events();
        self.model.finish()
    }

    /// Writes down the theme, the zoom, the recent files and the arrangement of the panels.
    pub fn save_preferences(&self, storage: &mut dyn eframe::Storage) {
        let layout = |arranged: &Arranged| (arranged.workspace.tab().title().into(), arranged.tree.clone());
        let preferences = Preferences {
            theme: self.model.ctx.options(|options| options.theme_preference),
            zoom: Some(self.model.ctx.zoom_factor()),
            recent: self.model.recent.clone(),
            layouts: self.workspaces.iter().map(layout).collect(),
        };
        preferences.save(storage);
    }

    fn shown(&self) -> usize {
        self.workspaces.iter().position(|arranged| arranged.workspace.tab() == self.model.tab).unwrap_or(0)
    }
}

/// The parts of the model that change the whole frame.
#[derive(PartialEq)]
struct FrameState(Tab, bool, egui::Vec2);

impl FrameState {
    fn of(model: &Model) -> Self {
        Self(model.tab, model.devices.game_has_keys(), model.devices.picture_size())
    }
}

fn title(model: &Model) -> String {
    match (model.live.recording(), &model.document, model.live.game()) {
        _ if model.playtest.is_some() => "netinput - recording another program".into(),
        (Some(path), ..) => format!("netinput - recording {}", file_name(path)),
        (_, Some(document), _) if model.tab != Tab::Live => {
            let unsaved = if document.unsaved { " *" } else { "" };
            format!("netinput - {}{unsaved} - {}", document.name(), model.tab.title())
        }
        (.., Some(game)) if model.tab == Tab::Live => {
            format!(
                "netinput - {}{}",
                game.identity().name,
                if model.live.is_paused() { " (paused)" } else { "" }
            )
        }
        _ => "netinput".into(),
    }
    // X11 cannot take a NUL, and names come from files.
    .replace(char::is_control, " ")
}
