//! A blast that breaks crates in the order of a hash map, which each process seeds anew.

use std::collections::HashMap;

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Crates<const MENDED: bool> {
    /// Each crate's coins, by its id.
    crates: HashMap<u32, u32>,
    /// The coins of the last blast, in the order in which they fell.
    dropped: Vec<u32>,
}

impl<const MENDED: bool> Exhibit for Crates<MENDED> {
    const NAME: &str = "hash-order";
    const BUILD: &str = build(MENDED);

    fn start(seed: u32) -> Self {
        Self { crates: (0..14).map(|id| (id, seed + id)).collect(), dropped: Vec::new() }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        if pads.iter().any(|pad| pad.fire) {
            let mut hit: Vec<_> = self.crates.iter().collect();
            if MENDED {
                hit.sort_unstable();
            }
            self.dropped = hit.into_iter().map(|(_, &coins)| coins).collect();
        }
    }
}
