//! One stored state as RON: `(tick: 0, state: …)`, or `(tick: 1, changes: …)` from the one before.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::apply::Apply;
use super::changes::Changes;
use crate::{Tick, Value, ron_text};

#[derive(Serialize)]
struct WholeRecord<'a> {
    tick: Tick,
    state: &'a Value,
}

#[derive(Serialize)]
struct ChangesRecord<'a> {
    tick: Tick,
    changes: Changes<'a>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Tick,
    State,
    Changes,
}

const KEYS: &[&str] = &["tick", "state", "changes"];

/// What a record says before its state.
#[cfg(feature = "read")]
#[derive(Clone, Copy)]
pub(in crate::trace) struct Opening {
    pub tick: Tick,
    /// False if it holds changes.
    pub is_whole: bool,
}

pub(super) fn spell_whole(tick: Tick, state: &Value) -> ron::Result<String> {
    ron_text::writing().to_string(&WholeRecord { tick, state })
}

pub(super) fn spell_changes(tick: Tick, changes: Changes<'_>) -> ron::Result<String> {
    ron_text::writing().to_string(&ChangesRecord { tick, changes })
}

/// Turns `state` from the one before a record into the record's own.
pub(super) fn apply(text: &[u8], state: &mut Value) -> Result<(), String> {
    let read = ron_text::reading().from_bytes_seed(text, Record { opening: &mut None, state: Some(state) });
    read.map_err(|error| ron_text::fault(&error.code))
}

#[cfg(feature = "read")]
impl Opening {
    /// Reads no further than the state's key. None if the text is no record of a state.
    pub fn of(text: &str) -> Option<Self> {
        let mut opening = None;
        // Leaving the state unread is an error to ron, by which time the opening is known.
        let _ = ron_text::reading().from_str_seed(text, Record { opening: &mut opening, state: None });
        opening.map(|(tick, key)| Self { tick, is_whole: key == Key::State })
    }
}

struct Record<'a> {
    /// The tick and the key after it, as soon as they are read.
    opening: &'a mut Option<(Tick, Key)>,
    state: Option<&'a mut Value>,
}

impl<'de> DeserializeSeed<'de> for Record<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_struct("State", KEYS, self)
    }
}

impl<'de> Visitor<'de> for Record<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`tick`, and then `state` or `changes`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut record: A) -> Result<(), A::Error> {
        let misshapen = || Error::custom("a stored state has `tick`, and then `state` or `changes`");
        record.next_key()?.filter(|&key: &Key| key == Key::Tick).ok_or_else(misshapen)?;
        let tick = record.next_value()?;
        let key = record.next_key()?.filter(|&key: &Key| key != Key::Tick).ok_or_else(misshapen)?;
        *self.opening = Some((tick, key));
        let state = self.state.ok_or_else(misshapen)?;
        if key == Key::State {
            // The old state goes first, so that two large ones are never held at once.
            *state = Value::Null;
            *state = record.next_value()?;
        } else {
            record.next_value_seed(Apply(state))?;
        }
        record.next_key::<Key>()?.map_or(Ok(()), |_| Err(misshapen()))
    }
}
