//! From a replay that failed to its cause. Each experiment changes one thing, in a fresh process.

use std::time::{Duration, Instant};

use netinput_formats::input::Inputs;
use netinput_formats::trace::{Checksums, Digest, History, Request, in_ticks};
use netinput_formats::{PlayerId, PlayerSet, Tick};

use super::lab::{Lab, Snapshot, lasting_steps};
use super::look::{Seen, read_fields};
use super::verify::Failure;
use super::{Desync, Finding, Run, SearchError, differences};

/// How far past a failure the experiments run, for a hidden difference to come to light.
const LOOKAHEAD: u64 = 1024;
/// How many ticks before a failure are drawn.
pub(super) const DRAWN: u64 = 256;
/// Two runs can agree by luck, as with the order of a map of two, so quick ones are repeated.
const REPEATS: usize = 10;
const TIME_FOR_REPEATS: Duration = Duration::from_secs(1);

/// What to record when no state of the recording can be compared.
pub(super) const RECORD_STATES: &str = "no state was stored at or after the first bad tick, so no field can be \
    named. Give the recorder the game's state, and tell it when a desync is seen.";

/// Finds the cause of a failure.
pub(super) fn explain(
    lab: Lab<'_>,
    failure: &Failure,
    notes: &mut Vec<String>,
) -> Result<Desync, SearchError> {
    if failure.run.is_none()
        && let Some(desync) = explain_start(lab, notes)?
    {
        return Ok(desync);
    }
    let end = lab.trace.ticks().end.min(failure.tick + LOOKAHEAD);
    let plain = lab.checksums(Run::Plain, end)?;
    let trial = Trial { lab, failure, plain, end };
    let unrepeatable = trial.unrepeatable()?;
    if let Some((run, tick)) = unrepeatable.filter(|&(_, tick)| tick <= failure.tick) {
        return trial.between_runs(run, tick, notes);
    }
    if let Some(desync) = trial.rollback(notes)? {
        return Ok(desync);
    }
    let recorded = lab.trace.body.checksums.compare(&trial.plain).first_bad;
    if failure.run.is_some() && recorded.is_none_or(|tick| tick > failure.tick) {
        let finding = if failure.run == Some(Run::Plain) { Finding::RunsDiffer } else { Finding::SeenOnce };
        notes.push("a fresh process gets past this tick, and the run in this process did not.".into());
        return Ok(trial.at_failure(finding, [Run::Recorded, Run::Plain]));
    }
    let mut stored_notes = Vec::new();
    let mut desync = trial.against_recording(&mut stored_notes)?;
    if desync.finding != Finding::ChecksumAlone {
        let paused = Run::Paused { before: failure.tick };
        if let Some((run, tick)) = unrepeatable {
            return trial.between_runs(run, tick, notes);
        } else if lab.is_carried() {
            desync.finding = Finding::CopyDiffers;
            stored_notes.clear();
        } else if let Some(changed) = other_build(lab) {
            desync.finding = changed;
        } else if let Some(tick) = trial.parts(paused, end)? {
            return trial.between_runs(paused, tick, notes);
        }
    }
    notes.extend(stored_notes);
    notes.extend(other_platform(lab).filter(|_| !lab.is_sandboxed()));
    Ok(desync)
}

/// A game that does not say which build it is gives no evidence of having changed.
fn other_build(lab: Lab<'_>) -> Option<Finding> {
    let (expected, actual) = (lab.trace.header.game.build.clone(), lab.game.identity().build.clone());
    (!actual.is_empty() && actual != expected && !lab.is_carried())
        .then_some(Finding::BuildChanged { expected, actual })
}

fn other_platform(lab: Lab<'_>) -> Option<String> {
    let (header, here) = (&lab.trace.header, (std::env::consts::OS, std::env::consts::ARCH));
    let there = format!("{} {}", header.os, header.arch);
    (!header.os.is_empty() && (&*header.os, &*header.arch) != here).then(|| {
        let there = netinput_formats::text::printable(&there);
        format!("it was recorded on {there}, and this is {} {}. Replay it there too.", here.0, here.1)
    })
}

