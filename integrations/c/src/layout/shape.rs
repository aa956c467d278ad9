//! A type that has been checked.

use std::sync::Arc;

use netinput_formats::input::{Kind, Word};

#[derive(Debug)]
pub struct Shape {
    /// In bytes, with any padding. It is never 0.
    pub size: usize,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    /// Memory with no table.
    Bytes,
    Scalar(Kind),
    /// An unsigned integer whose bits have names.
    Bits(Vec<BitField>),
    /// Members that lie inside it and do not overlap, in the table's order.
    Struct(Vec<Member>),
    /// As many of these as fit.
    Array(Box<Shape>),
}

#[derive(Debug)]
pub struct Member {
    pub name: Arc<str>,
    pub offset: usize,
    pub shape: Shape,
}

#[derive(Debug)]
pub struct BitField {
    pub name: Arc<str>,
    pub lowest: u8,
    /// From 1 to 64.
    pub width: u8,
}

impl BitField {
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width) << self.lowest
    }
}

/// The unsigned integer that 1, 2, 4 or 8 bytes hold.
#[inline]
pub fn read_uint(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
        [a] => a.into(),
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        _ => bytes.as_array().map_or(0, |&bytes| u64::from_ne_bytes(bytes)),
    }
}

/// Fills 1, 2, 4 or 8 bytes with the low bits of an integer.
#[inline]
pub fn write_uint(bytes: &mut [u8], int: u64) {
    match bytes.len() {
        1 => bytes[0] = int as u8,
        2 => bytes.copy_from_slice(&(int as u16).to_ne_bytes()),
        4 => bytes.copy_from_slice(&(int as u32).to_ne_bytes()),
        _ => bytes.copy_from_slice(&int.to_ne_bytes()),
    }
}

/// A scalar's bytes as a word. Any bool but 0 is true.
#[inline]
pub fn read_word(kind: &Kind, bytes: &[u8]) -> Word {
    let int = read_uint(bytes);
    match *kind {
        Kind::Bool => (int != 0).into(),
        Kind::Int(bits) => (int.cast_signed() << (64 - bits) >> (64 - bits)).into(),
        _ => Word(int),
    }
}
