//! A turret with three targets equally near, of which a hash map's order picks one. Two are alike, so
//! one process in three plays another match.

use std::collections::HashMap;

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Turret<const MENDED: bool> {
    targets: HashMap<u32, Target>,
    score: u32,
}

#[derive(Clone, Serialize)]
struct Target {
    distance: u32,
    worth: u32,
}

impl<const MENDED: bool> Exhibit for Turret<MENDED> {
    const NAME: &str = "rare-tie";
    const BUILD: &str = build(MENDED);

    fn start(_: u32) -> Self {
        Self { targets: (0..).zip([1, 1, 5].map(|worth| Target { distance: 40, worth })).collect(), score: 0 }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        if pads.iter().any(|pad| pad.fire) {
            let nearest =
                self.targets.iter().min_by_key(|&(&id, target)| (target.distance, MENDED.then_some(id)));
            self.score += nearest.map_or(0, |(_, target)| target.worth);
        }
    }
}
