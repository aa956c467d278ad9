//! How a panel reads the model and asks for changes to it.

use std::sync::mpsc::{self, Receiver};

use super::{Action, Chosen, FilePrompt, Model};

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

    /// Asks for a path that a workspace keeps to itself. Poll the answer in the workspace's `update`.
    pub fn ask_path(&mut self, prompt: FilePrompt) -> Receiver<Chosen> {
        let (answer, answered) = mpsc::channel();
        self.act(|model| model.ask_path(prompt, move |_, chosen| drop(answer.send(chosen))));
        answered
    }
}
