//! Where two peers' traces part. It needs no game.

mod across_rules;
mod agreement;
mod inputs;
mod replay;
mod roster;
mod shift;

use std::ops::Range;

use agreement::{Evidence, Parting};
use netinput_formats::state::Comparison;
use netinput_formats::text::counted;
use netinput_formats::trace::{Digest, Trace};
use netinput_formats::{Tick, Value};
use netinput_runner::IgnoredPaths;
use netinput_runner::game::{GameSource, has_runnable_copy};
use netinput_runner::playback::InputMap;
use netinput_runner::progress::{UNWATCHED, Watcher};
use replay::Replayed;

use super::experiment_runner::{ExperimentRunner, source_differs};
use super::experiments::RECORD_STATES;
use super::inert::inputs_change;
use super::platforms::{close_floats_note, recorded_on};
use super::reported::kept_cause;
use super::stored::{HASH_COVERS_IGNORED, ONLY_STATES_DIFFER, start_checksum};
use super::wording::listed;
use super::{
    Check, Desync, Differences, Explanation, RunKind, SearchError, Verdict, blame, changed, probe_search,
};

/// Set-ups that differ are taken for the cause, with no experiment, only if the matches part within
/// this many ticks.
const SET_UP_SHOWS_WITHIN: u64 = 100;

/// Compares two traces of one match on the ticks that both hold. `a` is the expected side.
///
/// Their inputs, checksums and stored states must all agree. Fields come from the states that both
/// stored, or from running the declared games that they carry. Having no tick in common is an error,
/// and so is having no checksum or state in common.
pub fn diff(a: &Trace, b: &Trace) -> Result<Verdict, SearchError> {
    diff_watched(a, b, None, IgnoredPaths::NONE, UNWATCHED)
}

/// [`diff`], with parts of the state left out, progress and a way to cancel. Given the game, it goes
/// on to replay both traces where they alone show no cause.
pub fn diff_watched(
    a: &Trace,
    b: &Trace,
    game: Option<&dyn GameSource>,
    ignored: &IgnoredPaths,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    let ticks = a.ticks().start.max(b.ticks().start)..a.ticks().end.min(b.ticks().end);
    if ticks.is_empty() {
        return Err(SearchError::NoCommonTicks([a.ticks(), b.ticks()]));
    }
    if across_rules::rules_differ(a, b) {
        return across_rules::diff(a, b, |a, b| diff_watched(a, b, None, ignored, watcher));
    }
    let evidence = Evidence::new([a, b], ticks.clone(), ignored, watcher)?;
    let game = game.filter(|_| a.header.game.hashed_states == b.header.game.hashed_states);
    let mut peers = Peers { traces: [a, b], ticks, evidence, game, ignored, watcher, notes: Vec::new() };
    peers.note_headers();
    let parting = match peers.start_parting() {
        None => peers.evidence.parting()?,
        at_start => at_start,
    };
    let mut desync = peers.explain(parting)?;
    let agreed = match &mut desync {
        None => peers.vouch_for_pass()?,
        Some(desync) => {
            probe_search::by_files([a, b], peers.evidence.comparison.clone(), desync, &mut peers.notes);
            desync.last_good = desync.last_good.filter(|good| peers.ticks.contains(good));
            peers.evidence.ticks_before(desync.last_good.map_or(peers.ticks.start, |good| good + 1))
        }
    };
    let verdict = Verdict::new(Check::Diff { other: "OTHER".into() }, a, agreed, desync);
    Ok(Verdict { notes: peers.notes, complete: a.complete && b.complete, ..verdict }.ignoring(ignored))
}

struct Peers<'a> {
    traces: [&'a Trace; 2],
    /// The ticks that both hold.
    ticks: Range<Tick>,
    evidence: Evidence<'a>,
    /// The game, if it is at hand and can replay both.
    game: Option<&'a dyn GameSource>,
    ignored: &'a IgnoredPaths,
    watcher: Watcher<'a>,
    notes: Vec<String>,
}

