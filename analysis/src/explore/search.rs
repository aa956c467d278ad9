//! The search of one match: from the traces that share a set-up, round after round.

use std::collections::BTreeSet;

use fastrand::Rng;
use netinput_formats::input::Presence;
use netinput_formats::text::printable;
use netinput_formats::trace::{GameIdentity, Header, Trace};
use netinput_runner::game::GameError;

use super::archive::{Archive, Pick};
use super::confirm::{Confirmed, Examiner, recorded};
use super::crash::{Crash, Pace};
use super::fields::{self, Fields};
use super::fresh::Fresh;
use super::instance::Instance;
use super::inventor::Inventor;
use super::moves::{Move, moves_of, trace_of};
use super::nan;
use super::outcome::{ExploreError, Fault};
use super::round::play_round;
use super::session::Session;
use super::settings::Start;
use super::suite::covering_nodes;
use super::tree::{NodeId, ROOT, Tree};
use super::worker::{Knowledge, Report, Suspicion, Task, Worker};
use crate::desync::{self, Builds, DEFAULT_DISTANCE, SearchError};

/// A round has a stretch for every 32 that came before it, within these bounds. Small rounds
/// build on each find at once, and large ones keep many cores busy.
const SMALLEST_ROUND: usize = 8;
const LARGEST_ROUND: usize = 256;
/// One stretch in this many goes on from any kept state, however common.
const UNGUIDED: usize = 32;
/// How many moves of a given trace make a stretch.
const GIVEN_MOVES: usize = 128;
/// One trace gets the slow checks after this many stretches, and again each time that the count has
/// grown eightfold.
const FIRST_AUDIT: u64 = 2048;
const AUDITED_TICKS: u64 = 1200;
const CELLS_PER_STATE: usize = 8;

pub(super) struct Search<'a> {
    known: Knowledge<'a>,
    /// The first of its starts, counted from 0.
    pub start: usize,
    given: Vec<Vec<Move>>,
    /// For each given trace: how many of its moves have been played, and the node after them.
    reached: Vec<(usize, NodeId)>,
    workers: Vec<Worker>,
    rng: Rng,
    stretches: u64,
    next_audit: u64,
    most_states: usize,
    /// Whether the given traces have been looked through for NaN.
    knows_excuses: bool,
}

/// The header of the traces that go on from a start: today's game, and that match's set-up.
pub(super) fn header_for(start: &Start) -> Header {
    let recorded = &start.trace.header;
    let game = GameIdentity { state_rules: recorded.game.state_rules, ..start.game.identity().clone() };
    Header {
        player_ids: recorded.player_ids.clone(),
        local_player: recorded.local_player,
        host: recorded.host,
        start: netinput_formats::trace::Start { checksum: None, state: None, ..recorded.start.clone() },
        ..Header::for_game(&game, &recorded.interface(), recorded.tick_rate)
    }
}

impl<'a> Search<'a> {
    /// A search from some of a session's starts, which all have one header.
    pub fn new(
        session: &mut Session<'a>,
        members: &[usize],
        most_states: usize,
    ) -> Result<Self, ExploreError> {
        let start = &session.starts[members[0]];
        let game = &*start.game;
        let second = start.second.as_deref();
        let recorded = header_for(start);
        let interface = game.open_isolated()?.interface().clone();
        let header = Header { input: interface.input, commands: interface.commands, ..recorded };
        let given: Vec<_> =
            members.iter().map(|&index| moves_of(&session.starts[index].trace, &header.input)).collect();
        let inventor = Inventor::new(game, &header, &given, session.settings);
        if inventor.has_nothing_to_play() {
            return Err(ExploreError::NothingToPlay);
        }
        if let Some(second) = second {
            let builds = Builds { first: &Fresh(game), second: &Fresh(second) };
            let first_tick = trace_of(&header, given[0].first());
            desync::builds_part(&first_tick, builds, netinput_runner::progress::UNWATCHED)?;
        }
        let first = Instance::open(game, &header)?;
        if !first.can_roll_back {
            session.note("the game cannot save and load, so each stretch was played twice from the start.");
        } else if !first.keeps_many_states() {
            session.note("the game can only roll back, so each stretch was played up to from the start.");
        }
        if !first.shows_state {
            session.note("no state could be read, so only probes led the search, and no NaN could be seen.");
        }
        let known = Knowledge {
            game,
            second,
            tree: Tree::new(header.start.first_tick),
            header,
            inventor,
            archive: Archive::new(most_states * CELLS_PER_STATE),
            fields: Fields::default(),
            has_probes: false,
            excused: BTreeSet::new(),
        };
        Ok(Self {
            known,
            start: members[0],
            reached: vec![(0, ROOT); given.len()],
            given,
            workers: vec![Worker::with(first)],
            rng: session.rng.fork(),
            stretches: 0,
            next_audit: FIRST_AUDIT,
            most_states,
            knows_excuses: false,
        })
    }