/// Explains a wrong checksum before the first tick, unless a fresh process gets it right.
fn explain_start(lab: Lab<'_>, notes: &mut Vec<String>) -> Result<Option<Desync>, SearchError> {
    let started = || Snapshot::of(lab.start()?.running());
    let (start, first, second) = (&lab.trace.header.start, started()?, started()?);
    let steady = first.checksum == second.checksum;
    if steady && Some(first.checksum) == start.checksum {
        let mut again = crate::Playback::new(lab.start()?.into_match().into_game(), lab.trace)?;
        let again = Snapshot::of(again.running())?;
        let sides = [Run::Plain, Run::Second { after: start.first_tick }];
        let fields = first.state.zip(again.state).map(|(a, b)| differences(&a, &b)).unwrap_or_default();
        let desync = Desync { fields, ..Desync::at_start(lab.trace, Finding::OutlivesMatch, sides) };
        return Ok((again.checksum != first.checksum).then_some(desync));
    }
    let (sides, states) = match steady {
        true => ([Run::Recorded, Run::Plain], start.state.as_ref().zip(first.state.as_ref())),
        false => ([Run::Plain, Run::Fresh], first.state.as_ref().zip(second.state.as_ref())),
    };
    let fields = states.map(|(expected, actual)| differences(expected, actual));
    let finding = match &fields {
        Some(fields) if fields.is_empty() => Finding::ChecksumAlone,
        _ => other_build(lab).filter(|_| steady).unwrap_or(Finding::StartsDiffer),
    };
    if fields.is_none() {
        notes.push("the state before the first tick was not stored, so no field can be named.".into());
    }
    Ok(Some(Desync { fields: fields.unwrap_or_default(), ..Desync::at_start(lab.trace, finding, sides) }))
}

/// A failure, and the plain run that every experiment on it is compared with.
struct Trial<'a> {
    lab: Lab<'a>,
    failure: &'a Failure,
    plain: Checksums,
    end: Tick,
}

