//! A [`RustGame`] as a [`GameSource`].

use std::marker::PhantomData;
use std::sync::Arc;

use netinput_formats::state::StateRules;
use netinput_formats::trace::GameIdentity;

use super::adapter::Adapter;
use super::game::RustGame;
use crate::game::{Game, GameError, GameSource, SharedGame};

/// A Rust game for the library's own calls. Every copy runs in this process, and shares its statics.
pub fn source<G: RustGame>() -> SharedGame {
    let identity = GameIdentity {
        name: G::NAME.into(),
        build: G::BUILD.into(),
        state_rules: StateRules::CURRENT,
        ..GameIdentity::default()
    };
    Arc::new(RustSource::<G> { identity, game: PhantomData })
}

struct RustSource<G> {
    identity: GameIdentity,
    game: PhantomData<fn() -> G>,
}

impl<G: RustGame> GameSource for RustSource<G> {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        Ok(Box::new(Adapter::<G>::new()?))
    }
}
