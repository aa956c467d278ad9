//! Players, and the input slots that they and the server fill.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the 16 players of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct PlayerId(u8);

/// A player number above 15.
#[derive(Debug, thiserror::Error)]
#[error("there is no player {0}: players run from 0 to 15")]
pub struct BadPlayer(u64);

impl PlayerId {
    /// How many players a match can have.
    pub const COUNT: usize = 16;
    /// Player 0, who hosts live play.
    pub const FIRST: Self = Self(0);

    /// Checks a player number.
    pub fn new(number: usize) -> Result<Self, BadPlayer> {
        Self::try_from(number as u64)
    }

    /// The player's number.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Players 0 to 15.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }
}

impl TryFrom<u64> for PlayerId {
    type Error = BadPlayer;
    fn try_from(number: u64) -> Result<Self, BadPlayer> {
        if number < Self::COUNT as u64 { Ok(Self(number as u8)) } else { Err(BadPlayer(number)) }
    }
}

impl From<PlayerId> for u64 {
    fn from(player: PlayerId) -> u64 {
        player.0.into()
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where an input is kept: each player has a slot, and so has the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Slot {
    /// A player's slot.
    Player(PlayerId),
    /// The slot that everything without an owner reads.
    Server,
}

impl Slot {
    /// The players' slots and the server's.
    pub const COUNT: usize = PlayerId::COUNT + 1;

    /// The player's number, or 16 for the server.
    #[inline]
    pub fn index(self) -> usize {
        self.player().map_or(PlayerId::COUNT, PlayerId::index)
    }

    /// The player whose slot this is.
    #[inline]
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Player(player) => Some(player),
            Self::Server => None,
        }
    }

    /// The slots that have their bit [`Slot::index`] set.
    #[inline]
    pub fn in_mask(mask: u32) -> impl Iterator<Item = Self> + Clone {
        let server = (mask >> PlayerId::COUNT & 1 == 1).then_some(Self::Server);
        PlayerSet(mask as u16).iter().map(Self::Player).chain(server)
    }

    /// Every slot, in the order of [`Slot::index`].
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        PlayerId::all().map(Self::Player).chain([Self::Server])
    }
}

impl From<PlayerId> for Slot {
    fn from(player: PlayerId) -> Self {
        Self::Player(player)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(player) => write!(f, "player {player}"),
            Self::Server => f.write_str("the server"),
        }
    }
}

/// Some of the 16 players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<PlayerId>", into = "Vec<PlayerId>")]
pub struct PlayerSet(pub u16);

impl PlayerSet {
    /// No players.
    pub const EMPTY: Self = Self(0);

    /// Whether the player is in the set.
    #[inline]
    pub fn contains(self, player: PlayerId) -> bool {
        self.0 >> player.0 & 1 == 1
    }

    /// Adds or removes a player.
    #[inline]
    pub fn set(&mut self, player: PlayerId, member: bool) {
        self.0 = self.0 & !(1 << player.0) | u16::from(member) << player.0;
    }

    /// Whether the set has nobody in it.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many players the set holds.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The players, lowest first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = PlayerId> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let player = (rest != 0).then(|| PlayerId(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            player
        })
    }
}

impl FromIterator<PlayerId> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = PlayerId>>(players: I) -> Self {
        Self(players.into_iter().fold(0, |bits, player| bits | 1 << player.0))
    }
}

impl From<Vec<PlayerId>> for PlayerSet {
    fn from(players: Vec<PlayerId>) -> Self {
        players.into_iter().collect()
    }
}

impl From<PlayerSet> for Vec<PlayerId> {
    fn from(players: PlayerSet) -> Self {
        players.iter().collect()
    }
}
