//! Values that no honest player sends, to watch the pipeline mend them.

use netinput_formats::input::{Field, Kind, Word};

/// A way for a value to be bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hostile {
    /// A float that is NaN.
    NotANumber,
    /// A float that is infinite.
    Infinity,
    /// A number far above any bound.
    TooHigh,
    /// A number far below any bound.
    TooLow,
    /// An enum value that is no member.
    NoMember,
}

impl Hostile {
    /// Every way.
    pub const ALL: [Self; 5] =
        [Self::NotANumber, Self::Infinity, Self::TooHigh, Self::TooLow, Self::NoMember];

    /// Its name, for people.
    pub fn label(self) -> &'static str {
        ["NaN", "Infinity", "Too high", "Too low", "No member"][self as usize]
    }

    /// Such a value for a field, if its type has one.
    pub fn word(self, field: &Field) -> Option<Word> {
        let far = |bound: Option<Word>, sign: f64| {
            sign * 1000.0 * bound.map_or(1.0, |bound| field.kind.number(bound).abs().max(1.0))
        };
        let number = match self {
            Self::NotANumber => f64::NAN,
            Self::Infinity => f64::INFINITY,
            Self::TooHigh => far(field.max, 1.0),
            Self::TooLow => far(field.min, -1.0),
            Self::NoMember => {
                let Kind::Enum(members) = &field.kind else { return None };
                return (99..).find(|&value| members.iter().all(|member| member.1 != value)).map(Word::from);
            }
        };
        match field.kind {
            Kind::F32 => Some((number as f32).into()),
            Kind::F64 => Some(number.into()),
            Kind::Int(bits) if number.is_finite() => {
                Some((number as i64).clamp(i64::MIN >> (64 - bits), i64::MAX >> (64 - bits)).into())
            }
            Kind::UInt(bits) if self == Self::TooHigh => {
                Some(Word((number as u64).min(u64::MAX >> (64 - bits))))
            }
            _ => None,
        }
    }
}
