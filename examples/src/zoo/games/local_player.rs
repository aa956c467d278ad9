//! Shots that only hit what is on the screen, which hides a cloaked ship from everyone but its owner.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Cloak<const MENDED: bool> {
    /// Whether ship 1 is cloaked, as it is from its first shot on.
    cloaked: bool,
    hits: [u32; 2],
    #[serde(skip)]
    viewer: usize,
}

impl<const MENDED: bool> Cloak<MENDED> {
    fn is_seen_by(&self, ship: usize, viewer: usize) -> bool {
        ship == viewer || ship == 0 || !self.cloaked
    }
}

impl<const MENDED: bool> Exhibit for Cloak<MENDED> {
    const NAME: &str = "local-player";
    const BUILD: &str = build(MENDED);

    fn seat(&mut self, local_player: usize) {
        self.viewer = local_player;
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for (shooter, pad) in pads.iter().enumerate() {
            let target = 1 - shooter;
            if pad.fire && self.is_seen_by(target, if MENDED { shooter } else { self.viewer }) {
                self.hits[target] += 1;
            }
        }
        self.cloaked |= pads[1].fire;
    }
}
