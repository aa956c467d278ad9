//! Where two peers' traces part. It needs no game.

mod inputs;
mod roster;

use std::borrow::Cow;
use std::ops::Range;

use netinput_formats::log::state_checksum;
use netinput_formats::text::counted;
use netinput_formats::trace::{Comparison, Digest, Trace};
use netinput_formats::{Tick, Value};

use super::difference::differences_under;
use super::experiments::RECORD_STATES;
use super::lab::Lab;
use super::wording::listed;
use super::{
    Cause, Check, Desync, Difference, Finding, Run, SearchError, UNWATCHED, Verdict, Watcher, blame, changed,
    differences, verify_watched,
};
use crate::game::GameSource;
use crate::playback::InputMap;

/// Compares two traces of one match on the ticks that both hold. `a` is the expected side.
///
/// Fields come from the states that both stored, or from running the declared games that they carry.
/// Having no tick in common is an error, and so is having no checksummed tick in common.
pub fn diff(a: &Trace, b: &Trace) -> Result<Verdict, SearchError> {
    diff_watched(a, b, None, UNWATCHED)
}

/// [`diff`], with progress and a way to cancel. Given the game, it goes on to replay both traces
/// where they alone show no cause.
pub fn diff_watched(
    a: &Trace,
    b: &Trace,
    game: Option<&dyn GameSource>,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    let ticks = a.ticks().start.max(b.ticks().start)..a.ticks().end.min(b.ticks().end);
    if ticks.is_empty() {
        return Err(SearchError::NoCommonTicks([a.ticks(), b.ticks()]));
    }
    if a.header.game.hashed_states != b.header.game.hashed_states {
        let mut verdict = diff_watched(&by_states(a), &by_states(b), None, watcher)?;
        verdict
            .notes
            .push("only one trace has the game's own checksums, so their states were compared.".into());
        return Ok(verdict);
    }
    let checksums = a.body.checksums.compare(&b.body.checksums);
    let mut peers = Peers { traces: [a, b], ticks, checksums, watcher, notes: Vec::new() };
    peers.note_headers();
    let mut desync = peers.part()?;
    if let Some((desync, game)) = desync.as_mut().zip(game) {
        peers.replay_both(desync, game)?;
    }
    let agreed = match &mut desync {
        None if checksums.agreed == 0 => return Err(SearchError::NoCommonChecksums),
        None => checksums.agreed,
        Some(desync) => {
            desync.last_good = desync.last_good.filter(|good| peers.ticks.contains(good));
            let before = a.body.checksums.slice(&(Tick(0)..desync.tick));
            before.compare(&b.body.checksums).agreed.min(checksums.agreed)
        }
    };
    let verdict = Verdict::new(Check::Diff { other: "OTHER".into() }, a, agreed, desync);
    Ok(Verdict { notes: peers.notes, complete: a.complete && b.complete, ..verdict })
}

/// The trace with checksums that are worked out from its states, as a log's are when it has none.
fn by_states(trace: &Trace) -> Cow<'_, Trace> {
    let mut hashed = Cow::Borrowed(trace);
    if !trace.header.game.hashed_states {
        let Trace { header, body, .. } = hashed.to_mut();
        (header.game.hashed_states, header.start.checksum) = (true, None);
        let mut last = None;
        let states = body.states.between(&body.ticks).flatten();
        let states = states.filter(|state| last.replace(state.tick) != Some(state.tick));
        body.checksums = states.map(|state| (state.tick, state_checksum(&state.value))).collect();
    }
    hashed
}

struct Peers<'a> {
    traces: [&'a Trace; 2],
    /// The ticks that both hold.
    ticks: Range<Tick>,
    checksums: Comparison,
    watcher: Watcher<'a>,
    notes: Vec<String>,
}

