//! A state as the bytes that count, which are hashed on every tick and named only when it is shown.

use std::ops::Range;

use anyhow::{Result, ensure};
use netinput_formats::Value;
use netinput_formats::input::Kind;
use netinput_recorder::bridge::packed::PackedLayout;

use super::shape::{BitField, Form, Shape, read_uint, read_word, write_uint};
use crate::memory::Memory;

/// Memory with no table is shown in ranges of this many bytes, which is most often one member.
const RANGE_BYTES: usize = 4;

/// Packs a state: its members in the table's order, with no padding and only one NaN. So two
/// compilers that lay a struct out differently still agree.
#[derive(Debug, Default)]
pub struct StateLayout {
    /// None for bytes of any length.
    shape: Option<Shape>,
    /// The parts of the memory to copy. Neighbours are joined, here and in the lists of floats.
    copies: Vec<Range<usize>>,
    /// Where the floats of each width are in the packed bytes.
    singles: Vec<Range<usize>>,
    doubles: Vec<Range<usize>>,
    /// Where each integer of named bits is in the packed bytes, with the bits that count.
    masks: Vec<(Range<usize>, u64)>,
    packed_size: usize,
    parts: usize,
}

impl StateLayout {
    pub fn new(shape: Option<Shape>) -> Self {
        let mut layout = Self::default();
        if let Some(shape) = &shape {
            layout.add(shape, 0, 1);
        }
        Self { shape, ..layout }
    }

    /// The size that a state must have, if it has a type.
    pub fn size(&self) -> Option<usize> {
        self.shape.as_ref().map(|shape| shape.size)
    }

    /// Fails unless a save of this many bytes can be packed.
    pub fn check_saved(&self, saved: usize) -> Result<()> {
        let size = self.size().unwrap_or(saved);
        ensure!(saved == size, "`save` wrote {saved} bytes, and `state_type` has {size}");
        ensure!(saved > 0, "`save` wrote nothing");
        Ok(())
    }

    /// Replaces `packed` with a state.
    #[inline]
    pub fn pack(&self, state: Memory<'_>, packed: &mut Vec<u8>) {
        packed.clear();
        if self.shape.is_none() {
            return packed.extend_from_slice(state.read(0..state.whole().len()));
        }
        for copy in &self.copies {
            packed.extend_from_slice(state.read(copy.clone()));
        }
        for singles in &self.singles {
            replace_nans(
                &mut packed[singles.clone()],
                |bytes| f32::from_ne_bytes(bytes).is_nan(),
                SINGLE_NAN,
            );
        }
        for doubles in &self.doubles {
            replace_nans(
                &mut packed[doubles.clone()],
                |bytes| f64::from_ne_bytes(bytes).is_nan(),
                DOUBLE_NAN,
            );
        }
        for (place, mask) in &self.masks {
            let bytes = &mut packed[place.clone()];
            write_uint(bytes, read_uint(bytes) & mask);
        }
    }

    /// A state as a named tree.
    pub fn show(&self, state: Memory<'_>) -> Value {
        let mut packed = Vec::new();
        self.pack(state, &mut packed);
        self.value(&packed)
    }

    /// Adds `count` neighbouring items of one shape.
    fn add(&mut self, shape: &Shape, offset: usize, count: usize) {
        let size = shape.size * count;
        let packed = self.packed_size..self.packed_size + size;
        match &shape.form {
            Form::Array(item) => return self.add(item, offset, size / item.size),
            Form::Struct(members) => {
                self.parts += count * (members.len() + 2);
                for start in (offset..offset + size).step_by(shape.size) {
                    members.iter().for_each(|member| self.add(&member.shape, start + member.offset, 1));
                }
                return;
            }
            Form::Bytes => {}
            Form::Scalar(kind) => {
                self.parts += count;
                match kind {
                    Kind::F32 => join(&mut self.singles, packed),
                    Kind::F64 => join(&mut self.doubles, packed),
                    _ => {}
                }
            }
            Form::Bits(bits) => {
                self.parts += count * 2 * bits.len();
                let mask = bits.iter().map(BitField::mask).sum();
                self.masks.extend(packed.step_by(shape.size).map(|start| (start..start + shape.size, mask)));
            }
        }
        join(&mut self.copies, offset..offset + size);
        self.packed_size += size;
    }
}

impl PackedLayout for StateLayout {
    fn value(&self, mut packed: &[u8]) -> Value {
        match &self.shape {
            Some(shape) => take_value(shape, &mut packed),
            None => byte_ranges(packed),
        }
    }

    fn parts(&self) -> usize {
        self.parts
    }
}

const SINGLE_NAN: [u8; 4] = 0x7fc0_0000_u32.to_ne_bytes();
const DOUBLE_NAN: [u8; 8] = (0x7ff8_u64 << 48).to_ne_bytes();

#[inline]
fn replace_nans<const N: usize>(floats: &mut [u8], is_nan: impl Fn([u8; N]) -> bool, nan: [u8; N]) {
    let floats = floats.as_chunks_mut().0;
    // A search that never stops early is done many floats at a time.
    if floats.iter().fold(false, |found, &float| found | is_nan(float)) {
        floats.iter_mut().filter(|float| is_nan(**float)).for_each(|float| *float = nan);
    }
}

fn join(ranges: &mut Vec<Range<usize>>, next: Range<usize>) {
    match ranges.last_mut() {
        Some(last) if last.end == next.start => last.end = next.end,
        _ => ranges.push(next),
    }
}

/// The value that `packed` starts with, whose bytes it then drops.
fn take_value(shape: &Shape, packed: &mut &[u8]) -> Value {
    let mut own_bytes = || packed.split_off(..shape.size).unwrap_or_default();
    match &shape.form {
        Form::Bytes => byte_ranges(own_bytes()),
        Form::Scalar(kind) => match (kind, own_bytes()) {
            // Such a bool has another checksum than `true`, so it must not look the same.
            (Kind::Bool, &[byte @ 2..=u8::MAX]) => Value::Int(byte.into()),
            (_, bytes) => kind.value(read_word(kind, bytes)),
        },
        Form::Bits(bits) => {
            let int = read_uint(own_bytes());
            let entry = |bit: &BitField| (bit.name.clone(), ((int & bit.mask()) >> bit.lowest).into());
            Value::Map(bits.iter().map(entry).collect())
        }
        Form::Struct(members) => Value::Map(
            members.iter().map(|member| (member.name.clone(), take_value(&member.shape, packed))).collect(),
        ),
        Form::Array(item) => {
            Value::List((0..shape.size / item.size).map(|_| take_value(item, packed)).collect())
        }
    }
}

/// Memory with no table, as a map from a range such as `bytes 160-163` to those bytes in hex.
fn byte_ranges(bytes: &[u8]) -> Value {
    let entry = |(index, range): (usize, &[u8])| {
        let first = index * RANGE_BYTES;
        let hex: Vec<_> = range.iter().map(|byte| format!("{byte:02x}")).collect();
        (format!("bytes {first}-{}", first + range.len() - 1).into(), hex.join(" ").into())
    };
    Value::Map(bytes.chunks(RANGE_BYTES).enumerate().map(entry).collect())
}
