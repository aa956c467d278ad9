//! The fields of an input, and access to them by name.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{BadValue, Field, Kind, Word};
use crate::{Value, limits, text};

/// The fields of an input or a command. An input is a `[Word]` with one word for each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Field>", into = "Vec<Field>")]
pub struct Schema {
    // Shared, since every end of every simulated link has a copy.
    fields: Arc<[Field]>,
    doubts: Arc<[u64]>,
    lanes: Arc<[Lane]>,
    lane_by_name: Arc<HashMap<String, usize>>,
}

/// Something that a person sees and sets by name: a field, or a named bit of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// `jump`, or `buttons.jump` for a bit.
    pub name: String,
    /// Its type, which for a bit is `Bool`.
    pub kind: Kind,
    /// The index of the field that holds it.
    pub field: usize,
    /// The bit's position.
    pub bit: Option<u8>,
}

/// A command that a game declares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandSchema {
    /// The command's name.
    pub name: String,
    /// Its fields, without the sender.
    pub fields: Schema,
}

/// Fields that make no schema, or a name or value that is not in one.
#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    /// More fields than [`limits::FIELDS`].
    #[error("{0} fields are more than the limit of {limit}", limit = limits::FIELDS)]
    TooManyFields(usize),
    /// Names that are together longer than [`limits::FIELD_NAME_BYTES`].
    #[error("the names of the fields are over the limit of {} MiB", limits::FIELD_NAME_BYTES >> 20)]
    LongNames,
    /// A field that contradicts itself or another.
    #[error("the field `{}` {}", text::printable(.0), .1)]
    BadField(String, &'static str),
    /// A name that no field has, with a suggestion.
    #[error("there is no field `{}`{}", text::printable(.0), text::printable(.1))]
    UnknownField(String, String),
    /// A value of the wrong type.
    #[error(transparent)]
    BadValue(#[from] BadValue),
}

impl Lane {
    /// This lane's part of its field's word.
    #[inline]
    pub fn of(&self, word: Word) -> Word {
        self.bit.map_or(word, |bit| Word(word.0 >> bit & 1))
    }

    /// This lane's word in an input.
    #[inline]
    pub fn get(&self, input: &[Word]) -> Word {
        self.of(input[self.field])
    }

    /// This lane's value in an input.
    pub fn value(&self, input: &[Word]) -> Value {
        self.kind.value(self.get(input))
    }

    /// Whether it is a bool, and so has edges.
    pub fn is_button(&self) -> bool {
        self.kind == Kind::Bool
    }
}

impl Schema {
    /// Checks a list of fields.
    pub fn new(fields: Vec<Field>) -> Result<Self, SchemaError> {
        if fields.len() > limits::FIELDS {
            return Err(SchemaError::TooManyFields(fields.len()));
        }
        let name_bytes = |field: &Field| field.name.len() * (1 + field.bits.len());
        if fields.iter().map(name_bytes).sum::<usize>() > limits::FIELD_NAME_BYTES {
            return Err(SchemaError::LongNames);
        }
        let mut lanes = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            check(field).map_err(|fault| SchemaError::BadField(field.name.clone(), fault))?;
            lanes.push(Lane { name: field.name.clone(), kind: field.kind.clone(), field: index, bit: None });
            lanes.extend(field.bits.iter().map(|(name, bit)| Lane {
                name: if field.name.is_empty() { name.clone() } else { format!("{}.{name}", field.name) },
                kind: Kind::Bool,
                field: index,
                bit: Some(*bit),
            }));
        }
        let mut lane_by_name = HashMap::new();
        for (index, lane) in lanes.iter().enumerate() {
            if lane_by_name.insert(lane.name.clone(), index).is_some() {
                return Err(SchemaError::BadField(lane.name.clone(), "is declared twice"));
            }
        }
        Ok(Self {
            doubts: fields.iter().map(doubt).collect(),
            fields: fields.into(),
            lanes: lanes.into(),
            lane_by_name: lane_by_name.into(),
        })
    }

    /// The words of an input that repair or bounds might change, with their fields.
    #[inline]
    pub fn doubtful<'a>(&'a self, input: &'a mut [Word]) -> impl Iterator<Item = (&'a Field, &'a mut Word)> {
        let words = self.fields.iter().zip(input).zip(&*self.doubts);
        words.filter(|&((_, ref word), &bits)| word.0 & bits == bits).map(|(doubted, _)| doubted)
    }

    /// The fields, in the order of an input's words.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Each field, followed by its named bits.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// The lanes that are bools.
    pub fn buttons(&self) -> impl Iterator<Item = &Lane> + Clone {
        self.lanes.iter().filter(|lane| lane.is_button())
    }

    /// The lane with this name, if there is one.
    pub fn find(&self, name: &str) -> Option<&Lane> {
        self.lane_by_name.get(name).map(|&index| &self.lanes[index])
    }

    /// The lane with a name that a user gave.
    pub fn lane(&self, name: &str) -> Result<&Lane, SchemaError> {
        self.find(name).ok_or_else(|| {
            let names = self.lanes.iter().map(|lane| lane.name.as_str());
            SchemaError::UnknownField(name.into(), text::suggestion(name, names))
        })
    }

    /// An input with every field at its default.
    pub fn defaults(&self) -> Vec<Word> {
        self.fields.iter().map(|field| field.default).collect()
    }

    /// Sets one lane of an input, leaving its field's other bits alone.
    pub fn put(&self, input: &mut [Word], lane: &Lane, word: Word) {
        let whole = &mut input[lane.field];
        let Some(bit) = lane.bit else { return *whole = word };
        let mask = match self.fields[lane.field].kind {
            Kind::Int(bits) if bit + 1 == bits => u64::MAX << bit,
            _ => 1 << bit,
        };
        whole.0 = if word.bool() { whole.0 | mask } else { whole.0 & !mask };
    }

    /// Sets one lane of an input by name.
    pub fn set(&self, input: &mut [Word], name: &str, value: &Value) -> Result<(), SchemaError> {
        let lane = self.lane(name)?;
        let word = lane.kind.word(value).ok_or_else(|| BadValue {
            field: name.into(),
            expected: lane.kind.to_string(),
            found: value.clone(),
        })?;
        self.put(input, lane, word);
        Ok(())
    }

    /// An input as a flat map from each field's name to its value.
    pub fn to_value(&self, input: &[Word]) -> Value {
        let entry = |(field, &word): (&Field, &Word)| (field.name.as_str().into(), field.kind.value(word));
        Value::Map(self.fields.iter().zip(input).map(entry).collect())
    }

    /// An input from a flat map, by name. What is missing or does not fit takes its default.
    pub fn from_value(&self, value: &Value) -> Vec<Word> {
        let word = |field: &Field| value.get(&field.name).and_then(|value| field.kind.word(value));
        self.fields.iter().map(|field| word(field).unwrap_or(field.default)).collect()
    }
}

