//! Ticks that wait to be acknowledged. Each is encoded once, and copied into every packet that needs it.

use std::collections::VecDeque;

use super::bits::{BitWriter, put_varint, zigzag};
use super::{Envelope, Message, PACKET_BYTES, PACKET_TICKS, TICK_BYTES, WireError, scalar};
use crate::Slot;
use crate::game::Interface;
use crate::input::{Schema, Word};

/// Packets in one send. What does not fit waits for the first of them to be acknowledged.
const BURST: usize = 64;
/// Room for a packet's header and its last record's, which are never longer than this.
const FRAMING: usize = 32;
/// A record's first number holds gaps below this, beside its length.
pub(super) const SHORT_GAP: u64 = 7;

/// What an endpoint has sent, counting every repeat. UDP and IP add 28 bytes to each packet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// How many packets.
    pub packets: u64,
    /// Their whole size.
    pub packet_bytes: u64,
    /// The part that was ticks with a changed input or a command.
    pub payload_bytes: u64,
    /// The part of that which each field of the input took, in bits.
    pub field_bits: Vec<u64>,
    /// The part of that which commands took, in bits.
    pub command_bits: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Outbox {
    slots: Vec<Slot>,
    /// Each slot's last input, one after another.
    held: Vec<Word>,
    ticks: u64,
    records: VecDeque<Record>,
    /// Retired records, whose buffers are used again.
    spare: Vec<Record>,
    /// Field and command bits are added when a record retires.
    traffic: Traffic,
    packet: Vec<u8>,
}

/// A tick on which something changed.
#[derive(Clone, Debug, Default)]
struct Record {
    tick: u64,
    body: BitWriter,
    field_bits: Vec<(usize, usize)>,
    command_bits: usize,
    times_sent: u64,
}

impl Record {
    fn is_payload(&self) -> bool {
        !self.field_bits.is_empty() || self.command_bits > 0
    }

    fn charge(&self, traffic: &mut Traffic) {
        for &(field, bits) in &self.field_bits {
            traffic.field_bits[field] += bits as u64 * self.times_sent;
        }
        traffic.command_bits += self.command_bits as u64 * self.times_sent;
    }
}

impl Outbox {
    pub fn new(schema: &Schema, slots: Vec<Slot>) -> Self {
        Self {
            held: schema.defaults().repeat(slots.len()),
            slots,
            ticks: 0,
            records: VecDeque::new(),
            spare: Vec::new(),
            traffic: Traffic { field_bits: vec![0; schema.fields().len()], ..Traffic::default() },
            packet: Vec::new(),
        }
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn push<'a>(
        &mut self,
        interface: &Interface,
        input: impl Fn(Slot) -> &'a [Word],
        messages: &[Envelope],
    ) -> Result<(), WireError> {
        let fields = interface.input.fields();
        let mut record = self.spare.pop().unwrap_or_default();
        record.tick = self.ticks;
        record.command_bits = 0;
        record.times_sent = 0;
        record.field_bits.clear();
        let body = &mut record.body;
        body.clear();
        let mut next_place = 0;
        for (rank, &slot) in self.slots.iter().enumerate() {
            if input(slot).len() != fields.len() {
                return Err(WireError::Unsendable("an input has the wrong number of fields"));
            }
            for (field, &word) in input(slot).iter().enumerate() {
                let place = rank * fields.len() + field;
                let before = body.bits;
                if word == self.held[place] {
                    continue;
                } else if !fields[field].kind.holds(word) {
                    return Err(WireError::Unsendable("a value is not of its field's type"));
                }
                body.put_small(place - next_place + 1);
                scalar::put(body, &fields[field].kind, word);
                record.field_bits.push((field, body.bits - before));
                next_place = place + 1;
            }
        }
        if next_place == 0 && messages.is_empty() {
            self.spare.push(record);
        } else {
            body.put_small(0);
            body.put_small(messages.len());
            for envelope in messages {
                let before = body.bits;
                envelope.put(body, &self.slots, &interface.commands)?;
                if matches!(envelope.message, Message::Command(..)) {
                    record.command_bits += body.bits - before;
                }
            }
            if body.bytes.len() > TICK_BYTES {
                return Err(WireError::Unsendable("it is larger than the limit of 128 KiB"));
            }
            self.held.clear();
            self.slots.iter().for_each(|&slot| self.held.extend_from_slice(input(slot)));
            self.records.push_back(record);
        }
        self.ticks += 1;
        Ok(())
    }

    /// Forgets the ticks before `end`, which everyone has.
    pub fn retire(&mut self, end: u64) {
        while let Some(record) = self.records.pop_front_if(|record| record.tick < end) {
            record.charge(&mut self.traffic);
            self.spare.push(record);
        }
    }

    pub fn send(&mut self, mut first: u64, acknowledge: u64, mut emit: impl FnMut(&[u8])) {
        let mut from = self.records.partition_point(|record| record.tick < first);
        for _ in 0..BURST {
            let (end, count) = self.fitting(first, from);
            let packet = &mut self.packet;
            packet.clear();
            put_varint(packet, first);
            put_varint(packet, end - first);
            put_varint(packet, zigzag(acknowledge as i64 - end as i64));
            let mut next_tick = first;
            for record in self.records.range_mut(from..from + count) {
                let gap = record.tick - next_tick;
                let before = packet.len();
                put_varint(packet, (record.body.bytes.len() as u64) << 3 | gap.min(SHORT_GAP));
                if gap >= SHORT_GAP {
                    put_varint(packet, gap - SHORT_GAP);
                }
                packet.extend_from_slice(&record.body.bytes);
                next_tick = record.tick + 1;
                record.times_sent += 1;
                if record.is_payload() {
                    self.traffic.payload_bytes += (packet.len() - before) as u64;
                }
            }
            self.traffic.packets += 1;
            self.traffic.packet_bytes += packet.len() as u64;
            emit(packet);
            first = end;
            from += count;
            if first == self.ticks {
                break;
            }
        }
    }

    /// Where a packet that starts at a tick and a record ends, and how many records it holds.
    fn fitting(&self, first: u64, from: usize) -> (u64, usize) {
        let end = self.ticks.min(first + PACKET_TICKS);
        let mut size = FRAMING;
        let mut count = 0;
        for record in self.records.range(from..).take_while(|record| record.tick < end) {
            size += record.body.bytes.len();
            if size > PACKET_BYTES && count > 0 {
                return (record.tick, count);
            }
            // The length and the gap of a record that fits take two bytes each at most.
            size += 4;
            count += 1;
        }
        (end, count)
    }

    pub fn traffic(&self) -> Traffic {
        let mut traffic = self.traffic.clone();
        self.records.iter().for_each(|record| record.charge(&mut traffic));
        traffic
    }
}
