//! What a Rust game is given for one tick.

use std::cell::OnceCell;

use netinput_formats::input::Frame;
use netinput_formats::{PlayerId, Slot, Tick};
use netinput_recorder::bridge::{InputLayout, ValueError, from_value};
use netinput_recorder::{InputType, Status};
use serde::de::DeserializeOwned;

/// One tick's inputs, joins, leaves and commands, in the game's own types.
///
/// Players are numbered from 0 to 63, and a higher number panics. Each has an input, in the match
/// or not: the default at first, and after that the last that was recorded.
pub struct Turn<'a, I> {
    pub(super) frame: &'a Frame<'a>,
    pub(super) inputs: &'a [I; Slot::COUNT],
    pub(super) layout: &'a InputLayout,
    pub(super) local_player: Option<PlayerId>,
    /// The first thing that was asked for and did not fit its type. It fails the tick.
    pub(super) misfit: OnceCell<(&'static str, ValueError)>,
}

#[inline]
#[track_caller]
fn player_id(player: usize) -> PlayerId {
    PlayerId::new(player).unwrap_or_else(|error| panic!("{error}"))
}

impl<I: InputType> Turn<'_, I> {
    /// The tick to run.
    pub fn tick(&self) -> Tick {
        self.frame.tick
    }

    /// The player whose machine this run stands for, if the recording named one.
    ///
    /// The match must not depend on it. Hand it to whatever code knows the local player in the real
    /// game, and netinput can show that it does.
    pub fn local_player(&self) -> Option<usize> {
        self.local_player.map(PlayerId::index)
    }

    /// The inputs of the first `players` players.
    #[inline]
    pub fn inputs(&self, players: usize) -> &[I] {
        &self.inputs[..PlayerId::COUNT][..players]
    }

    /// One player's input.
    #[inline]
    pub fn input(&self, player: usize) -> &I {
        &self.inputs[player_id(player).index()]
    }

    /// The server's input, which only scripts and live play set.
    pub fn server_input(&self) -> &I {
        &self.inputs[Slot::Server.index()]
    }

    /// A player's input on the tick before, to tell a press from a hold.
    pub fn previous(&self, player: usize) -> I {
        self.fitted("an input", self.layout.read(&self.frame.previous[player_id(player)])).unwrap_or_default()
    }

    /// Whether a player is in the match. A deterministic game treats a guess as it does a confirmed input.
    #[inline]
    pub fn status(&self, player: usize) -> Status {
        match player_id(player) {
            player if self.frame.guessed.contains(player) => Status::Guessed,
            player if self.frame.players.contains(player) => Status::Confirmed,
            _ => Status::Absent,
        }
    }

    /// The players who are in the match, lowest first.
    pub fn players(&self) -> impl Iterator<Item = usize> {
        self.frame.players.iter().map(PlayerId::index)
    }

    /// The players who join on this tick. Those who are there from the start join on the first.
    pub fn joined(&self) -> impl Iterator<Item = usize> {
        self.frame.presence.iter().filter(|change| change.joined).map(|change| change.player.index())
    }

    /// The players who leave on this tick.
    pub fn left(&self) -> impl Iterator<Item = usize> {
        self.frame.presence.iter().filter(|change| !change.joined).map(|change| change.player.index())
    }

    /// This tick's commands in order, each with its sender. One that is not a `C` fails the replay.
    pub fn commands<C: DeserializeOwned>(&self) -> impl Iterator<Item = (usize, C)> {
        self.frame.commands.iter().filter_map(|command| {
            Some((command.player.index(), self.fitted("a command", from_value(&command.value))?))
        })
    }

    fn fitted<T>(&self, what: &'static str, read: Result<T, ValueError>) -> Option<T> {
        read.map_err(|error| self.misfit.set((what, error))).ok()
    }
}
