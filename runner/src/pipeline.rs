//! What every input goes through before the match reads it: repair, bounds and `Sanitize`.
//!
//! The last step, edges, compares two ticks, and is [`Frame::down`](netinput_formats::input::Frame::down).

use std::cmp::Ordering;
use std::fmt;

use netinput_formats::Value;
use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::input::{Command, CommandSchema, Field, Kind, Lane, Schema, Word};

use crate::game::{Game, GameError};

/// A point along the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// As `Sample` or the network gave it.
    Sent,
    /// With NaNs, infinities and bad enums replaced.
    Repaired,
    /// Within the declared bounds.
    Bounded,
    /// After the game's `Sanitize`: what the match reads.
    #[default]
    Sanitized,
}

impl Stage {
    /// The stages in order.
    pub const ALL: [Self; 4] = [Self::Sent, Self::Repaired, Self::Bounded, Self::Sanitized];
}

/// Why a stage changed a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// A NaN or an infinity became the default.
    NotFinite,
    /// An enum value that is no member became the default.
    NoMember,
    /// A stick or a trigger was outside its range.
    DeviceRange,
    /// It was below this bound.
    Min(Value),
    /// It was above this bound.
    Max(Value),
    /// The game's `Sanitize` changed it.
    Sanitize,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite => f.write_str("not finite"),
            Self::NoMember => f.write_str("not a member"),
            Self::DeviceRange => f.write_str("device range"),
            Self::Min(bound) => write!(f, "min {bound}"),
            Self::Max(bound) => write!(f, "max {bound}"),
            Self::Sanitize => f.write_str("Sanitize"),
        }
    }
}

/// One input at every stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stages([Vec<Word>; 4]);

impl Stages {
    /// Takes an input through the pipeline, keeping each stage.
    pub fn of(game: &mut dyn Game, sent: &[Word]) -> Result<Self, GameError> {
        let mut stages = Stage::ALL.map(|_| sent.to_vec());
        for (input, stage) in stages.iter_mut().zip(Stage::ALL) {
            run(game, input, stage)?;
        }
        Ok(Self(stages))
    }

    /// The input at a stage.
    pub fn at(&self, stage: Stage) -> &[Word] {
        &self.0[stage as usize]
    }

    /// The rule by which a stage changed a lane, if it did.
    pub fn rule(&self, schema: &Schema, lane: &Lane, stage: Stage) -> Option<Rule> {
        let before = &self.0[(stage as usize).checked_sub(1)?];
        if lane.get(before) == lane.get(self.at(stage)) {
            return None;
        }
        let field = &schema.fields()[lane.field];
        let after = self.at(stage)[lane.field];
        Some(match stage {
            Stage::Repaired if !field.kind.is_float() => Rule::NoMember,
            Stage::Repaired if device_range(field).is_some() => Rule::DeviceRange,
            Stage::Repaired => Rule::NotFinite,
            Stage::Bounded if field.kind.compare(before[lane.field], after) == Some(Ordering::Less) => {
                Rule::Min(field.kind.value(after))
            }
            Stage::Bounded => Rule::Max(field.kind.value(after)),
            Stage::Sent | Stage::Sanitized => Rule::Sanitize,
        })
    }
}

/// Takes an input as it was sent through the pipeline, as far as a stage.
#[inline]
pub fn run(game: &mut dyn Game, input: &mut [Word], until: Stage) -> Result<(), GameError> {
    mend(&game.interface().input, input, until);
    if until == Stage::Sanitized { game.sanitize(input) } else { Ok(()) }
}

/// The steps that need no game: repair and bounds, as far as a stage.
#[inline]
pub fn mend(schema: &Schema, input: &mut [Word], until: Stage) {
    for (field, word) in schema.doubtful(input) {
        if until >= Stage::Repaired {
            *word = repair(field, *word);
        }
        if until >= Stage::Bounded {
            *word = field.bound(*word);
        }
    }
}

/// A command after repair and bounds. None if it has a name that the game does not declare.
pub fn mend_command(declared: &[CommandSchema], command: &Command) -> Option<Command> {
    if command.name.is_empty() {
        return Some(command.clone());
    }
    let schema = &declared.iter().find(|declared| declared.name == command.name)?.fields;
    let mut words = schema.from_value(&command.value);
    mend(schema, &mut words, Stage::Bounded);
    Some(Command { value: schema.to_value(&words), name: command.name.clone(), ..*command })
}

#[inline]
fn device_range(field: &Field) -> Option<(f32, f32)> {
    match field.control.map(Control::kind)? {
        ControlKind::Stick => Some((-1.0, 1.0)),
        ControlKind::Trigger => Some((0.0, 1.0)),
        _ => None,
    }
}

/// The word itself if it is sound, and otherwise what repair puts in its place.
#[inline]
pub fn repair(field: &Field, word: Word) -> Word {
    let sound = match &field.kind {
        Kind::F32 => match device_range(field) {
            Some((low, high)) if !word.f32().is_nan() => return word.f32().clamp(low, high).into(),
            _ => word.f32().is_finite(),
        },
        Kind::F64 => word.f64().is_finite() || field.spelling.non_finite.is_some(),
        Kind::Enum(members) => members.iter().any(|member| member.1 == word.int()),
        Kind::Bool | Kind::Int(_) | Kind::UInt(_) => true,
    };
    if sound { word } else { field.default }
}
