//! The Playtest tab: record another program, give each device a player, and check it for faults.

mod checks;
mod ended;
mod players;
mod recorder;

use egui::Ui;

use super::{Cx, Layout, Shortcut, Workspace, live};
use crate::model::{Model, Tab};

const MATCH: &str = "Match";
const PLAYERS: &str = "Players and devices";
const CHECKS: &str = "Device checks";
const RECORDER: &str = "Record another program";

#[derive(Default)]
pub(super) struct PlaytestView {
    checks: checks::Checks,
    recorder: recorder::Recorder,
}

impl Workspace for PlaytestView {
    fn tab(&self) -> Tab {
        Tab::Playtest
    }

    fn layout(&self) -> Layout {
        let playing = vec![(1.0, Layout::Panels(&[MATCH])), (1.1, Layout::Panels(&[PLAYERS]))];
        Layout::Row(vec![
            (1.0, Layout::Panels(&[RECORDER])),
            (1.1, Layout::Column(playing)),
            (1.15, Layout::Panels(&[CHECKS])),
        ])
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        match title {
            PLAYERS => players::panel(ui, cx),
            CHECKS => self.checks.panel(ui, cx),
            RECORDER => self.recorder.panel(ui, cx),
            _ => live::play::panel(ui, cx),
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        self.recorder.toolbar(ui, cx);
    }

    fn update(&mut self, model: &mut Model) {
        self.checks.update(model);
        self.recorder.update(model);
        // A press must not pair a device where nothing says that it will.
        if model.tab != Tab::Playtest {
            model.devices.pairing.pair_next_press(None);
        }
    }

    fn shows_live(&self, _: &Model) -> bool {
        true
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        &[recorder::RECORD]
    }
}
