//! How inputs and values are spelt in requests and replies.

use netinput_formats::input::{Command, Schema, Word};
use netinput_formats::log::Layout;
use netinput_formats::state::Plain;
use netinput_formats::{Tick, Value, limits};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::messages::CommandText;

pub(super) enum Dialect {
    /// The JSON that the game would write in a log.
    Plain(Box<Layout>),
    /// Between two programs built on netinput: an input is its words, and a value is RON in a
    /// string. JSON would lose a float's width and NaN, which a desync search must see.
    Native,
}

/// An input on its way to the game.
pub(super) enum Spelt<'a> {
    Nested(Plain),
    /// The index and the word of each field that is not as it was `before`, all in one list.
    Words {
        input: &'a [Word],
        before: &'a [Word],
    },
}

impl Serialize for Spelt<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Nested(ref input) => input.serialize(out),
            Self::Words { input, before } => {
                let changed =
                    input.iter().enumerate().filter(|&(field, word)| before.get(field) != Some(word));
                out.collect_seq(changed.flat_map(|(field, word)| [field as u64, word.0]))
            }
        }
    }
}

impl Dialect {
    pub fn spell_input<'a>(&self, input: &'a [Word]) -> Spelt<'a> {
        self.spell_change(input, &[])
    }

    /// An input for a slot that the game knows to be holding `before`.
    pub fn spell_change<'a>(&self, input: &'a [Word], before: &'a [Word]) -> Spelt<'a> {
        match self {
            Self::Plain(layout) => Spelt::Nested(Plain(layout.nest(input))),
            Self::Native => Spelt::Words { input, before },
        }
    }

    pub fn read_input(&self, input: &Value, schema: &Schema) -> Result<Vec<Word>, String> {
        let word = |value: &Value| match *value {
            Value::Int(bits) => Some(Word::from(bits)),
            Value::UInt(bits) => Some(Word(bits)),
            _ => None,
        };
        match (self, input) {
            (Self::Plain(layout), _) => layout.flatten(input).map_err(|error| error.to_string()),
            (Self::Native, Value::List(words)) => {
                whole_input(&words.iter().filter_map(word).collect::<Vec<_>>(), schema)
            }
            (Self::Native, _) => Err("a native input is a list of words".into()),
        }
    }

    pub fn spell(&self, value: &Value) -> Result<Plain, String> {
        Ok(Plain(if let Self::Native = self { Value::Text(to_ron(value)?) } else { value.clone() }))
    }

    pub fn read(&self, Plain(spelt): Plain) -> Result<Value, String> {
        let value = match (self, spelt) {
            (Self::Native, Value::Text(text)) => from_ron(&text)?,
            (_, plain) => plain,
        };
        match value.depth() > limits::NESTING {
            true => Err(format!("it nests deeper than the limit of {}", limits::NESTING)),
            false => Ok(value),
        }
    }

    pub fn spell_commands(&self, commands: &[Command]) -> Result<Vec<CommandText>, String> {
        let spell = |Command { player, name, value, .. }: &Command| {
            Ok(CommandText { player: *player, name: name.clone(), value: self.spell(value)? })
        };
        commands.iter().map(spell).collect()
    }

    pub fn read_commands(&self, tick: Tick, commands: Vec<CommandText>) -> Result<Vec<Command>, String> {
        let read = |CommandText { player, name, value }| {
            Ok(Command { tick, player, name, value: self.read(value)? })
        };
        commands.into_iter().map(read).collect()
    }
}

/// Sets the fields that a [native list](Spelt::Words) names.
pub(super) fn apply(list: &[Word], schema: &Schema, input: &mut [Word]) -> Result<(), String> {
    for &[Word(field), word] in list.as_chunks().0 {
        if !schema.fields().get(field as usize).is_some_and(|field| field.kind.holds(word)) {
            return Err(format!("the input has no field {field} that holds {}", word.0));
        }
        input[field as usize] = word;
    }
    Ok(())
}

/// The defaults, with the fields that a native list names.
pub(super) fn whole_input(list: &[Word], schema: &Schema) -> Result<Vec<Word>, String> {
    let mut input = schema.defaults();
    apply(list, schema, &mut input).map(|()| input)
}

/// RON counts several levels for each of a [`Value`]'s.
fn ron_options() -> ron::Options {
    netinput_formats::ron_text::reading()
}

pub(super) fn to_ron(value: &impl Serialize) -> Result<String, String> {
    ron_options().to_string(value).map_err(|error| error.to_string())
}

pub(super) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron_options().from_str(text).map_err(|error| error.to_string())
}
