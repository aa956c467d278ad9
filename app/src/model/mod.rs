//! What the workspaces share, and everything that can be done to it. Nothing here draws.

mod backup;
mod devices;
mod dialog;
mod document;
mod files;
mod games;
mod job;
pub mod live;
mod messages;
mod playtest;
mod preview;
mod recordings;
mod takes;
mod writing;

use std::collections::VecDeque;
use std::path::PathBuf;

pub use devices::{Devices, viewer};
pub(crate) use dialog::Dialog;
pub use dialog::{Choice, Chosen, FileKind, FilePrompt, Question};
pub use document::{Document, Revision};
pub use files::file_name;
pub use games::Games;
pub use job::{Cancelled, Job, Jobs, Progress};
pub use live::Live;
pub use messages::{Message, Messages, Severity};
use netinput_formats::PlayerId;
pub use playtest::{PlaytestChoice, RunningPlaytest};
pub use preview::Preview;
pub use recordings::{Recordings, Unnamed};

/// A change to the model, to be made later.
pub type Action = Box<dyn FnOnce(&mut Model)>;

/// Polls a job, and gives what to do once it has ended.
type Pending = Box<dyn FnMut() -> Option<Action>>;

/// A top-level tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tab {
    /// Playing, and watching input go through the pipeline.
    Live,
    /// Scrubbing, inspecting and editing a trace.
    Timeline,
    /// Late inputs.
    Network,
    /// Where two runs part.
    Desync,
    /// Pairing and checking devices, and recording another program.
    Playtest,
}

impl Tab {
    /// What the tab says.
    pub fn title(self) -> &'static str {
        match self {
            Self::Live => "Live",
            Self::Timeline => "Timeline",
            Self::Network => "Network",
            Self::Desync => "Desync",
            Self::Playtest => "Playtest",
        }
    }
}

/// The state that more than one workspace needs.
pub struct Model {
    /// The tab that is shown.
    pub tab: Tab,
    /// The player whom the panels follow.
    pub player: PlayerId,
    /// The keyboard, mouse and gamepads.
    pub devices: Devices,
    /// The match that is being played.
    pub live: Live,
    /// The recording of another program, while there is one.
    pub playtest: Option<RunningPlaytest>,
    /// The trace that is open.
    pub document: Option<Document>,
    /// How a trace's game is found.
    pub games: Games,
    /// Another peer's trace, which the open one is compared with.
    pub compared: Option<Document>,
    /// Recordings that have no name yet.
    pub recordings: Recordings,
    /// What the user is being told.
    pub messages: Messages,
    /// Slow work.
    pub jobs: Jobs,
    /// Files that were opened or saved, newest first.
    pub recent: Vec<PathBuf>,
    /// The window, to ask it for a frame.
    pub ctx: egui::Context,
    pub(crate) panel_to_show: Option<&'static str>,
    pub(crate) dialogs: VecDeque<Dialog>,
    opening: Option<files::Opening>,
    pending: Vec<Pending>,
    writes: writing::Writes,
    backups: backup::Backups,
}

impl Model {
    pub(crate) fn new(ctx: &egui::Context, recordings: Recordings) -> Self {
        Self {
            tab: Tab::Live,
            player: PlayerId::FIRST,
            devices: Devices::default(),
            live: Live::default(),
            playtest: None,
            document: None,
            compared: None,
            games: Games::default(),
            recordings,
            messages: Messages::default(),
            jobs: Jobs::new(ctx),
            recent: Vec::new(),
            ctx: ctx.clone(),
            panel_to_show: None,
            dialogs: VecDeque::new(),
            opening: None,
            pending: Vec::new(),
            writes: writing::Writes::default(),
            backups: backup::Backups::default(),
        }
    }

    /// Does slow work on a worker, and then changes the model. An error becomes a message.
    pub fn run<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let pending = self.spawn_pending(label, work, |model, result| {
            if let Some(made) = model.messages.or_report(result) {
                then(model, made);
            }
        });
        self.pending.push(pending);
    }

    fn spawn_pending<T: Send + 'static>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> anyhow::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, anyhow::Result<T>) + 'static,
    ) -> Pending {
        let mut job = self.jobs.spawn(label, work);
        let mut then = Some(then);
        Box::new(move || {
            let result = job.poll()?;
            let then = then.take()?;
            Some(Box::new(|model| then(model, result)))
        })
    }

    /// Asks for a file, typed or from the system's dialog. Nothing happens if the user cancels.
    pub fn ask_path(&mut self, prompt: FilePrompt, then: impl FnOnce(&mut Self, Chosen) + 'static) {
        self.show_dialog(Dialog::File(prompt, Box::new(then)));
    }

    /// Switches to a tab, and brings one of its panels out from behind the others.
    pub fn show_panel(&mut self, tab: Tab, title: &'static str) {
        (self.tab, self.panel_to_show) = (tab, Some(title));
        self.ctx.request_repaint();
    }

    /// Asks a question.
    pub fn ask(&mut self, question: Question) {
        self.show_dialog(Dialog::Question(question));
    }

    pub(crate) fn show_dialog(&mut self, dialog: Dialog) {
        self.devices.give_keys_to_interface();
        self.dialogs.push_back(dialog);
        self.ctx.request_repaint();
    }

    /// Takes in what has happened since the last frame.
    pub(crate) fn update(&mut self, live_is_shown: bool) {
        self.devices.collect();
        self.live.update(&mut self.devices, live_is_shown);
        self.watch_recording();
        self.watch_playtest();
        self.watch_game();
        self.watch_opening();
        self.watch_writes();
        for mut pending in std::mem::take(&mut self.pending) {
            match pending() {
                Some(action) => action(self),
                None => self.pending.push(pending),
            }
        }
    }
}
