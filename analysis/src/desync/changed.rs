//! Running a declared game in step with the version that a trace carries.

use std::collections::HashSet;

use netinput_formats::game::StatePart;
use netinput_formats::state::{Comparison, Differences, StatePath};
use netinput_formats::trace::{Checksums, Trace};
use netinput_formats::{Tick, Value};
use netinput_runner::game::{GameError, GameSource, SharedGame, compile_copy};
use netinput_runner::{IgnoredPaths, Match};

use super::experiment_runner::{ExperimentRunner, source_differs};
use super::wording::listed;
use super::{Desync, Explanation, RunKind, SearchError, blame};

/// Compiles the declared game that a trace carries.
pub(super) fn copy_of(trace: &Trace) -> Result<SharedGame, SearchError> {
    compile_copy(trace.header.game.clone()).map_err(|error| SearchError::Copy(error.to_string()))
}

/// The trace's copy of the game, if `game` is another version of it.
pub(super) fn copy_if_changed(
    trace: &Trace,
    game: &dyn GameSource,
) -> Result<Option<SharedGame>, SearchError> {
    source_differs(&trace.header.game, game.identity()).then(|| copy_of(trace)).transpose()
}

/// The first difference between the runner's game and `copy`, by field name. The copy's checksums
/// go to `replayed`, for the ticks that the trace has one for.
pub(super) fn compare(
    runner: ExperimentRunner<'_>,
    copy: &dyn GameSource,
    replayed: &mut Checksums,
    notes: &mut Vec<String>,
) -> Result<Option<Desync>, SearchError> {
    let recorded = ExperimentRunner { game: copy, ..runner };
    let end = runner.trace.ticks().end;
    let mut was = recorded.start()?;
    let mut now = runner.start()?;
    let [outline, outline_now] = [&mut was, &mut now]
        .map(|playback| playback.running().game().declared().map_or_else(Vec::new, |game| game.outline()));
    notes.extend(gained(&outline, &outline_now));
    let sides = [RunKind::Copy, RunKind::Plain];
    let fields = by_name(was.running(), now.running(), &outline, runner.ignored)?;
    if !fields.is_empty() {
        return Ok(Some(Desync {
            fields,
            ..Desync::at_start(runner.trace, Explanation::SourceChanged, sides)
        }));
    }
    for tick in Tick::each(now.next_tick()..end) {
        runner.passing("comparing both versions", tick, end)?;
        was.step()?;
        now.step()?;
        let checksum = was.running().checksum()?;
        replayed.extend(runner.trace.body.checksums.get(tick).map(|_| (tick, checksum)));
        // The trees are only built where the checksums cannot show that nothing differs.
        if now.running().game().declared().and_then(|game| game.checksum_as(&outline)) == Some(checksum) {
            continue;
        }
        let fields = by_name(was.running(), now.running(), &outline, runner.ignored)?;
        if !fields.is_empty() {
            let mut desync = Desync { fields, ..Desync::new(tick, Explanation::SourceChanged, sides) };
            blame::name_system(recorded, runner, &mut desync)?;
            return Ok(Some(desync));
        }
    }
    Ok(None)
}

/// A note of the fields and singletons that only today's version declares.
fn gained(was: &[StatePart], now: &[StatePart]) -> Option<String> {
    let known: HashSet<&str> = was.iter().map(|part| part.path.as_str()).collect();
    let outermost = |part: &&StatePart| match part.path.rsplit_once('.') {
        Some((parent, _)) if now.iter().any(|other| other.path == parent) => known.contains(parent),
        _ => !part.on_entities,
    };
    let new: Vec<_> =
        now.iter().filter(|part| !known.contains(part.path.as_str())).filter(outermost).collect();
    let names = listed(new.iter().map(|part| &part.path));
    (!new.is_empty()).then(|| format!("the state has gained {names}, which the recording cannot check."))
}

/// What differs between two versions' states, newly declared fields aside.
fn by_name(
    was: &mut Match,
    now: &mut Match,
    outline: &[StatePart],
    ignored: &IgnoredPaths,
) -> Result<Differences, GameError> {
    let counts = |added: &StatePath| !is_new_field(added, outline);
    let fields = Comparison::ignoring(ignored).differences_with_additions(
        &was.game().state()?,
        &now.game().state()?,
        &counts,
    );
    Ok(if fields.is_empty() {
        Comparison::default().differences(&roster(was)?, &roster(now)?)
    } else {
        fields
    })
}

/// An added part is a new field unless it is an entity, or a component on one.
fn is_new_field(added: &StatePath, outline: &[StatePart]) -> bool {
    match added.steps()[..] {
        [first, ..] if !first.key().is_some_and(|key| key.starts_with('#')) => true,
        [_entity, component, _field, ..] => {
            outline.iter().any(|part| part.on_entities && component.key() == Some(&part.path))
        }
        _ => false,
    }
}

/// What the state tree leaves out: the entities with their generations, in the order in which
/// systems visit them, and the ids that come next.
fn roster(running: &mut Match) -> Result<Value, GameError> {
    let exported = running.game().export()?;
    let ids = match exported.get("entities") {
        Some(Value::List(rows)) => rows.iter().filter_map(|row| row.get("id").cloned()).collect(),
        _ => Vec::new(),
    };
    let free = exported.get("free").cloned().unwrap_or_default();
    Ok(Value::Map(vec![("entities".into(), Value::List(ids)), ("free".into(), free)]))
}
