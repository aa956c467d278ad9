//! The values that a player could send in an input or a command.

use std::collections::BTreeSet;

use fastrand::Rng;
use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::input::{Field, Kind, Lane, Schema, Word};

/// The different values that are remembered of each field.
const MOST_SEEN: usize = 256;
/// A number that was seen with this many values is taken to have those between them too.
const DENSE: usize = 16;
/// How far a wide integer with no bounds goes, unless the traces go further.
const WIDE_INTEGER: f64 = 255.0;
const SCREEN_PIXELS: f64 = 1280.0;

/// What may be put in each part of a schema.
pub(super) struct Values {
    schema: Schema,
    choices: Vec<Choice>,
    /// The input of a player who touches nothing.
    pub at_rest: Vec<Word>,
}

/// What may be put in one lane.
struct Choice {
    lane: Lane,
    /// Values that are known to be of use: an enum's members, or those that the traces have.
    listed: Vec<Word>,
    /// The lowest and highest number, where any between them will do.
    range: Option<(f64, f64)>,
}

impl Values {
    /// A game that declares a schema takes all that its types and bounds allow. Where the schema was only
    /// worked out from a log, the inputs that were `seen` are all that is known of it.
    pub fn new<'a>(schema: &Schema, is_declared: bool, seen: impl Iterator<Item = &'a [Word]>) -> Self {
        let mut by_field = vec![BTreeSet::new(); schema.fields().len()];
        for input in seen {
            for ((words, word), field) in by_field.iter_mut().zip(input).zip(schema.fields()) {
                if words.len() < MOST_SEEN && field.kind.number(*word).is_finite() {
                    words.insert(field.bound(*word).0);
                }
            }
        }
        let rest = |(field, words): (&Field, &BTreeSet<u64>)| match words.first() {
            Some(&other) if !is_declared && !words.contains(&field.default.0) => Word(other),
            _ => field.default,
        };
        let at_rest = schema.fields().iter().zip(&by_field).map(rest).collect();
        let is_whole = |lane: &&Lane| lane.bit.is_some() || schema.fields()[lane.field].bits.is_empty();
        let choice = |lane: &Lane| {
            let seen = by_field[lane.field].iter().map(|&word| Word(word)).collect();
            Choice::new(lane, &schema.fields()[lane.field], is_declared, seen)
        };
        let mut choices: Vec<Choice> = schema.lanes().iter().filter(is_whole).map(choice).collect();
        choices.retain(|choice| choice.range.is_some() || choice.listed.len() > 1);
        Self { schema: schema.clone(), choices, at_rest }
    }

    /// Whether nothing in it can change.
    pub fn is_fixed(&self) -> bool {
        self.choices.is_empty()
    }

    /// Gives another value to the lane that any number picks.
    pub fn change_one(&self, lane: usize, input: &mut [Word], rng: &mut Rng) {
        let Some(choice) = self.choices.get(lane % self.choices.len().max(1)) else { return };
        let held = choice.lane.get(input);
        let word = std::iter::repeat_with(|| choice.pick(rng)).take(8).find(|&word| word != held);
        self.schema.put(input, &choice.lane, word.unwrap_or(held));
    }

    /// Gives each lane any value, with some chance.
    pub fn change_many(&self, input: &mut [Word], chance: f32, rng: &mut Rng) {
        for choice in &self.choices {
            if rng.f32() < chance {
                self.schema.put(input, &choice.lane, choice.pick(rng));
            }
        }
    }

    /// A command's value, with anything in each field.
    pub fn any_command(&self, rng: &mut Rng) -> netinput_formats::Value {
        let mut words = self.at_rest.clone();
        self.change_many(&mut words, 1.0, rng);
        self.schema.to_value(&words)
    }
}

impl Choice {
    fn new(lane: &Lane, field: &Field, is_declared: bool, seen: Vec<Word>) -> Self {
        let numbers = seen.iter().map(|&word| field.kind.number(word));
        let seen_range = numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max));
        let (listed, range) = match &lane.kind {
            Kind::Bool => (vec![false.into(), true.into()], None),
            Kind::Enum(members) if is_declared => {
                (members.iter().map(|member| member.1.into()).collect(), None)
            }
            Kind::Enum(_) => (seen, None),
            _ if is_declared => (seen, Some(declared_range(field, seen_range))),
            _ if seen.len() >= DENSE => (seen, seen_range),
            _ => (seen, None),
        };
        Self { lane: lane.clone(), listed, range }
    }

    fn pick(&self, rng: &mut Rng) -> Word {
        let range = self.range.filter(|_| self.listed.len() < 2 || rng.u8(..4) > 0);
        let Some((low, high)) = range else { return rng.choice(&self.listed).copied().unwrap_or_default() };
        let kind = &self.lane.kind;
        let spare = if kind.is_float() { 0.0 } else { 1.0 };
        let share = rng.f64();
        let anywhere = low * (1.0 - share) + (high + spare) * share;
        // Ends, zero and round numbers are what keys and pads give, and what a game's rules single out.
        let number = match rng.u8(..8) {
            _ if !kind.is_float() && high - low < DENSE as f64 => anywhere,
            0 => low,
            1 => high,
            2 => 0.0,
            3 | 4 if kind.is_float() => (anywhere * 2.0).round() / 2.0,
            3 => f64::from(rng.i8(if low < 0.0 { -8 } else { 0 }..=8)),
            4 => f64::from(1 << rng.u32(..=(high.max(1.0) as u32).ilog2().min(30))),
            _ => anywhere,
        };
        let number = number.clamp(low, high) + 0.0;
        match kind {
            Kind::F32 => (number as f32).into(),
            Kind::F64 => number.into(),
            Kind::UInt(_) => Word(number as u64),
            _ => (number.floor() as i64).into(),
        }
    }
}

/// A number's bounds. A missing one is what a pad could give, or what was seen if that is further out.
fn declared_range(field: &Field, seen: Option<(f64, f64)>) -> (f64, f64) {
    let size = |bits: u8| 2_f64.powi(bits.into());
    let whole_type = match field.kind {
        Kind::Int(bits) => (-size(bits - 1), size(bits - 1) - 1.0),
        Kind::UInt(bits) => (0.0, size(bits) - 1.0),
        _ => (f64::MIN, f64::MAX),
    };
    let (low, high) = match field.kind {
        Kind::UInt(..=16) => whole_type,
        Kind::Int(_) | Kind::UInt(_) => (-WIDE_INTEGER, WIDE_INTEGER),
        _ if field.control.map(Control::kind) == Some(ControlKind::Position) => (0.0, SCREEN_PIXELS),
        _ => (-1.0, 1.0),
    };
    let width = high - low;
    let (low, high) = seen.map_or((low, high), |seen| (low.min(seen.0), high.max(seen.1)));
    let (low, high) = match [field.min, field.max].map(|bound| bound.map(|word| field.kind.number(word))) {
        [Some(min), Some(max)] => (min, max),
        [Some(min), None] => (min, if high > min { high } else { min + width }),
        [None, Some(max)] => (if low < max { low } else { max - width }, max),
        [None, None] => (low, high),
    };
    (low.max(whole_type.0), high.min(whole_type.1))
}
