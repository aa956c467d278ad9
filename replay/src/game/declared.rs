//! A game in the game language, behind the [`Game`](super::Game) boundary.

use netinput_formats::trace::GameIdentity;

use super::{LoadError, SharedGame};

pub(super) fn compile(_identity: GameIdentity) -> Result<SharedGame, LoadError> {
    Err(LoadError::NoLanguage)
}
