//! Replaying a trace to see that today's game still gives what it recorded.

use std::collections::BTreeSet;

use netinput_formats::Tick;
use netinput_formats::game::Interface;
use netinput_formats::text::counted;
use netinput_formats::trace::{Checksums, Comparison, Trace};

use super::difference::differences_under;
use super::lab::Lab;
use super::wording::listed;
use super::{Check, Desync, Finding, Run, SearchError, UNWATCHED, Verdict, Watcher, changed, experiments};
use crate::Playback;
use crate::game::{GameError, GameSource};
use crate::playback::{InputMap, resample};

/// How the note begins that tells of recorded fields which the game no longer has.
pub(crate) const INPUT_LOST: &str = "the input has lost";

/// Replays a trace on a game, and where they part, finds out why.
///
/// It passes only if every checksum was reproduced, with and without the trace's rollbacks, and
/// `Sample` still gives the stored inputs. A declared game that has changed is run in step with
/// the trace's copy and compared by field name. A trace with no checksum is an error.
pub fn verify(trace: &Trace, game: &dyn GameSource) -> Result<Verdict, SearchError> {
    verify_watched(trace, game, UNWATCHED)
}

/// [`verify`], with progress and a way to cancel.
pub fn verify_watched(
    trace: &Trace,
    game: &dyn GameSource,
    watcher: Watcher<'_>,
) -> Result<Verdict, SearchError> {
    let recorded = &trace.body.checksums;
    let last = recorded.last().ok_or_else(|| SearchError::no_checksums(trace))?;
    let lab = Lab::new(trace, game, watcher);
    let copy = changed::copy_if_changed(trace, game)?;
    let mut notes = Vec::new();
    let mut playback = lab.start()?;
    note_input_changes(playback.input_map(), &mut notes);
    note_lost_commands(trace, playback.running().interface(), &mut notes);
    let mut desync = match &copy {
        Some(copy) => check_versions(lab, &**copy, &mut notes)?,
        None => check_checksums(lab, playback, &mut notes)?,
    };
    if copy.is_none() && desync.is_none() && last + 1 < trace.ticks().end {
        let unchecked = counted(trace.ticks().end - (last + 1), "tick");
        notes.push(format!("the trace ends with {unchecked} after its last checksum."));
    }
    let end = desync.as_ref().map_or(trace.ticks().end, |desync| desync.tick);
    desync = check_sample(lab, end, &mut notes)?.or(desync);
    if copy.is_some() && desync.is_none() && notes.is_empty() {
        notes.push("the game's source has changed, and it plays the same.".into());
    }
    let ticks = match &mut desync {
        None => recorded.len(),
        Some(desync) => {
            desync.last_good = desync.last_good.filter(|good| trace.ticks().contains(good));
            desync.last_good.map_or(0, |good| recorded.range(Tick(0)..good + 1).count())
        }
    };
    Ok(Verdict { notes, ..Verdict::new(Check::Verify, trace, ticks as u64, desync) })
}

fn check_checksums(
    lab: Lab<'_>,
    playback: Playback<&Trace>,
    notes: &mut Vec<String>,
) -> Result<Option<Desync>, SearchError> {
    reproduce(lab, playback)?.map(|failure| experiments::explain(lab.isolated(), &failure, notes)).transpose()
}

/// Compares today's declared game with the trace's copy, and the copy with the recording.
fn check_versions(
    lab: Lab<'_>,
    copy: &dyn GameSource,
    notes: &mut Vec<String>,
) -> Result<Option<Desync>, SearchError> {
    let (as_recorded, Trace { header, body, .. }) = (Lab { game: copy, ..lab }, lab.trace);
    let mut replayed = Checksums::default();
    let changed = changed::compare(lab, copy, &mut replayed, notes)?;
    let mut playback = as_recorded.start()?;
    let start = playback.running().checksum()?;
    let found = body.checksums.compare(&replayed);
    let so_far = found.first_bad.is_none() && header.start.checksum.is_none_or(|recorded| recorded == start);
    let nothing_more = body.history.is_empty() && found.agreed == body.checksums.len() as u64;
    if so_far && (changed.is_some() || nothing_more) {
        return Ok(changed);
    }
    let Some(mut own) = check_checksums(as_recorded, playback, notes)? else { return Ok(changed) };
    own.sides = own.sides.map(|run| if run == Run::Plain { Run::Copy } else { run });
    Ok(Some(own))
}

