//! A checksum that is derived for the whole struct, and so takes in one machine's camera shake.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Hash, Serialize)]
pub struct Drums<const MENDED: bool> {
    beats: [u32; 2],
    #[serde(skip)]
    shake: u32,
}

impl<const MENDED: bool> Exhibit for Drums<MENDED> {
    const NAME: &str = "wrong-bytes";
    const BUILD: &str = build(MENDED);

    fn step(&mut self, pads: [Pad; 2]) {
        self.beats = [0, 1].map(|player| self.beats[player] + u32::from(pads[player].fire));
    }

    fn present(&mut self, local: Pad) {
        self.shake = if local.fire { 10 } else { self.shake.saturating_sub(1) };
    }

    fn checksum(&self) -> Option<u64> {
        let mut hasher = DefaultHasher::new();
        match MENDED {
            true => self.beats.hash(&mut hasher),
            false => self.hash(&mut hasher),
        }
        Some(hasher.finish())
    }
}
