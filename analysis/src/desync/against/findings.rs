//! Comparing what two builds show after each tick, and keeping the moments at which they differ.

use netinput_formats::log::state_checksum;
use netinput_formats::state::{Comparison, Differences};
use netinput_formats::trace::{Digest, Trace};
use netinput_formats::{Checksum, Tick};

use super::new_fields::NewFields;
use super::observed_run::Observation;
use crate::desync::Build;

/// A moment at which the builds differ.
pub(super) struct Sighting {
    /// The tick that had just run. None before the first.
    pub after: Option<Tick>,
    /// The first build's and the second's: their states if those differ, and otherwise their checksums.
    pub observed: [Observation; 2],
    /// Whether each gave the recorded checksum, where the trace has one for that tick.
    pub as_recorded: [Option<bool>; 2],
    /// Whether both gave a checksum, and the same one.
    pub checksums_agree: bool,
}

/// What has been seen of two builds so far.
pub(super) struct Findings<'a> {
    trace: &'a Trace,
    comparison: Comparison<'a>,
    older: Option<Build>,
    pub new_fields: NewFields,
    /// The first moment at which the checksums differ and the states do not.
    pub checksums_part: Option<Sighting>,
    /// The first moment at which the states differ, and how.
    pub states_part: Option<(Sighting, Differences)>,
    /// The first tick on which the expected build does not give the recorded checksum.
    pub leaves_recording: Option<Tick>,
    /// What the first build showed at the start, until it has shown something else.
    unchanged: Option<Observation>,
}

impl<'a> Findings<'a> {
    pub fn new(trace: &'a Trace, comparison: Comparison<'a>, older: Option<Build>) -> Self {
        Self {
            trace,
            comparison,
            older,
            new_fields: NewFields::default(),
            checksums_part: None,
            states_part: None,
            leaves_recording: None,
            unchanged: None,
        }
    }

    /// The build whose values a difference calls the expected ones.
    pub fn expected(&self) -> Build {
        self.older.unwrap_or(Build::First)
    }

    /// Whether anything that was compared has changed since the start.
    pub fn saw_change(&self) -> bool {
        self.unchanged.is_none()
    }

    /// The moments at which the builds differ, in order.
    pub fn sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.checksums_part.iter().chain(self.states_part.iter().map(|(sighting, _)| sighting))
    }

    /// Compares one moment, and says whether later ones can show any more. What a checksum covers
    /// and the state hides often comes to light later.
    pub fn compare(&mut self, after: Option<Tick>, mut observed: [Observation; 2]) -> bool {
        self.watch_for_change(after, &observed[0]);
        let expected = self.expected().index();
        let actual = self.expected().other().index();
        if self.leaves_recording.is_none() && self.as_recorded(after, &observed[expected]) == Some(false) {
            self.leaves_recording = after;
        }
        let states = observed[expected].state.as_ref().zip(observed[actual].state.as_ref());
        let has_states = states.is_some();
        let fields = match states {
            Some((older, newer)) if self.older.is_some() => {
                self.new_fields.differences(&self.comparison, older, newer)
            }
            Some((expected, actual)) => self.comparison.differences(expected, actual),
            None => Differences::default(),
        };
        if !fields.is_empty() {
            let as_recorded = observed.each_ref().map(|one| self.as_recorded(after, one));
            let checksums_agree =
                observed[0].checksum.is_some() && observed[0].checksum == observed[1].checksum;
            let observed = observed.map(|one| Observation { checksum: None, ..one });
            self.states_part = Some((Sighting { after, observed, as_recorded, checksums_agree }, fields));
            return false;
        }
        // A checksum covers the new fields too.
        let checksums_count = self.checksums_part.is_none() && self.new_fields.names.is_empty();
        if checksums_count && observed[0].checksum != observed[1].checksum {
            let as_recorded = observed.each_ref().map(|one| self.as_recorded(after, one));
            let observed = observed.each_ref().map(|one| Observation { checksum: one.checksum, state: None });
            self.checksums_part = Some(Sighting { after, observed, as_recorded, checksums_agree: false });
        }
        if let Some(newer) = observed[actual].state.take().filter(|_| self.older.is_some()) {
            self.new_fields.advance(newer);
        }
        has_states || self.checksums_part.is_none()
    }

    fn watch_for_change(&mut self, after: Option<Tick>, now: &Observation) {
        if after.is_none() {
            self.unchanged = Some(now.clone());
        }
        self.unchanged.take_if(|start| {
            let states = start.state.as_ref().zip(now.state.as_ref());
            start.checksum != now.checksum || states.is_some_and(|(a, b)| !self.comparison.agree(a, b))
        });
    }

    fn as_recorded(&self, after: Option<Tick>, observed: &Observation) -> Option<bool> {
        let recorded = self.trace.body.checksums.get(after?)?;
        let checksum: Checksum = match self.trace.header.game.hashed_states {
            true => state_checksum(observed.state.as_ref()?),
            false => observed.checksum?,
        };
        Some(recorded == Digest::of(after?, checksum))
    }
}
