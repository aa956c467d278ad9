//! A treasure hunt in which each peer picks its own seed, where the host's should be sent.

use netinput_formats::game::Shape;
use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build, disc};

#[derive(Clone, Default, Serialize)]
pub struct Treasure<const MENDED: bool> {
    chest: f32,
    x: [f32; 2],
    found: [u32; 2],
}

impl<const MENDED: bool> Exhibit for Treasure<MENDED> {
    const NAME: &str = "start-state";
    const BUILD: &str = build(MENDED);

    fn seed(local_player: usize) -> u32 {
        if MENDED { 7 } else { 7 + local_player as u32 }
    }

    fn start(seed: u32) -> Self {
        Self { chest: (seed * 37 % 100) as f32, ..Self::default() }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for (player, pad) in pads.iter().enumerate() {
            self.x[player] = (self.x[player] + pad.stick).clamp(-100.0, 100.0);
            if pad.fire && (self.x[player] - self.chest).abs() < 20.0 {
                self.found[player] += 1;
                self.chest = -self.chest;
            }
        }
    }

    fn draw(&self, shapes: &mut Vec<Shape>) {
        shapes.extend([disc(self.chest, 30.0, 12.0), disc(self.x[0], 0.0, 6.0), disc(self.x[1], 0.0, 6.0)]);
    }
}
