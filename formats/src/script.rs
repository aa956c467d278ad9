//! A script: a test or a bug stated by hand, in a few lines of RON.

use std::path::Path;

use serde::Deserialize;

use crate::devices::Control;
use crate::state::Plain;
use crate::{PlayerId, Tick, TickRate, limits, text};

/// A match to play.
///
/// ```
/// let script: netinput_formats::script::Script = r#"(
///     ticks: 120,
///     players: [0],
///     steps: [Device(ms: 20, player: 0, control: "keyboard.space", value: 1)],
/// )"#
/// .parse()?;
/// assert_eq!(script.steps.len(), 1);
/// # Ok::<(), netinput_formats::script::ScriptError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    /// Ticks a second. If it is left out, the game's own rate, or else 60.
    #[serde(default, deserialize_with = "given")]
    pub tick_rate: Option<TickRate>,
    /// How many ticks to play.
    pub ticks: u64,
    /// Who joins on tick 0.
    #[serde(default)]
    pub players: Vec<PlayerId>,
    /// What the game starts from.
    #[serde(default)]
    pub setup: Plain,
    /// What happens, in any order. Ties keep this one.
    #[serde(default)]
    pub steps: Vec<Step>,
}

/// Reads a rate that is written without `Some`.
fn given<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<TickRate>, D::Error> {
    TickRate::deserialize(from).map(Some)
}

/// One thing that happens in a script.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the script's own keys")]
pub enum Step {
    /// A device event. The player is sampled on every tick.
    Device { ms: f64, player: PlayerId, control: Control, value: f32 },
    /// An input as it would arrive from the network: these fields over the last input as sent.
    Input { tick: Tick, player: PlayerId, set: Plain },
    /// The same, for the server's slot.
    Server { tick: Tick, set: Plain },
    /// A command. Fields that are not set have their defaults.
    Command {
        tick: Tick,
        player: PlayerId,
        #[serde(default)]
        name: String,
        #[serde(default)]
        set: Plain,
    },
    /// A player joins.
    Join { tick: Tick, player: PlayerId },
    /// A player leaves.
    Leave { tick: Tick, player: PlayerId },
    /// A bot plays for this player.
    Bot { player: PlayerId, seed: u64 },
    /// This player's input is the server's too.
    Host { player: PlayerId },
    /// Fields of the local singletons change.
    Setting { tick: Tick, set: Plain },
    /// A marker with a note.
    Marker { tick: Tick, note: String },
}

/// A script that cannot be read. The messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is not a script.
    #[error("line {}, column {}: {}", .0.span.start.line, .0.span.start.col, text::printable(&crate::ron_text::fault(&.0.code)))]
    Syntax(Box<ron::error::SpannedError>),
    /// It has no ticks, or too many.
    #[error("`ticks` is {0}, and must be from 1 to {limit}", limit = limits::TICKS)]
    Ticks(u64),
}

impl Script {
    /// Reads a script's file.
    pub fn open(path: &Path) -> Result<Self, ScriptError> {
        text::read(path, limits::SCRIPT_BYTES)?.parse()
    }
}

impl std::str::FromStr for Script {
    type Err = ScriptError;
    fn from_str(text: &str) -> Result<Self, ScriptError> {
        let script: Self = ron::from_str(text).map_err(|error| ScriptError::Syntax(error.into()))?;
        if (1..=limits::TICKS).contains(&script.ticks) {
            Ok(script)
        } else {
            Err(ScriptError::Ticks(script.ticks))
        }
    }
}
