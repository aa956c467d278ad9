//! How one check ends.

use crate::game::GameError;

/// The result of one check.
pub type Checked = Result<(), Shortfall>;

/// Why a check did not pass. Each text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// The game breaks the protocol in this way.
    Failed(String),
    /// The check could not be made, for this reason.
    Skipped(String),
}

impl Shortfall {
    pub(super) fn failed(fault: impl ToString) -> Self {
        Self::Failed(fault.to_string())
    }

    pub(super) fn skipped(reason: impl ToString) -> Self {
        Self::Skipped(reason.to_string())
    }

    /// The same, with what usually causes such a failure on a line of its own.
    pub(super) fn advising(self, advice: &str) -> Self {
        match self {
            Self::Failed(fault) => Self::Failed(format!("{fault}\nhint: {advice}")),
            skipped => skipped,
        }
    }
}

/// Checks ask only for what a hello offers, so a refusal is a failure too.
impl From<GameError> for Shortfall {
    fn from(error: GameError) -> Self {
        match error {
            GameError::Unsupported(_) => Self::Failed(format!("{error}, though its hello says that it can")),
            GameError::Failed(fault) => Self::Failed(fault),
        }
    }
}
