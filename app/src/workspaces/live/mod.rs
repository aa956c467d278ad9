//! The Live tab: play, and watch each input go from the device to the match.

mod play;
mod toolbar;

use egui::Ui;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Model, Tab};

const MATCH: &str = "Match";

#[derive(Default)]
pub(super) struct LiveView {}

impl Workspace for LiveView {
    fn tab(&self) -> Tab {
        Tab::Live
    }

    fn layout(&self) -> Layout {
        Layout::Panels(&[MATCH])
    }

    fn panel(&mut self, _title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        play::panel(ui, cx);
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        toolbar::draw(ui, cx);
    }

    fn shows_live(&self, _: &Model) -> bool {
        true
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        toolbar::SHORTCUTS
    }
}
