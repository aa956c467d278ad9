//! Turning a window's pixels into stored pictures, and back.
//!
//! A whole picture is a JPEG. Any other is a bit for each tile of 16 by 16 pixels, row by row, and
//! then a JPEG of the tiles that changed, one below another.

mod budget;
mod decode;
mod encode;
mod tiles;

pub use decode::{Decoder, Image};
pub use encode::{Encoder, Frame, INTERVAL};
