//! The size of an input packet with six ticks unacknowledged: three on the way there, three back.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};
use ggrs::{GgrsRequest, Message, NonBlockingSocket, PlayerType, SessionBuilder, SessionState};
use netinput_formats::game::Interface;
use netinput_formats::wire::Endpoint;
use netinput_formats::{PerPlayer, PlayerId, Slot, Tick};

use crate::measure::{Row, Unit};
use crate::workload::{Input, Scale, Workload};

const FLIGHT: usize = 3;
const UNACKNOWLEDGED: usize = 2 * FLIGHT;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (workload, target) in [(Workload::duel(scale), 0.5), (Workload::party(scale), 0.75)] {
        let ours = ours(&workload)?;
        for (beside, theirs) in
            [("GGRS", ggrs(&workload)?), ("LiteEntitySystem's layout", lite_entity_system(&workload))]
        {
            let what = format!("Bytes in an input packet, {}", workload.name);
            rows.push(Row { what, unit: Unit::Bytes, ours, beside, theirs, target: Some(target) });
        }
    }
    Ok(rows)
}

/// Each player's packets to the next, which must get back every input.
fn ours(workload: &Workload) -> anyhow::Result<f64> {
    let interface = Interface { input: Input::schema(), ..Interface::default() };
    let mut bytes = 0;
    let mut packets = 0;
    for first in 0..workload.players {
        let players = [first, (first + 1) % workload.players];
        let slots = [Slot::Player(PlayerId::new(players[0])?), Slot::Player(PlayerId::new(players[1])?)];
        let mut ends = slots.map(|slot| Endpoint::new(&interface, Tick(0), [slot]));
        let remotes = [ends[0].connect([slots[1]]), ends[1].connect([slots[0]])];
        let mut flying = [VecDeque::new(), VecDeque::new()];
        for (tick, inputs) in workload.ticks().enumerate() {
            // The receiver answers on the tick that a packet arrives, as GGRS does.
            for side in 0..2 {
                while let Some((_, packet)) =
                    flying[side].pop_front_if(|it: &mut (usize, Vec<u8>)| it.0 <= tick)
                {
                    ends[side].receive(remotes[side], &packet)?;
                }
                while let Some(got) = ends[side].take(remotes[side]) {
                    let sent =
                        workload.inputs[got.tick.0 as usize * workload.players + players[1 - side]].words();
                    ensure!(
                        got.inputs().all(|(_, input)| input == sent),
                        "tick {} came back changed",
                        got.tick
                    );
                }
                let words = inputs[players[side]].words();
                ends[side].push(|_| &words, &[])?;
                ends[side].send(remotes[side], |packet| {
                    flying[1 - side].push_back((tick + FLIGHT, packet.to_vec()))
                });
            }
        }
        ensure!(ends[1].taken(remotes[1]) + FLIGHT as u64 >= ends[0].next_tick(), "inputs went missing");
        bytes += ends[0].traffic().packet_bytes;
        packets += ends[0].traffic().packets;
    }
    Ok(bytes as f64 / packets as f64)
}

/// The size by its layout: 6 bytes, and for each tick 8, a bit for each 2-byte word, and the changed words.
fn lite_entity_system(workload: &Workload) -> f64 {
    let words = |input: &Input| {
        let floats = [input.walk.x, input.walk.y, input.aim.x, input.aim.y].map(f32::to_le_bytes);
        [floats.as_flattened(), &[input.jump.into(), input.fire.into(), input.slot, 0]].concat()
    };
    let tick = |(before, now): (&Input, &Input)| {
        let before = words(before);
        let now = words(now);
        8 + (now.len() / 2).div_ceil(8)
            + 2 * before.chunks(2).zip(now.chunks(2)).filter(|(a, b)| a != b).count()
    };
    let ticks = workload.inputs.iter().zip(&workload.inputs[workload.players..]);
    6.0 + (UNACKNOWLEDGED * ticks.clone().map(tick).sum::<usize>()) as f64 / ticks.len() as f64
}

struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = usize;
}

#[derive(Default)]
struct Network {
    tick: usize,
    /// For each receiver: when a message arrives, and from whom.
    flying: PerPlayer<VecDeque<(usize, usize, Message)>>,
    input_packets: usize,
    input_bytes: usize,
    input_ticks: i64,
    /// The frame that is being sent, once the match has begun.
    frame: Option<i64>,
}

#[derive(Clone, Default)]
struct Socket {
    address: usize,
    network: Arc<Mutex<Network>>,
}

impl Socket {
    fn network(&self) -> MutexGuard<'_, Network> {
        self.network.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The start of an input message, as GGRS's own UDP socket writes it.
type InputHead = (u16, u32, Vec<(bool, i32)>, bool, i32);
const INPUT_MESSAGE: u32 = 2;

impl NonBlockingSocket<usize> for Socket {
    /// Only input packets are counted, though GGRS sends a packet to acknowledge each as well.
    fn send_to(&mut self, message: &Message, to: &usize) {
        let mut network = self.network();
        let bytes = bincode::serialize(message).unwrap_or_default();
        if let (Ok((_, INPUT_MESSAGE, _, _, first)), Some(frame)) =
            (bincode::deserialize::<InputHead>(&bytes), network.frame)
        {
            network.input_packets += 1;
            network.input_bytes += bytes.len();
            network.input_ticks += frame + 1 - i64::from(first);
        }
        let arrival = network.tick + FLIGHT;
        network.flying[*to].push_back((arrival, self.address, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let network = &mut *self.network();
        let arrived =
            std::iter::from_fn(|| network.flying[self.address].pop_front_if(|it| it.0 <= network.tick));
        arrived.map(|(_, from, message)| (from, message)).collect()
    }
}

fn ggrs(workload: &Workload) -> anyhow::Result<f64> {
    let shared = Socket::default();
    let mut sessions = Vec::new();
    for address in 0..workload.players {
        let mut builder = SessionBuilder::<Config>::new().with_num_players(workload.players)?;
        for player in 0..workload.players {
            let kind = if player == address { PlayerType::Local } else { PlayerType::Remote(player) };
            builder = builder.add_player(kind, player)?;
        }
        sessions.push(builder.start_p2p_session(Socket { address, ..shared.clone() })?);
    }
    let running = (0..1000).find(|_| {
        shared.network().tick += 1;
        sessions.iter_mut().for_each(ggrs::P2PSession::poll_remote_clients);
        sessions.iter().all(|session| session.current_state() == SessionState::Running)
    });
    running.context("GGRS did not synchronise")?;
    for (frame, inputs) in (0..).zip(workload.ticks()) {
        shared.network().tick += 1;
        shared.network().frame = Some(frame);
        for (player, session) in sessions.iter_mut().enumerate() {
            session.add_local_input(player, inputs[player])?;
            for request in session.advance_frame()? {
                if let GgrsRequest::SaveGameState { cell, frame } = request {
                    cell.save(frame, Some(()), None);
                }
            }
            session.events().for_each(drop);
        }
    }
    let network = shared.network();
    let pending = network.input_ticks as f64 / network.input_packets as f64;
    ensure!((pending - UNACKNOWLEDGED as f64).abs() < 0.1, "GGRS's packets held {pending} ticks each");
    Ok(network.input_bytes as f64 / network.input_packets as f64)
}
