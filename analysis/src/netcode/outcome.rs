//! What a simulation found.

use netinput_formats::input::Word;
use netinput_formats::text::counted;
use netinput_formats::trace::{Checksums, History, InputTracks, Trace};
use netinput_formats::wire::Traffic;
use netinput_formats::{PlayerId, PlayerIds, Slot, Tick};

use crate::findings::{Finding, FindingKind};

/// What a simulation found, so far or in the end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The match as it was confirmed, with its arrivals and incidents. Its checksums are from a copy
    /// of the game that never guessed or rolled back: in `server`, the server's.
    /// [`findings`](crate::findings::findings) tells what it shows.
    pub confirmed: Trace,
    /// What each slot sent for each tick, after input delay.
    pub sent: InputTracks,
    /// Each player's machine, lowest first.
    pub peers: Vec<PeerReport>,
    /// In `server`, what the server sent.
    pub server: Option<Traffic>,
    /// The first confirmed tick on which a peer's state was not the confirmed match's.
    pub disagreement: Option<Disagreement>,
    /// The ticks of the clock that the traffic was sent in.
    pub(super) counted_ticks: u64,
}

/// A desync between a peer and the confirmed match, though both had the same inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Disagreement {
    /// The first tick whose checksums differ.
    pub tick: Tick,
    /// The peer. [`Outcome::trace_of`] gives a trace that holds what it did and what it got.
    pub peer: PlayerId,
}

/// What one player's machine did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PeerReport {
    /// The player whose machine it is.
    pub player: PlayerId,
    /// True for the peer that is added to watch a lone player in `rollback`. It never joins.
    pub watching: bool,
    /// Its saves, loads and guesses, if [`Settings::keep`](super::Settings::keep) has it.
    pub history: Option<History>,
    /// The checksum that it really had for each confirmed tick, if its history is kept.
    pub checksums: Checksums,
    /// What it did on each tick of the clock, from the match's first.
    pub beats: Vec<Beat>,
    /// How many times it rolled back.
    pub rollbacks: u64,
    /// The most ticks that it went back.
    pub deepest: u32,
    /// How many ticks it ran again.
    pub ticks_rerun: u64,
    /// What it sent.
    pub traffic: Traffic,
    /// The first tick that the match went on without it, if it was disconnected.
    pub disconnected: Option<Tick>,
}

/// What a machine did in one tick of the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Beat {
    /// How many ticks it rolled back.
    pub rollback: u16,
    /// Whether it was behind the clock, waiting for an input.
    pub stalled: bool,
    /// The size of the packets that it sent.
    pub bytes: u32,
}

/// What one machine sent to all the others, in bytes a second.
#[derive(Clone, Debug, PartialEq)]
pub struct Rates<'a> {
    /// Whole packets, without the headers of UDP and IP.
    pub total: f64,
    /// The part that each field of the input took.
    pub fields: Vec<(&'a str, f64)>,
    /// The part that commands took.
    pub commands: f64,
}

impl<'a> Rates<'a> {
    /// The part that is neither a field nor a command: headers, framing, joins and leaves.
    pub fn headers(&self) -> f64 {
        self.total - self.commands - self.fields.iter().map(|field| field.1).sum::<f64>()
    }

    /// The parts that add up to the total, the largest first. Those that took nothing are left out.
    pub fn parts(&self) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
        let mut parts = self.fields.clone();
        parts.push(("(commands)", self.commands));
        parts.push(("(headers)", self.headers()));
        parts.sort_by(|a, b| b.1.total_cmp(&a.1));
        parts.into_iter().filter(|part| part.1 > 0.0)
    }
}

impl PeerReport {
    /// What to call its owner, in words that are safe to print.
    pub fn name(&self, ids: &PlayerIds) -> String {
        if self.watching { "a spectator".into() } else { ids.describe(self.player.into()) }
    }

    /// For how many ticks it was behind the clock.
    pub fn stalled_ticks(&self) -> usize {
        self.beats.iter().filter(|beat| beat.stalled).count()
    }
}

