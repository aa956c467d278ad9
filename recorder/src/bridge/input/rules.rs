//! The schema of a game's input type, with what the type itself cannot say.

use std::ops::RangeInclusive;

use netinput_formats::Value;
use netinput_formats::input::{Schema, SchemaError};

use super::error::InputError;
use super::layout::{InputLayout, InputType};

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

    /// Bounds a number, or every number inside an array, a struct, an `Option` or an enum.
    ///
    /// A replay clamps to them, so the game must too, before it acts on an input.
    pub fn bounds<T: Into<Value>>(mut self, field: &str, range: RangeInclusive<T>) -> Self {
        let (min, max) = range.into_inner();
        self.bounds.push((field.into(), min.into(), max.into()));
        self
    }

    /// The fields of an input type, with these rules on them.
    pub fn schema<I: InputType>(&self) -> Result<Schema, InputError> {
        let layout = InputLayout::of::<I>()?;
        let mut fields = layout.fields.clone();
        let plain = Schema::new(fields.clone())?;
        for (name, bits) in &self.bits {
            let named = bits.iter().cloned().zip(0..=u8::MAX).filter(|(name, _)| !name.is_empty());
            fields[plain.lane(name)?.field].bits.extend(named);
        }
        for (name, min, max) in &self.bounds {
            let is_within = |path: &str| {
                let rest = path.strip_prefix(name.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            let numbers = fields.iter_mut().enumerate().filter(|(index, _)| !layout.picks_case(*index));
            let mut bounded = numbers.filter(|(_, field)| is_within(&field.name)).peekable();
            if bounded.peek().is_none() {
                plain.lane(name)?;
            }
            for (_, field) in bounded {
                field.min = Some(field.word(min).map_err(SchemaError::from)?);
                field.max = Some(field.word(max).map_err(SchemaError::from)?);
            }
        }
        Ok(Schema::new(fields)?)
    }
}
