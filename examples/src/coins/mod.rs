//! Players walk along a road, pick up coins and buy boots.

use std::collections::HashSet;

use netinput_replay::{RustGame, Saves, Turn};
use serde::{Deserialize, Serialize};

/// What a player sends on every tick.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Input {
    /// From -1, left, to 1, right.
    pub walk: i8,
    /// Picks up the coin underfoot.
    pub grab: bool,
}

/// What a player sends once.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Spends three coins to walk faster.
    BuyBoots,
}

/// The whole state of a match.
#[derive(Clone, Serialize)]
pub struct Coins {
    walkers: [Walker; 2],
    coins: HashSet<i32>,
}

#[derive(Clone, Default, Serialize)]
struct Walker {
    x: i32,
    purse: u32,
    boots: i32,
}

impl Coins {
    /// A road with a coin at every few steps.
    pub fn new(spacing: usize) -> Self {
        Self { walkers: Default::default(), coins: (-500..500).step_by(spacing).collect() }
    }

    /// Carries out a player's order.
    pub fn obey(&mut self, player: usize, order: &Order) {
        let walker = &mut self.walkers[player];
        match order {
            Order::BuyBoots if walker.purse < 3 => {}
            Order::BuyBoots => {
                walker.purse -= 3;
                walker.boots += 1;
            }
        }
    }

    /// Runs one tick.
    pub fn update(&mut self, inputs: &[Input]) {
        for (walker, input) in self.walkers.iter_mut().zip(inputs) {
            walker.x += i32::from(input.walk) * (1 + walker.boots);
            walker.purse += u32::from(input.grab && self.coins.remove(&walker.x));
        }
    }
}

impl RustGame for Coins {
    const NAME: &str = "coins";
    type Input = Input;
    type Setup = usize;

    fn start(spacing: usize) -> Self {
        Self::new(spacing)
    }

    fn step(&mut self, turn: &Turn<Input>) {
        for (player, order) in turn.commands() {
            self.obey(player, &order);
        }
        self.update(turn.inputs(2));
    }

    fn saves() -> Saves<Self> {
        Saves::cloned()
    }
}
