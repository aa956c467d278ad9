//! Replaying a trace to see that today's game still gives what it recorded.

use std::borrow::Cow;
use std::collections::BTreeSet;

use netinput_formats::Tick;
use netinput_formats::game::Interface;
use netinput_formats::state::Comparison;
use netinput_formats::text::counted;
use netinput_formats::trace::{Checksums, Trace};
use netinput_runner::Playback;
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::playback::{InputMap, resample};
use netinput_runner::progress::{UNWATCHED, Watcher};

use super::experiment_runner::{ExperimentRunner, Measure};
use super::inert::{checksum_changes, inputs_change, state_changes};
use super::reproduce::{Reproduction, reproduce};
use super::stored::{
    HASH_COVERS_IGNORED, ONLY_STATES_DIFFER, binding_checksums, checksums_cover_ignored, state_ticks,
};
use super::wording::listed;
use super::{
    Check, Desync, Explanation, RunKind, SearchError, Verdict, changed, experiments, probe_search, reported,
    suspects,
};

/// Replays a trace on a game, and where they part, finds out why.
///
/// It passes only if every tick ran, every checksum and stored state was reproduced, with and without
/// the trace's rollbacks, and `Sample` still gives the stored inputs. A declared game that has changed
/// is run in step with the trace's copy and compared by field name. What could not have failed is an
/// error: a trace with nothing to compare, a match that never changes, or a fallback to the copy.
pub fn verify(trace: &Trace, game: &dyn GameSource) -> Result<Verdict, SearchError> {
    verify_watched(trace, game, UNWATCHED)
}

/// [`verify`], with progress and a way to cancel.
pub fn verify_watched(
    trace: &Trace,
    game: &dyn GameSource,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    let runner = ExperimentRunner::new(trace, game, watcher);
    let mut replay = Replay::run(runner)?;
    if replay.desync.is_none() {
        SearchError::unless_todays(game)?;
        replay.vouch_for_pass()?;
    }
    replay.pursue_reported_desync()?;
    Ok(replay.verdict())
}

/// [`verify_watched`] for a search that only wants a desync, and makes no claim of a pass.
pub(super) fn find_desync(
    trace: &Trace,
    game: &dyn GameSource,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    let mut replay = Replay::run(ExperimentRunner::new(trace, game, watcher))?;
    replay.pursue_reported_desync()?;
    Ok(replay.verdict())
}

/// [`find_desync`] for a trace that is taken at its word if one replay reproduces it.
pub(super) fn replay_once(
    trace: &Trace,
    game: &dyn GameSource,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    Ok(Replay::run(ExperimentRunner::new(trace, game, watcher))?.verdict())
}

/// One verification of a trace.
struct Replay<'a> {
    runner: ExperimentRunner<'a>,
    desync: Option<Desync>,
    notes: Vec<String>,
    /// Whether two of the checksums or states that were compared differ from each other.
    saw_change: bool,
    /// Whether the trace stores states that the game cannot show.
    states_unshown: bool,
    /// How many inputs `Sample` gave again.
    resampled: u64,
}

impl<'a> Replay<'a> {
    fn run(runner: ExperimentRunner<'a>) -> Result<Self, SearchError> {
        let trace = runner.trace;
        SearchError::unless_verifiable(trace)?;
        let mut replay = Self {
            runner,
            desync: None,
            notes: Vec::new(),
            saw_change: false,
            states_unshown: false,
            resampled: 0,
        };
        let copy = changed::copy_if_changed(trace, runner.game)?;
        // What the game printed in an earlier search is no part of this one.
        runner.game.take_printed_errors();
        let mut playback = runner.start()?;
        note_input_changes(playback.input_map(), &mut replay.notes);
        note_lost_commands(trace, playback.running().interface(), &mut replay.notes);
        replay.desync = match &copy {
            Some(copy) => replay.check_versions(&**copy)?,
            None => replay.check_recording(runner, playback)?,
        };
        if copy.is_none() && replay.desync.is_none() {
            replay.note_unchecked_end();
        }
        let end = replay.desync.as_ref().map_or(trace.ticks().end, |desync| desync.tick);
        replay.desync = replay.check_sample(end)?.or(replay.desync);
        if copy.is_some() && replay.desync.is_none() && replay.notes.is_empty() {
            replay.notes.push("the game's source has changed, and it plays the same.".into());
        }
        Ok(replay)
    }

