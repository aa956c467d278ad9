//! A type's bytes as a [`Value`], and back.
//!
//! A list is a list, a map is a list of `key` and `value` pairs in order, and a grid is a list of rows.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use netinput_formats::Value;

use super::collections::{self, GRID_HEADER, copy_or_zero, grid_size};
use super::heap::Heap;
use super::words::Words;
use crate::ir::CANONICAL_NAN;
use crate::limits;
use crate::model::{Collection, CollectionKind, Type, Types};

static KEY: LazyLock<Arc<str>> = LazyLock::new(|| "key".into());
static VALUE: LazyLock<Arc<str>> = LazyLock::new(|| "value".into());

/// How much of an entity's identity a value shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// `#3`.
    Index,
    /// `#3:1`, with the generation.
    Generation,
}

pub(super) struct Reader<'a> {
    types: &'a Types,
    heap: &'a Heap,
    detail: Detail,
    /// Part way through a tick, lists can share lists until they stand for more than any state may
    /// hold. Past this many more values, each string or collection reads as null or as empty.
    pub allowance: usize,
}

impl<'a> Reader<'a> {
    pub fn new(types: &'a Types, heap: &'a Heap, detail: Detail) -> Self {
        Self { types, heap, detail, allowance: 3 * limits::STATE_VALUES }
    }

    /// The value that `bytes` start with.
    pub fn value(&mut self, ty: Type, bytes: &[u8]) -> Value {
        if let Some(parts) = self.types.parts(ty) {
            let entries =
                parts.iter().map(|part| (part.name.clone(), self.value(part.ty, &bytes[4 * part.offset..])));
            return Value::Map(entries.collect());
        }
        let word = bytes.word(0);
        let int = word.cast_signed();
        match ty {
            Type::Bool => Value::Bool(int != 0),
            Type::Long => Value::Int(i64::from(word) | i64::from(bytes.word(4).cast_signed()) << 32),
            Type::Float(_) => Value::F32(f32::from_bits(word)),
            Type::Entity if bytes.word(4) == 0 => Value::Null,
            Type::Entity if self.detail == Detail::Index => format!("#{int}").into(),
            Type::Entity => format!("#{int}:{}", bytes.word(4)).into(),
            Type::Player if int == 0 => Value::Null,
            Type::Player => int.wrapping_sub(1).into(),
            Type::Enum(index) => {
                let member = self.types.enums[index].members.iter().find(|member| member.1 == int);
                member.map_or(int.into(), |member| member.0.as_str().into())
            }
            Type::Text | Type::Collection(_) if self.allowance == 0 => Value::Null,
            Type::Text => {
                let text = self.heap.text(word);
                self.allowance = self.allowance.saturating_sub(text.len() / 4);
                text.into()
            }
            Type::Collection(index) => Value::List(self.entries(&self.types.collections[index], word)),
            _ => int.into(),
        }
    }

    fn entries(&mut self, collection: &Collection, handle: u32) -> Vec<Value> {
        let (contents, work) = self.heap.contents(handle);
        let values = collections::count(collection, &contents) * collection.values;
        self.allowance = self.allowance.saturating_sub(values + work / 4);
        if self.allowance == 0 {
            return Vec::new();
        }
        let entries = contents.chunks_exact(collection.stride);
        match collection.kind {
            CollectionKind::List => entries.map(|entry| self.value(collection.item, entry)).collect(),
            CollectionKind::Map(key) => entries
                .map(|entry| {
                    let key = self.value(key, entry);
                    let value = self.value(collection.item, &entry[collection.key_bytes..]);
                    Value::Map(vec![(KEY.clone(), key), (VALUE.clone(), value)])
                })
                .collect(),
            CollectionKind::Grid => {
                let [width, height] = grid_size(&contents);
                let mut row = vec![0; width * collection.stride];
                let row = |y: usize| {
                    copy_or_zero(&contents, GRID_HEADER + y * row.len(), &mut row);
                    Value::List(
                        row.chunks_exact(collection.stride)
                            .map(|cell| self.value(collection.item, cell))
                            .collect(),
                    )
                };
                (0..height).map(row).collect()
            }
        }
    }
}

/// Errors name the part at fault, starting from the `path` that is given.
pub(super) struct Writer<'a> {
    pub types: &'a Types,
    pub heap: &'a mut Heap,
}