/// Where a replay first failed to give the recorded checksums.
pub(super) struct Failure {
    pub tick: Tick,
    pub last_good: Option<Tick>,
    /// The run that failed, or None if the checksum before the first tick did.
    pub run: Option<Run>,
}

impl Failure {
    pub fn desync(&self, finding: Finding, sides: [Run; 2]) -> Desync {
        Desync { last_good: self.last_good, ..Desync::new(self.tick, finding, sides) }
    }
}

fn reproduce(lab: Lab<'_>, mut playback: Playback<&Trace>) -> Result<Option<Failure>, SearchError> {
    let Trace { header, body, .. } = lab.trace;
    let failure = |found: Comparison, run| {
        found.first_bad.map(|tick| Failure { tick, last_good: found.last_good, run: Some(run) })
    };
    if let Some(recorded) = header.start.checksum
        && recorded != playback.running().checksum()?
    {
        return Ok(Some(Failure { tick: body.ticks.start, last_good: None, run: None }));
    }
    let end = body.checksums.last().map_or(Tick(0), |last| last + 1);
    let first = body.ticks.start;
    let found =
        playback.compare_watched(|tick| super::tell(lab.watcher, "replaying", tick - first, end - first))?;
    drop(playback);
    if let Some(failure) = failure(found, Run::Plain) {
        return Ok(Some(failure));
    }
    if found.agreed != body.checksums.len() as u64 {
        return Err(
            GameError::Failed("the trace has checksums for ticks that it does not hold".into()).into()
        );
    }
    if lab.history.is_empty() {
        return Ok(None);
    }
    let replayed: Checksums =
        lab.checksums_of(Run::Rollbacks, end, |tick| body.checksums.get(tick).is_some())?;
    Ok(failure(body.checksums.compare(&replayed), Run::Rollbacks))
}

fn note_input_changes(InputMap { added, removed, .. }: &InputMap, notes: &mut Vec<String>) {
    if !added.is_empty() {
        notes.push(format!("the input has gained {}, which stayed at the default.", listed(added)));
    }
    if !removed.is_empty() {
        notes.push(format!("{INPUT_LOST} {}, so what was recorded for it was left out.", listed(removed)));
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

/// Runs `Sample` again on the ticks before `end`.
fn check_sample(lab: Lab<'_>, end: Tick, notes: &mut Vec<String>) -> Result<Option<Desync>, SearchError> {
    if lab.trace.body.sampled.is_empty() {
        return Ok(None);
    }
    let mut playback = lab.start()?;
    let found = match resample(playback.running().game(), lab.trace, end) {
        Err(GameError::Unsupported(_)) => {
            notes.push("this game has no Sample, so the device events were not checked.".into());
            return Ok(None);
        }
        found => found?,
    };
    if !found.unrecorded.is_empty() {
        let controls = listed(found.unrecorded.iter().map(|control| control.to_string()));
        notes.push(format!(
            "Sample now reads {controls}, which the trace did not record. It saw them at rest."
        ));
    }
    Ok(found.difference.map(|difference| {
        let ids = &lab.trace.header.player_ids;
        let finding = if lab.is_carried() {
            Finding::CopyDiffers
        } else {
            Finding::SampleChanged(ids.show(difference.player))
        };
        let fields = difference.fields.iter().flat_map(|(name, stored, sampled)| {
            differences_under(&format!("inputs.{}.{name}", ids.name(difference.player)), stored, sampled)
        });
        Desync {
            fields: fields.collect(),
            ..Desync::new(difference.tick, finding, [Run::Recorded, Run::Plain])
        }
    }))
}