    /// Looks further into a trace that passes, if a desync was reported while it was recorded.
    fn pursue_reported_desync(&mut self) -> Result<(), SearchError> {
        let ExperimentRunner { trace, game, watcher, .. } = self.runner;
        let Some(tick) = reported::desync_tick(trace).filter(|_| self.desync.is_none()) else {
            return Ok(());
        };
        let runner = ExperimentRunner::for_hunt(trace, game, watcher);
        let mut notes = Vec::new();
        self.desync = experiments::provoke(runner, tick, None, None, &mut notes)?;
        self.notes.push(match self.desync {
            Some(_) => format!("one replay passed, but a desync was reported at tick {tick}, so it was run again."),
            None => format!(
                "a desync was reported at tick {tick} when this was recorded, and no run shows it. Unless it has \
                 been mended, it arose on another machine: `diff` this trace with that peer's."
            ),
        });
        self.notes.extend(notes);
        Ok(())
    }

    fn verdict(mut self) -> Verdict {
        let ticks = self.runner.trace.ticks();
        let verified_end = match &mut self.desync {
            None => ticks.end,
            Some(desync) => {
                desync.last_good = desync.last_good.filter(|good| ticks.contains(good));
                desync.last_good.map_or(ticks.start, |good| good + 1)
            }
        };
        let verified = self.ticks_compared_before(verified_end);
        let verdict = Verdict::new(Check::Verify, self.runner.trace, verified, self.desync);
        Verdict { notes: self.notes, ..verdict }.ignoring(self.runner.ignored)
    }

