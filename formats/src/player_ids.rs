//! The ids by which a game knows its players, such as a platform's account numbers.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::{PlayerId, Slot, text};

/// The players' own ids, in slot order. It is empty where a game knows its players by slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct PlayerIds(Arc<[String]>);

/// A player as people see them. It displays as their id, made safe to print, or else as their number.
/// In JSON an id is a string, and a slot's number is a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerName {
    player: PlayerId,
    ids: PlayerIds,
}

/// A list of ids that cannot name a match's players.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPlayerIds {
    /// There are more ids than a match has players.
    #[error("{0} players are more than the limit of {limit}", limit = PlayerId::COUNT)]
    TooMany(usize),
    /// An id stands twice in the list.
    #[error("two players have the id `{}`", text::printable(.0))]
    Repeated(String),
}

impl PlayerIds {
    /// Checks the ids of players 0, 1 and so on.
    pub fn new(ids: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, BadPlayerIds> {
        Self::try_from(ids.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    /// Whether the players go by their slots' numbers.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ids, in slot order.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    /// A player's id, exactly as the game gave it, or the slot's number if it gave none.
    /// A number that is another player's id has `#` put before it.
    pub fn name(&self, player: PlayerId) -> Cow<'_, str> {
        if let Some(id) = self.0.get(player.index()) {
            return id.into();
        }
        let mut number = player.to_string();
        while self.0.contains(&number) {
            number.insert(0, '#');
        }
        number.into()
    }

    /// A player as they are shown to people, in text or in JSON.
    pub fn show(&self, player: PlayerId) -> PlayerName {
        PlayerName { player, ids: self.clone() }
    }

    /// A slot's owner in a sentence, such as `player ann` or `the server`. It is safe to print.
    pub fn describe(&self, slot: Slot) -> String {
        slot.player().map_or_else(|| slot.to_string(), |player| format!("player {}", self.show(player)))
    }

    /// The player with this id, or where there are no ids, with this number.
    pub fn find(&self, id: &str) -> Option<PlayerId> {
        if self.is_empty() {
            let player = PlayerId::new(id.parse().ok()?).ok()?;
            // A key such as `01` is an id of its own, and not a way to spell 1.
            return (id == "0" || !id.starts_with(['0', '+'])).then_some(player);
        }
        PlayerId::new(self.0.iter().position(|known| known == id)?).ok()
    }
}

impl TryFrom<Vec<String>> for PlayerIds {
    type Error = BadPlayerIds;
    fn try_from(ids: Vec<String>) -> Result<Self, BadPlayerIds> {
        if ids.len() > PlayerId::COUNT {
            return Err(BadPlayerIds::TooMany(ids.len()));
        }
        match ids.iter().enumerate().find(|&(index, id)| ids[..index].contains(id)) {
            Some((_, id)) => Err(BadPlayerIds::Repeated(id.clone())),
            None => Ok(Self(ids.into())),
        }
    }
}

impl Serialize for PlayerIds {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(out)
    }
}

impl PlayerName {
    /// Has the player shown by their slot's number from now on.
    pub fn forget_id(&mut self) {
        self.ids = PlayerIds::default();
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::printable(&self.ids.name(self.player)).fmt(f)
    }
}

impl Serialize for PlayerName {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.ids.is_empty() {
            self.player.serialize(out)
        } else {
            self.ids.name(self.player).serialize(out)
        }
    }
}
