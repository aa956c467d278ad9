//! A barge whose cargo is weighed one crate at a time in one build, and four at a time in another.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad};

#[derive(Clone, Default, Serialize)]
pub struct Barge<const LANES: usize, const MENDED: bool> {
    cargo: Vec<f32>,
    weight: f32,
}

impl<const LANES: usize, const MENDED: bool> Barge<LANES, MENDED> {
    /// As vector code sums: a total for each lane, and then the lanes together.
    fn total<T: std::iter::Sum>(&self, of: impl Fn(f32) -> T) -> T {
        (0..LANES).map(|lane| self.cargo.iter().skip(lane).step_by(LANES).map(|&kilos| of(kilos)).sum()).sum()
    }
}

impl<const LANES: usize, const MENDED: bool> Exhibit for Barge<LANES, MENDED> {
    const NAME: &str = "float-sum";
    const BUILD: &str = if LANES == 1 { "scalar" } else { "vector" };

    fn step(&mut self, pads: [Pad; 2]) {
        if pads.iter().any(|pad| pad.fire) {
            self.cargo.resize(if self.cargo.len() < 40 { self.cargo.len() + 20 } else { 20 }, 0.1);
            self.weight = match MENDED {
                // Integers add up to the same in any order.
                true => self.total(|kilos| (kilos * 1000.0) as u32) as f32 / 1000.0,
                false => self.total(|kilos| kilos),
            };
        }
    }
}
