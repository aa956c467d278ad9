//! The live match, played over the link as it happens.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::Vec2;
use netinput_analysis::netcode::{Outcome, PeerView, Simulation};
use netinput_formats::trace::Header;
use netinput_formats::{PlayerId, PlayerSet, Tick};
use netinput_runner::TickEvents;

use super::finding_list::FindingList;
use super::setup::Setup;
use crate::model::{Live, Model, viewer};

/// A change of setting plays the last few seconds again, from the oldest of the states that are
/// kept this many ticks apart.
const START_EVERY: u64 = 120;
const STARTS_KEPT: usize = 4;
/// Ticks after which the simulation starts again anyway, so that its memory stays flat.
const LONGEST_RUN: u64 = 36_000;
/// Ticks between fresh lists of findings.
const FIND_EVERY: u64 = 20;
/// How long a frame may spend on catching up with the live match.
const BUDGET: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct LiveRun {
    starts: VecDeque<Header>,
    run: Option<LiveSimulation>,
    /// Why the simulation stopped. It tries again when the setup changes.
    failure: Option<(Setup, String)>,
}

struct LiveSimulation {
    setup: Setup,
    players: PlayerSet,
    simulation: Simulation,
    findings: FindingList,
    found_at: Tick,
    peer_view: PeerView,
}

impl LiveRun {
    pub fn outcome(&self) -> Option<&Outcome> {
        self.run.as_ref().map(|run| run.simulation.outcome())
    }

    pub fn results(&self) -> Option<(&Outcome, &FindingList, Option<&PeerView>)> {
        self.run.as_ref().map(|run| (run.simulation.outcome(), &run.findings, Some(&run.peer_view)))
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_ref().map(|failure| failure.1.as_str())
    }

    pub fn update(&mut self, model: &mut Model, setup: &Setup, peer: PlayerId, size: Vec2) {
        self.failure.take_if(|failure| failure.0 != *setup);
        if self.failure.is_none()
            && let Err(failure) = self.follow(model, setup, peer, size)
        {
            self.run = None;
            self.failure = Some((setup.clone(), format!("{failure:#}")));
        }
    }

    fn follow(&mut self, model: &mut Model, setup: &Setup, peer: PlayerId, size: Vec2) -> anyhow::Result<()> {
        let Some(oldest) = model.live.history().front().map(|played| played.tick) else { return Ok(()) };
        let Some(session) = model.live.session_mut() else { return Ok(()) };
        let now = session.next_tick();
        let devices = session.devices(PlayerId::FIRST);
        self.starts.retain(|header| header.start.first_tick >= oldest);
        if self.starts.back().is_none_or(|header| now - header.start.first_tick >= START_EVERY) {
            self.starts.push_back(session.header_from_here()?);
            self.starts.drain(..self.starts.len().saturating_sub(STARTS_KEPT));
        }
        let live = &model.live;
        let stale = |run: &mut LiveSimulation| {
            let next = run.simulation.next_tick();
            let newcomers = || !(players_since(live, next) - run.players).is_empty();
            let long = run.simulation.outcome().confirmed.body.tick_count() > LONGEST_RUN;
            run.setup != *setup || next < oldest || long || newcomers()
        };
        self.run.take_if(stale);
        if let (None, Some(header), Some(game)) = (&self.run, self.starts.front(), live.game()) {
            let first = header.start.first_tick;
            let players = header.start.players() | players_since(live, first);
            let settings = setup.settings_for(players, first..Tick(u64::MAX));
            let simulation = Simulation::new(Some(&**game), header, players, settings)?;
            self.run = Some(LiveSimulation {
                setup: setup.clone(),
                players,
                findings: FindingList::new(simulation.outcome(), &simulation.outcome().confirmed),
                simulation,
                found_at: first,
                peer_view: PeerView::default(),
            });
        }
        let Some(run) = &mut self.run else { return Ok(()) };
        run.catch_up(live)?;
        if run.simulation.next_tick() < now {
            model.ctx.request_repaint();
        }
        run.peer_view = run.simulation.peer_view(peer, &viewer(Some(peer), devices, size))?;
        Ok(())
    }
}

impl LiveSimulation {
    fn catch_up(&mut self, live: &Live) -> anyhow::Result<()> {
        let began = Instant::now();
        let next = self.simulation.next_tick();
        for played in live.history().iter().filter(|played| played.tick >= next) {
            let mut inputs = played.sent.clone();
            for forged in self.setup.forged.iter().filter(|forged| forged.ticks.contains(&played.tick)) {
                inputs[forged.player][forged.field] = forged.word;
            }
            let events =
                TickEvents { presence: &played.presence, commands: &played.commands, ..Default::default() };
            self.simulation.push(&inputs, events)?;
            if began.elapsed() > BUDGET {
                break;
            }
        }
        let unread = self.simulation.next_tick() - self.found_at;
        if unread >= FIND_EVERY || unread > 0 && !live.is_running() {
            let outcome = self.simulation.outcome();
            self.findings = FindingList::new(outcome, &outcome.confirmed);
            self.found_at = self.simulation.next_tick();
        }
        Ok(())
    }
}

fn players_since(live: &Live, tick: Tick) -> PlayerSet {
    let recent = live.history().iter().rev().take_while(|played| played.tick >= tick);
    recent.fold(PlayerSet::EMPTY, |all, played| all | played.players)
}
