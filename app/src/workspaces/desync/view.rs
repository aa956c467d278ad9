//! The Desync tab's state.

use std::collections::HashMap;

use netinput_analysis::bug_report::LeaveOut;

use super::case::Case;
use super::excerpt::Excerpts;
use super::probes::ProbePanel;
use crate::model::{Job, Revision};

/// What was searched: the revisions of the open document and of the one that it is compared with, and
/// the command of the build that it is run against.
type Subject = (Revision, Option<Revision>, Option<String>);

#[derive(Default)]
pub struct DesyncView {
    pub(super) subject: Option<Subject>,
    /// The last two documents that were compared.
    pub(super) pair: Option<[Revision; 2]>,
    /// The open document, if the last verdict on it was a desync.
    pub(super) failed: Option<Revision>,
    pub(super) searching: Option<Job<Case>>,
    /// The search's result, or why it has none.
    pub(super) found: Option<Result<Case, String>>,
    pub(super) excerpts: Excerpts,
    /// The path of the part that is plotted.
    pub(super) selected: Option<String>,
    pub(super) scroll_to_selected: bool,
    /// Parts that the user has opened or closed. The rest are open if they hold a difference.
    pub(super) folds: HashMap<String, bool>,
    pub(super) probes: ProbePanel,
    pub(super) leave_out: LeaveOut,
}

impl DesyncView {
    pub(super) fn case(&self) -> Option<&Case> {
        self.found.as_ref()?.as_ref().ok()
    }
}
