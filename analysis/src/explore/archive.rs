//! The cells that play has reached, and the choice of which to go on from.

use std::sync::atomic::{AtomicU32, Ordering};

use fastrand::Rng;
use netinput_formats::Tick;

use super::cells::{CellId, MapKind};
use super::hashing::ByHash;
use super::tree::NodeId;

const MOST_MAPS: usize = 8192;
/// A choice in a large map is among this many of its newest cells, and as many others.
const CANDIDATES: usize = 16;
/// A cell that has been tried this often with one state takes another, in case that one is a dead end.
const TRIES_OF_A_STATE: u32 = 64;
/// A field with more values than this is left to its other maps.
const MOST_EXACT_VALUES: usize = 48;
/// Maps that look for the same sort of thing share their part of the stretches, however many they are.
/// Those from an exact value are mostly brief, so there are more of them.
const FAMILIES: [(&[MapKind], f64); 3] = [
    (&[MapKind::Exact], 4.0),
    (&[MapKind::Size, MapKind::Line], 0.5),
    (&[MapKind::Grid, MapKind::Meeting], 1.0),
];

pub(super) struct Archive {
    maps: Vec<Map>,
    places: ByHash<usize>,
    /// How many more cells there is room for.
    room: usize,
}

/// A state to go on from.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub node: NodeId,
    /// Whether it was chosen for an exact value that it has.
    pub has_rare_value: bool,
}

impl From<NodeId> for Pick {
    fn from(node: NodeId) -> Self {
        Self { node, has_rare_value: false }
    }
}

struct Map {
    kind: MapKind,
    cells: Vec<Cell>,
    places: ByHash<usize>,
    /// In a map of exact values, those that it has at any path.
    values: ByHash<()>,
}

struct Cell {
    /// The state that stands for it, and the tick after that.
    node: NodeId,
    next_tick: Tick,
    /// How often play has come into it.
    entries: AtomicU32,
    /// How often play has gone on from it, and how often that was before it took its present state.
    tries: u32,
    earlier_tries: u32,
}

impl Cell {
    /// How much it is worth going on from. What is hard to reach is likely to be the way to more.
    fn promise(&self) -> f64 {
        let entries = f64::from(self.entries.load(Ordering::Relaxed));
        1.0 / ((1.0 + entries) * (1.0 + f64::from(self.tries)).sqrt())
    }

    /// Whether a state that was reached by this tick should take the place of its own.
    fn would_take(&self, next_tick: Tick) -> bool {
        let is_much_sooner = next_tick + 16 + next_tick.0.min(1 << 12) / 4 < self.next_tick;
        is_much_sooner || self.tries - self.earlier_tries >= TRIES_OF_A_STATE
    }
}

impl Map {
    fn is_full(&self) -> bool {
        self.cells.len()
            >= match self.kind {
                MapKind::Exact | MapKind::Size => 1024,
                MapKind::Line | MapKind::Meeting => 4096,
                MapKind::Grid => 1 << 16,
            }
    }

    fn is_given_up(&self) -> bool {
        self.values.len() > MOST_EXACT_VALUES
    }

    fn candidates(&self, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
        let count = self.cells.len();
        let older = if count > 2 * CANDIDATES { count - CANDIDATES } else { 0 };
        let mut rng = rng.fork();
        (older..count).chain((0..older.min(CANDIDATES)).map(move |_| rng.usize(..older)))
    }

    fn weight(&self, rng: &mut Rng) -> f64 {
        let best = self.candidates(rng).map(|cell| self.cells[cell].promise()).fold(0.0, f64::max);
        // A new cell comes cheap in a map that has thousands.
        (best / (self.cells.len() as f64).sqrt()).sqrt()
    }

    fn pick(&mut self, rng: &mut Rng) -> Option<Pick> {
        let weighted = self.candidates(rng).map(|cell| (cell, self.cells[cell].promise().powi(2)));
        let chosen = Lottery::of(weighted).draw(rng)?;
        self.cells[chosen].tries += 1;
        Some(Pick { node: self.cells[chosen].node, has_rare_value: self.kind == MapKind::Exact })
    }
}