impl Outcome {
    /// The players' own ids.
    pub fn ids(&self) -> &PlayerIds {
        &self.confirmed.header.player_ids
    }

    /// The main figures in one sentence, given the confirmed match's findings.
    pub fn headline(&self, findings: &[Finding]) -> String {
        let lost = findings.iter().filter(|finding| finding.kind == FindingKind::LostPress).count();
        let deepest = match self.max_rollback() {
            0 => String::new(),
            ticks => format!(", the deepest of {}", counted(ticks.into(), "tick")),
        };
        let late = counted(self.late_inputs() as u64, "late input");
        // A server's clients stall only after half a minute of silence.
        let stalls = match self.stalled_ticks() {
            0 if self.server.is_some() => String::new(),
            ticks => format!("{}, ", counted(ticks, "stalled tick")),
        };
        format!(
            "{stalls}{late}, {}, {}{deepest}.",
            counted(lost as u64, "lost press"),
            counted(self.rollbacks(), "rollback")
        )
    }

    /// One machine's traffic, over the time that the links were in use.
    pub fn rates(&self, sent: &Traffic) -> Rates<'_> {
        let header = &self.confirmed.header;
        let rate =
            |bits: u64| bits as f64 / 8.0 * header.tick_rate.per_second() / self.counted_ticks.max(1) as f64;
        let fields = header.input.fields().iter().zip(&sent.field_bits);
        Rates {
            total: rate(sent.packet_bytes * 8),
            fields: fields.map(|(field, &bits)| (field.name.as_str(), rate(bits))).collect(),
            commands: rate(sent.command_bits),
        }
    }

    /// A player's machine.
    pub fn peer(&self, player: PlayerId) -> Option<&PeerReport> {
        self.peers.iter().find(|peer| peer.player == player)
    }

    /// A slot's input on a tick as it was sent, whether or not the match used it.
    pub fn sent(&self, slot: Slot, field: usize, tick: Tick) -> Word {
        self.sent.word(slot, field, tick).unwrap_or(self.confirmed.header.input.fields()[field].default)
    }

    /// The same, as the confirmed match used it.
    pub fn used(&self, slot: Slot, field: usize, tick: Tick) -> Word {
        let used = self.confirmed.body.inputs.word(slot, field, tick);
        used.unwrap_or(self.confirmed.header.input.fields()[field].default)
    }

    /// How many inputs missed their tick somewhere, those that never came included.
    pub fn late_inputs(&self) -> usize {
        self.confirmed.body.arrivals.len()
    }

    /// The ticks that machines spent behind the clock, all added up.
    pub fn stalled_ticks(&self) -> u64 {
        self.peers.iter().map(|peer| peer.stalled_ticks() as u64).sum()
    }

    /// How many times any peer rolled back.
    pub fn rollbacks(&self) -> u64 {
        self.peers.iter().map(|peer| peer.rollbacks).sum()
    }

    /// The most ticks that any peer went back.
    pub fn max_rollback(&self) -> u32 {
        self.peers.iter().map(|peer| peer.deepest).max().unwrap_or(0)
    }

    /// What each machine sent, the server included.
    pub fn traffic(&self) -> impl Iterator<Item = &Traffic> {
        self.peers.iter().map(|peer| &peer.traffic).chain(&self.server)
    }

    /// The confirmed match with the rollback history and the checksums that one peer really had.
    /// None if its history was not kept, or it was disconnected.
    pub fn trace_of(&self, player: PlayerId) -> Option<Trace> {
        let peer = self.peer(player).filter(|peer| peer.disconnected.is_none())?;
        let history = peer.history.as_ref()?;
        let mut trace = self.confirmed.clone();
        trace.header.local_player = Some(player);
        trace.body.checksums = peer.checksums.clone();
        if peer.rollbacks > 0 || self.disagreement.is_some() {
            trace.body.history = history.clone();
        }
        Some(trace)
    }
}
