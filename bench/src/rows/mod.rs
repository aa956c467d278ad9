//! The rows, a file for each group.

#[cfg(target_os = "linux")]
mod capture;
mod compare;
mod crates;
mod declared;
mod explore;
mod first_build;
mod growth;
mod import;
mod integrations;
mod memory;
mod probes;
pub mod process;
mod recording;
mod seek;
mod synctest;
mod timeline;
mod traces;
mod tune;
mod waits;
mod wire;

use crate::measure::Row;
use crate::workload::Scale;

type Group = fn(Scale) -> anyhow::Result<Vec<Row>>;

/// Each group's name on the command line, and what measures it.
#[rustfmt::skip]
pub const GROUPS: &[(&str, Group)] = &[
    ("traces", traces::rows),
    ("recording", recording::rows),
    ("rapier", integrations::rapier),
    ("crates", crates::rows),
    ("import", import::rows),
    ("memory", memory::rows),
    ("probes", probes::rows),
    ("compare", compare::rows),
    ("synctest", synctest::rows),
    ("explore", explore::rows),
    ("waits", waits::rows),
    ("tune", tune::rows),
    ("process", process::rows),
    ("declared", declared::rows),
    ("seek", seek::rows),
    ("timeline", timeline::rows),
    ("folder", growth::folder),
    ("growth", growth::rows),
    ("wire", wire::rows),
    ("integrations", integrations::rows),
    #[cfg(target_os = "linux")]
    ("capture", capture::rows),
    #[cfg(target_os = "linux")]
    ("playtest", capture::playtest::rows),
    ("first-build", first_build::rows),
];
