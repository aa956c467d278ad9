//! The ways in which a state can be new.
//!
//! A map divides one field, or a pair of them, into cells. A state is worth keeping if it is the first
//! in some cell of some map. Nothing here knows what any field means.

use super::fields::{self, Fields, Movement};
use super::hashing::{ByHash, mix};
use super::leaves::Leaf;

/// The side of a cell, in ticks of travel. The finest follows a maze, and the coarsest crosses a plain.
const GRID_TICKS: [f64; 3] = [1.0, 8.0, 64.0];
const LINE_TICKS: f64 = 16.0;
/// How far on in a state a coordinate's partners are looked for, and how many it may have.
const PARTNER_REACH: usize = 8;
const PARTNERS: usize = 2;
const MOST_MILESTONES: u64 = 15;

/// What a map's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MapKind {
    /// Each value at each path, for a field that has few: a mode, a flag, the steps of a combination.
    Exact,
    /// A number's sign and rough size, or any other value.
    Size,
    /// Even steps of one number.
    Line,
    /// Squares of two numbers of one thing, counted afresh after each milestone.
    Grid,
    /// Squares in which two like things are together.
    Meeting,
}

/// One cell of one map.
#[derive(Clone, Copy)]
pub(super) struct CellId {
    pub kind: MapKind,
    pub map: u64,
    pub cell: u64,
    /// In a map of exact values, a hash of the value alone.
    pub value: u64,
}

/// Follows the states of one stretch, and tells which cells each has entered.
pub(super) struct CellFinder<'a> {
    known: &'a Fields,
    /// How the fields moved in this stretch.
    pub seen: Fields,
    before: Vec<Leaf>,
}

/// A leaf that may be half of a position.
struct Coordinate<'a> {
    leaf: &'a Leaf,
    /// Its distance from 0, in ticks of travel.
    distance: f64,
    has_changed: bool,
}

impl<'a> CellFinder<'a> {
    pub fn new(known: &'a Fields, first: Vec<Leaf>) -> Self {
        Self { known, seen: Fields::default(), before: first }
    }

    /// Goes on to the state that came some ticks later. Returns whether any of it has turned NaN.
    pub fn advance(&mut self, leaves: Vec<Leaf>, ticks: u64, mut enter: impl FnMut(CellId)) -> bool {
        let mut by_path: Option<ByHash<&Leaf>> = None;
        let mut coordinates = Vec::new();
        let mut milestones = 0;
        let mut turned_nan = false;
        for (index, leaf) in leaves.iter().enumerate() {
            let before = self.before.get(index).filter(|before| before.path == leaf.path).or_else(|| {
                let all =
                    by_path.get_or_insert_with(|| self.before.iter().map(|leaf| (leaf.path, leaf)).collect());
                all.get(&leaf.path).copied()
            });
            let has_changed = before.is_none_or(|before| before.value != leaf.value);
            let movement = self.known.get(&leaf.field);
            if has_changed {
                turned_nan |= leaf.is_nan;
                enter_alone(leaf, movement, &mut enter);
                if let Some((from, to)) = before.and_then(|before| before.number).zip(leaf.number) {
                    fields::note(&mut self.seen, leaf.field, Movement::of(from, to, ticks));
                }
            }
            if let Some((movement, number)) = movement.zip(leaf.number) {
                milestones += movement.milestones(number);
                let distance = movement.speed_as_coordinate().map(|speed| number / speed);
                coordinates.extend(distance.map(|distance| Coordinate { leaf, distance, has_changed }));
            }
        }
        enter_grids(&coordinates, milestones.min(MOST_MILESTONES), &mut enter);
        self.before = leaves;
        turned_nan
    }
}

fn enter_alone(leaf: &Leaf, movement: Option<&Movement>, enter: &mut impl FnMut(CellId)) {
    let mut enter = |kind, cell| {
        enter(CellId {
            kind,
            map: mix(leaf.field, kind as u64),
            cell: mix(cell, 0),
            value: mix(leaf.value, 0),
        })
    };
    enter(MapKind::Exact, mix(leaf.path, leaf.value));
    enter(MapKind::Size, leaf.number.map_or(leaf.value, rough_size));
    if let Some((number, speed)) = leaf.number.zip(movement.and_then(Movement::speed)) {
        enter(MapKind::Line, step_of(number / speed, LINE_TICKS));
    }
}

fn enter_grids(coordinates: &[Coordinate<'_>], milestones: u64, enter: &mut impl FnMut(CellId)) {
    // For each square that something is in, whether that has just moved.
    let mut occupied: ByHash<bool> = ByHash::default();
    for (index, x) in coordinates.iter().enumerate() {
        let later = coordinates[index + 1..].iter().take(PARTNER_REACH);
        for y in later.filter(|y| x.leaf.shares_an_owner(y.leaf)).take(PARTNERS) {
            let pair = mix(x.leaf.field, y.leaf.field);
            let square = |side: f64| mix(step_of(x.distance, side), step_of(y.distance, side));
            let has_moved = x.has_changed || y.has_changed;
            for side in GRID_TICKS.into_iter().filter(|_| has_moved) {
                let cell = mix(square(side), milestones);
                enter(CellId { kind: MapKind::Grid, map: mix(pair, side.to_bits()), cell, value: 0 });
            }
            let cell = square(GRID_TICKS[1]);
            if occupied.insert(mix(pair, cell), has_moved).is_some_and(|other| other || has_moved) {
                enter(CellId { kind: MapKind::Meeting, map: pair, cell, value: 0 });
            }
        }
    }
}

fn step_of(distance: f64, side: f64) -> u64 {
    ((distance / side).floor() as i64).cast_unsigned()
}

/// Four sizes to each doubling, and far fewer close to zero.
fn rough_size(number: f64) -> u64 {
    let dropped_bits = if number.abs() < 1e-3 { 55 } else { 50 };
    number.to_bits() >> dropped_bits << dropped_bits
}
