//! Matching a trace's input with today's by name, so that one new button voids no trace.

use netinput_formats::input::{Lane, Schema, Word};

/// Turns inputs of the recorded schema into inputs of the current one.
#[derive(Clone, Debug)]
pub struct InputMap {
    /// The recorded lane and the current one, for each name that both have. None if nothing moved.
    pairs: Option<Vec<(Lane, Lane)>>,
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
            missing.map(|lane| lane.name.clone()).collect()
        };
        let pair = |lane: &Lane| Some((recorded.find(&lane.name)?.clone(), lane.clone()));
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
        for (from, to) in pairs {
            let field = &self.current.fields()[to.field];
            let mut word = match from.kind == to.kind {
                true => from.get(recorded),
                false => to.kind.word(&from.value(recorded)).unwrap_or(to.of(field.default)),
            };
            if to.bit.is_none() {
                // A named bit goes by its own name, which may have moved, or be new.
                let named = field.bits.iter().fold(0, |mask, bit| mask | 1 << bit.1);
                word.0 = word.0 & !named | field.default.0 & named;
            }
            self.current.put(&mut self.input, to, word);
        }
        &self.input
    }
}