impl Trial<'_> {
    /// The first tick before `end` on which a run differs from the plain one.
    fn parts(&self, run: Run, end: Tick) -> Result<Option<Tick>, SearchError> {
        Ok(self.plain.compare(&self.lab.checksums(run, end)?).first_bad)
    }

    fn at_failure(&self, finding: Finding, sides: [Run; 2]) -> Desync {
        Desync { last_good: self.failure.last_good, ..Desync::new(self.failure.tick, finding, sides) }
    }

    /// The run with no rollback that parts soonest from the plain one.
    fn unrepeatable(&self) -> Result<Option<(Run, Tick)>, SearchError> {
        if self.lab.is_sandboxed() {
            return Ok(None);
        }
        let began = Instant::now();
        let repeats =
            std::iter::repeat_n(Run::Fresh, REPEATS).take_while(|_| began.elapsed() < TIME_FOR_REPEATS);
        let others = [Run::Second { after: self.end }, Run::Drawn { from: self.failure.tick - DRAWN }];
        let mut soonest: Option<(Run, Tick)> = None;
        for run in [Run::Fresh].into_iter().chain(repeats).chain(others) {
            // Where fresh processes differ, any other run may differ for that same reason.
            let run_counts = soonest.is_none_or(|(found, _)| found != Run::Fresh || run == Run::Fresh);
            let end = soonest.map_or(self.end, |(_, tick)| tick);
            if run_counts && let Some(tick) = self.parts(run, end)? {
                soonest = Some((run, tick));
            }
        }
        Ok(soonest)
    }

    fn between_runs(&self, run: Run, tick: Tick, notes: &mut Vec<String>) -> Result<Desync, SearchError> {
        let finding = match run {
            Run::Second { .. } => Finding::OutlivesMatch,
            Run::Drawn { .. } => Finding::DrawingMatters,
            Run::Paused { .. } => Finding::TimeMatters,
            _ => Finding::RunsDiffer,
        };
        let mut desync = match tick > self.failure.tick {
            true => self.at_failure(finding, [Run::Plain, run]),
            false => Desync::new(tick, finding, [Run::Plain, run]),
        };
        if self.read_fields(tick, &mut desync, notes)? == Seen::ChecksumsAlone {
            desync.finding = Finding::ChecksumAlone;
        }
        Ok(desync)
    }

    fn read_fields(
        &self,
        tick: Tick,
        desync: &mut Desync,
        notes: &mut Vec<String>,
    ) -> Result<Seen, SearchError> {
        let seen = read_fields(self.lab, tick..self.end, desync)?;
        if seen == Seen::NoState {
            notes.push("the game does not show its state, so no field can be named.".into());
        }
        Ok(seen)
    }

    /// The desync that the trace's history causes, if it comes no later than the failure.
    fn rollback(&self, notes: &mut Vec<String>) -> Result<Option<Desync>, SearchError> {
        if self.lab.history.is_empty() {
            return Ok(None);
        }
        let replayed = self.lab.checksums(Run::Rollbacks, self.end)?;
        let Some(tick) = self.plain.compare(&replayed).first_bad.filter(|&tick| tick <= self.failure.tick)
        else {
            return Ok(None);
        };
        let reproduced = self.lab.trace.body.checksums.compare(&replayed).first_bad.is_none();
        let mut finding = Finding::LoadIncomplete { reproduced };
        let (wrong, unguessed) = self.without_lasting_guesses(tick);
        if unguessed != *self.lab.history {
            let righted = Lab { history: &unguessed, ..self.lab }.checksums(Run::Rollbacks, tick + 1)?;
            if self.plain.compare(&righted).first_bad.is_none() {
                finding =
                    wrong.map_or(Finding::ActsOnGuess, |(player, tick)| Finding::GuessKept { player, tick });
            }
        }
        let mut desync = Desync::new(tick, finding, [Run::Plain, Run::Rollbacks]);
        if self.read_fields(tick, &mut desync, notes)? == Seen::ChecksumsAlone {
            notes.push(
                "the states look equal, so what differs is in the checksum and not in the state.".into(),
            );
        }
        Ok(Some(desync))
    }

    /// Of the guesses up to `until` that no rollback undid: the last wrong one, and the history
    /// with the true inputs in place of them all.
    fn without_lasting_guesses(&self, until: Tick) -> (Option<(PlayerId, Tick)>, History) {
        let trace = self.lab.trace;
        let first = trace.ticks().start;
        let mut lasting = lasting_steps(self.lab.history, first).into_iter().peekable();
        let mut assumed = Inputs::filled(&trace.header.input.defaults());
        let (mut step, mut kept, mut righted) = (0, None, History::default());
        for (tick, mut request) in self.lab.history.requests(first) {
            match &mut request {
                Request::Assume(player, input) => assumed[*player].copy_from_slice(input),
                Request::Step(guessed) => {
                    if lasting.next_if_eq(&step).is_some() && tick <= until {
                        let now = tick..tick + 1;
                        let presence =
                            in_ticks(&trace.body.presence, &now, |p| p.tick).iter().map(|p| p.player);
                        let commands =
                            in_ticks(&trace.body.commands, &now, |c| c.tick).iter().map(|c| c.player);
                        let unseen: PlayerSet = presence.chain(commands).collect();
                        let wrong =
                            |&p: &PlayerId| unseen.contains(p) || assumed[p] != *trace.sent(p.into(), tick);
                        kept = guessed.iter().find(wrong).map(|player| (player, tick)).or(kept);
                        *guessed = PlayerSet::EMPTY;
                    }
                    step += 1;
                }
                _ => {}
            }
            righted.push(request);
        }
        (kept, righted)
    }

    /// Compares the plain run with the first stored state that can show the failure.
    fn against_recording(&self, notes: &mut Vec<String>) -> Result<Desync, SearchError> {
        let body = &self.lab.trace.body;
        let mut desync = self.at_failure(Finding::Unexplained, [Run::Recorded, Run::Plain]);
        let stored = in_ticks(&body.states, &(self.failure.tick..body.ticks.end), |state| state.tick);
        let mut stored: Vec<_> = stored.iter().take(4).collect();
        stored.dedup_by_key(|state| state.tick);
        let ticks: Vec<Tick> = stored.iter().map(|state| state.tick).collect();
        let replayed = if ticks.is_empty() { Vec::new() } else { self.lab.snapshots(Run::Plain, &ticks)? };
        for (stored, replayed) in stored.iter().zip(replayed) {
            let Some(state) = replayed.state else { break };
            (desync.fields, desync.fields_tick) = (differences(&stored.value, &state), Some(stored.tick));
            if !desync.fields.is_empty() {
                desync.finding = Finding::Unexplained;
                return Ok(desync);
            }
            let digest = Digest::of(stored.tick, replayed.checksum);
            if body.checksums.get(stored.tick).is_some_and(|recorded| recorded != digest) {
                desync.finding = Finding::ChecksumAlone;
            }
        }
        desync.fields_tick = Some(desync.tick);
        if desync.finding != Finding::ChecksumAlone {
            notes.push(RECORD_STATES.into());
        }
        Ok(desync)
    }
}
