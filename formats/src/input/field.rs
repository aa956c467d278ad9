//! One scalar of an input: its type, its default and its bounds.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::spelling::Spelling;
use crate::devices::Control;
use crate::{Value, is_default, text};

/// The bits of one field's value, read according to its [`Kind`].
///
/// A bool is 0 or 1, a signed integer or an enum is sign-extended, and a float is its IEEE bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Word(pub u64);

impl Word {
    /// Read as a bool.
    #[inline]
    pub fn bool(self) -> bool {
        self.0 != 0
    }

    /// Read as a signed integer or an enum's value.
    #[inline]
    pub fn int(self) -> i64 {
        self.0 as i64
    }

    /// Read as a 32-bit float.
    #[inline]
    pub fn f32(self) -> f32 {
        f32::from_bits(self.0 as u32)
    }

    /// Read as a 64-bit float.
    #[inline]
    pub fn f64(self) -> f64 {
        f64::from_bits(self.0)
    }
}

macro_rules! word_from {
    ($($type:ty => $bits:expr),*) => {$(
        impl From<$type> for Word {
            #[inline]
            fn from(value: $type) -> Self {
                Self($bits(value) as u64)
            }
        }
    )*};
}
word_from!(bool => u8::from, i32 => i64::from, i64 => i64::cast_unsigned, f32 => f32::to_bits, f64 => f64::to_bits);

/// The type of a field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Held or not.
    Bool,
    /// A signed integer of this many bits, from 1 to 64.
    Int(u8),
    /// An unsigned integer of this many bits, from 1 to 64.
    UInt(u8),
    /// A 32-bit float.
    F32,
    /// A 64-bit float.
    F64,
    /// Named members and their values. As sent, it can hold a value that is no member.
    Enum(Vec<(String, i64)>),
}

/// A value that a field cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("`{}` takes {expected}, not {found}", text::printable(field))]
pub struct BadValue {
    pub(super) field: String,
    pub(super) expected: String,
    pub(super) found: Value,
}

impl Kind {
    /// A word as a value: an enum's member by name, and one that is no member by number.
    pub fn value(&self, word: Word) -> Value {
        match self {
            Self::Bool => Value::Bool(word.bool()),
            Self::Int(_) => Value::Int(word.int()),
            Self::UInt(_) => word.0.into(),
            Self::F32 => Value::F32(word.f32()),
            Self::F64 => Value::F64(word.f64()),
            Self::Enum(members) => members
                .iter()
                .find(|member| member.1 == word.int())
                .map_or(Value::Int(word.int()), |member| member.0.as_str().into()),
        }
    }

    /// A value as a word, if it fits. An integer is accepted for a float or an enum.
    pub fn word(&self, value: &Value) -> Option<Word> {
        let word = match (self, value) {
            (Self::Bool, &Value::Bool(held)) => held.into(),
            (Self::F32, &Value::F32(float)) => float.into(),
            (Self::F32, _) => (value.as_f64()? as f32).into(),
            (Self::F64, _) => value.as_f64()?.into(),
            (Self::Enum(members), Value::Text(name)) => members.iter().find(|m| m.0 == *name)?.1.into(),
            (Self::Int(_) | Self::Enum(_), &Value::Int(int)) => int.into(),
            (Self::UInt(_), &Value::Int(int)) => Word(u64::try_from(int).ok()?),
            (Self::UInt(_), &Value::UInt(int)) => Word(int),
            _ => return None,
        };
        self.holds(word).then_some(word)
    }

    /// Whether these bits are a value of this type. NaN, and an enum value that is no member, are.
    pub fn holds(&self, word: Word) -> bool {
        let spare = |bits: u8| 64 - u32::from(bits.clamp(1, 64));
        match *self {
            Self::Bool => word.0 <= 1,
            Self::Int(bits) => word.int() << spare(bits) >> spare(bits) == word.int(),
            Self::UInt(bits) => word.0.leading_zeros() >= spare(bits),
            Self::F32 => word.0 >> 32 == 0,
            Self::F64 | Self::Enum(_) => true,
        }
    }

