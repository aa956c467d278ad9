//! Comparing a format 1 trace with a later one. A Rust game's checksums follow other rules in each,
//! and format 1 stored its maps and sets sorted.

use std::collections::HashMap;

use netinput_formats::Value;
use netinput_formats::state::StateRules;
use netinput_formats::trace::{Checksums, StateError, Trace, in_ticks};
use netinput_recorder::bridge::matches_format_1;

use crate::desync::{SearchError, Verdict};

const BY_STATES: &str = "only one trace has format 1's checksums, so their stored states were compared, \
                         without the order of maps and sets.";

/// Whether the two traces need [`diff`].
pub(super) fn rules_differ(a: &Trace, b: &Trace) -> bool {
    let games = [&a.header.game, &b.header.game];
    games[0].state_rules != games[1].state_rules && !games.iter().any(|game| game.hashed_states)
}

/// Takes out of two traces whatever their rules alone would make differ, and compares the rest
/// with `diff_alike`.
pub(super) fn diff(
    a: &Trace,
    b: &Trace,
    diff_alike: impl FnOnce(&Trace, &Trace) -> Result<Verdict, SearchError>,
) -> Result<Verdict, SearchError> {
    let mut a = a.clone();
    let mut b = b.clone();
    match a.header.game.state_rules {
        StateRules::Format1 => respell(&mut a, &b)?,
        StateRules::Format2 => respell(&mut b, &a)?,
    }
    let checksums = a.body.checksums.compare(&b.body.checksums);
    // The first tick's own checksum shows whatever the start's would.
    a.header.start.checksum = None;
    let Some(first_bad) = checksums.first_bad else { return diff_alike(&a, &b) };
    a.body.checksums = Checksums::default();
    match diff_alike(&a, &b) {
        Err(SearchError::NoCommonChecksums) => Err(SearchError::RulesDiffer(first_bad)),
        // Checksums that agree at first and then part may well show a desync that no state was stored for.
        Ok(verdict) if verdict.is_ok() && checksums.agreed > 0 => Err(SearchError::RulesDiffer(first_bad)),
        found => found.map(|mut verdict| {
            verdict.notes.push(BY_STATES.into());
            verdict
        }),
    }
}

/// Gives `old` the rules of `new`, and each of its values the spelling of an equal one in `new`.
fn respell(old: &mut Trace, new: &Trace) -> Result<(), StateError> {
    old.header.game.state_rules = new.header.game.state_rules;
    adopt(&mut old.header.start.setup, Some(&new.header.start.setup));
    if let Some(state) = &mut old.header.start.state {
        adopt(state, new.header.start.state.as_ref());
    }
    let mut theirs = new.body.states.reader();
    for state in std::mem::take(&mut old.body.states).iter() {
        let state = state?;
        let mut value = Value::clone(&state.value);
        adopt(&mut value, theirs.get(state.tick)?.as_deref());
        old.body.states.push(state.tick, value)?;
    }
    for commands in old.body.commands.chunk_by_mut(|a, b| a.tick == b.tick) {
        let tick = commands[0].tick;
        let theirs = in_ticks(&new.body.commands, &(tick..tick + 1), |command| command.tick);
        for (command, theirs) in commands.iter_mut().zip(theirs) {
            adopt(&mut command.value, Some(&theirs.value));
        }
    }
    Ok(())
}

/// Replaces each part of `old` that format 1 may have stored for the same part of `new`.
fn adopt(old: &mut Value, new: Option<&Value>) {
    let Some(new) = new else { return };
    if matches_format_1(old, new) {
        return old.clone_from(new);
    }
    match (old, new) {
        (Value::Map(entries), _) => {
            let by_key: HashMap<_, _> = new.entries().iter().map(|(key, part)| (key, part)).collect();
            entries.iter_mut().for_each(|(key, part)| adopt(part, by_key.get(key).copied()));
        }
        (Value::List(old), Value::List(new)) => {
            old.iter_mut().zip(new).for_each(|(old, new)| adopt(old, Some(new)));
        }
        _ => {}
    }
}
