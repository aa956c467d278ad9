//! Miners whose picks ring at a random pitch, from the generator that also rolls their gold.

use netinput_formats::game::Shape;
use netinput_recorder::probe;
use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build, disc};

#[derive(Clone, Default, Serialize)]
struct Dice(u32);

impl Dice {
    #[track_caller]
    fn roll(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        probe("roll", &(self.0 >> 24));
        self.0 >> 24
    }
}

/// What one machine plays aloud. It is no part of the match, and a rollback leaves it alone.
#[derive(Clone, Default)]
struct Speaker {
    heard_until: u32,
    pitch: u32,
}

#[derive(Clone, Default, Serialize)]
pub struct Mine<const MENDED: bool> {
    tick: u32,
    dice: Dice,
    gold: [u32; 2],
    #[serde(skip)]
    speaker: Speaker,
}

impl<const MENDED: bool> Exhibit for Mine<MENDED> {
    const NAME: &str = "extra-draw";
    const BUILD: &str = build(MENDED);

    fn start(seed: u32) -> Self {
        Self { dice: Dice(seed), ..Self::default() }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        // A tick that runs again must not ring again.
        let is_new = self.tick >= self.speaker.heard_until;
        for (gold, _) in self.gold.iter_mut().zip(pads).filter(|(_, pad)| pad.fire) {
            if is_new && MENDED {
                self.speaker.pitch = fastrand::u32(..256);
            } else if is_new {
                self.speaker.pitch = self.dice.roll();
            }
            *gold += self.dice.roll();
        }
        self.tick += 1;
        self.speaker.heard_until = self.speaker.heard_until.max(self.tick);
    }

    fn load(&mut self, saved: &Self) {
        *self = Self { speaker: self.speaker.clone(), ..saved.clone() };
    }

    fn draw(&self, shapes: &mut Vec<Shape>) {
        let heap = |(x, gold): (f32, u32)| disc(x, 0.0, 5.0 + (gold as f32).sqrt());
        shapes.extend([-90.0, 90.0].into_iter().zip(self.gold).map(heap));
    }
}
