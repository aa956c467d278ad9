//! How requests name a slot: by its number, or by the player's own id.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Slot};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const SERVER: &str = "server";

/// A slot as the game knows it.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Who {
    Number(i128),
    Text(Arc<str>),
}

impl Who {
    /// A player's id is a number if it reads as one, unless the game writes its ids in quotes.
    pub fn new(slot: Slot, ids: &PlayerIds, quoted: bool) -> Self {
        let id = slot.player().map_or(SERVER.into(), |player| ids.name(player));
        match id.parse::<i128>() {
            Ok(number) if !quoted && number.to_string() == id => Self::Number(number),
            _ => Self::Text(id.into()),
        }
    }

    /// The slot that it names to a game that knows its players by slot.
    pub fn slot(&self) -> Result<Slot, String> {
        let player = match self {
            Self::Text(id) if &**id == SERVER => return Ok(Slot::Server),
            Self::Text(id) => PlayerIds::default().find(id),
            &Self::Number(number) => number.try_into().ok().and_then(|number| PlayerId::new(number).ok()),
        };
        player.map(Slot::Player).ok_or_else(|| format!("a player is a number below {}", PlayerId::COUNT))
    }

    pub fn player(&self) -> Result<PlayerId, String> {
        self.slot()?.player().ok_or_else(|| "the server is not a player".into())
    }

    pub fn players(list: &[Self]) -> Result<PlayerSet, String> {
        list.iter().map(Self::player).collect()
    }
}

impl From<PlayerId> for Who {
    fn from(player: PlayerId) -> Self {
        Self::Number(player.index() as i128)
    }
}

impl<'de> Deserialize<'de> for Who {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(WhoVisitor)
    }
}

struct WhoVisitor;

impl Visitor<'_> for WhoVisitor {
    type Value = Who;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a player")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Who, E> {
        Ok(Who::Number(number.into()))
    }

    fn visit_str<E: Error>(self, id: &str) -> Result<Who, E> {
        Ok(id.parse::<u64>().map_or_else(|_| Who::Text(id.into()), |number| Who::Number(number.into())))
    }
}

/// Something for each of some slots, as a JSON object.
pub(super) struct BySlot<T>(pub Vec<(Who, T)>);

impl<T> BySlot<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for BySlot<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(who, item)| (who, item)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for BySlot<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(BySlotVisitor(PhantomData))
    }
}

struct BySlotVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BySlotVisitor<T> {
    type Value = BySlot<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a key for each slot")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<BySlot<T>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(BySlot)
    }
}
