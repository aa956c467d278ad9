//! The panels that say what a tester did and saw, and playing that back.

mod events;
mod histories;
mod play_back;
mod screen;

use egui::Ui;
use events::EventList;
use histories::Histories;
use play_back::PlayBack;

use super::super::session::{Footage, Session, is_playtest};
use crate::model::{Document, Model, Revision, Tab};
use crate::theme::Palette;
use crate::widgets::{DeviceDrawing, empty};
use crate::workspaces::Cx;

pub struct PlaytestPanels {
    /// The panels to bring forward, one a frame, as a playtest opens.
    opening: Vec<&'static str>,
    revision: Revision,
    devices: Histories,
    events: EventList,
    play_back: PlayBack,
}

impl PlaytestPanels {
    pub fn new(document: &Document) -> Self {
        Self {
            opening: if is_playtest(document.trace()) { vec!["Devices", "Events"] } else { Vec::new() },
            revision: document.revision(),
            devices: Histories::default(),
            events: EventList::default(),
            play_back: PlayBack::default(),
        }
    }

    pub fn update(&mut self, model: &mut Model) {
        let Some(revision) = model.document.as_ref().map(Document::revision) else { return };
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.devices = Histories::default();
            self.events.forget_rows();
        }
        if model.tab == Tab::Timeline
            && model.panel_to_show.is_none()
            && let Some(title) = self.opening.pop()
        {
            model.show_panel(Tab::Timeline, title);
        }
        self.play_back.update(model);
    }

    /// Whether the Match panel shows the tester's window, and not what a game draws.
    pub fn has_screen(session: &Session) -> bool {
        let draws = session.replay.picture().is_some_and(|(_, shapes)| !shapes.is_empty());
        session.take.is_none()
            && (!matches!(session.footage, Footage::NotTaken) || is_playtest(session.trace()) && !draws)
    }

    pub fn screen(&mut self, ui: &mut Ui, session: &mut Session) {
        screen::show(ui, session, &mut self.devices);
    }

    pub fn devices(&mut self, ui: &mut Ui, session: &Session) {
        let trace = session.trace();
        if trace.body.events[session.player.index()].is_empty() {
            let advice = "This player's input did not come from a keyboard, a mouse or a gamepad here.";
            return empty(ui, "No device events", advice, |_| {});
        }
        let frame = self.devices.of(trace, session.player).on(trace, session.cursor);
        let color = Palette::of(ui).player(session.player);
        DeviceDrawing { frame: &frame, read: &trace.header.controls, color }.show(ui);
    }

    pub fn events(&mut self, ui: &mut Ui, session: &mut Session) {
        self.events.show(ui, session, &mut self.devices);
    }

    /// The button that plays the trace back, if it has keys or a mouse, and its dialog.
    pub fn play_back(&mut self, ui: &mut Ui, session: &Session, cx: &mut Cx<'_>) {
        self.play_back.show(ui, session, cx);
    }
}
