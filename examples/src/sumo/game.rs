//! The game as any GGRS game is written, and then what a replay needs of it.

use ggrs::{GgrsRequest, InputStatus};
use netinput_recorder::InputRules;
use netinput_replay::{RustGame, Saves, Turn};
use serde::{Deserialize, Serialize};

/// The input's bit for pushing left.
pub const LEFT: u8 = 1;
/// The bit for pushing right.
pub const RIGHT: u8 = 2;
/// The bit for pushing twice as hard, while stamina lasts.
pub const CHARGE: u8 = 4;

const RING: i32 = 1000;
const WIDTH: i32 = 200;
const START: [i32; 2] = [-300, 300];

/// The types that GGRS works with. An address is a number on the [`Network`](super::Network).
pub struct SumoConfig;

impl ggrs::Config for SumoConfig {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = usize;
}

/// What both peers agree on before a match.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// Leaves stamina out of the saved state: the classic rollback bug.
    pub forget_stamina: bool,
}

/// A match.
#[derive(Serialize)]
pub struct Sumo {
    rules: Rules,
    x: [i32; 2],
    stamina: [u32; 2],
    wins: [u32; 2],
}

/// A saved match.
#[derive(Clone)]
pub struct Snapshot {
    x: [i32; 2],
    stamina: Option<[u32; 2]>,
    wins: [u32; 2],
}

impl Sumo {
    /// Fulfils one of GGRS's requests.
    pub fn handle(&mut self, request: GgrsRequest<SumoConfig>) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let checksum = netinput_recorder::bridge::checksum(self).ok();
                cell.save(frame, Some(self.snapshot()), checksum.map(|checksum| checksum.0.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => self.restore(&cell.load().expect("it was saved")),
            GgrsRequest::AdvanceFrame { inputs } => self.advance(&inputs),
        }
    }

    /// Saves the match.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { x: self.x, stamina: (!self.rules.forget_stamina).then_some(self.stamina), wins: self.wins }
    }

    /// Goes back to a saved match.
    pub fn restore(&mut self, saved: &Snapshot) {
        self.x = saved.x;
        self.stamina = saved.stamina.unwrap_or(self.stamina);
        self.wins = saved.wins;
    }

    fn advance(&mut self, inputs: &[(u8, InputStatus)]) {
        for ((x, stamina), &(buttons, status)) in self.x.iter_mut().zip(&mut self.stamina).zip(inputs) {
            let push = match status {
                InputStatus::Disconnected => -x.signum(),
                _ => i32::from(buttons & RIGHT != 0) - i32::from(buttons & LEFT != 0),
            };
            let charging = buttons & CHARGE != 0 && *stamina >= 3;
            *stamina = if charging { *stamina - 3 } else { *stamina + 1 };
            *x += push * if charging { 20 } else { 10 };
        }
        let overlap = (WIDTH - (self.x[1] - self.x[0])).max(0);
        self.x = [self.x[0] - overlap / 2, self.x[1] + overlap / 2];
        if let Some(loser) = self.x.iter().position(|x| x.abs() > RING) {
            self.wins[1 - loser] += 1;
            self.x = START;
        }
    }
}

impl RustGame for Sumo {
    const NAME: &str = "sumo";
    type Input = u8;
    type Setup = Rules;

    fn start(rules: Rules) -> Self {
        Self { rules, x: START, stamina: [100; 2], wins: [0; 2] }
    }

    fn step(&mut self, turn: &Turn<u8>) {
        self.advance(&[0, 1].map(|player| (*turn.input(player), turn.status(player).into())));
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::snapshot, Self::restore)
    }

    fn input_rules() -> InputRules {
        InputRules::new().bits("input", ["left", "right", "charge"])
    }
}
