//! Keeping pictures within a size, by making a busy game's smaller and coarser.

/// 432 MB an hour, at one picture each [`INTERVAL`](super::INTERVAL).
const BYTES_PER_PICTURE: i64 = 11_400;
/// The most bytes that calm moments save up for busy ones.
const MOST_SAVED: i64 = 400_000;
/// How many small pictures in a row earn the next finer level.
const CALM_PICTURES: u32 = 15;

/// How many times a picture is shrunk and its JPEG quality, from the finest level to the coarsest.
const LEVELS: [(usize, u8); 10] =
    [(1, 75), (1, 50), (2, 65), (2, 45), (2, 30), (3, 45), (3, 30), (4, 35), (6, 30), (8, 25)];

pub(super) struct Budget {
    saved: i64,
    level: usize,
    calm_pictures: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self { saved: MOST_SAVED, level: 0, calm_pictures: 0 }
    }
}

impl Budget {
    pub fn shrink(&self) -> usize {
        LEVELS[self.level].0
    }

    pub fn quality(&self) -> u8 {
        LEVELS[self.level].1
    }

    /// Whether even the coarsest pictures have been too large, so that one must be left out.
    pub fn is_spent(&self) -> bool {
        self.saved < 0 && self.level == LEVELS.len() - 1
    }

    /// Takes account of one interval's bytes. Returns whether the level became finer.
    pub fn spend(&mut self, bytes: usize) -> bool {
        let bytes = bytes as i64;
        self.saved = (self.saved + BYTES_PER_PICTURE - bytes).min(MOST_SAVED);
        let is_calm = self.saved > MOST_SAVED * 3 / 4 && bytes < BYTES_PER_PICTURE * 3 / 5;
        self.calm_pictures = if is_calm { self.calm_pictures + 1 } else { 0 };
        if self.saved < MOST_SAVED / 4 && bytes > BYTES_PER_PICTURE {
            self.level = (self.level + 1).min(LEVELS.len() - 1);
        } else if self.calm_pictures >= CALM_PICTURES {
            self.calm_pictures = 0;
            let finer = self.level.saturating_sub(1);
            return std::mem::replace(&mut self.level, finer) != finer;
        }
        false
    }
}
