//! How much a packet may hold.

/// Bytes in a packet, unless a single tick needs more.
pub const PACKET_BYTES: usize = 1200;
/// Bytes that one tick's changes and messages may take.
pub const TICK_BYTES: usize = 128 << 10;
/// Ticks that one packet may cover.
pub const PACKET_TICKS: u64 = 4096;
