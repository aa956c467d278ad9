//! Turns the words of drawing calls into shapes and text.

use std::fmt::Write;

use netinput_formats::Value;
use netinput_formats::game::Shape;

use super::words::Words;
use crate::model::{Detail, Figure, Type, Types, memory};
use crate::syntax::ast::{Format, Piece};

pub(super) fn shape(figure: Figure, bytes: &[u8], texts: &[String]) -> Shape {
    let float = |index: u32| f32::from_bits(bytes.word(memory::STAGING + 4 * index));
    let point = |index: u32| [float(index), float(index + 1)];
    let color = |index: u32| {
        [0, 1, 2, 3].map(|channel| float(index + channel)).map(|it| if it > 0.0 { it.min(1.0) } else { 0.0 })
    };
    match figure {
        Figure::Clear => Shape::Clear { color: color(0) },
        Figure::Camera => Shape::Camera { center: point(0), half_height: float(2) },
        Figure::Circle { filled } => {
            Shape::Circle { center: point(0), radius: float(2), color: color(3), filled }
        }
        Figure::Rect { filled } => Shape::Rect { center: point(0), size: point(2), color: color(4), filled },
        Figure::Line => Shape::Line { from: point(0), to: point(2), color: color(4) },
        Figure::Text => {
            let text = texts[bytes.word(memory::STAGING) as usize].clone();
            Shape::Text { text, top_left: point(1), height: float(3), color: color(4) }
        }
    }
}

/// Writes one piece of a text, and moves `address` past its words.
pub(super) fn write_piece(
    types: &Types,
    piece: &Piece<Type>,
    bytes: &[u8],
    address: &mut u32,
    texts: &[String],
    out: &mut String,
) {
    match *piece {
        Piece::Literal(ref literal) => out.push_str(literal),
        Piece::Hole(ty, format) => {
            let words: Vec<_> = bytes.words(*address, types.size(ty)).collect();
            *address += 4 * words.len() as u32;
            match ty {
                Type::Text => out.push_str(&texts[words[0] as usize]),
                _ => _ = write_value(&types.value(ty, &words, Detail::Index), format, out),
            }
        }
    }
}

fn write_value(value: &Value, format: Format, out: &mut String) -> std::fmt::Result {
    match (value, value.as_f64().zip(format.decimals)) {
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
