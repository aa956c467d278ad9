//! A sound game whose peers keep each tick's first checksum, though a rollback runs the tick again.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Tug<const MENDED: bool> {
    pulls: [u32; 2],
}

impl<const MENDED: bool> Exhibit for Tug<MENDED> {
    const NAME: &str = "guessed-checksums";
    const BUILD: &str = build(MENDED);
    const KEEPS_FIRST_CHECKSUM: bool = !MENDED;

    fn step(&mut self, pads: [Pad; 2]) {
        for (pulls, pad) in self.pulls.iter_mut().zip(pads) {
            *pulls += u32::from(pad.fire);
        }
    }

    fn checksum(&self) -> Option<u64> {
        Some(u64::from(self.pulls[0]) << 32 | u64::from(self.pulls[1]))
    }
}
