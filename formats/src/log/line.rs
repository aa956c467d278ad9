//! The lines of a log, as they are written.

use std::fmt;

use serde::de::{Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{JsonChecksum, checksum};
use crate::state::Plain;
use crate::{PlayerId, PlayerIds, Slot, Tick, TickRate};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a header such as {\"game\":\"duel\",\"tick_rate\":60}")]
pub(super) struct HeaderLine {
    pub game: String,
    pub tick_rate: TickRate,
    #[serde(default)]
    pub setup: Plain,
    pub build: Option<Plain>,
    pub local_player: Option<Whole<PlayerId>>,
    pub os: Option<String>,
    pub arch: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object such as {\"tick\":0,\"inputs\":{}}")]
pub(super) struct TickLine {
    pub tick: Whole<Tick>,
    pub inputs: Option<BySlot<Plain>>,
    pub checksum: Option<JsonChecksum>,
    pub state: Option<Plain>,
    pub join: Option<Vec<Whole<PlayerId>>>,
    pub leave: Option<Vec<Whole<PlayerId>>>,
    pub commands: Option<Vec<CommandLine>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a command such as {\"player\":0,\"value\":1}")]
pub(super) struct CommandLine {
    pub player: Whole<PlayerId>,
    pub value: Plain,
}

/// A tick or a player. Some engines write every number as a float, so `60.0` is `60`.
pub(super) struct Whole<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(from)?;
        let whole = number.as_u64().or_else(|| checksum::whole(number.as_f64()?)?.try_into().ok());
        let whole =
            whole.ok_or_else(|| D::Error::custom(format!("{number} is not a whole number from 0 up")))?;
        T::deserialize(whole.into_deserializer()).map(Self)
    }
}

/// Something for each of some slots, as a JSON object with the keys `"0"` to `"63"` and `"server"`.
#[derive(Clone, Debug, PartialEq)]
pub struct BySlot<T>(pub Vec<(Slot, T)>);

impl<T> BySlot<T> {
    /// Whether no slot has anything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for BySlot<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for BySlot<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Key {
            Player(PlayerId),
            Server(&'static str),
        }
        let key = |slot: &Slot| slot.player().map_or(Key::Server("server"), Key::Player);
        out.collect_map(self.0.iter().map(|(slot, item)| (key(slot), item)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for BySlot<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for BySlot<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a key for each player, such as {\"0\":{\"jump\":true}}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<&str>()? {
            let unknown = || A::Error::custom(format!("`{key}` is not a player from 0 to 63, or `server`"));
            let slot = match key {
                "server" => Slot::Server,
                number => PlayerIds::default().find(number).ok_or_else(unknown)?.into(),
            };
            if self.0.iter().any(|entry| entry.0 == slot) {
                return Err(A::Error::custom(format!("{slot} has two inputs")));
            }
            self.0.push((slot, map.next_value()?));
        }
        Ok(self)
    }
}
