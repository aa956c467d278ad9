//! What the shell asks of a tab.

use std::any::Any;

use egui::Ui;

use super::{Layout, Shortcut};
use crate::model::{Cx, Model, Tab};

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

    /// Whether a panel has anything to do just now. One that has not gives its room to the others.
    fn shows_panel(&self, _title: &str, _model: &Model) -> bool {
        true
    }

    /// Its shortcuts, for the list in the Help menu.
    fn shortcuts(&self) -> &'static [Shortcut] {
        &[]
    }
}
