//! What a Rust game implements to be replayed.

use netinput_formats::Value;
use netinput_formats::devices::{ControlSet, DeviceFrame};
use netinput_formats::game::{Shape, Viewer};
use netinput_recorder::bridge::ValueError;
use netinput_recorder::{InputRules, InputType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::saves::Saves;
use super::turn::Turn;

/// A match of a Rust game. What it serializes is its state.
///
/// Only the items with no default are needed to verify a trace. A game that rolls back adds
/// [`saves`](Self::saves).
///
/// ```
/// # use netinput_runner::game::rust as netinput_replay;
/// use netinput_replay::{RustGame, Saves, Turn};
///
/// #[derive(Clone, serde::Serialize)]
/// struct Hop {
///     heights: Vec<u32>,
/// }
///
/// impl RustGame for Hop {
///     const NAME: &str = "hop";
///     type Input = bool;
///     type Setup = usize;
///
///     fn start(players: usize) -> Self {
///         Self { heights: vec![0; players] }
///     }
///
///     fn step(&mut self, turn: &Turn<bool>) {
///         for (player, height) in self.heights.iter_mut().enumerate() {
///             *height += u32::from(*turn.input(player));
///         }
///     }
///
///     fn saves() -> Saves<Self> {
///         Saves::cloned()
///     }
/// }
/// ```
pub trait RustGame: Serialize + Sized + Send + 'static {
    /// The name that its recordings were given.
    const NAME: &str;

    /// This version's id, as its recordings are given it. A trace of another build that fails has the
    /// cause `game-changed`, which `--update` accepts.
    const BUILD: &str = "";

    /// What one player sends for one tick. Its `Default` gives the defaults.
    type Input: InputType + Send;

    /// What the recording was given as its set-up, or `()`.
    type Setup: DeserializeOwned;

    /// The state before the first tick.
    fn start(setup: Self::Setup) -> Self;

    /// Runs one tick.
    fn step(&mut self, turn: &Turn<'_, Self::Input>);

    /// How the game saves and loads when it rolls back.
    ///
    /// There is no default way, since any but the game's own would hide what its own leaves out.
    fn saves() -> Saves<Self> {
        Saves::none()
    }

    /// The game's own checksum, if its recordings were given that.
    fn checksum(&self) -> Option<u128> {
        None
    }

    /// The match that serialized as `state`, for a late join or a trimmed trace.
    ///
    /// For a game that can be deserialized it is `Some(from_value(state))`.
    fn resume(_state: &Value) -> Option<Result<Self, ValueError>> {
        None
    }

    /// Names for packed buttons, and bounds.
    fn input_rules() -> InputRules {
        InputRules::new()
    }

    /// The game's last word on an input, after repair and bounds. None leaves it as it is.
    fn sanitize(_input: &Self::Input) -> Option<Self::Input> {
        None
    }

    /// The controls that [`sample`](Self::sample) reads. No other is stored in a trace.
    fn controls() -> ControlSet {
        ControlSet::default()
    }

    /// The input that one tick's devices mean, for playing live, scripts and bots.
    fn sample(_devices: &DeviceFrame) -> Option<Self::Input> {
        None
    }

    /// Adds a picture of the state to `shapes`, for the window.
    fn draw(&self, _viewer: &Viewer, _shapes: &mut Vec<Shape>) {}
}