/// Bits that are all set in any word of this field that is not sound as it is.
fn doubt(field: &Field) -> u64 {
    match field.kind {
        _ if field.min.or(field.max).is_some() || field.control.is_some() => 0,
        Kind::Enum(_) => 0,
        Kind::F32 => f32::INFINITY.to_bits().into(),
        Kind::F64 => f64::INFINITY.to_bits(),
        Kind::Bool | Kind::Int(_) | Kind::UInt(_) => u64::MAX,
    }
}

fn check(field: &Field) -> Result<(), &'static str> {
    let kind = &field.kind;
    let width = match *kind {
        Kind::Int(bits @ 1..=64) | Kind::UInt(bits @ 1..=64) => bits,
        Kind::Int(_) | Kind::UInt(_) => return Err("is not from 1 to 64 bits wide"),
        _ => 0,
    };
    if field.bits.len() > usize::from(width) || field.bits.iter().any(|bit| bit.1 >= width) {
        return Err("names a bit that it does not have");
    }
    let declared = [Some(field.default), field.min, field.max];
    if !declared.into_iter().flatten().all(|word| kind.holds(word)) {
        return Err("has a default or a bound that is not of its type");
    }
    if !kind.number(field.default).is_finite() {
        return Err("has a default that is not finite");
    }
    let min = field.min.map_or(f64::NEG_INFINITY, |word| kind.number(word));
    let max = field.max.map_or(f64::INFINITY, |word| kind.number(word));
    if min <= max && min < f64::INFINITY && max > f64::NEG_INFINITY {
        Ok(())
    } else {
        Err("has bounds that no value is within")
    }
}

impl TryFrom<Vec<Field>> for Schema {
    type Error = SchemaError;
    fn try_from(fields: Vec<Field>) -> Result<Self, SchemaError> {
        Self::new(fields)
    }
}

impl From<Schema> for Vec<Field> {
    fn from(schema: Schema) -> Self {
        schema.fields.to_vec()
    }
}
