//! One field's value, in the fewest bits that give exactly the same word back.

use super::WireError;
use super::bits::{BitReader, BitWriter, unzigzag, zigzag};
use crate::input::{Kind, Word};

/// The steps of a 16-bit stick.
const STICK: f32 = 32767.0;

/// A float's short forms, by tag: the width of a signed integer, and what it is divided by.
const SHORT_FLOATS: [(u32, f32); 3] = [(2, 1.0), (14, 1.0), (16, STICK)];

pub fn put(out: &mut BitWriter, kind: &Kind, word: Word) {
    let (tag, number, width) = match kind {
        Kind::Bool => return out.put(word.0, 1),
        Kind::F32 | Kind::F64 => {
            let short = |(tag, &(width, steps)): (usize, &(u32, f32))| {
                let number = zigzag((kind.number(word) * f64::from(steps)).round() as i64);
                (number >> width == 0 && float(kind, number, steps) == word).then_some((tag, number, width))
            };
            SHORT_FLOATS.iter().enumerate().find_map(short).unwrap_or((3, word.0, full_width(kind)))
        }
        Kind::Int(_) | Kind::UInt(_) | Kind::Enum(_) => {
            let number = if matches!(kind, Kind::UInt(_)) { word.0 } else { zigzag(word.int()) };
            let widths = int_widths(kind);
            let tag = widths[..3].partition_point(|&width| number >> width != 0);
            (tag, number, widths[tag])
        }
    };
    out.put(tag as u64, 2);
    out.put(number, width);
}

/// Whatever the bits are, the word is one that the kind holds.
#[inline]
pub fn take(from: &mut BitReader<'_>, kind: &Kind) -> Result<Word, WireError> {
    if matches!(kind, Kind::Bool) {
        return from.take(1).map(Word);
    }
    let tag = from.take(2)? as usize;
    Ok(match (kind, SHORT_FLOATS.get(tag)) {
        (Kind::F32 | Kind::F64, Some(&(width, steps))) => float(kind, from.take(width)?, steps),
        (Kind::F32 | Kind::F64, None) => Word(from.take(full_width(kind))?),
        (Kind::UInt(_), _) => Word(from.take(int_widths(kind)[tag])?),
        _ => unzigzag(from.take(int_widths(kind)[tag])?).into(),
    })
}

fn float(kind: &Kind, number: u64, steps: f32) -> Word {
    match kind {
        Kind::F32 => (unzigzag(number) as f32 / steps).into(),
        _ => (unzigzag(number) as f64 / f64::from(steps)).into(),
    }
}

fn int_widths(kind: &Kind) -> [u32; 4] {
    [3, 8, 16, 64].map(|width| full_width(kind).min(width))
}

fn full_width(kind: &Kind) -> u32 {
    match *kind {
        Kind::Bool => 1,
        Kind::Int(bits) | Kind::UInt(bits) => bits.into(),
        Kind::F32 => 32,
        Kind::F64 | Kind::Enum(_) => 64,
    }
}