impl Peers<'_> {
    fn note_headers(&mut self) {
        let [a, b] = self.traces;
        if a.ticks() != b.ticks() {
            let (count, Range { start, end }) =
                (counted(self.ticks.end - self.ticks.start, "tick"), &self.ticks);
            self.notes.push(format!("the traces share {count}, from {start} to {}.", *end - 1));
        }
        if a.header.game.name != b.header.game.name {
            let names = listed([&a.header.game.name, &b.header.game.name]);
            self.notes.push(format!("the traces name different games: {names}."));
        }
        let InputMap { added, removed, .. } = InputMap::new(&a.header.input, &b.header.input);
        if !added.is_empty() || !removed.is_empty() {
            self.notes.push(format!("only one trace's input has {}.", listed(added.iter().chain(&removed))));
        }
        self.notes.extend(roster::Roster::new(self.traces).note().map(String::from));
    }

    /// Both carry their game, so replaying the copies shows any tick.
    fn are_declared(&self) -> bool {
        cfg!(feature = "lang") && self.traces.iter().all(|trace| !trace.header.game.source.is_empty())
    }

    fn desync(&self, tick: Tick, finding: Finding, fields: Vec<Difference>) -> Desync {
        let run = if self.are_declared() { Run::Copy } else { Run::Recorded };
        Desync { fields, traces: [0, 1], ..Desync::new(tick, finding, [run; 2]) }
    }

    fn part(&mut self) -> Result<Option<Desync>, SearchError> {
        let [a, b] = self.traces.map(|trace| &trace.header.start);
        let same_start = a.first_tick == b.first_tick;
        let starts_differ = same_start && a.checksum.zip(b.checksum).is_some_and(|(a, b)| a != b);
        let bad = if starts_differ { Some(self.ticks.start) } else { self.checksums.first_bad };
        let until = self.ticks.start..bad.map_or(self.ticks.end, |bad| bad + 1);
        if let Some((tick, fields)) = inputs::first_difference(self.traces, &until) {
            match bad {
                Some(bad) if bad == tick => {}
                Some(bad) => self.notes.push(format!("the checksums first differ at tick {bad}.")),
                None if self.checksums.agreed == 0 => {}
                None => self.notes.push("the checksums that both traces have agree all the same.".into()),
            }
            return Ok(Some(self.desync(tick, Finding::InputsDiffer, fields)));
        }
        let set_up = self.set_up_differences();
        let Some(bad) = bad else {
            self.note_unchecked(&set_up);
            return Ok(None);
        };
        let states = a.state.as_ref().zip(b.state.as_ref()).filter(|_| same_start);
        let states = states.map(|(a, b)| differences(a, b));
        let same_source = !changed::source_differs(&self.traces[0].header.game, &self.traces[1].header.game);
        let mut desync = if !set_up.is_empty() || starts_differ && same_source {
            let alike = set_up.is_empty() && states.as_ref().is_some_and(Vec::is_empty);
            let finding = if alike { Finding::ChecksumAlone } else { Finding::StartsDiffer };
            let fields: Vec<_> = states.into_iter().flatten().chain(set_up).collect();
            if fields.is_empty() && !alike {
                self.notes
                    .push("the state before the first tick was not stored, so no field can be named.".into());
            }
            Desync { fields_tick: None, ..self.desync(bad, finding, fields) }
        } else if self.are_declared() {
            self.by_copies(bad, same_source)?
        } else {
            self.by_stored_states(bad)
        };
        desync.last_good = self.checksums.last_good.filter(|&good| good < bad);
        Ok(Some(desync))
    }

    fn set_up_differences(&self) -> Vec<Difference> {
        let [a, b] = self.traces.map(|trace| &trace.header);
        let rate = |rate: netinput_formats::TickRate| match rate.per_second() {
            whole if whole.fract() == 0.0 => Value::Int(whole as i64),
            fractional => Value::F64(fractional),
        };
        let mut fields = differences_under("tick_rate", &rate(a.tick_rate), &rate(b.tick_rate));
        if a.start.first_tick == b.start.first_tick {
            fields.extend(differences_under("setup", &a.start.setup, &b.start.setup));
        }
        fields
    }

    /// The states of the ticks from `first` on that both traces stored.
    fn stored_states(
        &self,
        first: Tick,
    ) -> impl Iterator<Item = (Tick, std::sync::Arc<Value>, std::sync::Arc<Value>)> {
        let [a, b] = self.traces.map(|trace| &trace.body.states);
        let mut theirs = b.reader();
        a.between(&(first..self.ticks.end))
            .flatten()
            .filter_map(move |ours| Some((ours.tick, ours.value, theirs.get(ours.tick).ok()??)))
    }

    /// Says what differs between two traces whose checksums agree.
    fn note_unchecked(&mut self, set_up: &[Difference]) {
        let mut states = self.stored_states(self.ticks.start).map(|(tick, a, b)| (tick, differences(&a, &b)));
        let differing = states.find(|(_, fields)| !fields.is_empty());
        drop(states);
        if let Some((tick, fields)) = differing {
            let paths = listed(fields.iter().map(|field| &field.path));
            self.notes
                .push(format!("the states after tick {tick} differ in {paths}, and no checksum shows it."));
        }
        if !set_up.is_empty() {
            let paths = listed(set_up.iter().map(|field| &field.path));
            self.notes.push(format!("the traces differ in {paths}, and no checksum shows it."));
        }
    }

    fn by_stored_states(&mut self, bad: Tick) -> Desync {
        let [a, b] = self.traces;
        let (expected, actual) = (a.header.game.build.clone(), b.header.game.build.clone());
        let finding =
            if expected == actual { Finding::PeersPart } else { Finding::BuildChanged { expected, actual } };
        let mut desync = self.desync(bad, finding, Vec::new());
        let mut checksum_alone = false;
        for (tick, ours, theirs) in self.stored_states(bad) {
            desync.fields = differences(&ours, &theirs);
            if !desync.fields.is_empty() {
                desync.fields_tick = Some(tick);
                return desync;
            }
            checksum_alone |=
                a.body.checksums.get(tick).zip(b.body.checksums.get(tick)).is_some_and(|(a, b)| a != b);
        }
        match checksum_alone {
            true => desync.finding = Finding::ChecksumAlone,
            false => self.notes.push(RECORD_STATES.into()),
        }
        desync
    }

    /// Runs each trace's own game to the bad tick. Its state counts only if it has the recorded checksum.
    fn by_copies(&mut self, bad: Tick, same_source: bool) -> Result<Desync, SearchError> {
        let copies = [changed::copy_of(self.traces[0])?, changed::copy_of(self.traces[1])?];
        let labs = [0, 1].map(|side| Lab::new(self.traces[side], &*copies[side], self.watcher));
        let mut states = Vec::new();
        for (lab, which) in labs.iter().zip(["first", "second"]) {
            let recorded = lab.trace.body.checksums.get(bad);
            match lab.snapshots(Run::Plain, &[bad])?.pop() {
                Some(run) if recorded.is_none_or(|digest| digest == Digest::of(bad, run.checksum)) => {
                    states.extend(run.state)
                }
                _ => self
                    .notes
                    .push(format!("the {which} trace is not what its own game makes of its inputs.")),
            }
        }
        let mut desync = self.desync(bad, Finding::CopyDiffers, Vec::new());
        if let [ours, theirs] = &states[..] {
            desync.fields = differences(ours, theirs);
            desync.finding = match (desync.fields.is_empty(), same_source) {
                (_, false) => Finding::SourceChanged,
                (true, _) => Finding::ChecksumAlone,
                (false, _) => Finding::PeersPart,
            };
            blame::name_system(labs[0], labs[1], &mut desync)?;
        }
        Ok(desync)
    }

    /// Takes the cause from whichever trace the game fails to reproduce by the bad tick.
    fn replay_both(&mut self, desync: &mut Desync, game: &dyn GameSource) -> Result<(), SearchError> {
        if !matches!(desync.finding, Finding::PeersPart | Finding::BuildChanged { .. }) {
            return Ok(());
        }
        let mut departed = Vec::new();
        for (side, which) in ["first", "second"].into_iter().enumerate() {
            let verdict = verify_watched(self.traces[side], game, self.watcher)?;
            let Some(own) = verdict.desync().filter(|own| own.tick <= desync.tick) else { continue };
            if !matches!(own.cause(), Cause::Unknown | Cause::GameChanged) {
                self.notes.retain(|note| note != RECORD_STATES);
                self.notes.push(format!("the cause was found by replaying the {which} trace."));
                let (tick, last_good) = (desync.tick, desync.last_good);
                *desync = Desync { tick, last_good, traces: [side; 2], ..own.clone() };
                return Ok(());
            }
            departed
                .push(format!("this game does not reproduce the {which} trace from tick {} on.", own.tick));
        }
        if desync.finding == Finding::PeersPart {
            desync.finding = Finding::PeersReplayed;
        }
        self.notes.extend(departed);
        Ok(())
    }
}
