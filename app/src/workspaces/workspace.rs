//! What the shell asks of a tab, and what it gives to the tab's panels.

use std::any::Any;
use std::sync::mpsc::{self, Receiver};

use egui::Ui;

use super::{Layout, Shortcut};
use crate::model::{Action, Chosen, FilePrompt, Model, Tab};

/// A top-level tab: some panels, how they are first arranged, and the state that only they need.
pub trait Workspace: Any {
    /// Which tab it is.
    fn tab(&self) -> Tab;

    /// Its panels, by title, as they are arranged until the user moves them.
    fn layout(&self) -> Layout;

    /// Draws the panel with this title.
    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>);

    /// Draws the row above the panels. It is also the place to act on [`Workspace::shortcuts`].
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>);

    /// Runs before every frame, shown or not: polls jobs, follows the document, moves the cursor.
    fn update(&mut self, _model: &mut Model) {}

    /// Whether it has nothing to show until a trace is open. The shell then offers to open one.
    fn needs_trace(&self) -> bool {
        false
    }

    /// Whether it is showing the live match, which stands still while nothing shows or records it.
    fn shows_live(&self, _model: &Model) -> bool {
        false
    }

    /// Its shortcuts, for the list in the Help menu.
    fn shortcuts(&self) -> &'static [Shortcut] {
        &[]
    }
}

/// What a panel is given: the model to read, and a queue for what it wants done.
pub struct Cx<'a> {
    /// What the workspaces share.
    pub model: &'a Model,
    actions: Vec<Action>,
}

impl<'a> Cx<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self { model, actions: Vec::new() }
    }

    pub(crate) fn into_actions(self) -> Vec<Action> {
        self.actions
    }

    /// Changes the model once the frame is drawn, so that every panel of a frame sees the same one.
    pub fn act(&mut self, action: impl FnOnce(&mut Model) + 'static) {
        self.actions.push(Box::new(action));
    }

    /// Asks for a path that a workspace keeps to itself. Poll the answer in [`Workspace::update`].
    pub fn ask_path(&mut self, prompt: FilePrompt) -> Receiver<Chosen> {
        let (answer, answered) = mpsc::channel();
        self.act(|model| model.ask_path(prompt, move |_, chosen| drop(answer.send(chosen))));
        answered
    }
}
