//! What the Network tab's panels are given to draw.

use std::ops::Range;

use netinput_analysis::netcode::{Outcome, PeerView};
use netinput_formats::Tick;

use super::finding_list::FindingList;

/// A simulation's results, as the panels draw them.
pub struct Shown<'a> {
    pub outcome: &'a Outcome,
    pub findings: &'a FindingList,
    pub peer_view: Option<&'a PeerView>,
    /// The ticks that the strip and the plots span.
    pub ticks: Range<Tick>,
    /// The trace's cursor. The live match has none.
    pub cursor: Option<Tick>,
}