    /// Plays rounds until it has played this many stretches in all, or the session is over.
    pub fn run(
        &mut self,
        session: &mut Session<'a>,
        stretches: u64,
    ) -> Result<Option<(Fault, Trace)>, ExploreError> {
        self.workers.resize_with(session.settings.jobs.get(), Worker::default);
        while self.stretches < stretches && !session.is_over() {
            let mut found = self.round(session)?;
            session.report();
            if found.is_none() && self.stretches >= self.next_audit {
                self.next_audit *= 8;
                found = self.audit(session)?;
            }
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Ends its copies of the game, until it runs again.
    pub fn rest(&mut self) {
        self.workers.clear();
    }

    /// Whether every given trace has been played to its end.
    pub fn has_played_all_given(&self) -> bool {
        self.given.iter().zip(&self.reached).all(|(moves, reached)| reached.0 == moves.len())
    }

    /// The traces that reached most new ground, as far as they verify.
    pub fn suite(&self, count: usize) -> Vec<Trace> {
        let Knowledge { game, tree, archive, .. } = &self.known;
        let verified = |node| {
            let inputs = self.trace_to(node, &[]);
            let trace = recorded(&inputs, *game, inputs.ticks().end).ok()?;
            desync::verify(&trace, &Fresh(*game)).ok()?.is_ok().then_some(trace)
        };
        covering_nodes(tree, archive, count, |node| node.invented_ticks > 0)
            .into_iter()
            .filter_map(verified)
            .collect()
    }

    fn round(&mut self, session: &mut Session<'a>) -> Result<Option<(Fault, Trace)>, ExploreError> {
        let left = session.stretches_left() as usize;
        // The last stretch is an invented one, once there is a state to go on from.
        let most_given = left - usize::from(self.stretches > 0);
        let is_unplayed = |&index: &usize| self.reached[index].0 < self.given[index].len();
        let unplayed: Vec<usize> = (0..self.given.len()).filter(is_unplayed).take(most_given).collect();
        let mut picks: Vec<Pick> = unplayed.iter().map(|&index| self.reached[index].1.into()).collect();
        picks.extend(self.pick(left - unplayed.len()));
        if picks.is_empty() {
            return Err(ExploreError::NothingChecked);
        }
        let task = |(place, &Pick { node, has_rare_value }): (usize, &Pick)| {
            let given = unplayed.get(place).map(|&index| {
                // The first tick has a node of its own, to invent a whole match from.
                let count = if node == ROOT { 1 } else { GIVEN_MOVES };
                let moves = &self.given[index][self.reached[index].0..];
                &moves[..count.min(moves.len())]
            });
            Task { node, given, has_rare_value, seed: self.rng.u64(..) }
        };
        let tasks: Vec<Task<'_>> = picks.iter().enumerate().map(task).collect();
        let reports = play_round(&mut self.workers, &self.known, &tasks, &|| session.is_over());
        for (place, (report, Pick { node, .. })) in reports.into_iter().zip(picks).enumerate() {
            self.stretches += 1;
            let given = unplayed.get(place).copied();
            let Some(suspicion) = report.suspicion else {
                self.learn(report, node, given, session);
                continue;
            };
            session.stop_clock();
            if let Some(found) = self.examine(&suspicion, node, &report.moves, session)? {
                session.counts.stretches += 1;
                return Ok(Some(found));
            }
            if let Some(index) = given {
                session.note("a given trace was left unfinished where it looked wrong.");
                self.reached[index].0 = self.given[index].len();
            }
        }
        Ok(None)
    }

    /// The nodes that a round's invented stretches go on from.
    fn pick(&mut self, most: usize) -> Vec<Pick> {
        let Knowledge { tree, archive, .. } = &mut self.known;
        let count = (self.stretches as usize / 32).clamp(SMALLEST_ROUND, LARGEST_ROUND).min(most);
        let mut picks = archive.pick(count, &mut self.rng);
        for pick in &mut picks {
            if self.rng.usize(..UNGUIDED) == 0 {
                *pick = self.rng.usize(ROOT + 1..tree.nodes.len()).into();
            }
            pick.node = tree.lineage(pick.node).find(|&node| !tree.nodes[node].is_retired).unwrap_or(ROOT);
        }
        picks.retain(|pick| pick.node != ROOT);
        picks
    }

    /// Keeps what was new in a stretch that passed its checks.
    fn learn(&mut self, report: Report, from: NodeId, given: Option<usize>, session: &mut Session<'a>) {
        let known = &mut self.known;
        session.count(&report, given.is_some());
        known.has_probes |= report.had_probes;
        report
            .fields
            .into_iter()
            .for_each(|(field, movement)| fields::note(&mut known.fields, field, movement));
        let mut node = from;
        let mut kept_moves = 0;
        for find in report.finds {
            let next_tick = report.moves[find.moves - 1].ticks.end;
            let is_wanted = known.tree.nodes.len() < self.most_states
                && find.cells.iter().any(|&cell| known.archive.wants(cell, next_tick));
            if is_wanted || given.is_some() && find.moves == report.moves.len() {
                node = known.tree.add(
                    node,
                    &report.moves[kept_moves..find.moves],
                    given.is_some(),
                    find.signature,
                );
                kept_moves = find.moves;
                find.cells.iter().for_each(|&cell| known.archive.keep(cell, node, next_tick));
                session.counts.states += 1;
            }
        }
        if let Some(index) = given {
            self.reached[index] = (self.reached[index].0 + kept_moves, node);
        }
    }

    /// Looks for the fault behind a suspicion, in fresh runs of the whole trace up to it.
    fn examine(
        &mut self,
        suspicion: &Suspicion,
        node: NodeId,
        moves: &[Move],
        session: &mut Session<'a>,
    ) -> Confirmed {
        let trace = self.trace_to(node, moves);
        let mut distance = DEFAULT_DISTANCE;
        match suspicion {
            Suspicion::Nan(names) => {
                self.learn_excuses(session);
                let blamed = names - &self.known.excused;
                if blamed.is_empty() {
                    return Ok(None);
                }
                if let Some(found) = session.examine(&self.known, |examiner| examiner.nan(&trace, &blamed))? {
                    return Ok(Some(found));
                }
            }
            Suspicion::Stopped(error @ GameError::Unsupported(_)) => return Err(error.clone().into()),
            Suspicion::Stopped(_) if self.has_fixed_players(&trace, session)? => return Ok(None),
            &Suspicion::RerunDiffers(ticks) => distance = ticks as u32,
            _ => {}
        }
        let found = session.examine(&self.known, |examiner: &Examiner<'_>| {
            let checks: [&dyn Fn() -> Confirmed; 4] = [
                &|| examiner.crash(&trace),
                &|| examiner.builds_differ(&trace),
                &|| examiner.desync(&trace, distance),
                &|| examiner.crash_under_rollback(&trace),
            ];
            checks.iter().find_map(|check| check().transpose()).transpose()
        })?;
        if found.is_none() {
            session.doubt(suspicion);
            if matches!(suspicion, Suspicion::StartDiffers) || moves.is_empty() {
                self.known.tree.retire(node);
            }
        }
        Ok(found)
    }

    /// A field that is NaN in any given trace of the game is taken to be meant that way.
    fn learn_excuses(&mut self, session: &Session<'a>) {
        if !std::mem::replace(&mut self.knows_excuses, true) {
            let name = &self.known.game.identity().name;
            for start in session.starts.iter().filter(|start| start.game.identity().name == *name) {
                self.known.excused.extend(nan::fields_in(&start.trace, &*start.game));
            }
        }
    }

    /// Whether a trace has a player leave, and the game stops even if that is all that happens in a match.
    /// Such a game was not written for players who leave, so from then on none does.
    fn has_fixed_players(&mut self, trace: &Trace, session: &mut Session<'a>) -> Result<bool, SearchError> {
        let is_leave = |change: &&Presence| !change.joined;
        let has_given_leave =
            self.given.iter().flatten().flat_map(|played| &played.presence).any(|change| !change.joined);
        if has_given_leave || self.known.game.sandbox().is_some() {
            return Ok(false);
        }
        let second_tick = trace.ticks().start + 1;
        let leavers: BTreeSet<_> =
            trace.body.presence.iter().filter(is_leave).map(|change| change.player).collect();
        for player in
            leavers.into_iter().filter(|&player| trace.players_at(trace.ticks().start).contains(player))
        {
            let presence = vec![Presence { tick: second_tick, player, joined: false }];
            let leave = Move { presence, ..Move::idle(second_tick..second_tick + 2) };
            let bare = trace_of(&self.known.header, self.given[0].first().into_iter().chain([&leave]));
            if let Some(crash) = Crash::of(&bare, self.known.game, Pace::Quick)? {
                self.known.inventor.may_leave = false;
                let last_words = printable(crash.message.lines().next_back().unwrap_or_default());
                session.note(&format!(
                    "the game stops as soon as a player leaves, so from then on nobody did. It said: {}",
                    last_words.trim_start_matches([' ', '|'])
                ));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives one trace the checks that are too slow for every stretch: drawing, wrong guesses, other
    /// local players, other environments and many fresh processes.
    fn audit(&mut self, session: &mut Session<'a>) -> Confirmed {
        let Knowledge { game, tree, archive, header, .. } = &self.known;
        let is_short = |node: &super::tree::Node| node.next_tick - header.start.first_tick <= AUDITED_TICKS;
        let node = covering_nodes(tree, archive, 1, is_short).pop().filter(|_| game.sandbox().is_none());
        let Some(trace) = node.map(|node| self.trace_to(node, &[])) else { return Ok(None) };
        session.stop_clock();
        session.audit(&self.known, |examiner| examiner.desync(&trace, 1))
    }

    fn trace_to(&self, node: NodeId, more: &[Move]) -> Trace {
        trace_of(&self.known.header, self.known.tree.moves_to(node).chain(more))
    }
}
