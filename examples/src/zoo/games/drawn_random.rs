//! Sparks that are scattered with the same random generator that rolls the damage.

use std::cell::Cell;

use netinput_formats::game::Shape;
use netinput_recorder::probe;
use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build, disc};

#[derive(Clone, Default, Serialize)]
pub struct Sparks<const MENDED: bool> {
    random: Cell<u32>,
    damage: u32,
    sparks: u32,
}

#[track_caller]
fn roll(random: &Cell<u32>) -> u32 {
    random.update(|state| state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    probe("roll", &random.get());
    random.get() >> 28
}

impl<const MENDED: bool> Exhibit for Sparks<MENDED> {
    const NAME: &str = "drawn-random";
    const BUILD: &str = build(MENDED);

    fn start(seed: u32) -> Self {
        Self { random: seed.into(), ..Self::default() }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        self.sparks = self.sparks.saturating_sub(1);
        for _ in pads.iter().filter(|pad| pad.fire) {
            self.damage += roll(&self.random);
            self.sparks = 8;
        }
    }

    fn draw(&self, shapes: &mut Vec<Shape>) {
        let random = if MENDED { &self.random.clone() } else { &self.random };
        shapes.extend(
            (0..self.sparks).map(|_| disc(roll(random) as f32 * 8.0, roll(random) as f32 * 8.0, 2.0)),
        );
    }
}
