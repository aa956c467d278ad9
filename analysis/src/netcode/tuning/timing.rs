//! Every input delay's figures in one pass, for the `rollback` model.
//!
//! A peer sends a packet on every tick with all that the other end lacks, so when a tick arrives
//! depends on neither the inputs nor the delay. A peer stalls or rolls back according to those
//! arrivals and to which ticks had news: a changed input, a command, a join or a leave. This throws
//! the same dice as a [`Simulation`](crate::netcode::Simulation), and builds no packet.
//!
//! Ticks here count from the match's first. On beat `n`, every peer sends its tick `n`.

use netinput_formats::trace::{InputCursor, Trace, in_ticks};
use netinput_formats::{PlayerId, PlayerSet, Slot};
use netinput_runner::progress::{Cancelled, Progress, Watcher};

use super::figures::{DelayFigures, Depths};
use crate::netcode::from_trace::senders;
use crate::netcode::path::{self, LinkDice};
use crate::netcode::topology::path_seed;
use crate::netcode::{Mode, Settings};

/// How many of each player's latest ticks are remembered.
const REMEMBERED: usize = 1024;
/// A link whose packets can take this many ticks is left to the whole simulation.
const LONGEST_FLIGHT: f64 = 250.0;

/// A set of input delays, with a bit for each.
type Delays = u64;

/// One direction between two peers.
struct Route {
    sender: usize,
    dice: LinkDice,
    /// For each coming beat, in a ring, the tick after the newest that arrives on it.
    landing: Vec<usize>,
    /// The first of the sender's ticks that has not arrived.
    arrived: usize,
}

/// One peer, under every delay at once.
struct Receiver {
    routes: Vec<Route>,
    /// The first tick for which it lacks somebody's input.
    known: usize,
}

/// The sums for one delay.
#[derive(Clone, Default)]
struct Tally {
    stalls: u64,
    depths: Depths,
}

/// Which ticks of each player have news, and under which delays.
struct News<'a> {
    trace: &'a Trace,
    cursor: InputCursor,
    /// For each player, bit `n` says that an input or a command was news `n` ticks ago.
    sampled: Vec<(PlayerId, Delays)>,
    /// For each player, a ring of their latest ticks.
    by_tick: Vec<[Delays; REMEMBERED]>,
}

/// A row for each delay up to `longest`. None for settings that need the whole simulation: a
/// server, trouble made by hand, or a link that is silent for long enough to lose a player.
pub(super) fn figures(
    trace: &Trace,
    settings: &Settings,
    longest: u32,
    watcher: Watcher<'_>,
) -> Result<Option<Vec<DelayFigures>>, Cancelled> {
    let by_hand = [&settings.late, &settings.outages, &settings.away].iter().any(|all| !all.is_empty());
    let peers = settings.peers(senders(trace));
    let receivers = peers.iter().map(|peer| Receiver::new(peer, peers, trace, settings));
    let receivers =
        (settings.mode == Mode::Rollback && !by_hand).then(|| receivers.collect::<Option<Vec<_>>>());
    let Some(mut receivers) = receivers.flatten() else { return Ok(None) };

    let length = trace.body.tick_count() as usize;
    let end = length + longest as usize;
    let patience = (path::in_ticks(settings.timeout, trace.header.tick_rate) as usize).min(REMEMBERED - 1);
    let mut news = News::new(trace, peers);
    let mut tallies = vec![Tally::default(); longest as usize + 1];
    let mut fresh = Vec::new();
    let mut beat = 0;
    while receivers.iter().any(|receiver| receiver.known < end) {
        if beat % 4096 == 0 {
            watcher.report(Progress { stage: "Tuning", done: beat.min(end) as u64, total: end as u64 })?;
        }
        news.add(beat);
        for receiver in &mut receivers {
            let before = receiver.known;
            if beat + 1 - before > patience {
                return Ok(None);
            }
            receiver.take_packets(beat, &news, &mut fresh);
            let clock = Clock { beat, length, window: settings.window as usize };
            clock.tally(before, receiver.known, &fresh, &mut tallies);
        }
        beat += 1;
    }
    let row = |(input_delay, tally): (u32, Tally)| DelayFigures {
        input_delay,
        stalls: tally.stalls,
        machine_ticks: (length as u64 + u64::from(input_delay)) * peers.len() as u64,
        ..tally.depths.figures()
    };
    Ok(Some((0..).zip(tallies).map(row).collect()))
}

