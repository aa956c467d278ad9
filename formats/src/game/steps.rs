//! One tick, told system by system.

use std::fmt;

use crate::{Slot, Value, text};

/// A place in a game's source. Lines and columns count from 1, and are 0 where they are not known.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    /// The file's path, as in [`SourceFile`](super::SourceFile).
    pub file: String,
    /// The line.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub line: u32,
    /// The column, in characters.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::printable(&self.file))?;
        let mut known = [self.line, self.column].into_iter().take_while(|&number| number > 0);
        known.try_for_each(|number| write!(f, ":{number}"))
    }
}

/// What one system or handler did during a tick.
///
/// A queued spawn, add, remove or destroy is told when it is applied, under the name of the
/// system or handler that queued it.
#[derive(Clone, Debug, PartialEq)]
pub struct SystemRun {
    /// The system's or handler's name.
    pub name: String,
    /// Where it is declared.
    pub place: Option<Place>,
    /// The event that it handled, or the queued change that was applied. None for a system's run.
    pub trigger: Option<String>,
    /// The fields that it changed.
    pub changes: Vec<FieldChange>,
    /// Whose input it read.
    pub reads: Vec<InputRead>,
}

/// A leaf of the state changing.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldChange {
    /// Such as `#2.Body.position.x`.
    pub path: String,
    /// The old value, or None if the field was not there.
    pub from: Option<Value>,
    /// The new value, or None if the field is gone.
    pub to: Option<Value>,
}

/// A system reading a slot's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputRead {
    /// The index of the entity that it ran for. None for a system that runs once per tick.
    pub entity: Option<u32>,
    /// Whose input.
    pub slot: Slot,
}
