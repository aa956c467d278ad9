//! Two thieves in a vault, with three faults that ordinary play does not meet. The set-up plants one.
//!
//! ```sh
//! vault explore --setup '"Lock"'
//! ```
//!
//! `examples/python/vault.py` is the same game in Python.

use std::ops::RangeInclusive;

use netinput_recorder::InputRules;
use netinput_replay::{RustGame, Saves, Turn};
use serde::{Deserialize, Serialize};

/// The keys that open the safe, out of fifteen. A wrong one starts it again.
pub const COMBINATION: [u8; 8] = [11, 3, 14, 7, 2, 9, 13, 5];

const SIDE: i32 = 160;
/// Each wall's `x`, and the gap in it. The way to the well winds through all three.
const WALLS: [(i32, RangeInclusive<i32>); 3] = [(40, 140..=150), (80, 10..=20), (120, 140..=150)];
const WELL: [i32; 2] = [150, 20];
const SCALES: [i32; 2] = [25, 60];
const REACH: i32 = 5;

/// The fault that a match has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// Opening the safe panics.
    Lock,
    /// A load does not restore the echoes, which only change at the well.
    Map,
    /// The scales tilt by NaN if both thieves begin to pull at them on one tick.
    Together,
}

/// What a player sends on every tick.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Input {
    /// East and north, each from -1 to 1.
    pub walk: [i8; 2],
    /// The key of the safe that is held, or 0.
    pub key: u8,
    /// Pulls at the scales.
    pub pull: bool,
}

/// The whole state of a match.
#[derive(Clone, Serialize)]
pub struct Vault {
    fault: Option<Fault>,
    tick: u32,
    dice: u32,
    thieves: [Thief; 2],
    /// How many keys of the combination have been pressed.
    dialled: usize,
    safes_opened: u32,
    echoes: u32,
    tilt: f32,
}

#[derive(Clone, Serialize)]
struct Thief {
    x: i32,
    y: i32,
}

impl Thief {
    fn walk(&mut self, [east, north]: [i8; 2]) {
        let x = (self.x + i32::from(east)).clamp(0, SIDE);
        let y = (self.y + i32::from(north)).clamp(0, SIDE);
        if WALLS.iter().all(|(wall, gap)| x != *wall || gap.contains(&y)) {
            *self = Self { x, y };
        }
    }

    fn is_at(&self, [x, y]: [i32; 2]) -> bool {
        (self.x - x).abs() <= REACH && (self.y - y).abs() <= REACH
    }
}

impl Vault {
    fn dial(&mut self, key: u8) {
        self.dialled = if key == COMBINATION[self.dialled] { self.dialled + 1 } else { 0 };
        if self.dialled == COMBINATION.len() {
            assert!(self.fault != Some(Fault::Lock), "the safe has no inside");
            self.dialled = 0;
            self.safes_opened += 1;
        }
    }
}

impl RustGame for Vault {
    const NAME: &str = "vault";
    type Input = Input;
    type Setup = Option<Fault>;

    fn start(fault: Option<Fault>) -> Self {
        let thieves = [Thief { x: 5, y: 5 }, Thief { x: 15, y: 5 }];
        Self { fault, tick: 0, dice: 1, thieves, dialled: 0, safes_opened: 0, echoes: 0, tilt: 0.0 }
    }

    fn step(&mut self, turn: &Turn<Input>) {
        self.tick += 1;
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let heavy = if self.fault == Some(Fault::Together) { f32::INFINITY } else { 100.0 };
        let mut weights = [0.0; 2];
        for player in turn.players().filter(|&player| player < 2) {
            let input = turn.input(player);
            let before = turn.previous(player);
            let thief = &mut self.thieves[player];
            thief.walk(input.walk);
            self.echoes += u32::from(thief.is_at(WELL));
            if input.pull && !before.pull && thief.is_at(SCALES) {
                weights[player] = heavy;
            }
            if input.key != 0 && input.key != before.key {
                self.dice ^= u32::from(input.key);
                self.dial(input.key);
            }
        }
        self.tilt = (self.tilt + weights[0] - weights[1]).clamp(-1.0, 1.0);
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::clone, |game, saved| {
            let echoes = if game.fault == Some(Fault::Map) { game.echoes } else { saved.echoes };
            *game = Self { echoes, ..saved.clone() };
        })
    }

    fn input_rules() -> InputRules {
        InputRules::new().bounds("walk", -1..=1).bounds("key", 0..=15)
    }
}
