//! The one rule by which a log's checksums and a process's become a [`Checksum`].

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::values::float;
use super::{JsonError, JsonReader, Token, ValueReader};
use crate::{Checksum, Value};

/// The checksum that some JSON gives: a number, a string, or a list such as a digest's bytes.
///
/// A 64-bit integer, signed or not, is its own checksum, and `7.0` is `7`.
pub fn parse_checksum(json: &str) -> Result<Checksum, JsonError> {
    Ok(Checksum(match JsonReader::new(json).token()? {
        Token::Integer(digits) => {
            let narrow = digits.parse().or_else(|_| digits.parse().map(i64::cast_unsigned));
            narrow.unwrap_or_else(|_| xxh3_64(digits.as_bytes()))
        }
        Token::Float(text) => whole(float(text)).map_or(float(text).to_bits(), |int| int as u64),
        Token::Text(text) => xxh3_64(text.as_bytes()),
        Token::List => hash(&ValueReader::default().parse(json)?),
        _ => return Err(JsonError::unfit("a checksum is a number, a string or a list")),
    }))
}

/// The checksum of a state that came as JSON. Whatever JSON writers disagree on does not count:
/// the order of an object's keys, `1` against `1.0`, and `0` against `-0`.
pub fn state_checksum(state: &Value) -> Checksum {
    Checksum(hash(state))
}

fn hash(value: &Value) -> u64 {
    let pair = |a: u64, b: u64, seed| xxh3_64_with_seed([a, b].map(u64::to_le_bytes).as_flattened(), seed);
    let integer = |int: i128| xxh3_64_with_seed(&int.to_le_bytes(), 2);
    match value {
        Value::Null => pair(0, 0, 0),
        &Value::Bool(held) => pair(held.into(), 0, 1),
        &Value::Int(int) => integer(int.into()),
        &Value::UInt(int) => integer(int.into()),
        Value::BigInt(digits) => match float(digits) {
            near if format!("{near:.0}") == **digits => hash(&Value::F64(near)),
            _ => xxh3_64_with_seed(digits.as_bytes(), 7),
        },
        // What JSON holds of a 32-bit float is its shortest spelling.
        Value::F32(float) => hash(&Value::F64(float.to_string().parse().unwrap_or(f64::NAN))),
        Value::F64(float) if !float.is_finite() => hash(&Value::Text(float.to_string())),
        &Value::F64(float) => whole(float).map_or_else(|| pair(float.to_bits(), 0, 3), integer),
        Value::Text(text) => xxh3_64_with_seed(text.as_bytes(), 4),
        Value::List(items) => items.iter().fold(pair(0, 0, 5), |sum, item| pair(sum, hash(item), 5)),
        Value::Map(entries) | Value::OrderedMap(entries) => {
            let entries = entries.iter().map(|(key, value)| xxh3_64_with_seed(key.as_bytes(), hash(value)));
            pair(entries.fold(0, u64::wrapping_add), 0, 6)
        }
    }
}

/// The integer that a float is, where it is one that JSON could have spelt as such.
pub(super) fn whole(float: f64) -> Option<i128> {
    let int = float as i128;
    (int as f64 == float && (i64::MIN.into()..=u64::MAX.into()).contains(&int)).then_some(int)
}
