//! Matching a trace's input with today's by name, so that one new button voids no trace.

use netinput_formats::input::{Lane, Schema, Spelling, Word};

/// Turns inputs of the recorded schema into inputs of the current one.
#[derive(Clone, Debug)]
pub struct InputMap {
    /// For each name that both have: the recorded lane, the current one, and the bits of it that
    /// both give a name. None if nothing moved.
    pairs: Option<Vec<(Lane, Lane, u64)>>,
    current: Schema,
    input: Vec<Word>,
    /// Fields that the trace lacks. They take their defaults.
    pub added: Vec<String>,
    /// Fields that the game no longer has. They are left out.
    pub removed: Vec<String>,
}

impl InputMap {
    /// Matches two schemas.
    pub fn new(recorded: &Schema, current: &Schema) -> Self {
        let only_in = |these: &Schema, those: &Schema| {
            let missing = these.lanes().iter().filter(|lane| those.find(&lane.name).is_none());
            // A bit that the other has, with no name, is carried by its whole field.
            let unnamed = |lane: &Lane| {
                let other = those.find(&these.fields()[lane.field].name).zip(lane.bit);
                other.is_some_and(|(whole, bit)| named_bits(those, whole) >> bit & 1 == 0)
            };
            missing
                .filter(|lane| !unnamed(lane) && !Spelling::is_held_by(&lane.name))
                .map(|lane| lane.name.clone())
                .collect()
        };
        let pair = |lane: &Lane| {
            let from = recorded.find(&lane.name)?;
            Some((from.clone(), lane.clone(), named_bits(recorded, from) & named_bits(current, lane)))
        };
        Self {
            pairs: (recorded.lanes() != current.lanes())
                .then(|| current.lanes().iter().filter_map(pair).collect()),
            current: current.clone(),
            input: current.defaults(),
            added: only_in(current, recorded),
            removed: only_in(recorded, current),
        }
    }

    /// A recorded input as the current game takes it. A value that no longer fits takes the default.
    #[inline]
    pub fn convert<'a>(&'a mut self, recorded: &'a [Word]) -> &'a [Word] {
        let Some(pairs) = &self.pairs else { return recorded };
        for (from, to, named) in pairs {
            let field = &self.current.fields()[to.field];
            let mut word = match from.kind == to.kind {
                true => from.get(recorded),
                false => to.kind.word(&from.value(recorded)).unwrap_or(to.of(field.default)),
            };
            if to.bit.is_none() {
                // A named bit goes by its own name, which may have moved, or be new.
                word.0 = word.0 & !named | field.default.0 & named;
            }
            self.current.put(&mut self.input, to, word);
        }
        &self.input
    }
}

/// The bits of a lane's field that have names.
fn named_bits(schema: &Schema, lane: &Lane) -> u64 {
    schema.fields()[lane.field].bits.iter().fold(0, |mask, bit| mask | 1 << bit.1)
}
