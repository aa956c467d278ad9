//! What the code does to strings. Positions count code points, and clamp.

use std::fmt::Write;

use netinput_formats::Value;

use super::fault::{Ran, Stop};
use super::heap::Heap;
use super::values::{Detail, Reader};
use super::words::Words;
use crate::limits;
use crate::model::{TextOp, Type, Types};
use crate::syntax::ast::{Format, Piece};

pub(super) fn within_limit(bytes: usize) -> Ran {
    if bytes <= limits::TEXT_BYTES {
        return Ok(());
    }
    Err(Stop::new(format!("made more than the limit of {} MiB of text", limits::TEXT_BYTES >> 20)))
}

/// Carries out an operation, and gives its word: a number, a bool or the handle of a new string.
pub(super) fn apply(heap: &mut Heap, op: TextOp, words: &[u8]) -> Ran<u32> {
    let takes = match op {
        TextOp::Length | TextOp::Substring | TextOp::ToUpper | TextOp::ToLower | TextOp::Trim => 1,
        TextOp::Replace => 3,
        _ => 2,
    };
    let handles = [0, 1, 2].map(|index| if index < takes { words.word(4 * index) } else { 0 });
    heap.work += handles.iter().map(|&handle| heap.get(handle).bytes.len()).sum::<usize>();
    let [text, other, replacement] = handles.map(|handle| heap.text(handle));
    let made: String = match op {
        TextOp::Length => return Ok(text.chars().count() as u32),
        TextOp::Equals => return Ok((text == other).into()),
        TextOp::Contains => return Ok(text.contains(other).into()),
        TextOp::StartsWith => return Ok(text.starts_with(other).into()),
        TextOp::EndsWith => return Ok(text.ends_with(other).into()),
        TextOp::IndexOf => {
            return Ok(text.find(other).map_or(u32::MAX, |at| text[..at].chars().count() as u32));
        }
        TextOp::Substring => {
            let [start, length] = [4, 8].map(|address| words.word(address).cast_signed().max(0) as usize);
            text.chars().skip(start).take(length).collect()
        }
        TextOp::ToUpper => text.to_ascii_uppercase(),
        TextOp::ToLower => text.to_ascii_lowercase(),
        TextOp::Trim => text.trim_ascii().into(),
        TextOp::Replace if other.is_empty() => return Ok(handles[0]),
        TextOp::Replace => {
            let matches = text.matches(other).count();
            within_limit(
                (text.len() - matches * other.len())
                    .saturating_add(matches.saturating_mul(replacement.len())),
            )?;
            text.replace(other, replacement)
        }
    };
    heap.add(made.into_bytes())
}

/// Makes a string of pieces whose holes have these words, and gives its handle.
pub(super) fn format(heap: &mut Heap, types: &Types, pieces: &[Piece<Type>], mut words: &[u8]) -> Ran<u32> {
    let mut text = String::new();
    let mut reader = Reader::new(types, heap, Detail::Index);
    for piece in pieces {
        match *piece {
            Piece::Literal(ref literal) => text.push_str(literal),
            Piece::Hole(ty, format) => {
                _ = write_value(&reader.value(ty, words), format, &mut text);
                words = &words[4 * types.size(ty)..];
            }
        }
        within_limit(text.len())?;
    }
    heap.work += 100 * pieces.len() + text.len();
    heap.add(text.into_bytes())
}

fn write_value(value: &Value, format: Format, out: &mut String) -> std::fmt::Result {
    match (value, value.as_f64().zip(format.decimals)) {
        (Value::Text(text), _) => out.write_str(text),
        // A `long` has more digits than a float keeps.
        (Value::Int(int), Some((_, 0))) => {
            write!(out, "{int:0width$}", width = usize::from(*int < 0) + format.digits)
        }
        (_, Some((number, decimals))) => {
            let width = usize::from(number < 0.0) + format.digits + decimals + usize::from(decimals > 0);
            write!(out, "{number:0width$.decimals$}")
        }
        (Value::F32(float), _) => write!(out, "{float}"),
        (Value::Map(lanes), _) => {
            for (index, (_, lane)) in lanes.iter().enumerate() {
                out.push_str(if index == 0 { "(" } else { ", " });
                write_value(lane, format, out)?;
            }
            out.write_char(')')
        }
        _ => write!(out, "{value}"),
    }
}
