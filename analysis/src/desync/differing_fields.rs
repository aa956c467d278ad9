//! Running two sides that are known to part again, to read the fields in which they do.

use std::ops::Range;

use netinput_formats::Tick;

use super::experiment_runner::ExperimentRunner;
use super::{Desync, RunKind, SearchError};

/// Fresh processes that parted once may agree the next time.
const ATTEMPTS: usize = 10;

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
    for _ in 0..if desync.sides[1] == RunKind::Fresh { ATTEMPTS } else { 1 } {
        let expected = runner.snapshots(desync.sides[0], &ticks)?;
        let actual = runner.snapshots(desync.sides[1], &ticks)?;
        for ((&tick, expected), actual) in ticks.iter().zip(expected).zip(actual) {
            let Some((a, b)) = expected.state.zip(actual.state) else { return Ok(FieldsSeen::NoState) };
            if expected.checksum == actual.checksum {
                continue;
            }
            seen = FieldsSeen::ChecksumsAlone;
            desync.fields = runner.comparison().differences(&a, &b);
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