impl Writer<'_> {
    /// Writes a value over `bytes`, matching parts by name. Those that only one side has are left alone.
    pub fn write(&mut self, ty: Type, value: &Value, bytes: &mut [u8], path: &str) -> Result<(), String> {
        let types = self.types;
        let contents = match (ty, value) {
            (_, Value::Map(entries)) if types.parts(ty).is_some() => {
                let mut known =
                    entries.iter().filter_map(|(name, value)| Some((types.part(ty, name)?, value)));
                return known.try_for_each(|(part, value)| {
                    self.write(
                        part.ty,
                        value,
                        &mut bytes[4 * part.offset..],
                        &format!("{path}.{}", part.name),
                    )
                });
            }
            (Type::Text, Value::Text(text)) if text.len() <= limits::TEXT_BYTES => text.clone().into_bytes(),
            (Type::Text, Value::Text(_)) => {
                return Err(format!("`{path}` is over the limit of {} MiB", limits::TEXT_BYTES >> 20));
            }
            (Type::Collection(index), Value::List(entries)) => {
                self.contents(&types.collections[index], entries, path)?
            }
            _ => {
                let words = scalar(types, ty, value, path)?;
                bytes.set_words(0, words.into_iter().take(types.size(ty)));
                return Ok(());
            }
        };
        bytes.set_word(0, self.heap.add(contents).map_err(|stop| format!("it {}", stop.reason))?);
        Ok(())
    }

    fn contents(
        &mut self,
        collection: &Collection,
        entries: &[Value],
        path: &str,
    ) -> Result<Vec<u8>, String> {
        let mut contents = Vec::new();
        let mut entries: Vec<_> = entries.iter().collect();
        if collection.kind == CollectionKind::Grid && !entries.is_empty() {
            let rows: Vec<_> = entries
                .iter()
                .map(|row| if let Value::List(cells) = row { &cells[..] } else { &[] })
                .collect();
            if rows.iter().any(|row| row.is_empty() || row.len() != rows[0].len()) {
                return Err(format!("`{path}` takes rows of one length"));
            }
            contents = [rows[0].len(), rows.len()].map(|length| (length as u32).to_le_bytes()).concat();
            entries = rows.into_iter().flatten().collect();
        }
        collections::within_limit(collection, entries.len()).map_err(|stop| format!("it {}", stop.reason))?;
        let mut keys = HashSet::new();
        for (index, mut item) in entries.into_iter().enumerate() {
            let path = format!("{path}[{index}]");
            let start = contents.len();
            contents.resize(start + collection.stride, 0);
            let entry = &mut contents[start..];
            if let CollectionKind::Map(ty) = collection.kind {
                let (key, value) = item
                    .get("key")
                    .zip(item.get("value"))
                    .ok_or_else(|| format!("`{path}` takes a `key` and a `value`"))?;
                self.write(ty, key, entry, &path)?;
                if !keys.insert(collections::key_of(self.heap, collection, entry)) {
                    return Err(format!("`{path}` repeats the key {key}"));
                }
                item = value;
            }
            let bytes = &mut entry[collection.key_bytes..];
            if let Type::Record(record) = collection.item {
                bytes.set_words(0, self.types.records[record].defaults.iter().copied());
            }
            self.write(collection.item, item, bytes, &path)?;
        }
        Ok(contents)
    }
}

/// The words of a value that has no parts and no handle. Where it has one word, the second is 0.
pub(super) fn scalar(types: &Types, ty: Type, value: &Value, path: &str) -> Result<[u32; 2], String> {
    scalar_words(types, ty, value).ok_or_else(|| format!("`{path}` takes {}, not {value}", types.name(ty)))
}

fn scalar_words(types: &Types, ty: Type, value: &Value) -> Option<[u32; 2]> {
    let word = match (ty, value) {
        (Type::Bool, &Value::Bool(truth)) => truth.into(),
        (Type::INT | Type::Enum(_), &Value::Int(int)) => i32::try_from(int).ok()?.cast_unsigned(),
        (Type::Long, &Value::Int(long)) => return Some([long as u32, (long >> 32) as u32]),
        (Type::FLOAT, _) => {
            let float = value.as_f64()? as f32;
            if float.is_nan() { CANONICAL_NAN } else { float.to_bits() }
        }
        (Type::Enum(index), Value::Text(name)) => {
            types.enums[index].members.iter().find(|member| member.0 == *name)?.1.cast_unsigned()
        }
        (Type::Entity | Type::Player, Value::Null) => 0,
        (Type::Player, &Value::Int(int)) => i32::try_from(int).ok()?.wrapping_add(1).cast_unsigned(),
        (Type::Entity, Value::Text(name)) => {
            let (index, generation) = name.strip_prefix('#')?.split_once(':')?;
            return Some([index.parse().ok()?, generation.parse::<std::num::NonZero<u32>>().ok()?.get()]);
        }
        _ => return None,
    };
    Some([word, 0])
}
