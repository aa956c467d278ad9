//! Numbers as strings, for a game whose JSON parser would round them. See `docs/protocol.md`.

use super::values::float;
use crate::Value;

/// The value with each of its numbers as a tagged string.
pub fn tagged(value: &Value) -> Value {
    Value::Text(match value {
        Value::Int(integer) => format!("#i{integer}"),
        Value::UInt(integer) => format!("#i{integer}"),
        Value::BigInt(digits) => format!("#i{digits}"),
        // Plain JSON holds a 32-bit float's shortest spelling, and both forms must mean the same.
        Value::F32(narrow) => return tagged(&Value::F64(float(&narrow.to_string()))),
        Value::F64(wide) => format!("#f{:016x}", wide.to_bits()),
        Value::Text(text) if text.starts_with('#') => format!("#s{text}"),
        Value::Null | Value::Bool(_) | Value::Text(_) => return value.clone(),
        Value::List(items) => return Value::List(items.iter().map(tagged).collect()),
        Value::Map(entries) | Value::OrderedMap(entries) => {
            return Value::Map(entries.iter().map(|(key, part)| (key.clone(), tagged(part))).collect());
        }
    })
}
