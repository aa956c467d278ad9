//! One machine's end of its links.

use super::error::WireError;
use super::inbox::{Inbox, Received};
use super::message::Envelope;
use super::outbox::{Outbox, Traffic};
use crate::game::Interface;
use crate::input::Word;
use crate::{Slot, SlotSet, Tick};

/// Another endpoint, as the one that [connected](Endpoint::connect) to it knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remote(usize);

/// One machine's end of its links: the ticks that it sends to everyone, and those it gets from each.
///
/// Both ends of a link must agree on the interface, the first tick and who speaks for which slots.
#[derive(Clone, Debug)]
pub struct Endpoint {
    interface: Interface,
    first_tick: Tick,
    outbox: Outbox,
    remotes: Vec<Connection>,
}

/// Ticks here and in packets count from the first tick.
#[derive(Clone, Debug)]
struct Connection {
    inbox: Inbox,
    /// How many of our ticks it has. None once it is closed.
    acknowledged: Option<u64>,
}

impl Endpoint {
    /// An endpoint that speaks for some slots: a peer for its player, a server for everyone.
    pub fn new(interface: &Interface, first_tick: Tick, slots: impl IntoIterator<Item = Slot>) -> Self {
        let outbox = Outbox::new(&interface.input, in_order(slots));
        Self { interface: interface.clone(), first_tick, outbox, remotes: Vec::new() }
    }

    /// Adds a remote that speaks for some slots. It can say nothing about any other.
    ///
    /// # Panics
    ///
    /// If a tick has been pushed: a remote needs every tick from the first.
    pub fn connect(&mut self, slots: impl IntoIterator<Item = Slot>) -> Remote {
        assert_eq!(self.outbox.ticks(), 0, "remotes connect before the first tick");
        let inbox = Inbox::new(&self.interface.input, in_order(slots));
        self.remotes.push(Connection { inbox, acknowledged: Some(0) });
        Remote(self.remotes.len() - 1)
    }

    /// Stops sending to a remote, and stops keeping ticks for it.
    pub fn close(&mut self, remote: Remote) {
        self.remotes[remote.0].acknowledged = None;
    }

    /// Stops decoding a remote's ticks, for a simulation that knows what they hold. They arrive and
    /// are acknowledged as before, but are taken with no inputs and no messages.
    pub fn skim(&mut self, remote: Remote) {
        self.remotes[remote.0].inbox.skim();
    }

    /// The tick that the next [`Endpoint::push`] is for.
    pub fn next_tick(&self) -> Tick {
        self.first_tick + self.outbox.ticks()
    }

    /// Adds the next tick: the input of each slot that this endpoint speaks for, and their messages.
    pub fn push<'a>(
        &mut self,
        input: impl Fn(Slot) -> &'a [Word],
        messages: &[Envelope],
    ) -> Result<(), WireError> {
        let slowest = self.remotes.iter().filter_map(|remote| remote.acknowledged).min();
        self.outbox.retire(slowest.unwrap_or(u64::MAX));
        self.outbox.push(&self.interface, input, messages)
    }

    /// Gives `emit` the packets for a remote: everything that it has not acknowledged, and what we
    /// have of its own. That is one packet unless it would pass `PACKET_BYTES`. Call it every tick.
    pub fn send(&mut self, remote: Remote, emit: impl FnMut(&[u8])) {
        let Connection { inbox, acknowledged } = &self.remotes[remote.0];
        if let Some(from) = *acknowledged {
            self.outbox.send(from, inbox.received(), emit);
        }
    }

    /// Reads a packet. Old, repeated and reordered ones are welcome; any bytes at all are safe.
    pub fn receive(&mut self, remote: Remote, packet: &[u8]) -> Result<(), WireError> {
        let Connection { inbox, acknowledged } = &mut self.remotes[remote.0];
        let theirs = inbox.read(&self.interface, packet, self.outbox.ticks())?;
        *acknowledged = acknowledged.map(|before| before.max(theirs));
        Ok(())
    }

    /// The first of a remote's ticks that has not arrived. Every one before it has.
    pub fn received(&self, remote: Remote) -> Tick {
        self.first_tick + self.remotes[remote.0].inbox.received()
    }

    /// The first of a remote's ticks that has not been taken.
    pub fn taken(&self, remote: Remote) -> Tick {
        self.first_tick + self.remotes[remote.0].inbox.taken()
    }

    /// Takes a remote's next tick, if it has arrived. Each is given once, in order.
    pub fn take(&mut self, remote: Remote) -> Option<Received<'_>> {
        self.remotes[remote.0].inbox.take(self.first_tick)
    }

    /// What has been sent so far, to all remotes and with every repeat.
    pub fn traffic(&self) -> Traffic {
        self.outbox.traffic()
    }
}

fn in_order(slots: impl IntoIterator<Item = Slot>) -> Vec<Slot> {
    SlotSet::from_iter(slots).iter().collect()
}
