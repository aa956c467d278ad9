//! A game with input delay that records its player's pad when it is read, and not when it is played.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Gallery<const MENDED: bool> {
    shots: [u32; 2],
}

impl<const MENDED: bool> Exhibit for Gallery<MENDED> {
    const NAME: &str = "early-inputs";
    const BUILD: &str = build(MENDED);
    const INPUT_DELAY: usize = 2;

    fn pad_to_record(played: Pad, just_read: Pad) -> Pad {
        if MENDED { played } else { just_read }
    }

    fn step(&mut self, pads: [Pad; 2]) {
        for (shots, pad) in self.shots.iter_mut().zip(pads) {
            *shots += u32::from(pad.fire);
        }
    }
}
