//! Players, and the input slots that they and the server fill.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Deref, DerefMut, Sub};

use serde::{Deserialize, Serialize};

/// One of the 64 players of a match, by the number of their slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub struct PlayerId(u8);

/// A player number above 63.
#[derive(Debug, thiserror::Error)]
#[error("there is no player {0}: players run from 0 to 63")]
pub struct BadPlayer(u64);

impl PlayerId {
    /// How many players a match can have.
    pub const COUNT: usize = 64;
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

    /// Players 0 to 63.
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

    /// The player's number, or 64 for the server.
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

/// Some of the players, with a bit for each number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<PlayerId>", into = "Vec<PlayerId>")]
pub struct PlayerSet(pub u64);

impl PlayerSet {
    /// No players.
    pub const EMPTY: Self = Self(0);
    /// Every player that a match can have.
    pub const ALL: Self = Self(u64::MAX);

    /// The players whose numbers are below `count`.
    #[inline]
    pub const fn first(count: usize) -> Self {
        if count < PlayerId::COUNT { Self((1 << count) - 1) } else { Self::ALL }
    }

    /// How many slots it takes to reach the set's highest player: that player's number plus one.
    #[inline]
    pub fn extent(self) -> usize {
        PlayerId::COUNT - self.0.leading_zeros() as usize
    }

    /// Whether the player is in the set.
    #[inline]
    pub fn contains(self, player: PlayerId) -> bool {
        self.0 >> player.0 & 1 == 1
    }

    /// Adds or removes a player.
    #[inline]
    pub fn set(&mut self, player: PlayerId, member: bool) {
        self.0 = self.0 & !(1 << player.0) | u64::from(member) << player.0;
    }

    /// Whether the set has nobody in it.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many players the set holds.
    #[inline]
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

impl BitOr for PlayerSet {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for PlayerSet {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for PlayerSet {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Some of the slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SlotSet {
    /// The players whose slots are in the set.
    pub players: PlayerSet,
    /// Whether the server's slot is in the set.
    pub server: bool,
}

impl SlotSet {
    /// No slots.
    pub const EMPTY: Self = Self { players: PlayerSet::EMPTY, server: false };
    /// Every player's slot, and the server's.
    pub const ALL: Self = Self { players: PlayerSet::ALL, server: true };

    /// Whether the slot is in the set.
    #[inline]
    pub fn contains(self, slot: Slot) -> bool {
        slot.player().map_or(self.server, |player| self.players.contains(player))
    }

    /// Adds or removes a slot.
    #[inline]
    pub fn set(&mut self, slot: Slot, member: bool) {
        match slot {
            Slot::Player(player) => self.players.set(player, member),
            Slot::Server => self.server = member,
        }
    }

    /// Whether the set has no slot in it.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.players.is_empty() && !self.server
    }

    /// How many slots the set holds.
    #[inline]
    pub fn len(self) -> usize {
        self.players.len() + usize::from(self.server)
    }

    /// The slots, in the order of [`Slot::index`].
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Slot> + Clone {
        let mut players = self.players.iter();
        let mut server = self.server.then_some(Slot::Server);
        std::iter::from_fn(move || players.next().map(Slot::Player).or_else(|| server.take()))
    }
}

impl From<PlayerSet> for SlotSet {
    #[inline]
    fn from(players: PlayerSet) -> Self {
        Self { players, server: false }
    }
}

impl From<Slot> for SlotSet {
    #[inline]
    fn from(slot: Slot) -> Self {
        let mut slots = Self::EMPTY;
        slots.set(slot, true);
        slots
    }
}

impl FromIterator<Slot> for SlotSet {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        slots.into_iter().fold(Self::EMPTY, |all, slot| all | slot.into())
    }
}

impl BitOr for SlotSet {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { players: self.players | other.players, server: self.server | other.server }
    }
}

impl BitOrAssign for SlotSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for SlotSet {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self { players: self.players & other.players, server: self.server & other.server }
    }
}

impl Sub for SlotSet {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { players: self.players - other.players, server: self.server & !other.server }
    }
}

/// An array with an item for every player, by [`PlayerId::index`]. A plain one this long has no default.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PerPlayer<T>(pub [T; PlayerId::COUNT]);

impl<T: Default> Default for PerPlayer<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| T::default()))
    }
}

impl<T> Deref for PerPlayer<T> {
    type Target = [T; PlayerId::COUNT];
    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for PerPlayer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
