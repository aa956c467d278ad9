//! What a reader should know besides the verdict on two builds.

use super::in_step::{InStep, Pass};
use crate::desync::platforms::close_floats_note;
use crate::desync::verify::note_input_changes;
use crate::desync::{Build, Cause, Desync, RunKind, listed};

/// The notes on a pass, and on the desync that it showed.
pub(super) fn notes(in_step: InStep<'_>, pass: &Pass<'_>, desync: Option<&Desync>) -> Vec<String> {
    let mut notes = Vec::new();
    for input_map in &pass.input_maps {
        note_input_changes(input_map, &mut notes);
    }
    notes.sort();
    notes.dedup();
    let findings = &pass.findings;
    if !findings.new_fields.names.is_empty() {
        notes.push(format!(
            "the state has gained {}, which the older build cannot check. From then on, only the states were \
             compared.",
            listed(&findings.new_fields.names)
        ));
    }
    if !pass.compared.state
        && !pass.compared.whole_hash
        && !in_step.builds.first.ignored().covers_everything()
    {
        notes.push("one build or both cannot show the state, so only the checksums were compared.".into());
    }
    if !pass.compared.checksum && !in_step.trace.header.game.hashed_states {
        notes.push("one build or both give no checksum, so only the states were compared.".into());
    }
    match desync {
        Some(desync) if matches!(desync.sides[1], RunKind::Build(_)) => {
            on_parting(in_step, pass, desync, &mut notes);
        }
        Some(_) => {}
        None => notes.extend(findings.leaves_recording.map(|tick| {
            format!(
                "the builds agree with each other, but {} parts from the recording at tick {tick}. Only a run \
                 without --against fails for that.",
                findings.expected().label()
            )
        })),
    }
    if let Some((_, build, error)) = &pass.stopped {
        notes.push(format!("{} stopped after that: {error}", build.label()));
    }
    notes
}

fn on_parting(in_step: InStep<'_>, pass: &Pass<'_>, desync: &Desync, notes: &mut Vec<String>) {
    let findings = &pass.findings;
    let Some(named) = in_step.first_sighting(findings) else { return };
    match (&findings.checksums_part, &findings.states_part) {
        (Some(checksums), Some(_)) if checksums.after.is_none() => {
            notes.push("the checksums differ before the first tick, where the states agree.".into());
        }
        (Some(_), Some(_)) => {
            notes.push("the checksums differ first, so they cover something that the state does not show.".into());
        }
        (Some(_), None) if pass.compared.state && desync.cause() == Cause::GameChanged => {
            notes.push("only the checksums differ: the states agree on every tick that ran.".into());
        }
        (None, Some((states, _))) if states.checksums_agree => notes.push(
            "the checksums agree on this tick, so peers would not notice yet. If what differs is local to one \
             machine, leave it out with --ignore PATH."
                .into(),
        ),
        _ => {}
    }
    if let Some(close_floats) = close_floats_note(&desync.fields) {
        notes.push(close_floats);
        if in_step.older.is_some() {
            notes.push("if both builds are of one source, give them one build id.".into());
        }
    }
    if let [Some(first), Some(second)] = named.as_recorded
        && first != second
    {
        let recorded = if first { Build::First } else { Build::Second };
        notes.push(format!("on this tick, {} gives the recorded checksum.", recorded.label()));
    }
}
