//! Packets: what they carry, what they cost, and what a hostile one can do.

use netinput_formats::game::Interface;
use netinput_formats::input::{CommandSchema, Field, Kind, Schema, Word};
use netinput_formats::wire::{Endpoint, Envelope, Message, PACKET_BYTES, Remote, WireError};
use netinput_formats::{PlayerId, Slot, Tick, Value};
use proptest::prelude::*;
use proptest::sample::Index;

const SENDER: PlayerId = PlayerId::FIRST;

/// An input, and the messages beside it.
type Sent = (Vec<Word>, Vec<Envelope>);

fn interface() -> Interface {
    let mode = Kind::Enum(vec![("Walk".into(), 0), ("Run".into(), 5)]);
    let kinds =
        [Kind::Bool, Kind::F32, Kind::F64, Kind::Int(5), Kind::Int(64), Kind::UInt(12), Kind::UInt(64), mode];
    let fields = kinds.into_iter().enumerate().map(|(index, kind)| Field::new(format!("f{index}"), kind));
    let buy = Schema::new(vec![Field::new("item", Kind::Int(32))]).unwrap();
    let commands = vec![CommandSchema { name: "Buy".into(), fields: buy }];
    Interface { input: Schema::new(fields.collect()).unwrap(), commands, ..Interface::default() }
}

struct Pair {
    from: Endpoint,
    to: Endpoint,
    /// Each is the other's only remote.
    remote: Remote,
}

impl Pair {
    fn new() -> Self {
        let mut from = Endpoint::new(&interface(), Tick(100), [SENDER.into()]);
        let mut to = Endpoint::new(&interface(), Tick(100), [Slot::Server]);
        to.connect([SENDER.into()]);
        Self { remote: from.connect([Slot::Server]), from, to }
    }

    fn push(&mut self, (input, messages): &Sent) {
        self.from.push(|_| input, messages).unwrap();
    }

    fn packets(&mut self) -> Vec<Vec<u8>> {
        let mut packets = Vec::new();
        self.from.send(self.remote, |packet| packets.push(packet.to_vec()));
        packets
    }

    fn acknowledge(&mut self) {
        self.to.send(self.remote, |packet| self.from.receive(self.remote, packet).unwrap());
    }

    fn taken(&mut self) -> Vec<Sent> {
        let next =
            || self.to.take(self.remote).map(|got| (got.inputs().next().unwrap().1.to_vec(), got.messages));
        std::iter::from_fn(next).collect()
    }
}

fn rest() -> Sent {
    (interface().input.defaults(), Vec::new())
}

fn command(name: &str, value: Value) -> Envelope {
    Envelope { player: SENDER, order: 3, message: Message::Command(name.into(), value) }
}

