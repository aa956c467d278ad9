//! Archers who take turns. A load brings every one of them back, in the order of their ids.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Archers<const MENDED: bool> {
    /// Their ids, with the next to shoot first.
    queue: Vec<u32>,
    score: u32,
}

impl<const MENDED: bool> Exhibit for Archers<MENDED> {
    const NAME: &str = "load-order";
    const BUILD: &str = build(MENDED);

    fn start(_: u32) -> Self {
        Self { queue: (1..=5).collect(), score: 0 }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for _ in pads.iter().filter(|pad| pad.fire) {
            self.score += self.queue[0];
            self.queue.rotate_left(1);
        }
    }

    fn load(&mut self, saved: &Self) {
        self.clone_from(saved);
        if !MENDED {
            self.queue.sort_unstable();
        }
    }
}
