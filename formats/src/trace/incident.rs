//! What a link did to a match that its confirmed inputs and arrivals do not show.

use serde::{Deserialize, Serialize};

use crate::{PlayerId, Tick, Value};

/// One piece of trouble on a player's link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Incident {
    /// Where it began.
    pub tick: Tick,
    /// Who had it.
    pub player: PlayerId,
    /// What it was.
    pub trouble: Trouble,
}

/// What happened in an [`Incident`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trouble {
    /// The player sent an input that the match never used. The trace has the one that stood for it.
    Unused {
        /// For how many ticks.
        ticks: u64,
        /// A flat map of the fields that were sent with other values than the match used.
        sent: Value,
    },
    /// The command on this tick was sent for an earlier one.
    LateCommand {
        /// How many ticks earlier.
        by: u64,
    },
    /// The player's machine had guessed as far as it may, and fell behind the clock.
    Stall {
        /// How many ticks it took to catch up.
        ticks: u64,
        /// Whose input it lacked. None for the server's.
        waiting_for: Option<PlayerId>,
    },
    /// The player's input was late, but every machine that lacked it waited, so none guessed it.
    WaitedFor {
        /// For how many ticks.
        ticks: u64,
    },
    /// The link was silent for too long. Nothing that the player sent from here on was used.
    Disconnect,
}
