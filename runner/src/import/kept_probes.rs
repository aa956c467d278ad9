//! Choosing which of a log's probes its trace keeps.

use netinput_formats::trace::{RecentProbes, TickProbes};
use netinput_formats::{Tick, TickRate, limits};

/// How many seconds of probes lead up to a desync or to the log's end, as in a black box.
const SECONDS: u64 = 5;

/// Keeps every tick's probes until they fill half of a trace's room for them. After that it keeps
/// those that lead up to each desync that the game reported, and the last.
pub(super) struct ProbeKeeper {
    /// The ticks for which a desync may still be reported.
    recent: RecentProbes,
    chosen: ChosenProbes,
}

struct ChosenProbes {
    ticks: Vec<TickProbes>,
    bytes: usize,
    lead_up: u64,
    /// The ticks that the probes lead up to, in order.
    marks: Vec<Tick>,
}

impl ProbeKeeper {
    pub fn new(rate: TickRate) -> Self {
        let lead_up = SECONDS * u64::from(rate.rounded());
        Self {
            recent: RecentProbes::within(limits::RECENT_PROBE_BYTES),
            chosen: ChosenProbes { ticks: Vec::new(), bytes: 0, lead_up, marks: Vec::new() },
        }
    }

    /// Adds the next confirmed tick.
    pub fn add(&mut self, tick: TickProbes) {
        self.recent.push(tick, |oldest| self.chosen.offer(oldest));
    }

    /// Keeps the probes that lead up to this tick, as for a desync that the game reported.
    pub fn mark(&mut self, tick: Tick) {
        let marks = &mut self.chosen.marks;
        marks.insert(marks.partition_point(|&earlier| earlier <= tick), tick);
    }

    /// The probes to keep, of a log with this last tick.
    pub fn finish(mut self, last: Tick) -> Vec<TickProbes> {
        self.mark(last);
        self.recent.into_ticks().into_iter().for_each(|tick| self.chosen.offer(tick));
        self.chosen.ticks
    }
}

impl ChosenProbes {
    fn offer(&mut self, offered: TickProbes) {
        let next_mark = self.marks.get(self.marks.partition_point(|&mark| mark < offered.tick));
        let leads_up = next_mark.is_some_and(|&mark| mark - offered.tick < self.lead_up);
        let room = if leads_up { limits::PROBE_BYTES } else { limits::PROBE_BYTES / 2 };
        let bytes = self.bytes + offered.memory();
        if bytes <= room {
            self.bytes = bytes;
            self.ticks.push(offered);
        }
    }
}
