//! The schema of a game's input type.

use std::ops::RangeInclusive;

use netinput_formats::Value;
use netinput_formats::input::{Field, Kind, Schema, SchemaError, Word};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tokens::Token;
use super::words::Reader;
use super::{Camera, ValueError, to_words};

/// The name of the one field of an input that is a bare number or enum.
const WHOLE: &str = "input";

/// What one player sends for one tick. Its `Default` gives each field's default.
///
/// It is made of bools, integers, floats, enums without data, arrays, tuples and structs.
pub trait InputType: Serialize + DeserializeOwned + Default {}

impl<T: Serialize + DeserializeOwned + Default> InputType for T {}

/// An input type that cannot be carried, or a rule that does not fit it.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// A field that is not a fixed number of scalars.
    #[error(
        "the input's field `{field}` cannot be recorded, because {why}. An input is made of bools, \
         integers, floats, enums without data, arrays and structs: send anything else as a command"
    )]
    Unsupported {
        /// The field's path.
        field: String,
        /// What it is.
        why: String,
    },
    /// The type's own serde code failed.
    #[error("the input type cannot be recorded: {0}")]
    Value(#[from] ValueError),
    /// Bits or bounds for a field that is missing or of another type.
    #[error("the input's rules do not fit its type: {0}")]
    Rules(#[from] SchemaError),
}

/// What an input's type cannot say: the names of packed buttons, and bounds.
///
/// ```
/// use netinput_recorder::InputRules;
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Input { aim: [f32; 2], buttons: u8 }
///
/// let rules = InputRules::new().bits("buttons", ["jump", "fire"]).bounds("aim", -1.0..=1.0);
/// let schema = rules.schema::<Input>()?;
/// let names: Vec<_> = schema.lanes().iter().map(|lane| &lane.name).collect();
/// assert_eq!(names, ["aim[0]", "aim[1]", "buttons", "buttons.jump", "buttons.fire"]);
/// # Ok::<(), netinput_recorder::bridge::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct InputRules {
    bits: Vec<(String, Vec<String>)>,
    bounds: Vec<(String, Value, Value)>,
}

impl InputRules {
    /// No names and no bounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the bits of an integer, lowest first. An empty name passes over a bit.
    ///
    /// An input that is one bare integer is the field `input`.
    pub fn bits(mut self, field: &str, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.bits.push((field.into(), names.into_iter().map(Into::into).collect()));
        self
    }

    /// Bounds a number, or every number inside an array or a struct.
    ///
    /// A replay clamps to them, so the game must too, before it acts on an input.
    pub fn bounds<T: Into<Value>>(mut self, field: &str, range: RangeInclusive<T>) -> Self {
        let (min, max) = range.into_inner();
        self.bounds.push((field.into(), min.into(), max.into()));
        self
    }