    /// A word as a number to plot.
    pub fn number(&self, word: Word) -> f64 {
        match self {
            Self::Bool | Self::UInt(_) => word.0 as f64,
            Self::Int(_) | Self::Enum(_) => word.int() as f64,
            Self::F32 => word.f32().into(),
            Self::F64 => word.f64(),
        }
    }

    /// Orders two words as numbers. A NaN has no order.
    pub fn compare(&self, a: Word, b: Word) -> Option<Ordering> {
        match self {
            Self::Bool | Self::UInt(_) => Some(a.0.cmp(&b.0)),
            Self::Int(_) | Self::Enum(_) => Some(a.int().cmp(&b.int())),
            Self::F32 | Self::F64 => self.number(a).partial_cmp(&self.number(b)),
        }
    }

    /// Whether it is `F32` or `F64`.
    pub fn is_float(&self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(32) => f.write_str("int"),
            Self::Int(bits) => write!(f, "int{bits}"),
            Self::UInt(bits) => write!(f, "uint{bits}"),
            Self::F32 => f.write_str("float"),
            Self::F64 => f.write_str("double"),
            Self::Enum(members) => {
                let names: Vec<_> = members.iter().map(|member| text::printable(&member.0)).collect();
                write!(f, "enum {{{}}}", names.join(", "))
            }
        }
    }
}

/// One scalar of an input or a command. Vectors and structs are flattened: `move.x`, `keys[2]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "FieldText", into = "FieldText")]
pub struct Field {
    /// The path of the scalar.
    pub name: String,
    /// Its type.
    pub kind: Kind,
    /// What it holds until it is set, and what repair puts in place of a bad value.
    pub default: Word,
    /// The lowest value that bounds let through.
    pub min: Option<Word>,
    /// The highest value that bounds let through.
    pub max: Option<Word>,
    /// Names for bits of an integer, with their positions. Each behaves as a bool, `field.name`.
    pub bits: Vec<(String, u8)>,
    /// The control that the field carries, where the match reads `Devices`.
    pub control: Option<Control>,
    /// How a log wrote its floats, which is how its game is given them.
    pub spelling: Spelling,
}

impl Field {
    /// A field that defaults to zero and has no bounds.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: name.into(),
            kind,
            default: Word(0),
            min: None,
            max: None,
            bits: Vec::new(),
            control: None,
            spelling: Spelling::default(),
        }
    }

    /// The word, or the bound that it is past.
    #[inline]
    pub fn bound(&self, word: Word) -> Word {
        let past =
            |bound: Option<Word>, side| bound.filter(|&bound| self.kind.compare(word, bound) == Some(side));
        past(self.min, Ordering::Less).or_else(|| past(self.max, Ordering::Greater)).unwrap_or(word)
    }

    /// A value as a word of this field.
    pub fn word(&self, value: &Value) -> Result<Word, BadValue> {
        self.kind.word(value).ok_or_else(|| BadValue {
            field: self.name.clone(),
            expected: self.kind.to_string(),
            found: value.clone(),
        })
    }
}

/// A field as a trace writes it, with values that a person can read.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Field", deny_unknown_fields)]
struct FieldText {
    name: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    min: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max: Option<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    bits: Vec<(String, u8)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    control: Option<Control>,
    #[serde(default, skip_serializing_if = "is_default")]
    spelling: Spelling,
}

impl From<Field> for FieldText {
    fn from(Field { name, kind, default, min, max, bits, control, spelling }: Field) -> Self {
        let default = Some(default).filter(|word| word.0 != 0);
        let [default, min, max] = [default, min, max].map(|word| word.map(|word| kind.value(word)));
        Self { name, kind, default, min, max, bits, control, spelling }
    }
}

impl TryFrom<FieldText> for Field {
    type Error = BadValue;
    fn try_from(text: FieldText) -> Result<Self, BadValue> {
        let field = Self::new(text.name, text.kind);
        let [default, min, max] =
            [text.default, text.min, text.max].map(|value| value.map(|value| field.word(&value)).transpose());
        let default = default?.unwrap_or_default();
        Ok(Self {
            default,
            min: min?,
            max: max?,
            bits: text.bits,
            control: text.control,
            spelling: text.spelling,
            ..field
        })
    }
}
