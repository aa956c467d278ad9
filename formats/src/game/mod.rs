//! The plain data that passes between netinput and any kind of game.

mod draw;
mod probe;
mod steps;
mod suspect;

use serde::{Deserialize, Serialize};

pub use draw::{Color, Shape, Viewer};
pub use probe::{Probe, ProbeSite, ProbeSites};
pub use steps::{FieldChange, InputRead, Place, SystemRun};
pub use suspect::{Suspect, SuspectKind};

use crate::devices::ControlSet;
use crate::input::{CommandSchema, Schema};

/// What a game takes from its players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// The input's fields.
    pub input: Schema,
    /// The commands that it declares.
    pub commands: Vec<CommandSchema>,
    /// The controls that sampling reads. No other is stored in a trace.
    pub controls: ControlSet,
}

/// A singleton or a component that a game declares, or a field at any depth in one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StatePart {
    /// Such as `Body` or `Body.position.x`.
    pub path: String,
    /// Equal for parts that keep equal values in equal bytes.
    pub shape: String,
    /// Whether it is in a component.
    pub on_entities: bool,
}

/// One file of a declared game.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    /// The name that errors use. It is never absolute, and its separator is `/`.
    pub path: String,
    /// The text, with LF line endings.
    pub text: String,
}
