//! The last few seconds of probes, kept beside the black box's states.

use std::collections::VecDeque;

use netinput_formats::{Tick, limits};

use crate::probes::{Listener, Notes};

pub(crate) struct ProbeBox {
    /// None if the recording keeps no probes.
    listener: Option<Listener>,
    /// In tick order. Each is from its tick's latest run, and a tick that is left out reached no probe.
    kept: VecDeque<(Tick, Notes)>,
    bytes: usize,
    spare: Notes,
    ticks: u64,
    /// The first tick since which nothing has been missed, or dropped for its size.
    whole_from: Tick,
    /// Whether the game has ever reached a probe.
    has_probes: bool,
}

impl ProbeBox {
    /// A box for the probes of this many ticks, which starts listening to this thread.
    pub fn new(first_tick: Tick, ticks: u64) -> Self {
        let listener = (ticks > 0).then(Listener::new);
        listener.iter().for_each(Listener::discard);
        Self {
            listener,
            kept: VecDeque::new(),
            bytes: 0,
            spare: Notes::default(),
            ticks,
            whole_from: first_tick,
            has_probes: false,
        }
    }

    /// Adds the probes that were reached since the last call to those of the newest tick.
    #[inline]
    pub fn keep(&mut self, tick: Tick) {
        let Some(listener) = &mut self.listener else { return };
        if !listener.take(&mut self.spare) {
            self.whole_from = tick + 1;
        } else if !self.spare.is_empty() {
            self.keep_spare(tick);
        }
    }

    /// Forgets the probes that were reached since the last call, as they are of no tick.
    #[inline]
    pub fn discard(&self) {
        self.listener.iter().for_each(Listener::discard);
    }

    /// Forgets the probes of the ticks that a load has undone.
    pub fn undo(&mut self, from: Tick) {
        self.discard();
        while let Some((_, undone)) = self.kept.pop_back_if(|newest| newest.0 >= from) {
            self.bytes -= undone.bytes();
        }
        self.whole_from = self.whole_from.min(from);
    }

    /// The probes of each of the last ticks before `end`. A game that has no probes has no such ticks.
    pub fn before(&self, end: Tick) -> impl Iterator<Item = (Tick, Notes)> {
        let first = if self.has_probes { self.whole_from.max(end - self.ticks) } else { end };
        Tick::each(first..end).map(|tick| {
            let found = self.kept.binary_search_by_key(&tick, |kept| kept.0);
            (tick, found.map(|index| self.kept[index].1.clone()).unwrap_or_default())
        })
    }

    fn keep_spare(&mut self, tick: Tick) {
        self.has_probes = true;
        let mut notes = std::mem::take(&mut self.spare);
        if let Some((_, mut earlier)) = self.kept.pop_back_if(|newest| newest.0 == tick) {
            self.bytes -= earlier.bytes();
            earlier.append(&mut notes);
            notes = earlier;
        }
        self.bytes += notes.bytes();
        self.kept.push_back((tick, notes));
        while let Some((dropped, oldest)) = self
            .kept
            .pop_front_if(|old| tick - old.0 >= self.ticks || self.bytes > limits::RECENT_PROBE_BYTES)
        {
            self.whole_from = self.whole_from.max(dropped + 1);
            self.bytes -= oldest.bytes();
            self.spare = oldest;
            self.spare.clear();
        }
    }
}
