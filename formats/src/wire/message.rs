//! What travels beside the input, exactly once: joins, leaves and commands.

use super::bits::{BitReader, BitWriter};
use super::{WireError, scalar};
use crate::input::{CommandSchema, Kind, Word};
use crate::{PlayerId, Slot, Value, limits};

/// Something that happens once.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// The player joins.
    Join,
    /// The player leaves.
    Leave,
    /// A command's name and value, as in [`Command`](crate::input::Command).
    Command(String, Value),
}

/// A message and its sender.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// A player that the endpoint speaks for.
    pub player: PlayerId,
    /// Its place among the tick's messages from all players, for a game that orders them. Else 0.
    pub order: u32,
    /// The message.
    pub message: Message,
}

impl Envelope {
    pub(super) fn put(
        &self,
        out: &mut BitWriter,
        slots: &[Slot],
        declared: &[CommandSchema],
    ) -> Result<(), WireError> {
        let sender = slots.iter().position(|&slot| slot == self.player.into());
        out.put_small(sender.ok_or(WireError::Unsendable("a message is from another endpoint's player"))?);
        out.put_small(self.order as usize);
        let Message::Command(name, value) = &self.message else {
            out.put(u64::from(self.message == Message::Leave), 2);
            return Ok(());
        };
        let fits = |command: &CommandSchema| {
            command.name == *name && command.fields.to_value(&command.fields.from_value(value)) == *value
        };
        let Some(index) = declared.iter().position(fits) else {
            out.put(3, 2);
            put_text(out, name);
            return put_value(out, value, 0);
        };
        out.put(2, 2);
        out.put_small(index);
        let schema = &declared[index].fields;
        for (field, word) in schema.fields().iter().zip(schema.from_value(value)) {
            scalar::put(out, &field.kind, word);
        }
        Ok(())
    }

    pub(super) fn take(
        from: &mut BitReader<'_>,
        slots: &[Slot],
        declared: &[CommandSchema],
    ) -> Result<Self, WireError> {
        let player = slots.get(from.take_small()?).and_then(|slot| slot.player());
        let player = player.ok_or(WireError::Malformed("a message is from another endpoint's player"))?;
        let order = from.take_small()?.try_into().or(Err(WireError::Malformed("an order is too large")))?;
        let message = match from.take(2)? {
            0 => Message::Join,
            1 => Message::Leave,
            2 => {
                let command = declared.get(from.take_small()?);
                let CommandSchema { name, fields } =
                    command.ok_or(WireError::Malformed("a command is not declared"))?;
                let words = fields.fields().iter().map(|field| scalar::take(from, &field.kind));
                Message::Command(name.clone(), fields.to_value(&words.collect::<Result<Vec<_>, _>>()?))
            }
            _ => Message::Command(take_text(from)?, take_value(from, 0)?),
        };
        Ok(Self { player, order, message })
    }
}

fn put_text(out: &mut BitWriter, text: &str) {
    out.put_small(text.len());
    text.bytes().for_each(|byte| out.put(byte.into(), 8));
}

/// Nothing is reserved for a length that the packet only claims, here or for a list.
fn take_text(from: &mut BitReader<'_>) -> Result<String, WireError> {
    let bytes = (0..from.take_small()?).map(|_| from.take(8).map(|byte| byte as u8));
    String::from_utf8(bytes.collect::<Result<_, _>>()?).or(Err(WireError::Malformed("text is not UTF-8")))
}

/// The kinds of a value's tags 0 to 4. Tags 5 to 10 are null, text, a list, a map, an ordered map and
/// a big integer.
const SCALARS: [Kind; 5] = [Kind::Bool, Kind::Int(64), Kind::UInt(64), Kind::F32, Kind::F64];

fn put_value(out: &mut BitWriter, value: &Value, depth: usize) -> Result<(), WireError> {
    if depth > limits::NESTING {
        return Err(WireError::Unsendable("a command nests too deep"));
    }
    let mut scalar = |tag: usize, word: Word| {
        out.put(tag as u64, 4);
        scalar::put(out, &SCALARS[tag], word);
    };
    match value {
        &Value::Bool(held) => scalar(0, held.into()),
        &Value::Int(int) => scalar(1, int.into()),
        &Value::UInt(int) => scalar(2, Word(int)),
        &Value::F32(float) => scalar(3, float.into()),
        &Value::F64(float) => scalar(4, float.into()),
        Value::Null => out.put(5, 4),
        Value::Text(text) => {
            out.put(6, 4);
            put_text(out, text);
        }
        Value::List(items) => {
            out.put(7, 4);
            out.put_small(items.len());
            items.iter().try_for_each(|item| put_value(out, item, depth + 1))?;
        }
        Value::BigInt(digits) => {
            out.put(10, 4);
            put_text(out, digits);
        }
        Value::Map(entries) | Value::OrderedMap(entries) => {
            out.put(if matches!(value, Value::Map(_)) { 8 } else { 9 }, 4);
            out.put_small(entries.len());
            for (key, item) in entries {
                put_text(out, key);
                put_value(out, item, depth + 1)?;
            }
        }
    }
    Ok(())
}

fn take_value(from: &mut BitReader<'_>, depth: usize) -> Result<Value, WireError> {
    if depth > limits::NESTING {
        return Err(WireError::Malformed("a command nests too deep"));
    }
    Ok(match from.take(4)? as usize {
        tag @ 0..5 => SCALARS[tag].value(scalar::take(from, &SCALARS[tag])?),
        5 => Value::Null,
        6 => Value::Text(take_text(from)?),
        7 => {
            let items = (0..from.take_small()?).map(|_| take_value(from, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        tag @ (8 | 9) => {
            let count = from.take_small()?;
            let entry = |_| Ok((take_text(from)?.into(), take_value(from, depth + 1)?));
            let entries = (0..count).map(entry).collect::<Result<_, WireError>>()?;
            if tag == 8 { Value::Map(entries) } else { Value::OrderedMap(entries) }
        }
        10 => Value::integer(&take_text(from)?).ok_or(WireError::Malformed("an integer is not digits"))?,
        _ => return Err(WireError::Malformed("a value is of no known type")),
    })
}
