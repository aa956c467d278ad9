//! One direction between two machines: the packets in flight, and the dice that decide their fate.

use std::collections::VecDeque;

use netinput_formats::wire::{Endpoint, Remote, WireError};
use netinput_formats::{Tick, TickRate};

use super::Link;

/// The most ticks for which a reordered packet is held back.
const LONGEST_HOLD: u8 = 3;

/// Milliseconds as ticks, which need not be whole.
pub(super) fn in_ticks(ms: f64, rate: TickRate) -> f64 {
    ms * rate.per_second() / 1000.0
}

/// One end of a path: a machine, and its handle for the machine at the other end.
#[derive(Clone, Copy)]
pub(super) struct PathEnd {
    pub node: usize,
    pub other: Remote,
}

pub(super) struct Path {
    pub from: PathEnd,
    pub to: PathEnd,
    /// The first of the sender's ticks that the receiver cannot use yet.
    pub available: Tick,
    /// Ticks since a packet last arrived. It starts below zero by the link's delay.
    pub silence: i64,
    pub closed: bool,
    dice: LinkDice,
    /// What arrives now, a tick from now, and so on. The empty ones keep their buffers.
    flying: VecDeque<PacketBatch>,
}

#[derive(Default)]
struct PacketBatch {
    bytes: Vec<u8>,
    lengths: Vec<usize>,
}

pub(super) struct LinkDice {
    rng: fastrand::Rng,
    /// The delay in ticks, which is also the unit of the jitter.
    delay: f64,
    jitter: f64,
    /// The chance of losing a packet after one that arrived, and after one that was lost.
    loss: [f64; 2],
    last_was_lost: bool,
    reorder: f64,
    duplicate: f64,
}

impl LinkDice {
    pub fn new(link: &Link, rate: TickRate, seed: u64) -> Self {
        // A two-state chain whose runs of loss have the burst's length, and whose share is the loss.
        let share = link.loss / 100.0;
        let stay = share.max(1.0 - 1.0 / link.burst.max(1.0));
        let enter = if share < 1.0 { share * (1.0 - stay) / (1.0 - share) } else { 1.0 };
        Self {
            rng: fastrand::Rng::with_seed(seed),
            delay: in_ticks(link.delay, rate),
            jitter: in_ticks(link.jitter, rate),
            loss: [enter, stay],
            last_was_lost: false,
            reorder: link.reorder / 100.0,
            duplicate: link.duplicate / 100.0,
        }
    }

    #[inline]
    fn happens(&mut self, chance: f64) -> bool {
        chance > 0.0 && self.rng.f64() < chance
    }

    /// How many times the next packet arrives.
    #[inline]
    pub fn copies(&mut self) -> usize {
        self.last_was_lost = self.happens(self.loss[usize::from(self.last_was_lost)]);
        if self.last_was_lost { 0 } else { 1 + usize::from(self.happens(self.duplicate)) }
    }

    /// No packet takes more ticks than this.
    pub fn longest_flight(&self) -> f64 {
        (self.delay + self.jitter).ceil() + f64::from(LONGEST_HOLD)
    }

    /// Machines read their packets once a tick, so a flight is rounded up.
    #[inline]
    pub fn flight(&mut self) -> usize {
        let ticks = (self.delay + self.jitter * (2.0 * self.rng.f64() - 1.0)).max(0.0);
        let whole = ticks as usize;
        let overtaken = if self.happens(self.reorder) { self.rng.u8(1..=LONGEST_HOLD) } else { 0 };
        whole + usize::from((whole as f64) < ticks) + usize::from(overtaken)
    }
}

impl Path {
    pub fn new([from, to]: [PathEnd; 2], link: &Link, rate: TickRate, seed: u64, first_tick: Tick) -> Self {
        let dice = LinkDice::new(link, rate, seed);
        let silence = -((dice.delay + dice.jitter).ceil() as i64);
        Self { from, to, available: first_tick, silence, closed: false, dice, flying: VecDeque::new() }
    }

    /// Puts this tick's packets on their way, unless the link is `down`. Returns their size.
    pub fn send(&mut self, endpoints: &mut [Endpoint], down: bool) -> usize {
        let mut sent = 0;
        endpoints[self.from.node].send(self.from.other, |packet| {
            sent += packet.len();
            for _ in 0..if down { 0 } else { self.dice.copies() } {
                let flight = self.dice.flight();
                if self.flying.len() <= flight {
                    self.flying.resize_with(flight + 1, PacketBatch::default);
                }
                self.flying[flight].bytes.extend_from_slice(packet);
                self.flying[flight].lengths.push(packet.len());
            }
        });
        sent
    }

    /// Hands over what arrives on this tick. Returns the first tick that the receiver still lacks.
    pub fn deliver(&mut self, endpoints: &mut [Endpoint]) -> Result<Tick, WireError> {
        let receiver = &mut endpoints[self.to.node];
        self.silence += 1;
        if let Some(mut bundle) = self.flying.pop_front() {
            let mut start = 0;
            for length in bundle.lengths.drain(..) {
                self.silence = 0;
                match receiver.receive(self.to.other, &bundle.bytes[start..start + length]) {
                    Ok(()) | Err(WireError::Backlog) => start += length,
                    Err(fault) => return Err(fault),
                }
            }
            bundle.bytes.clear();
            self.flying.push_back(bundle);
        }
        Ok(receiver.received(self.to.other))
    }
}
