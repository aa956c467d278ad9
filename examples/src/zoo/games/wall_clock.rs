//! A cannon whose reload is timed by the machine's clock.

use std::time::UNIX_EPOCH;

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

const TICK_MICROS: u64 = 16_667;
const RELOAD_MICROS: u64 = 500_000;

#[derive(Clone, Default, Serialize)]
pub struct Cannon<const MENDED: bool> {
    ticks: u64,
    shots: [u32; 2],
    ready_at: [u64; 2],
}

impl<const MENDED: bool> Exhibit for Cannon<MENDED> {
    const NAME: &str = "wall-clock";
    const BUILD: &str = build(MENDED);

    fn step(&mut self, pads: [Pad; 2]) {
        self.ticks += 1;
        let now = match MENDED {
            true => self.ticks * TICK_MICROS,
            false => UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64,
        };
        for (player, pad) in pads.iter().enumerate() {
            if pad.fire && now >= self.ready_at[player] {
                self.shots[player] += 1;
                self.ready_at[player] = now + RELOAD_MICROS;
            }
        }
    }
}
