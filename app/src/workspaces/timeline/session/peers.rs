//! What each peer saw: the trace that the open one is compared with, and the rollback that was picked.

use std::collections::HashMap;

use netinput_analysis::edit::Track;
use netinput_analysis::rollback::{Rollback, WrongGuess};
use netinput_analysis::seek::Seeker;
use netinput_analysis::summary::Series;
use netinput_formats::state::Differences;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Slot};

use super::Summaries;
use crate::model::{Document, Job};

/// The trace that the open one is compared with.
pub struct OtherPeer {
    pub document: Document,
    pub summaries: Summaries,
    /// Where each of the open trace's tracks differs from this one's.
    pub(super) differing: HashMap<Track, Series>,
}

impl OtherPeer {
    /// This trace's slot for a player of the open one. Players go by their ids where both have them.
    pub fn player(&self, open: &Trace, player: PlayerId) -> PlayerId {
        self.document.trace().header.player_ids.find(&open.header.player_ids.name(player)).unwrap_or(player)
    }

    /// This trace's track for one of the open trace's.
    pub fn track(&self, open: &Trace, track: Track) -> Option<Track> {
        let slot = track.slot.player().map_or(Slot::Server, |player| self.player(open, player).into());
        let trace = self.document.trace();
        Track::named(trace, slot, &track.lane(open).name)
            .filter(|own| own.lane(trace).kind == track.lane(open).kind)
    }

    /// Where one of the open trace's tracks differs from this one's.
    pub fn differing(&mut self, open: &Trace, track: Track) -> Option<&Series> {
        let own = self.track(open, track)?;
        let make = || Series::differing([open, self.document.trace()], [track, own]);
        Some(self.differing.entry(track).or_insert_with(make))
    }
}

/// One rollback, and what is known of it so far.
pub struct PickedRollback {
    /// Whose it is: 0 for the open trace's peer, and 1 for the other.
    pub peer: usize,
    pub rollback: Rollback,
    pub guesses: Vec<WrongGuess>,
    /// How it changed the state, or why that cannot be told. None while the game is getting there.
    pub changes: Option<Result<Differences, String>>,
    /// The seeker goes to the worker and comes back, for the next rollback to use.
    pub(super) seeker: Option<Seeker>,
    pub(super) job: Option<Job<(Seeker, Differences)>>,
}

impl PickedRollback {
    pub(super) fn is_settled(&self) -> bool {
        self.job.is_none()
    }
}