impl Peers<'_> {
    fn note_headers(&mut self) {
        let [a, b] = self.traces;
        if a.ticks() != b.ticks() {
            let count = counted(self.ticks.end - self.ticks.start, "tick");
            let Range { start, end } = &self.ticks;
            self.notes.push(format!("the traces share {count}, from {start} to {}.", *end - 1));
        }
        if a.header.game.name != b.header.game.name {
            let names = listed([&a.header.game.name, &b.header.game.name]);
            self.notes.push(format!("the traces name different games: {names}."));
        }
        if !self.checksum_alike() {
            self.notes
                .push("only one trace has the game's own checksums, so their states were compared.".into());
        }
        let InputMap { added, removed, .. } = InputMap::new(&a.header.input, &b.header.input);
        if !added.is_empty() || !removed.is_empty() {
            self.notes.push(format!("only one trace's input has {}.", listed(added.iter().chain(&removed))));
        }
        self.notes.extend(roster::Roster::new(self.traces).note().map(String::from));
    }

    /// Whether both have the game's own checksums, or both have hashes of its states.
    fn checksum_alike(&self) -> bool {
        self.traces[0].header.game.hashed_states == self.traces[1].header.game.hashed_states
    }

    /// How many ticks agreed, unless the comparison could not have failed.
    fn vouch_for_pass(&self) -> Result<u64, SearchError> {
        // Two declared games with no match still have their inputs to compare.
        let may_be_inert = !self.carry_their_games() && inputs_change(self.traces[0]);
        match self.evidence.ticks_before(self.ticks.end) {
            0 => Err(SearchError::NoCommonChecksums),
            2.. if may_be_inert && self.evidence.never_changes()? => Err(SearchError::NeverChanges),
            agreed => Ok(agreed),
        }
    }

    /// Whether both traces carry their game, so that replaying the copies shows any tick.
    fn carry_their_games(&self) -> bool {
        self.traces.iter().all(|trace| has_runnable_copy(&trace.header.game))
    }

    fn desync(&self, tick: Tick, explanation: Explanation, fields: Differences) -> Desync {
        let run = if self.carry_their_games() { RunKind::Copy } else { RunKind::Recorded };
        Desync { fields, traces: [0, 1], ..Desync::new(tick, explanation, [run; 2]) }
    }

    /// Both states before the first tick, where the traces start together and store them.
    fn start_states(&self) -> Option<(&Value, &Value)> {
        let [a, b] = self.traces.map(|trace| &trace.header.start);
        a.state.as_ref().zip(b.state.as_ref()).filter(|_| a.first_tick == b.first_tick)
    }

    /// A difference in the checksums or the states before the first tick.
    fn start_parting(&self) -> Option<Parting> {
        let comparable =
            self.checksum_alike() && self.traces[0].ticks().start == self.traces[1].ticks().start;
        let [a, b] = self.traces.map(|trace| start_checksum(trace, self.ignored));
        let in_checksums = comparable && a.zip(b).is_some_and(|(a, b)| a != b);
        let in_states = self.start_states().is_some_and(|(a, b)| !self.evidence.comparison.agree(a, b));
        (in_checksums || in_states).then_some(Parting {
            tick: self.ticks.start,
            last_good: None,
            in_states: !in_checksums,
        })
    }

    /// The desync, if the inputs differ or the matches part.
    fn explain(&mut self, parting: Option<Parting>) -> Result<Option<Desync>, SearchError> {
        let until = self.ticks.start..parting.map_or(self.ticks.end, |parting| parting.tick + 1);
        if let Some((tick, fields)) = inputs::first_difference(self.traces, &until) {
            match parting {
                Some(parting) if parting.tick == tick => {}
                Some(Parting { tick: bad, in_states, .. }) => {
                    let evidence = if in_states { "states" } else { "checksums" };
                    self.notes.push(format!("the {evidence} first differ at tick {bad}."));
                }
                None if self.evidence.ticks_before(self.ticks.end) == 0 => {}
                None => self.notes.push("the checksums that both traces have agree all the same.".into()),
            }
            let explanation =
                shift::find(self.traces, tick..self.ticks.end).unwrap_or(Explanation::InputsDiffer);
            return Ok(Some(self.desync(tick, explanation, fields)));
        }
        let set_up = self.set_up_differences();
        let Some(parting @ Parting { tick: bad, last_good, in_states }) = parting else {
            if !set_up.is_empty() {
                let paths = listed(set_up.iter().map(|field| &field.path));
                self.notes.push(format!("the traces differ in {paths}, and no checksum shows it."));
            }
            return Ok(None);
        };
        let same_source = !source_differs(&self.traces[0].header.game, &self.traces[1].header.game);
        let desync = if self.start_parting().is_some() && (same_source || !set_up.is_empty()) {
            self.by_start(bad, set_up)
        } else {
            let seen = match self.carry_their_games() && !in_states {
                true => self.by_copies(bad, same_source)?,
                false => self.by_stored_states(bad)?,
            };
            self.find_cause(Desync { last_good, ..seen }, parting, set_up)?
        };
        if in_states {
            self.notes.push(ONLY_STATES_DIFFER.into());
        } else if self.evidence.checksums_cover_ignored() {
            self.notes.push(HASH_COVERS_IGNORED.into());
        }
        Ok(Some(Desync { last_good, ..desync }))
    }

    /// Goes on from what the traces alone show: by replaying them, or else by what their headers say.
    fn find_cause(
        &mut self,
        mut seen: Desync,
        parting: Parting,
        set_up: Differences,
    ) -> Result<Desync, SearchError> {
        let by_copies = seen.sides[0] == RunKind::Copy;
        // A declared game reads nothing else, so two copies that part on equal inputs show the set-up.
        let mut blames_set_up = by_copies && seen.explanation == Explanation::PeersPart
            || parting.last_good.is_none_or(|good| good - self.ticks.start < SET_UP_SHOWS_WITHIN);
        if let Some(game) =
            self.game.filter(|_| seen.replay_may_tell_more() && (set_up.is_empty() || !by_copies))
        {
            match replay::both(self.traces, game, parting, self.watcher, &mut self.notes)? {
                Replayed::Cause(found) if found.explanation == Explanation::SetUpMatters => {
                    return Ok(Desync { explanation: found.explanation, ..self.by_start(seen.tick, set_up) });
                }
                Replayed::Cause(found)
                    if found.explanation == Explanation::ChecksumAlone
                        && seen.explanation == found.explanation =>
                {
                    return Ok(Desync { at_fault: found.at_fault, ..seen });
                }
                Replayed::Cause(found) => return Ok(Desync { tick: seen.tick, ..*found }),
                Replayed::NoCause { at_fault, reproduced_any } => {
                    seen.at_fault = at_fault;
                    blames_set_up &= !reproduced_any;
                    if seen.explanation == Explanation::PeersPart {
                        seen.explanation = Explanation::PeersReplayed;
                    }
                }
            }
        } else if let Some(kept) = self.traces.iter().find_map(|trace| kept_cause(trace, seen.tick)) {
            return Ok(Desync { explanation: kept, ..seen });
        }
        if blames_set_up && !set_up.is_empty() {
            return Ok(self.by_start(seen.tick, set_up));
        }
        self.note_leads(&seen, &set_up);
        Ok(seen)
    }

    /// Says what else differs between two peers whose desync no experiment has explained.
    fn note_leads(&mut self, desync: &Desync, set_up: &Differences) {
        let mut leads = Vec::new();
        if desync.sides[0] == RunKind::Recorded {
            if desync.fields.is_empty() && desync.explanation != Explanation::ChecksumAlone {
                leads.push(RECORD_STATES.into());
            }
            if let [Some(a), Some(b)] = self.traces.map(|trace| recorded_on(&trace.header))
                && a != b
            {
                leads.push(format!("the peers ran on different platforms: {a} and {b}."));
                leads.extend(close_floats_note(&desync.fields));
            }
        }
        if !set_up.is_empty() {
            let paths = listed(set_up.iter().map(|field| &field.path));
            leads.push(format!("the traces also differ in {paths}, which nothing shows to matter."));
        }
        if desync.explanation == Explanation::PeersPart && self.game.is_none() {
            leads.push(format!(
                "{} was not at hand. For a Rust game, run this `diff` with its own binary. For another, give \
                 the command that starts it, or list that in netinput.ron.",
                listed([&self.traces[0].header.game.name])
            ));
        }
        self.notes.retain(|note| !leads.contains(note));
        self.notes.splice(..0, leads);
    }

    fn by_start(&mut self, bad: Tick, set_up: Differences) -> Desync {
        let states = self.start_states().map(|(a, b)| self.evidence.comparison.differences(a, b));
        let alike = set_up.is_empty() && states.as_ref().is_some_and(|fields| fields.is_empty());
        let explanation = if alike { Explanation::ChecksumAlone } else { Explanation::StartsDiffer };
        let fields: Differences = states.into_iter().chain([set_up]).collect();
        if fields.is_empty() && !alike {
            self.notes
                .push("the state before the first tick was not stored, so no field can be named.".into());
        }
        Desync { fields_tick: None, ..self.desync(bad, explanation, fields) }
    }

    fn set_up_differences(&self) -> Differences {
        let [a, b] = self.traces.map(|trace| &trace.header);
        let rate = |rate: netinput_formats::TickRate| match rate.per_second() {
            whole if whole.fract() == 0.0 => Value::Int(whole as i64),
            fractional => Value::F64(fractional),
        };
        let whole = Comparison::default();
        let rates = whole.differences_under("tick_rate", &rate(a.tick_rate), &rate(b.tick_rate));
        let start_together = a.start.first_tick == b.start.first_tick;
        let set_ups =
            start_together.then(|| whole.differences_under("setup", &a.start.setup, &b.start.setup));
        [rates].into_iter().chain(set_ups).collect()
    }

    fn by_stored_states(&mut self, bad: Tick) -> Result<Desync, SearchError> {
        let [a, b] = self.traces;
        let expected = a.header.game.build.clone();
        let actual = b.header.game.build.clone();
        let explanation = if expected == actual {
            Explanation::PeersPart
        } else {
            Explanation::BuildChanged { expected, actual }
        };
        let mut desync =
            Desync { sides: [RunKind::Recorded; 2], ..self.desync(bad, explanation, Differences::default()) };
        let mut checksum_alone = false;
        for both in self.evidence.states(bad..self.ticks.end) {
            let (tick, [ours, theirs]) = both?;
            desync.fields = self.evidence.comparison.differences(&ours, &theirs);
            if !desync.fields.is_empty() {
                desync.fields_tick = Some(tick);
                return Ok(desync);
            }
            checksum_alone |= self.evidence.digests(tick).is_some_and(|(a, b)| a != b);
        }
        if checksum_alone {
            desync.explanation = Explanation::ChecksumAlone;
        }
        Ok(desync)
    }

    /// Runs each trace's own game to the bad tick. Its state counts only if it has the recorded checksum.
    fn by_copies(&mut self, bad: Tick, same_source: bool) -> Result<Desync, SearchError> {
        let copies = [changed::copy_of(self.traces[0])?, changed::copy_of(self.traces[1])?];
        let runners =
            [0, 1].map(|side| ExperimentRunner::new(self.traces[side], &*copies[side], self.watcher));
        let mut states = Vec::new();
        for (runner, which) in runners.iter().zip(["first", "second"]) {
            let recorded = runner.trace.body.checksums.get(bad);
            match runner.snapshots(RunKind::Plain, &[bad])?.pop() {
                Some(run) if recorded.is_none_or(|digest| digest == Digest::of(bad, run.checksum)) => {
                    states.extend(run.state)
                }
                _ => self
                    .notes
                    .push(format!("the {which} trace is not what its own game makes of its inputs.")),
            }
        }
        let mut desync = self.desync(bad, Explanation::CopyDiffers, Differences::default());
        if let [ours, theirs] = &states[..] {
            desync.fields = self.evidence.comparison.differences(ours, theirs);
            desync.explanation = match (desync.fields.is_empty(), same_source) {
                (_, false) => Explanation::SourceChanged,
                (true, _) => Explanation::ChecksumAlone,
                (false, _) => Explanation::PeersPart,
            };
            blame::name_system(runners[0], runners[1], &mut desync)?;
        }
        Ok(desync)
    }
}
