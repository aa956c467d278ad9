//! Running two sides that are known to part again, to read the fields in which they do.

use std::ops::Range;

use netinput_formats::Tick;

use super::experiment_runner::ExperimentRunner;
use super::{Desync, SearchError};

/// What a second look at two sides showed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldsSeen {
    /// They did not part this time.
    Nothing,
    /// The game does not show its state.
    NoState,
    Fields,
    ChecksumsAlone,
}

/// Fills in a desync's fields from the first of `ticks` that shows any. What a checksum covers and
/// the state hides often comes to light later, so it looks ahead in longer and longer strides.
pub(super) fn read_fields(
    runner: ExperimentRunner<'_>,
    ticks: Range<Tick>,
    desync: &mut Desync,
) -> Result<FieldsSeen, SearchError> {
    let strides = (0..16).chain((4..=10).map(|power| 1 << power));
    let mut ticks: Vec<Tick> = strides.map(|ahead| (ticks.start + ahead).min(ticks.end - 1)).collect();
    ticks.dedup();
    let mut seen = FieldsSeen::Nothing;
    let expected = runner.snapshots(desync.sides[0], &ticks)?;
    // Two sides that parted by chance may agree the next time, or part only later.
    let attempts = if desync.by_chance { runner.runs_against_chance() } else { 1 };
    for attempts_left in (0..attempts).rev() {
        let actual = runner.snapshots(desync.sides[1], &ticks)?;
        let part_at_once =
            expected.first().zip(actual.first()).is_some_and(|(a, b)| a.checksum != b.checksum);
        if !part_at_once && attempts_left > 0 {
            continue;
        }
        for ((&tick, expected), actual) in ticks.iter().zip(&expected).zip(&actual) {
            let Some((a, b)) = expected.state.as_ref().zip(actual.state.as_ref()) else {
                return Ok(FieldsSeen::NoState);
            };
            if expected.checksum == actual.checksum {
                continue;
            }
            seen = FieldsSeen::ChecksumsAlone;
            desync.fields = runner.comparison().differences(a, b);
            if !desync.fields.is_empty() {
                desync.fields_tick = Some(tick);
                return Ok(FieldsSeen::Fields);
            }
        }
        if seen != FieldsSeen::Nothing {
            break;
        }
    }
    Ok(seen)
}
