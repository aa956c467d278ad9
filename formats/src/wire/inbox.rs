//! Reading a remote's packets, which may be anything at all, into ticks that are given out in order.

use std::collections::VecDeque;

use super::bits::{BitReader, take_varint, unzigzag};
use super::outbox::SHORT_GAP;
use super::{Envelope, PACKET_TICKS, TICK_BYTES, WireError, scalar};
use crate::game::Interface;
use crate::input::{Schema, Word};
use crate::{Slot, Tick};

/// Bytes of records that may wait to be taken. It bounds the memory that a remote can make us use.
const BACKLOG_BYTES: usize = 256 << 10;
/// Ticks that may wait to be taken: over four hours at 60 a second.
const BACKLOG_TICKS: u64 = 1 << 20;

/// One tick from a remote.
#[derive(Debug)]
pub struct Received<'a> {
    /// The tick.
    pub tick: Tick,
    /// Its joins, leaves and commands, in the order that they were sent.
    pub messages: Vec<Envelope>,
    slots: &'a [Slot],
    held: &'a [Word],
    width: usize,
}

impl<'a> Received<'a> {
    /// The input of each slot that the remote speaks for. Every word is of its field's type, but
    /// it has not been repaired or bounded.
    pub fn inputs(&self) -> impl Iterator<Item = (Slot, &'a [Word])> + use<'a> {
        let held = self.held;
        let width = self.width;
        self.slots.iter().enumerate().map(move |(rank, &slot)| (slot, &held[rank * width..][..width]))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Inbox {
    slots: Vec<Slot>,
    width: usize,
    /// Each slot's input on the last tick taken, one after another.
    held: Vec<Word>,
    received: u64,
    taken: u64,
    records: VecDeque<Record>,
    /// The waiting records' changes: a place in `held`, and its new word.
    changes: VecDeque<(usize, Word)>,
    waiting_bytes: usize,
    is_skimmed: bool,
}

#[derive(Clone, Debug)]
struct Record {
    tick: u64,
    bytes: usize,
    changes: usize,
    messages: Vec<Envelope>,
}

impl Inbox {
    pub fn new(schema: &Schema, slots: Vec<Slot>) -> Self {
        Self {
            width: schema.fields().len(),
            held: schema.defaults().repeat(slots.len()),
            slots,
            received: 0,
            taken: 0,
            records: VecDeque::new(),
            changes: VecDeque::new(),
            waiting_bytes: 0,
            is_skimmed: false,
        }
    }

    pub fn skim(&mut self) {
        self.is_skimmed = true;
        self.slots.clear();
    }

    pub fn received(&self) -> u64 {
        self.received
    }

    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Takes in a packet, whole or not at all. Returns how many of our `sent` ticks it acknowledges.
    pub fn read(&mut self, interface: &Interface, mut packet: &[u8], sent: u64) -> Result<u64, WireError> {
        if packet.len() > TICK_BYTES + 64 {
            return Err(WireError::Malformed("it is too long"));
        }
        let first = take_varint(&mut packet)?;
        let count = take_varint(&mut packet)?;
        if count > PACKET_TICKS {
            return Err(WireError::Malformed("it covers too many ticks"));
        }
        let end = first + count;
        let acknowledged = end.checked_add_signed(unzigzag(take_varint(&mut packet)?));
        let acknowledged = acknowledged.filter(|&acknowledged| acknowledged <= sent);
        let acknowledged = acknowledged.ok_or(WireError::Malformed("it acknowledges a tick never sent"))?;
        // Nothing new, or a later part of a burst whose earlier part was lost.
        if end <= self.received || first > self.received {
            return Ok(acknowledged);
        }
        if self.waiting_bytes > BACKLOG_BYTES || end - self.taken > BACKLOG_TICKS {
            return Err(WireError::Backlog);
        }
        let before = (self.records.len(), self.changes.len(), self.waiting_bytes);
        self.read_records(interface, packet, first, end).inspect_err(|_| {
            self.records.truncate(before.0);
            self.changes.truncate(before.1);
            self.waiting_bytes = before.2;
        })?;
        self.received = end;
        Ok(acknowledged)
    }

    fn read_records(
        &mut self,
        interface: &Interface,
        mut packet: &[u8],
        mut tick: u64,
        end: u64,
    ) -> Result<(), WireError> {
        while !packet.is_empty() {
            let head = take_varint(&mut packet)?;
            let gap = match head & 7 {
                SHORT_GAP => SHORT_GAP + take_varint(&mut packet)?,
                gap => gap,
            };
            if gap >= end - tick {
                return Err(WireError::Malformed("a change is outside its ticks"));
            }
            tick += gap;
            let length = usize::try_from(head >> 3).unwrap_or(usize::MAX);
            let body = packet.split_off(..length).ok_or(WireError::Truncated)?;
            if tick >= self.received {
                let mut record = Record { tick, bytes: body.len(), changes: 0, messages: Vec::new() };
                if !self.is_skimmed {
                    self.decode(interface, body, &mut record)?;
                }
                self.waiting_bytes += record.bytes;
                self.records.push_back(record);
            }
            tick += 1;
        }
        Ok(())
    }

    fn decode(&mut self, interface: &Interface, body: &[u8], record: &mut Record) -> Result<(), WireError> {
        let mut from = BitReader::new(body);
        let mut place = 0;
        while let Some(skipped) = from.take_small()?.checked_sub(1) {
            if skipped >= self.held.len() - place {
                return Err(WireError::Malformed("a change is to no field"));
            }
            place += skipped;
            let kind = &interface.input.fields()[place % self.width].kind;
            self.changes.push_back((place, scalar::take(&mut from, kind)?));
            record.changes += 1;
            place += 1;
        }
        for _ in 0..from.take_small()? {
            record.messages.push(Envelope::take(&mut from, &self.slots, &interface.commands)?);
        }
        if from.is_finished() { Ok(()) } else { Err(WireError::Malformed("a tick has bits left over")) }
    }

    #[inline]
    pub fn take(&mut self, first_tick: Tick) -> Option<Received<'_>> {
        let tick = Some(self.taken).filter(|&tick| tick < self.received)?;
        self.taken += 1;
        let mut messages = Vec::new();
        if let Some(record) = self.records.pop_front_if(|record| record.tick == tick) {
            self.changes.drain(..record.changes).for_each(|(place, word)| self.held[place] = word);
            self.waiting_bytes -= record.bytes;
            messages = record.messages;
        }
        let Self { slots, held, width, .. } = self;
        Some(Received { tick: first_tick + tick, messages, slots, held, width: *width })
    }
}
