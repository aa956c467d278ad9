//! How inputs and values are spelt in requests and replies.

use netinput_formats::input::{Command, Schema, Word};
use netinput_formats::log::{JsonReader, Layout, tagged};
use netinput_formats::state::StateRules;
use netinput_formats::trace::GameIdentity;
use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Slot, Tick, Value, limits};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::exact::{Exact, Verbatim};
use super::marks::{for_each_part, mark, unmark};
use super::messages::CommandText;
use super::who::Who;

pub(super) enum Dialect {
    /// The JSON that the game would write in a log.
    Plain(Box<OwnJson>),
    /// Between two programs built on netinput: an input is its words, and a value is RON in a
    /// string, or [marked](super::marks) JSON. Plain JSON would lose a float's width, which a desync
    /// search must see.
    Native,
}

/// How one game writes its inputs and its players.
pub(super) struct OwnJson {
    layout: Layout,
    /// How the game names each slot, by [`Slot::index`].
    names: Vec<Who>,
    /// A log that was imported in format 1 had its integers past 64 bits made floats, so a reply does too.
    rounded_integers: bool,
    /// The numbers in requests are tagged strings.
    is_tagged: bool,
}

/// An input on its way to the game.
pub(super) enum Spelt<'a> {
    Nested(Verbatim),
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
    pub fn plain(layout: Layout, ids: &PlayerIds, game: &GameIdentity, is_tagged: bool) -> Self {
        let names = Slot::all().map(|slot| Who::new(slot, ids, game.quoted_ids)).collect();
        let rounded_integers = game.state_rules == StateRules::Format1;
        Self::Plain(
            OwnJson { layout: layout.with_tags(is_tagged), names, rounded_integers, is_tagged }.into(),
        )
    }

    /// A slot where it is a value.
    pub fn who(&self, slot: impl Into<Slot>) -> Who {
        let who = self.key(slot);
        let id = match (self, &who) {
            (Self::Plain(own), &Who::Number(id)) if own.is_tagged => Value::from(id),
            (Self::Plain(own), Who::Text(id)) if own.is_tagged => Value::from(&**id),
            _ => return who,
        };
        if let Value::Text(text) = tagged(&id) { Who::Text(text.into()) } else { who }
    }

    /// A slot where it is an object's key, which is never tagged.
    pub fn key(&self, slot: impl Into<Slot>) -> Who {
        match (self, slot.into()) {
            (Self::Plain(own), slot) => own.names[slot.index()].clone(),
            (Self::Native, Slot::Player(player)) => player.into(),
            (Self::Native, server) => Who::new(server, &PlayerIds::default(), false),
        }
    }

    pub fn players(&self, players: PlayerSet) -> Vec<Who> {
        players.iter().map(|player| self.who(player)).collect()
    }

    pub fn spell_input<'a>(&self, input: &'a [Word]) -> Spelt<'a> {
        self.spell_change(input, &[])
    }

    /// An input for a slot that the game knows to be holding `before`.
    pub fn spell_change<'a>(&self, input: &'a [Word], before: &'a [Word]) -> Spelt<'a> {
        match self {
            Self::Plain(own) => Spelt::Nested(Verbatim(own.layout.to_json(input))),
            Self::Native => Spelt::Words { input, before },
        }
    }

    /// Only the members of an input that are not as they were `before`, if it can be sent so.
    pub fn spell_members(&self, input: &[Word], before: &[Word]) -> Option<Spelt<'static>> {
        let Self::Plain(own) = self else { return None };
        own.layout.changes_to_json(input, before).map(|json| Spelt::Nested(Verbatim(json)))
    }

    pub fn read_input(&self, Verbatim(json): &Verbatim, schema: &Schema) -> Result<Vec<Word>, String> {
        let Self::Plain(own) = self else {
            let words: Vec<Word> =
                serde_json::from_slice(json).or(Err("a native input is a list of words"))?;
            return whole_input(&words, schema);
        };
        let mut input = schema.defaults();
        let read = own.layout.read(&mut JsonReader::new(&String::from_utf8_lossy(json)), &mut input);
        read.map(|()| input).map_err(|error| error.to_string())
    }

    pub fn spell(&self, value: &Value) -> Result<Exact, String> {
        Ok(Exact(match self {
            Self::Native => Value::Text(to_ron(value)?),
            Self::Plain(own) if own.is_tagged => tagged(value),
            Self::Plain(_) => value.clone(),
        }))
    }

    pub fn read(&self, Exact(mut value): Exact) -> Result<Value, String> {
        match (self, &value) {
            (Self::Native, Value::Text(text)) => {
                value = from_ron(text)?;
                if value.depth() > limits::NESTING {
                    return Err(format!("it nests deeper than the limit of {}", limits::NESTING));
                }
            }
            (Self::Native, _) => unmark(&mut value),
            (Self::Plain(own), _) if own.rounded_integers => round_integers(&mut value),
            _ => {}
        }
        Ok(value)
    }

    pub fn spell_commands(&self, commands: &[Command]) -> Result<Vec<CommandText>, String> {
        let spell = |Command { player, name, value, .. }: &Command| {
            Ok(CommandText { player: self.who(*player), name: name.clone(), value: self.spell(value)? })
        };
        commands.iter().map(spell).collect()
    }

    /// Commands are from the `sender` if there is one, and else from the slots that they name.
    pub fn read_commands(
        &self,
        tick: Tick,
        sender: Option<PlayerId>,
        commands: Vec<CommandText>,
    ) -> Result<Vec<Command>, String> {
        let read = |CommandText { player, name, value }| {
            Ok(Command {
                tick,
                player: sender.map_or_else(|| player.player(), Ok)?,
                name,
                value: self.read(value)?,
            })
        };
        commands.into_iter().map(read).collect()
    }
}

/// A state for a native reply. One with no parts is RON like any other value, as a string always is.
pub(super) fn spell_state(mut state: Value) -> Result<Exact, String> {
    if state.is_leaf() {
        return Dialect::Native.spell(&state);
    }
    mark(&mut state);
    Ok(Exact(state))
}

/// Makes a float of each integer past 64 bits.
fn round_integers(value: &mut Value) {
    match value {
        Value::BigInt(_) => *value = value.as_f64().map_or(Value::Null, Value::F64),
        _ => for_each_part(value, round_integers),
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
