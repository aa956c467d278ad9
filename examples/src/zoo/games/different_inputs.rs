//! Skaters whose sticks are rounded to save bandwidth, but only on the way to the other peer.

use netinput_formats::game::Shape;
use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build, disc};

#[derive(Clone, Default, Serialize)]
pub struct Skaters<const MENDED: bool> {
    x: [f32; 2],
    speed: [f32; 2],
}

impl<const MENDED: bool> Exhibit for Skaters<MENDED> {
    const NAME: &str = "different-inputs";
    const BUILD: &str = build(MENDED);

    fn share(pad: Pad) -> (Pad, Pad) {
        let sent = Pad { stick: (pad.stick * 64.0).round() / 64.0, ..pad };
        (if MENDED { sent } else { pad }, sent)
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for ((x, speed), pad) in self.x.iter_mut().zip(&mut self.speed).zip(pads) {
            *speed = *speed * 0.9 + pad.stick;
            *x = (*x + *speed).clamp(-200.0, 200.0);
        }
    }

    fn draw(&self, shapes: &mut Vec<Shape>) {
        shapes.extend(self.x.map(|x| disc(x, 0.0, 10.0)));
    }
}
