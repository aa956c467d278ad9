//! Running a declared game in step with the version that a trace carries.

use std::collections::BTreeSet;

use netinput_formats::Tick;
use netinput_formats::trace::{GameIdentity, Trace};

use super::lab::Lab;
use super::wording::listed;
use super::{Desync, Difference, DifferenceKind, Finding, Run, SearchError, blame, differences};
use crate::Match;
use crate::game::{GameError, GameSource, SharedGame, compile_declared};

/// Compiles the declared game that a trace carries.
pub(super) fn copy_of(trace: &Trace) -> Result<SharedGame, SearchError> {
    compile_declared(trace.header.game.clone()).map_err(|error| SearchError::Copy(error.to_string()))
}

/// Whether both are declared games, and their texts differ.
pub(super) fn source_differs(a: &GameIdentity, b: &GameIdentity) -> bool {
    let same = a.source.iter().map(|file| &file.text).eq(b.source.iter().map(|file| &file.text));
    !a.source.is_empty() && !b.source.is_empty() && !same
}

/// The trace's copy of the game, if `game` is another version of it.
pub(super) fn copy_if_changed(
    trace: &Trace,
    game: &dyn GameSource,
) -> Result<Option<SharedGame>, SearchError> {
    source_differs(&trace.header.game, game.identity()).then(|| copy_of(trace)).transpose()
}

/// The first difference before `end` between the lab's game and `copy`, by field name.
pub(super) fn compare(
    lab: Lab<'_>,
    copy: &dyn GameSource,
    end: Tick,
    notes: &mut Vec<String>,
) -> Result<Option<Desync>, SearchError> {
    let recorded = Lab { game: copy, ..lab };
    let (mut was, mut now) = (recorded.start()?, lab.start()?);
    let mut gained = BTreeSet::new();
    let sides = [Run::Copy, Run::Plain];
    let fields = by_name(was.running(), now.running(), &mut gained)?;
    let mut desync = (!fields.is_empty())
        .then(|| Desync { fields, ..Desync::at_start(lab.trace, Finding::SourceChanged, sides) });
    while desync.is_none() && now.next_tick() < end {
        let tick = now.next_tick();
        lab.passing("comparing both versions", tick, end)?;
        was.step()?;
        now.step()?;
        let fields = by_name(was.running(), now.running(), &mut gained)?;
        if !fields.is_empty() {
            let mut found = Desync { fields, ..Desync::new(tick, Finding::SourceChanged, sides) };
            blame::name_system(recorded, lab, &mut found)?;
            desync = Some(found);
        }
    }
    if !gained.is_empty() {
        notes.push(format!("the state has gained {}, which the recording cannot check.", listed(&gained)));
    }
    Ok(desync)
}

/// What differs between two versions' states. Fields that are newly declared go to `gained`.
fn by_name(
    was: &mut Match,
    now: &mut Match,
    gained: &mut BTreeSet<String>,
) -> Result<Vec<Difference>, GameError> {
    let mut fields = differences(&was.game().state()?, &now.game().state()?);
    fields.retain(|field| {
        let new = is_new_field(field);
        if new {
            gained.insert(field.field().trim_start_matches("#.").into());
        }
        !new
    });
    Ok(fields)
}

/// An added part is a new field unless it is an entity, or a component on one.
fn is_new_field(difference: &Difference) -> bool {
    let path = &difference.path;
    difference.kind == DifferenceKind::Added && (!path.starts_with('#') || path.matches('.').count() > 1)
}
