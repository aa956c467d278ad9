//! The branches that the open trace has.

use std::path::PathBuf;

use netinput_analysis::edit::Branches;

/// The open trace's branches, as they were when its folder was last read.
#[derive(Default)]
pub(super) struct BranchList {
    /// The file that the document was opened from. None has the folder read again.
    pub read_for: Option<PathBuf>,
    /// None for a trace that has no folder of its own, such as one in a report.
    pub place: Option<Branches>,
    pub named: Vec<(String, PathBuf)>,
}
