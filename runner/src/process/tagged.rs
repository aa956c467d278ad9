//! Numbers as strings, for a game whose JSON parser would round them. See `docs/protocol.md`.

use netinput_formats::Value;
use netinput_formats::log::{JsonError, JsonReader, Token, separate, write_key, write_value};

/// The value with each of its numbers as a tagged string.
pub(super) fn tag_value(value: &Value) -> Value {
    let text = match value {
        Value::Null | Value::Bool(_) => return value.clone(),
        Value::List(items) => return Value::List(items.iter().map(tag_value).collect()),
        Value::Map(entries) | Value::OrderedMap(entries) => {
            return Value::Map(entries.iter().map(|(key, part)| (key.clone(), tag_value(part))).collect());
        }
        Value::Int(integer) => tag_integer(integer),
        Value::UInt(integer) => tag_integer(integer),
        Value::BigInt(digits) => tag_integer(digits),
        // Plain JSON holds a 32-bit float's shortest spelling, and both forms must mean the same.
        Value::F32(float) => tag_spelt_float(&float.to_string()),
        &Value::F64(float) => tag_float(float),
        Value::Text(text) => tag_text(text),
    };
    Value::Text(text)
}

/// The same for JSON that netinput wrote itself.
pub(super) fn tag_json(json: &[u8]) -> Vec<u8> {
    let mut tagged = Vec::with_capacity(3 * json.len());
    copy_tagged(&mut JsonReader::new(&String::from_utf8_lossy(json)), &mut tagged)
        .expect("netinput reads the JSON that it writes");
    tagged
}

pub(super) fn tag_integer(digits: impl std::fmt::Display) -> String {
    format!("#i{digits}")
}

/// A real string, which must not look like a number.
pub(super) fn tag_text(text: &str) -> String {
    if text.starts_with('#') { format!("#s{text}") } else { text.into() }
}

fn tag_float(float: f64) -> String {
    format!("#f{:016x}", float.to_bits())
}

fn tag_spelt_float(text: &str) -> String {
    tag_float(text.parse().unwrap_or(f64::NAN))
}

fn copy_tagged(json: &mut JsonReader<'_>, out: &mut Vec<u8>) -> Result<(), JsonError> {
    let scalar = match json.token()? {
        Token::Null => Value::Null,
        Token::Bool(held) => Value::Bool(held),
        // No integer has a negative zero.
        Token::Integer(text @ "-0") | Token::Float(text) => Value::Text(tag_spelt_float(text)),
        Token::Integer(digits) => Value::Text(tag_integer(digits)),
        Token::Text(text) => Value::Text(tag_text(&text)),
        Token::List => {
            out.push(b'[');
            while json.next_item()? {
                separate(out);
                copy_tagged(json, out)?;
            }
            out.push(b']');
            return Ok(());
        }
        Token::Object => {
            out.push(b'{');
            while let Some(key) = json.next_key()? {
                write_key(&key, out);
                copy_tagged(json, out)?;
            }
            out.push(b'}');
            return Ok(());
        }
    };
    write_value(&scalar, out);
    Ok(())
}
