//! The model, and the changes to it that wait for a job or for the user's answer.

use std::collections::VecDeque;
use std::path::PathBuf;

use netinput_formats::{PlayerId, Tick};

use super::backup::Backups;
use super::branch_list::BranchList;
use super::followed_game::FollowedGame;
use super::opening::Opening;
use super::{
    Chosen, Devices, Document, EndedPlaytest, FilePrompt, Games, JobStatus, Jobs, Live, Messages, Recordings,
    RunningPlaytest, SecondBuild, Tab,
};

/// A change to the model, to be made later.
pub type Action = Box<dyn FnOnce(&mut Model)>;

/// Polls a job, and gives what to do once it has ended.
pub(super) type Pending = Box<dyn FnMut() -> Option<Action>>;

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
    /// The last such recording, once it has ended.
    pub ended_playtest: Option<EndedPlaytest>,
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
    pub(crate) second_build: Option<SecondBuild>,
    pub(crate) panel_to_show: Option<&'static str>,
    pub(crate) dialogs: VecDeque<Dialog>,
    pub(super) opening: Option<Opening>,
    pub(super) followed_game: Option<FollowedGame>,
    pub(super) branches: BranchList,
    pub(super) pending: Vec<Pending>,
    pub(super) writes: Writes,
    pub(super) backups: Backups,
}

impl Model {
    pub(crate) fn new(ctx: &egui::Context, recordings: Recordings) -> Self {
        Self {
            tab: Tab::Live,
            player: PlayerId::FIRST,
            devices: Devices::default(),
            live: Live::default(),
            playtest: None,
            ended_playtest: None,
            document: None,
            compared: None,
            games: Games::default(),
            recordings,
            messages: Messages::default(),
            jobs: Jobs::new(ctx),
            recent: Vec::new(),
            ctx: ctx.clone(),
            second_build: None,
            panel_to_show: None,
            dialogs: VecDeque::new(),
            opening: None,
            followed_game: None,
            branches: BranchList::default(),
            pending: Vec::new(),
            writes: Writes::default(),
            backups: Backups::default(),
        }
    }

    /// Does slow work on a worker, and then changes the model. An error becomes a message.
    pub fn run<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&JobStatus) -> anyhow::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let pending = self.spawn_pending(label, work, |model, result| {
            if let Some(made) = model.messages.or_report(result) {
                then(model, made);
            }
        });
        self.pending.push(pending);
    }

    pub(super) fn spawn_pending<T: Send + 'static>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce(&JobStatus) -> anyhow::Result<T> + Send + 'static,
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
        self.tab = tab;
        self.panel_to_show = Some(title);
        self.ctx.request_repaint();
    }

    /// Moves the cursor that every panel shares, if a trace is open.
    pub fn seek(&mut self, tick: Tick) {
        if let Some(document) = &mut self.document {
            document.seek(tick);
        }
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
}

/// The files that are being written.
#[derive(Default)]
pub(super) struct Writes {
    pub pending: Vec<Pending>,
    pub quit_when_done: bool,
    pub failed: bool,
}

pub(crate) type WithPath = Box<dyn FnOnce(&mut Model, Chosen)>;

/// Something in front of the panels. One is shown at a time.
pub(crate) enum Dialog {
    File(FilePrompt, WithPath),
    Question(Question),
    OwnGame,
    Recordings,
    Shortcuts,
}

/// A question, which can always be cancelled.
pub struct Question {
    /// The question in a few words.
    pub title: String,
    /// What is at stake.
    pub text: String,
    /// Something to show word for word, such as a command.
    pub quoted: Option<String>,
    /// The answers. The first is the main one.
    pub choices: Vec<Choice>,
}

/// An answer to a [`Question`].
pub struct Choice {
    pub(crate) label: &'static str,
    pub(crate) action: Action,
}

impl Choice {
    /// A button, and what it does.
    pub fn new(label: &'static str, action: impl FnOnce(&mut Model) + 'static) -> Self {
        Self { label, action: Box::new(action) }
    }
}
