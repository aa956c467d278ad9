//! The Live tab: play, and watch each input go from the device to the match.

mod inputs;
pub(super) mod play;
mod plots;
mod settings;
mod strip;
mod taken;
pub(super) mod toolbar;

use egui::Ui;
use netinput_formats::PlayerId;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Model, Tab};

const MATCH: &str = "Match";
const DEVICES: &str = "Devices";
const PIPELINE: &str = "Pipeline";
const SETTINGS: &str = "Settings";
const EVENTS: &str = "Events";
const PLOTS: &str = "Plots";

#[derive(Default)]
pub(super) struct LiveView {
    strip: strip::Strip,
    taken: taken::TakenBand,
}

impl Workspace for LiveView {
    fn tab(&self) -> Tab {
        Tab::Live
    }

    fn layout(&self) -> Layout {
        use Layout::{Column, Panels, Row};
        let play = Column(vec![(68.0, Panels(&[MATCH])), (32.0, Panels(&[DEVICES]))]);
        let watch = Column(vec![
            (39.0, Panels(&[PIPELINE, SETTINGS])),
            (22.0, Panels(&[PLOTS])),
            (32.0, Panels(&[EVENTS])),
        ]);
        Row(vec![(59.0, play), (41.0, watch)])
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        match title {
            MATCH => {
                let whole = ui.max_rect();
                play::panel(ui, cx);
                self.taken.show(ui, whole, cx.model);
            }
            _ if cx.model.live.session().is_none() => drop(ui.weak("This fills in once a game is running.")),
            DEVICES if !self.shows_panel(MATCH, cx.model) => {
                let whole = ui.max_rect();
                play::in_devices(ui, cx);
                self.taken.show(ui, whole, cx.model);
            }
            DEVICES => inputs::devices(ui, cx.model),
            PIPELINE => inputs::pipeline(ui, cx.model),
            SETTINGS => settings::panel(ui, cx),
            PLOTS => plots::panel(ui, cx.model),
            EVENTS => self.strip.panel(ui, cx.model),
            _ => {}
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        toolbar::draw(ui, cx);
    }

    fn update(&mut self, model: &mut Model) {
        self.taken.update(model);
        if model.tab == Tab::Live && !model.live.players().contains(model.player) {
            model.player = PlayerId::FIRST;
        }
    }

    fn shows_panel(&self, title: &str, model: &Model) -> bool {
        title != MATCH || !model.live.is_controls_only()
    }

    fn shows_live(&self, _: &Model) -> bool {
        true
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        toolbar::SHORTCUTS
    }
}
