//! A fault that an engine knows its games to have, and a way to try whether this one does.

use serde::{Deserialize, Serialize};

/// One thing that may be wrong with a game. It is named as a cause only if its variation shows that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suspect {
    /// Which experiment decides it.
    pub kind: SuspectKind,
    /// What to tell the game for it to run differently. Only the game reads this.
    pub variation: String,
    /// What is wrong and how to mend it, in whole sentences.
    pub finding: String,
    /// The component or resource that it is about.
    pub type_name: Option<String>,
    /// The system that it is about.
    pub system: Option<String>,
}

/// What a [`Suspect`] says is wrong, and so what its variation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SuspectKind {
    /// A type is not rolled back. The variation saves and loads it.
    Unregistered,
    /// A rollback changes the order of a query. The variation sorts the entities before each tick.
    QueryOrder,
    /// A system keeps state of its own. The variation skips it, and is for the ticks that are undone.
    SystemState,
    /// Two systems have no order. The variation swaps them.
    SystemOrder,
    /// Something may be lost in a load, and there is no variation to try that with.
    Untried,
}
