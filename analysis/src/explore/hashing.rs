//! Quick hashes that are the same in every run, and a table that has them for keys.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A table whose keys are hashes already. Its order depends only on what was put in it.
pub(super) type ByHash<V> = HashMap<u64, V, BuildHasherDefault<Unhashed>>;

#[derive(Default)]
pub(super) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| mix(hash, byte.into()));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

/// A hash with one more number in it.
#[inline]
pub(super) fn mix(hash: u64, number: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(hash.wrapping_mul(ODD) ^ number ^ ODD) * u128::from(ODD);
    product as u64 ^ (product >> 64) as u64
}
