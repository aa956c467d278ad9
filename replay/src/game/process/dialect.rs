//! How inputs and values are spelt in requests and replies.

use netinput_formats::input::{Command, Schema, Word};
use netinput_formats::log::Layout;
use netinput_formats::state::Plain;
use netinput_formats::{Tick, Value, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::messages::CommandText;

pub(super) enum Dialect {
    /// The JSON that the game would write in a log.
    Plain(Box<Layout>),
    /// Between two programs built on netinput: an input is its words, and a value is RON in a
    /// string. JSON would lose a float's width and NaN, which a desync search must see.
    Native,
}

/// An input on its way to the game.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Spelt<'a> {
    Nested(Plain),
    Words(&'a [Word]),
}

impl Dialect {
    pub fn spell_input<'a>(&self, input: &'a [Word]) -> Spelt<'a> {
        match self {
            Self::Plain(layout) => Spelt::Nested(Plain(layout.nest(input))),
            Self::Native => Spelt::Words(input),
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
            (Self::Native, Value::List(words)) => fitting(words.iter().filter_map(word).collect(), schema),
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

/// The words, if they are an input of this schema.
pub(super) fn fitting(input: Vec<Word>, schema: &Schema) -> Result<Vec<Word>, String> {
    let fields = schema.fields();
    let fits =
        input.len() == fields.len() && fields.iter().zip(&input).all(|(field, &word)| field.kind.holds(word));
    if fits { Ok(input) } else { Err("the input's words do not fit its fields".into()) }
}

/// RON counts several levels for each of a [`Value`]'s.
fn ron_options() -> ron::Options {
    ron::Options::default().with_recursion_limit(9 * limits::NESTING)
}

pub(super) fn to_ron(value: &impl Serialize) -> Result<String, String> {
    ron_options().to_string(value).map_err(|error| error.to_string())
}

pub(super) fn from_ron<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    ron_options().from_str(text).map_err(|error| error.to_string())
}
