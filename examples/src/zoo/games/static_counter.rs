//! Bullets that take their ids from a static, which no load and no new match resets.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

static NEXT_ID: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Default, Serialize)]
pub struct Bullets<const MENDED: bool> {
    bullets: Vec<Bullet>,
    fired: u32,
}

#[derive(Clone, Serialize)]
struct Bullet {
    id: u32,
    x: f32,
    height: u32,
}

impl<const MENDED: bool> Exhibit for Bullets<MENDED> {
    const NAME: &str = "static-counter";
    const BUILD: &str = build(MENDED);

    fn step(&mut self, pads: [Pad; 2]) {
        self.bullets.iter_mut().for_each(|bullet| bullet.height += 1);
        self.bullets.retain(|bullet| bullet.height < 60);
        for pad in pads.iter().filter(|pad| pad.fire) {
            let id = if MENDED { self.fired } else { NEXT_ID.fetch_add(1, Ordering::Relaxed) };
            self.bullets.push(Bullet { id, x: pad.stick, height: 0 });
            self.fired += 1;
        }
    }
}