    /// The ticks before `end` for which the trace stores a state.
    fn state_ticks(&self, end: Tick) -> impl Iterator<Item = Tick> + use<'a> {
        state_ticks(self.runner.trace, Tick(0)..end)
    }

    fn compares_states(&self) -> bool {
        !self.states_unshown && !self.runner.ignored.covers_everything()
    }

    fn checksums(&self) -> Cow<'a, Checksums> {
        binding_checksums(
            self.runner.trace,
            self.runner.ignored,
            self.state_ticks(self.runner.trace.ticks().end),
        )
    }

    fn ticks_compared_before(&self, end: Tick) -> u64 {
        let checksums = self.checksums();
        let state_alone = |tick: &Tick| self.compares_states() && checksums.get(*tick).is_none();
        (checksums.range(Tick(0)..end).count() + self.state_ticks(end).filter(state_alone).count()) as u64
    }

    fn note_unchecked_end(&mut self) {
        let end = self.runner.trace.ticks().end;
        let last_state = self.state_ticks(end).last().filter(|_| self.compares_states());
        if let Some(last) =
            self.runner.trace.body.checksums.last().max(last_state).filter(|&last| last + 1 < end)
        {
            let unchecked = counted(end - (last + 1), "tick");
            self.notes.push(format!("the trace ends with {unchecked} after its last checksum."));
        }
    }

    /// Fails if a replay that found no difference could not have found one.
    fn vouch_for_pass(&mut self) -> Result<(), SearchError> {
        let runner = self.runner;
        let end = runner.trace.ticks().end;
        let checksums = self.checksums();
        if self.states_unshown {
            if let Some(tick) = self.state_ticks(end).find(|&tick| checksums.get(tick).is_none()) {
                return Err(SearchError::StateNotShown(tick));
            }
            self.notes.push("the game cannot show its state, so the stored states were not compared.".into());
        }
        let has_states = self.compares_states() && self.state_ticks(end).next().is_some();
        if checksums.is_empty() && !has_states {
            return Err(SearchError::AllIgnored);
        }
        if self.saw_change
            || !inputs_change(runner.trace)
            || !checksums.is_empty() && checksum_changes(runner)?
        {
            return Ok(());
        }
        match state_changes(runner)? {
            true if has_states => Ok(()),
            false if self.resampled > 0 => {
                self.notes.push("the match never changes, so only Sample was verified.".into());
                Ok(())
            }
            _ => Err(SearchError::NeverChanges),
        }
    }

    /// Compares a runner's game with the recording, and explains the first difference.
    fn check_recording(
        &mut self,
        runner: ExperimentRunner<'_>,
        playback: Playback<&Trace>,
    ) -> Result<Option<Desync>, SearchError> {
        let Reproduction { failure, saw_change, states_unshown } = reproduce(runner, playback)?;
        self.saw_change = saw_change;
        self.states_unshown = states_unshown;
        let printed = runner.game.take_printed_errors();
        let Some(failure) = failure else { return Ok(None) };
        let measure = failure.measure;
        let mut desync =
            experiments::explain(runner.isolated().measuring(measure), &failure, &mut self.notes)?;
        probe_search::by_replay(runner.isolated().measuring(measure), &mut desync, &mut self.notes)?;
        suspects::explain_load(runner.isolated().measuring(measure), &mut desync, &mut self.notes)?;
        if measure != Measure::Checksums {
            self.notes.push(ONLY_STATES_DIFFER.into());
        } else if checksums_cover_ignored(runner.trace, runner.ignored) {
            self.notes.push(HASH_COVERS_IGNORED.into());
        }
        self.notes.extend(printed.iter().map(|line| format!("the game printed: {line}")));
        Ok(Some(Desync { measure, ..desync }))
    }

    /// Compares today's declared game with the trace's copy, and the copy with the recording.
    fn check_versions(&mut self, copy: &dyn GameSource) -> Result<Option<Desync>, SearchError> {
        let Trace { header, body, .. } = self.runner.trace;
        let as_recorded = ExperimentRunner { game: copy, ..self.runner };
        let mut replayed = Checksums::default();
        let changed = changed::compare(self.runner, copy, &mut replayed, &mut self.notes)?;
        let mut playback = as_recorded.start()?;
        let start = playback.running().checksum()?;
        let found = body.checksums.compare(&replayed);
        let so_far =
            found.first_bad.is_none() && header.start.checksum.is_none_or(|recorded| recorded == start);
        let has_states = header.start.state.is_some() || self.state_ticks(body.ticks.end).next().is_some();
        let nothing_more = body.history.is_empty() && found.agreed == body.checksums.len() as u64;
        if so_far && !has_states && (changed.is_some() || nothing_more) {
            return Ok(changed);
        }
        let Some(mut own) = self.check_recording(as_recorded, playback)? else { return Ok(changed) };
        own.sides = own.sides.map(|run| if run == RunKind::Plain { RunKind::Copy } else { run });
        Ok(Some(own))
    }

    /// Runs `Sample` again on the ticks before `end`.
    fn check_sample(&mut self, end: Tick) -> Result<Option<Desync>, SearchError> {
        let runner = self.runner;
        if runner.trace.body.sampled.is_empty() {
            return Ok(None);
        }
        let mut playback = runner.start()?;
        let found = match resample(playback.running().game(), runner.trace, end) {
            Err(GameError::Unsupported(_)) => {
                let reason = match playback.running().game().sample_is_repeatable() {
                    true => "this game has no Sample",
                    false => "this game's input depends on its views or on chance",
                };
                self.notes.push(format!("{reason}, so the device events were not checked."));
                return Ok(None);
            }
            found => found?,
        };
        self.resampled = found.inputs;
        if !found.unrecorded.is_empty() {
            let controls = listed(found.unrecorded.iter().map(|control| control.to_string()));
            self.notes.push(format!(
                "Sample now reads {controls}, which the trace did not record. It saw them at rest."
            ));
        }
        Ok(found.difference.map(|difference| {
            let ids = &runner.trace.header.player_ids;
            let explanation = if runner.is_carried() {
                Explanation::CopyDiffers
            } else {
                Explanation::SampleChanged(ids.show(difference.player))
            };
            let fields = difference.fields.iter().map(|(name, stored, sampled)| {
                let path = format!("inputs.{}.{name}", ids.name(difference.player));
                Comparison::default().differences_under(&path, stored, sampled)
            });
            Desync {
                fields: fields.collect(),
                ..Desync::new(difference.tick, explanation, [RunKind::Recorded, RunKind::Plain])
            }
        }))
    }
}

pub(super) fn note_input_changes(InputMap { added, removed, .. }: &InputMap, notes: &mut Vec<String>) {
    if !added.is_empty() {
        notes.push(format!("the input has gained {}, which stayed at the default.", listed(added)));
    }
    if !removed.is_empty() {
        notes.push(format!(
            "the input has lost {}, so what was recorded for it was left out.",
            listed(removed)
        ));
    }
}

fn note_lost_commands(trace: &Trace, today: &Interface, notes: &mut Vec<String>) {
    let mut lost: BTreeSet<&str> = trace.body.commands.iter().map(|command| command.name.as_str()).collect();
    // A command with no name is any value, which needs no declaration.
    lost.retain(|name| !name.is_empty() && !today.commands.iter().any(|declared| declared.name == *name));
    if !lost.is_empty() {
        notes.push(format!("the game has no command {}, so what was sent was left out.", listed(lost)));
    }
}