impl Archive {
    pub fn new(room: usize) -> Self {
        Self { maps: Vec::new(), places: ByHash::default(), room }
    }

    /// Counts an entry into a cell, from any thread. Returns whether the state that made it is wanted.
    pub fn enter(&self, id: CellId, next_tick: Tick) -> bool {
        self.is_wanted(id, next_tick, |cell| {
            cell.entries.fetch_add(1, Ordering::Relaxed);
        })
    }

    /// Whether a cell would take a state that was reached by this tick.
    pub fn wants(&self, id: CellId, next_tick: Tick) -> bool {
        self.is_wanted(id, next_tick, |_| {})
    }

    fn is_wanted(&self, id: CellId, next_tick: Tick, visit: impl FnOnce(&Cell)) -> bool {
        let Some(map) = self.places.get(&id.map).map(|&place| &self.maps[place]) else {
            return self.room > 0 && self.maps.len() < MOST_MAPS;
        };
        match map.places.get(&id.cell).map(|&place| &map.cells[place]) {
            _ if map.is_given_up() => false,
            None => self.room > 0 && !map.is_full(),
            Some(cell) => {
                visit(cell);
                cell.would_take(next_tick)
            }
        }
    }

    /// Has a state stand for a cell, if that wants it.
    pub fn keep(&mut self, id: CellId, node: NodeId, next_tick: Tick) {
        if !self.wants(id, next_tick) {
            return;
        }
        let place = *self.places.entry(id.map).or_insert_with(|| {
            self.maps.push(Map {
                kind: id.kind,
                cells: Vec::new(),
                places: ByHash::default(),
                values: ByHash::default(),
            });
            self.maps.len() - 1
        });
        let map = &mut self.maps[place];
        if map.kind == MapKind::Exact {
            map.values.insert(id.value, ());
        }
        let place = *map.places.entry(id.cell).or_insert_with(|| {
            self.room -= 1;
            map.cells.push(Cell { node, next_tick, entries: 0.into(), tries: 0, earlier_tries: 0 });
            map.cells.len() - 1
        });
        let cell = &mut map.cells[place];
        cell.node = node;
        cell.next_tick = next_tick;
        cell.earlier_tries = cell.tries;
    }

    /// Chooses states to go on from. There are fewer than `count` only if no cell has been reached.
    pub fn pick(&mut self, count: usize, rng: &mut Rng) -> Vec<Pick> {
        let maps = FAMILIES.map(|(kinds, _)| {
            let members = self.maps.iter().enumerate().filter(|(_, map)| kinds.contains(&map.kind));
            Lottery::of(
                members.filter(|(_, map)| !map.is_given_up()).map(|(place, map)| (place, map.weight(rng))),
            )
        });
        let families = Lottery::of(
            maps.iter()
                .zip(FAMILIES)
                .map(|(maps, (_, share))| share * maps.total().min(0.5).sqrt())
                .enumerate(),
        );
        let mut pick = || self.maps[maps[families.draw(rng)?].draw(rng)?].pick(rng);
        (0..count).filter_map(|_| pick()).collect()
    }

    /// The state of each cell, with the cell's share of its map.
    pub fn shares(&self) -> impl Iterator<Item = (NodeId, f64)> {
        let maps = self.maps.iter().filter(|map| !map.is_given_up());
        maps.flat_map(|map| map.cells.iter().map(|cell| (cell.node, 1.0 / map.cells.len() as f64)))
    }
}

/// Numbers to draw from, each with the sum of its weight and all before it.
struct Lottery(Vec<(usize, f64)>);

impl Lottery {
    fn of(weighted: impl Iterator<Item = (usize, f64)>) -> Self {
        let mut sum = 0.0;
        let add = |(number, weight)| {
            sum += weight;
            (number, sum)
        };
        Self(weighted.map(add).collect())
    }

    fn total(&self) -> f64 {
        self.0.last().map_or(0.0, |last| last.1)
    }

    fn draw(&self, rng: &mut Rng) -> Option<usize> {
        let point = rng.f64() * self.total();
        self.0.get(self.0.partition_point(|entry| entry.1 <= point)).map(|entry| entry.0)
    }
}
