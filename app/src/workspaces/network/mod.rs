//! The Network workspace: what a link does to the live match, or to the open trace.

mod bandwidth;
mod finding_list;
mod findings;
mod hostile;
mod input_delay;
mod links;
mod live;
mod picture;
mod plots;
mod recorded;
mod setup;
mod shown;
mod strip;
mod toolbar;
mod transport;
mod tuner;
mod view;

use egui::Ui;
use netinput_analysis::netcode::Mode;
use shown::Shown;
use toolbar::INPUT_DELAY;
use view::MatchSource;
pub use view::NetworkView;

use super::{Cx, Layout, Shortcut, Workspace};
use crate::model::{Model, Tab};

const LINK: &str = "Link";
const MATCH: &str = "Match";
const FINDINGS: &str = "Findings";
const BANDWIDTH: &str = "Bandwidth";
const HOSTILE: &str = "Hostile values";
const STRIP: &str = "Sent and used";
const PLOTS: &str = "Plots";

impl Workspace for NetworkView {
    fn tab(&self) -> Tab {
        Tab::Network
    }

    fn layout(&self) -> Layout {
        let top =
            vec![(0.46, Layout::Panels(&[MATCH])), (0.54, Layout::Panels(&[FINDINGS, BANDWIDTH, HOSTILE]))];
        let results = vec![
            (0.37, Layout::Row(top)),
            (0.435, Layout::Panels(&[STRIP, INPUT_DELAY])),
            (0.195, Layout::Panels(&[PLOTS])),
        ];
        Layout::Row(vec![(0.22, Layout::Panels(&[LINK])), (0.78, Layout::Column(results))])
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        toolbar::show(self, ui, cx);
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: &mut Cx<'_>) {
        let players = self.players(cx.model);
        let here = self.here(cx.model);
        let is_live = self.is_live();
        let peer = self.peer(players);
        if title == LINK {
            let ids = self.ids(cx.model);
            let subject = links::Subject { ids: &ids, players, player: cx.model.player, here };
            return self.links.show(ui, &mut self.setup.settings, subject);
        } else if title == INPUT_DELAY {
            return input_delay::show(ui, &mut self.tuner, &mut self.setup.settings, is_live);
        }
        let results = if is_live { self.live.results() } else { self.recorded.results() };
        let Some((outcome, findings, peer_view)) = results else { return self.nothing_yet(ui) };
        let cursor = (!is_live).then_some(here);
        let ticks = self.transport.visible(outcome.confirmed.ticks(), cursor);
        let shown = Shown { outcome, findings, peer_view, ticks, cursor };
        match title {
            MATCH => {
                let failure = self.recorded.picture_failure().filter(|_| !is_live);
                let (size, picked) = picture::show(ui, cx, &shown, peer, failure);
                self.picture_size = size;
                self.peer = picked.or(self.peer);
            }
            FINDINGS => self.findings.show(ui, cx, &shown),
            BANDWIDTH => bandwidth::show(ui, outcome),
            HOSTILE => self.hostile.show(ui, cx, &shown, &mut self.setup.forged, here),
            STRIP => strip::show(ui, cx, &shown),
            _ => plots::show(ui, cx, &shown),
        }
    }

    fn update(&mut self, model: &mut Model) {
        let document = model.document.as_ref().map(|document| document.id());
        self.prefers_live &= std::mem::replace(&mut self.document, document) == document;
        let source = document
            .filter(|_| !self.prefers_live)
            .map_or(MatchSource::Live(model.live.id()), MatchSource::Trace);
        if self.source.replace(source) != Some(source) {
            self.setup.forget_ticks();
            self.live = Default::default();
            self.recorded = Default::default();
            self.hostile = Default::default();
            self.tuner = Default::default();
        }
        if model.tab != Tab::Network {
            self.transport.pause();
            self.tuner.rest();
            return self.recorded.rest();
        }
        let players = self.players(model);
        if !players.contains(model.player) {
            model.player = players.iter().next().unwrap_or_default();
        }
        // In the rollback model, a trace's tuning has figures long before its simulation does.
        let is_live = self.is_live();
        let is_first = !is_live && self.setup.settings.mode == Mode::Rollback && self.outcome().is_none();
        match std::mem::take(&mut self.tuner.is_shown) || self.tuner.delay_wanted || is_first {
            true => self.tuner.update(model, &mut self.setup, is_live),
            false => self.tuner.rest(),
        }
        let peer = self.peer(players);
        if is_live {
            self.live.update(model, &self.setup, peer, self.picture_size);
        } else {
            self.transport.update(model);
            self.recorded.update(model, &self.setup, peer, self.picture_size);
        }
    }

    fn shows_live(&self, _: &Model) -> bool {
        self.is_live()
    }

    fn shortcuts(&self) -> &'static [Shortcut] {
        toolbar::SHORTCUTS
    }
}