fn ticks() -> impl Strategy<Value = Vec<Sent>> {
    let special = prop::sample::select(vec![0.0, -0.0, 1.0, -1.0, 640.0, f32::NAN, f32::INFINITY, 1e30]);
    let stick = any::<i16>().prop_map(|step| f32::from(step) / 32767.0);
    let float = prop_oneof![special, stick, any::<u32>().prop_map(f32::from_bits)];
    let int = (any::<i64>(), 0..64_u32).prop_map(|(bits, shift): (i64, u32)| bits >> shift);
    let tick = (any::<u8>(), float, int, 0..12).prop_map(|(changed, float, int, what)| {
        let double = if int & 1 == 0 { f64::from(float).into() } else { int.into() };
        let words: [Word; 8] = [
            (int < 0).into(),
            float.into(),
            double,
            (int % 16).into(),
            int.into(),
            (int & 4095).into(),
            int.into(),
            int.into(),
        ];
        let free =
            Value::List(vec![Value::Null, "é".into(), float.into(), (int as u64).into(), (int < 0).into()]);
        let messages = match what {
            0 => vec![command("Buy", Value::Map(vec![("item".into(), (int as i32).into())]))],
            1 => vec![command("", Value::Map(vec![("units".into(), free.clone())])), command("Buy", free)],
            2 => [Message::Leave, Message::Join]
                .map(|message| Envelope { player: SENDER, order: u32::MAX, message })
                .into(),
            _ => Vec::new(),
        };
        (if what < 7 { changed } else { 0 }, words, messages)
    });
    prop::collection::vec(tick, 1..60).prop_map(|ticks| {
        let mut input = rest().0;
        let hold = |(changed, words, messages): (u8, [Word; 8], _)| {
            (0..8).filter(|field| changed >> field & 1 == 1).for_each(|field| input[field] = words[field]);
            (input.clone(), messages)
        };
        ticks.into_iter().map(hold).collect()
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn every_tick_arrives_once_and_exactly_whatever_happens_to_packets(
        sent in ticks(),
        fates in prop::collection::vec((any::<Index>(), 0..4), 60),
    ) {
        let (mut pair, mut flying, mut got) = (Pair::new(), Vec::new(), Vec::new());
        for (tick, (pick, fate)) in sent.iter().zip(fates) {
            pair.push(tick);
            flying.extend(pair.packets());
            if fate > 0 {
                pair.to.receive(pair.remote, pick.get::<Vec<u8>>(&flying)).unwrap();
            }
            if fate > 2 {
                pair.acknowledge();
                got.extend(pair.taken());
            }
        }
        pair.packets().iter().for_each(|packet| pair.to.receive(pair.remote, packet).unwrap());
        got.extend(pair.taken());
        prop_assert_eq!(got, sent);
    }

    #[test]
    fn a_mutated_packet_is_refused_whole_or_gives_well_typed_input(
        sent in ticks(),
        mutations in prop::collection::vec(prop::collection::vec((any::<Index>(), any::<u8>(), 0..5), 1..4), 100),
    ) {
        let mut pair = Pair::new();
        sent.iter().for_each(|tick| pair.push(tick));
        let (honest, fresh, schema) = (pair.packets(), pair.to.clone(), interface().input);
        for edits in mutations {
            let mut packet = honest[0].clone();
            for (place, byte, how) in edits {
                let place = place.index(packet.len());
                match how {
                    0 => packet[place] ^= 1 << (byte % 8),
                    1 => packet[place] = byte,
                    2 => packet.insert(place, byte),
                    3 => packet.truncate(place + 1),
                    _ => drop(packet.splice(place..place, [if byte < 128 { 0xff } else { 0 }; 9])),
                }
            }
            pair.to = fresh.clone();
            if pair.to.receive(pair.remote, &packet).is_err() {
                honest.iter().for_each(|packet| pair.to.receive(pair.remote, packet).unwrap());
                prop_assert_eq!(&pair.taken(), &sent);
            }
            for (input, messages) in pair.taken() {
                prop_assert!(schema.fields().iter().zip(input).all(|(field, word)| field.kind.holds(word)));
                prop_assert!(messages.iter().all(|message| message.player == SENDER));
            }
        }
    }
}

#[test]
fn unchanged_ticks_cost_no_payload() {
    let mut pair = Pair::new();
    (0..100).for_each(|_| pair.push(&rest()));
    // The first tick, the count, and the acknowledgement as -100.
    assert_eq!(pair.packets(), [[0, 100, 199, 1]]);
    assert_eq!(pair.from.traffic().payload_bytes, 0);
}

#[test]
fn a_change_is_repeated_until_it_is_acknowledged() {
    let (mut pair, mut held) = (Pair::new(), rest());
    held.0[0] = true.into();
    pair.push(&held);
    // One byte of bits, lowest first: 010 for the first field, 1 for true, 1 to end, 1 for no messages.
    let packet = vec![0, 1, 1, 1 << 3, 0b111_010];
    assert_eq!([pair.packets(), pair.packets()], [[packet.clone()], [packet.clone()]]);
    pair.to.receive(pair.remote, &packet).unwrap();
    pair.acknowledge();
    pair.push(&held);
    assert_eq!(pair.packets(), [[1, 1, 3]]);
    let traffic = pair.from.traffic();
    assert_eq!((traffic.packet_bytes, traffic.payload_bytes, traffic.field_bits[0]), (13, 4, 8));
}

#[test]
fn a_long_backlog_is_split_into_packets_that_fit() {
    let mut pair = Pair::new();
    let tick = |number: i64| {
        (
            vec![
                Word(0),
                (number as f32 * 0.37).into(),
                Word(0),
                Word(0),
                number.into(),
                Word(0),
                Word(0),
                Word(0),
            ],
            vec![],
        )
    };
    let sent: Vec<Sent> = (0..2000).map(tick).collect();
    sent.iter().for_each(|tick| pair.push(tick));
    let packets = pair.packets();
    assert!(packets.len() > 1 && packets.iter().all(|packet| packet.len() <= PACKET_BYTES));
    packets.iter().for_each(|packet| pair.to.receive(pair.remote, packet).unwrap());
    assert_eq!(pair.taken(), sent);
}

#[test]
fn claims_that_no_endpoint_would_make_are_refused() {
    let refused = |packet: &[u8]| {
        let mut pair = Pair::new();
        pair.to.receive(pair.remote, packet).unwrap_err().to_string()
    };
    assert!(refused(&[]).contains("cut short"));
    assert!(refused(&[0, 0xff, 0xff, 0xff, 0xff, 0x7f, 0]).contains("too many ticks"));
    assert!(refused(&[0, 1, 0]).contains("never sent"));
    assert!(refused(&[0, 1, 1, 1 << 3 | 1, 0b111_010]).contains("outside its ticks"));
    // The ninth field of eight.
    assert!(refused(&[0, 1, 1, 2 << 3, 0b010_1000, 0]).contains("no field"));
}

#[test]
fn a_remote_cannot_fill_the_memory_of_one_that_takes_nothing() {
    let mut pair = Pair::new();
    let big = (rest().0, vec![command("", "x".repeat(100_000).into())]);
    (0..5).for_each(|_| pair.push(&big));
    let packets = pair.packets();
    let results: Vec<_> = packets.iter().map(|packet| pair.to.receive(pair.remote, packet)).collect();
    assert_eq!(results[2..4], [Ok(()), Err(WireError::Backlog)]);
    assert_eq!(pair.taken().len(), 3);
    packets.iter().for_each(|packet| pair.to.receive(pair.remote, packet).unwrap());
    assert_eq!(pair.taken().len(), 2);
}

#[test]
fn a_tick_that_cannot_be_carried_is_refused_and_changes_nothing() {
    let mut pair = Pair::new();
    let deep = (0..200).fold(Value::Null, |inner, _| Value::List(vec![inner]));
    let foreign = Envelope { player: PlayerId::new(1).unwrap(), order: 0, message: Message::Leave };
    let (mut held, _) = rest();
    held[0] = true.into();
    for message in [command("", deep), command("", "x".repeat(200_000).into()), foreign] {
        assert!(matches!(pair.from.push(|_| &held, &[message]), Err(WireError::Unsendable(_))));
    }
    assert!(pair.from.push(|_| &[Word(2); 8], &[]).is_err());
    pair.push(&(held.clone(), vec![]));
    pair.packets().iter().for_each(|packet| pair.to.receive(pair.remote, packet).unwrap());
    assert_eq!(pair.taken(), [(held, vec![])]);
}
