//! How reading a pad fails.

/// A pad can no longer be read.
pub(super) struct Unplugged;
