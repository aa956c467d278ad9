//! A game whose state, set-up and commands hold every kind of map and set, and integers past 64 bits.
//! A format 1 trace of it is kept, so what it serializes and how it plays must not change.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::Ipv4Addr;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use netinput_recorder::{Recording, Tick};
use netinput_replay::game::rust::{Value, ValueError, from_value};
use netinput_replay::{RustGame, Saves, Turn};
use serde::{Deserialize, Serialize};

pub const TICKS: u64 = 40;
pub const ORDER_TICK: u64 = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stalls {
    pub prices: IndexMap<String, u32>,
    pub queue: IndexSet<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Market {
    #[serde(flatten)]
    pub stalls: Stalls,
    pub routes: IndexMap<(u8, u8), u8>,
    ledger: BTreeMap<u128, i128>,
    closed: BTreeSet<i8>,
    stock: HashMap<u8, HashSet<u128>>,
    host: Ipv4Addr,
    pub seed: u128,
}

impl Market {
    /// Runs one tick. If `by_order`, the first stall and the first in the queue change the seed.
    pub fn update(&mut self, bid: u8, orders: Vec<Stalls>, by_order: bool) {
        for order in orders {
            self.stalls.prices.extend(order.prices);
            self.stalls.queue.extend(order.queue);
        }
        self.seed =
            self.seed.wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645).wrapping_add(bid.into());
        if by_order {
            let prices = self.stalls.prices.values().copied();
            let queue = self.stalls.queue.iter().map(|&buyer| buyer.into());
            self.seed =
                prices.chain(queue).fold(self.seed, |seed, next| seed.rotate_left(5) ^ u128::from(next));
        }
        let roll = (self.seed >> 120) as u8;
        self.routes.insert((roll % 3, roll % 2), bid);
        self.ledger.insert(u128::MAX >> (40 * (roll % 4)), -((self.seed >> 1) as i128));
        self.closed.insert((roll % 5) as i8 - 2);
        self.stock.entry(roll % 3).or_default().insert(1 << (40 * (bid % 4)));
    }
}

fn stalls(prices: [(&str, u32); 2], queue: [u8; 3]) -> Stalls {
    Stalls { prices: prices.map(|(name, price)| (name.into(), price)).into(), queue: queue.into() }
}

/// Plays a match, and records it from the tick `first` on. `tamper` is called after each tick.
pub fn record(path: &Path, first: u64, by_order: bool, mut tamper: impl FnMut(u64, &mut Market)) {
    let setup = (stalls([("salt", 3), ("figs", 8)], [9, 2, 5]), u128::MAX - 7);
    let mut game = Trading::<false>::start(setup.clone()).0;
    let mut recorder = None;
    for tick in 0..TICKS {
        if tick == first {
            let recording = Recording::new("market", 60).setup(&setup).state_every(20);
            let recording = if first == 0 {
                recording.start_state(&game)
            } else {
                recording.late_join(Tick(first), [0], &game)
            };
            recorder = Some(recording.create(path).unwrap());
        }
        let bid = (tick * 7) as u8;
        let orders =
            Vec::from_iter((tick == ORDER_TICK).then(|| stalls([("wool", 4), ("ale", 1)], [8, 1, 4])));
        game.update(bid, orders.clone(), by_order);
        tamper(tick, &mut game);
        if let Some(recorder) = &mut recorder {
            orders.iter().for_each(|order| recorder.command(0, order));
            recorder.tick(&[bid], &game);
        }
    }
    recorder.unwrap().finish().unwrap();
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trading<const BY_ORDER: bool>(Market);

impl<const BY_ORDER: bool> RustGame for Trading<BY_ORDER> {
    const NAME: &str = "market";
    type Input = u8;
    type Setup = (Stalls, u128);

    fn start((stalls, seed): Self::Setup) -> Self {
        Self(Market {
            stalls,
            routes: IndexMap::new(),
            ledger: BTreeMap::new(),
            closed: BTreeSet::new(),
            stock: HashMap::new(),
            host: Ipv4Addr::new(192, 0, 2, 7),
            seed,
        })
    }

    fn step(&mut self, turn: &Turn<u8>) {
        self.0.update(*turn.input(0), turn.commands().map(|(_, order)| order).collect(), BY_ORDER);
    }

    fn saves() -> Saves<Self> {
        Saves::cloned()
    }

    fn resume(state: &Value) -> Option<Result<Self, ValueError>> {
        Some(from_value(state))
    }
}