impl<'a> News<'a> {
    fn new(trace: &'a Trace, peers: PlayerSet) -> Self {
        Self {
            trace,
            cursor: InputCursor::new(&trace.body.inputs, &trace.header.input.defaults()),
            sampled: peers.iter().map(|peer| (peer, 0)).collect(),
            by_tick: vec![[0; REMEMBERED]; peers.len()],
        }
    }

    /// Reads the next tick. Input delay moves inputs and commands, but not joins or leaves.
    fn add(&mut self, beat: usize) {
        let body = &self.trace.body;
        let tick = body.ticks.start + beat as u64;
        let mut acted = PlayerSet::EMPTY;
        let mut came_or_went = PlayerSet::EMPTY;
        if tick < body.ticks.end {
            let commands = in_ticks(&body.commands, &(tick..tick + 1), |command| command.tick);
            let presence = in_ticks(&body.presence, &(tick..tick + 1), |change| change.tick);
            acted =
                self.cursor.seek(&body.inputs, tick).players | commands.iter().map(|it| it.player).collect();
            came_or_went = presence.iter().map(|change| change.player).collect();
        }
        for ((player, sampled), ring) in self.sampled.iter_mut().zip(&mut self.by_tick) {
            *sampled = *sampled << 1 | Delays::from(acted.contains(*player));
            ring[beat % REMEMBERED] = if came_or_went.contains(*player) { Delays::MAX } else { *sampled };
        }
    }
}

impl Receiver {
    fn new(player: PlayerId, peers: PlayerSet, trace: &Trace, settings: &Settings) -> Option<Self> {
        let rate = trace.header.tick_rate;
        let route = |(sender, other): (usize, PlayerId)| {
            let link = settings.links[other.index()].worse(&settings.links[player.index()]);
            let dice = LinkDice::new(&link, rate, path_seed([other, player].map(Slot::Player), settings));
            let flight = Some(dice.longest_flight()).filter(|&flight| flight < LONGEST_FLIGHT)?;
            Some(Route {
                sender,
                dice,
                landing: vec![0; (flight as usize + 1).next_power_of_two()],
                arrived: 0,
            })
        };
        let others = peers.iter().enumerate().filter(|(_, other)| *other != player);
        Some(Self { routes: others.map(route).collect::<Option<_>>()?, known: 0 })
    }

    /// Has every other peer send a packet, and takes those that arrive. `fresh` gets, for each tick
    /// from the first that was not known, the delays under which what has just come for it is news.
    fn take_packets(&mut self, beat: usize, news: &News<'_>, fresh: &mut Vec<Delays>) {
        fresh.clear();
        fresh.resize(beat + 1 - self.known, 0);
        let mut known = usize::MAX;
        for route in &mut self.routes {
            let wrap = route.landing.len() - 1;
            for _ in 0..route.dice.copies() {
                route.landing[(beat + route.dice.flight()) & wrap] = beat + 1;
            }
            let arrived = route.arrived.max(route.landing[beat & wrap]);
            let ring = &news.by_tick[route.sender];
            for tick in route.arrived..arrived {
                fresh[tick - self.known] |= ring[tick % REMEMBERED];
            }
            route.arrived = arrived;
            known = known.min(arrived);
        }
        self.known = known;
    }
}

/// One beat of a match of `length` ticks, whose peers guess for `window` ticks at most.
struct Clock {
    beat: usize,
    length: usize,
    window: usize,
}

impl Clock {
    /// The tick after the one that is due once this many beats have passed.
    #[inline]
    fn due(&self, beats: usize, delay: usize) -> usize {
        beats.saturating_sub(delay).min(self.length + delay)
    }

    /// Counts the beat of a peer that knew every input before the tick `before`, and now before `known`.
    fn tally(&self, before: usize, known: usize, fresh: &[Delays], tallies: &mut [Tally]) {
        if known + self.window <= self.beat {
            for (delay, tally) in tallies.iter_mut().enumerate() {
                tally.stalls += u64::from(known + self.window < self.due(self.beat + 1, delay));
            }
        }
        // Nobody guesses before hearing from everyone.
        if before == 0 {
            return;
        }
        let mut undecided: Delays = (1 << tallies.len()) - 1;
        for (tick, &is_news) in (before..).zip(fresh) {
            let mut earliest = is_news & undecided;
            undecided &= !is_news;
            while earliest != 0 {
                let delay = earliest.trailing_zeros() as usize;
                earliest &= earliest - 1;
                let position = self.due(self.beat, delay).min(before + self.window);
                if tick < position {
                    tallies[delay].depths.add(position - tick);
                }
            }
        }
    }
}
