//! The document as format 2 spells it.

use serde::Deserialize;

use crate::trace::header::Header;

/// The document, less its chunks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    #[serde(rename = "format")]
    pub _format: u32,
    /// Whether the file was whole when it was written, so that losing its end is damage.
    #[serde(default)]
    pub finished: bool,
    pub header: Header,
    #[serde(rename = "chunks")]
    pub _chunks: Vec<()>,
    /// The count that closes a complete recording.
    #[serde(default)]
    pub ticks: u64,
}
