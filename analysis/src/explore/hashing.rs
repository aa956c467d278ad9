//! Quick hashes that are the same in every run, and a table that has them for keys.

/// A table whose keys are hashes already. Its order depends only on what was put in it.
pub(super) type ByHash<V> = nohash_hasher::IntMap<u64, V>;

/// A hash with one more number in it.
#[inline]
pub(super) fn mix(hash: u64, number: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(hash.wrapping_mul(ODD) ^ number ^ ODD) * u128::from(ODD);
    product as u64 ^ (product >> 64) as u64
}
