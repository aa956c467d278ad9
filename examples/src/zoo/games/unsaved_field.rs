//! Runners who dash. Stamina was added to the game, and not to the code that loads it.

use netinput_formats::game::Shape;
use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build, disc};

#[derive(Clone, Default, Serialize)]
pub struct Dash<const MENDED: bool> {
    x: [f32; 2],
    stamina: [u32; 2],
}

impl<const MENDED: bool> Exhibit for Dash<MENDED> {
    const NAME: &str = "unsaved-field";
    const BUILD: &str = build(MENDED);

    fn start(_: u32) -> Self {
        Self { x: [-50.0, 50.0], stamina: [100; 2] }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for ((x, stamina), pad) in self.x.iter_mut().zip(&mut self.stamina).zip(pads) {
            let dashes = pad.fire && *stamina >= 10;
            *stamina = if dashes { *stamina - 10 } else { (*stamina + 1).min(100) };
            *x = (*x + pad.stick * if dashes { 4.0 } else { 1.0 }).clamp(-200.0, 200.0);
        }
    }

    fn load(&mut self, saved: &Self) {
        self.x = saved.x;
        if MENDED {
            self.stamina = saved.stamina;
        }
    }

    fn draw(&self, shapes: &mut Vec<Shape>) {
        shapes.extend(
            self.x.iter().zip(self.stamina).map(|(&x, stamina)| disc(x, 0.0, 5.0 + stamina as f32 / 5.0)),
        );
    }
}