    /// The fields of an input type, with these rules on them.
    pub fn schema<I: InputType>(&self) -> Result<Schema, InputError> {
        let mut fields = fields_of::<I>()?;
        let plain = Schema::new(fields.clone())?;
        for (name, bits) in &self.bits {
            let named = bits.iter().cloned().zip(0..=u8::MAX).filter(|(name, _)| !name.is_empty());
            fields[plain.lane(name)?.field].bits.extend(named);
        }
        for (name, min, max) in &self.bounds {
            let within = |field: &&mut Field| {
                let rest = field.name.strip_prefix(name.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            let mut bounded = fields.iter_mut().filter(within).peekable();
            if bounded.peek().is_none() {
                plain.lane(name)?;
            }
            for field in bounded {
                let [min, max] = [min, max].map(|bound| field.word(bound).map_err(SchemaError::from));
                (field.min, field.max) = (Some(min?), Some(max?));
            }
        }
        Ok(Schema::new(fields)?)
    }
}

fn unsupported(field: &str, why: impl ToString) -> InputError {
    InputError::Unsupported { field: field.into(), why: why.to_string() }
}

fn fields_of<I: InputType>() -> Result<Vec<Field>, InputError> {
    let leaves = flatten(&I::default())?;
    let field = |(name, kind): &(String, Option<Kind>)| Some(Field::new(name, kind.clone()?));
    let mut fields: Vec<_> = leaves.iter().filter_map(field).collect();
    let mut defaults = vec![Word(0); fields.len()];
    to_words(&I::default(), &mut defaults)?;
    let mut reader = Reader::new(&defaults);
    let read = I::deserialize(&mut reader);
    if read.is_err() || reader.count != fields.len() {
        let name = leaves.get(reader.count + reader.units).or(leaves.last()).map_or(WHOLE, |leaf| &leaf.0);
        let why = read.err().map_or("it is written and never read back".into(), |error| error.to_string());
        return Err(unsupported(name, why));
    }
    for (index, field) in fields.iter_mut().enumerate() {
        field.default = defaults[index];
        if let Kind::Enum(members) = &mut field.kind {
            *members = members_of::<I>(&defaults, index).map_err(|why| unsupported(&field.name, why))?;
        }
    }
    Ok(fields)
}

/// The path and the kind of each scalar of one input. A `()` has no kind, and an enum no members yet.
fn flatten(input: &impl Serialize) -> Result<Vec<(String, Option<Kind>)>, InputError> {
    let mut leaves = Vec::new();
    // For each struct or tuple that is open: its path, and for a tuple the next item's index.
    let mut open: Vec<(String, Option<usize>)> = Vec::new();
    let mut path = String::new();
    for (token, ..) in Camera::once(input)?.tokens() {
        match (token, open.last_mut()) {
            (Token::Key(key) | Token::Skipped(key), Some((parent, _))) if parent.is_empty() => {
                path = key.into()
            }
            (Token::Key(key) | Token::Skipped(key), Some((parent, _))) => path = format!("{parent}.{key}"),
            (_, Some((parent, Some(index)))) => {
                path = format!("{}[{index}]", if parent.is_empty() { WHOLE } else { parent });
                *index += 1;
            }
            _ => {}
        }
        let name = if path.is_empty() { WHOLE } else { &path };
        let mut add = |end: &str, kind| leaves.push((format!("{name}{end}"), Some(kind)));
        match token {
            Token::Bool => add("", Kind::Bool),
            Token::Int(16) | Token::UInt(16) => {
                add(".low", Kind::UInt(64));
                add(".high", if token == Token::Int(16) { Kind::Int(64) } else { Kind::UInt(64) });
            }
            Token::Int(bytes) => add("", Kind::Int(8 * bytes)),
            Token::UInt(bytes) => add("", Kind::UInt(8 * bytes)),
            Token::F32 => add("", Kind::F32),
            Token::F64 => add("", Kind::F64),
            Token::Char => add("", Kind::UInt(21)),
            Token::Member(_) => add("", Kind::Enum(Vec::new())),
            Token::Struct => open.push((path.clone(), None)),
            Token::Tuple => open.push((path.clone(), Some(0))),
            Token::Close => drop(open.pop()),
            Token::Unit => leaves.push((name.into(), None)),
            Token::Key(_) => {}
            Token::None | Token::Some => return Err(unsupported(name, "it is an `Option`")),
            Token::Text => return Err(unsupported(name, "it is text")),
            Token::Variant(_) => return Err(unsupported(name, "it is an enum with data")),
            Token::Skipped(_) => return Err(unsupported(name, "it is not always serialized")),
            Token::Map => return Err(unsupported(name, "it is a map, or has a flattened field")),
            Token::Bytes | Token::List | Token::More | Token::Set | Token::Entry | Token::CloseUnordered => {
                return Err(unsupported(name, "its length is not fixed"));
            }
        }
    }
    Ok(leaves)
}

/// Serde lists an enum's members only mixed with their aliases, so each index is tried in turn.
fn members_of<I: InputType>(defaults: &[Word], field: usize) -> Result<Vec<(String, i64)>, &'static str> {
    let mut words = defaults.to_vec();
    let mut members = Vec::new();
    loop {
        words[field] = Word(members.len() as u64);
        let mut reader = Reader::new(&words);
        let input = match I::deserialize(&mut reader) {
            Ok(input) => input,
            Err(_) if reader.met_data => return Err("it is an enum with data"),
            Err(_) => return Ok(members),
        };
        let snapshot = Camera::once(&input).map_err(|_| "one of its members is not serialized")?;
        let mut scalars = snapshot.tokens().flat_map(|(token, data, _)| {
            let words = if token == Token::Unit { 0 } else { token.width().div_ceil(8) };
            std::iter::repeat_n((token, data as usize), words)
        });
        match scalars.nth(field) {
            Some((Token::Member(name), index)) if index == members.len() => {
                members.push((name.into(), index as i64));
            }
            // `#[serde(other)]` takes every index past the last.
            Some((Token::Member(name), _)) if members.iter().any(|member| member.0 == name) => {
                return Ok(members);
            }
            _ => return Err("its members are not numbered alike when written and when read"),
        }
    }
}
