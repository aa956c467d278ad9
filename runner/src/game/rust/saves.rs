//! The states that a Rust game has saved, in its own type.

use crate::game::{GameError, SaveId};

/// How a game saves and loads, as [`RustGame::saves`](super::RustGame::saves) gives it.
pub struct Saves<G>(Option<Box<dyn Store<G>>>);

impl<G> Saves<G> {
    /// It does neither, so its traces verify but it cannot be rolled back.
    pub fn none() -> Self {
        Self(None)
    }

    /// It clones the whole of itself.
    pub fn cloned() -> Self
    where
        G: Clone + Send + 'static,
    {
        let save = |game: &G, place: &mut Option<G>| match place {
            Some(kept) => kept.clone_from(game),
            None => *place = Some(game.clone()),
        };
        Self(Some(Box::new(SavedStates { states: Vec::new(), save, load: G::clone_from })))
    }

    /// It has functions of its own, such as `Saves::with(Game::snapshot, Game::restore)`.
    pub fn with<S: Send + 'static>(
        save: impl Fn(&G) -> S + Send + 'static,
        load: impl Fn(&mut G, &S) + Send + 'static,
    ) -> Self {
        let save = move |game: &G, place: &mut Option<S>| *place = Some(save(game));
        Self(Some(Box::new(SavedStates { states: Vec::new(), save, load })))
    }

    #[inline]
    pub(super) fn store(&mut self) -> Result<&mut dyn Store<G>, GameError> {
        match &mut self.0 {
            Some(store) => Ok(&mut **store),
            None => Err(GameError::Unsupported("save and load: implement `RustGame::saves`")),
        }
    }
}

pub(super) trait Store<G>: Send {
    fn save(&mut self, id: SaveId, game: &G);

    /// False if nothing is kept under `id`.
    fn load(&mut self, id: SaveId, game: &mut G) -> bool;

    fn forget(&mut self, id: SaveId);
}

struct SavedStates<S, Save, Load> {
    states: Vec<Option<S>>,
    save: Save,
    load: Load,
}

impl<G, S, Save, Load> Store<G> for SavedStates<S, Save, Load>
where
    S: Send,
    Save: Fn(&G, &mut Option<S>) + Send,
    Load: Fn(&mut G, &S) + Send,
{
    fn save(&mut self, id: SaveId, game: &G) {
        if self.states.len() <= id.index() {
            self.states.resize_with(id.index() + 1, || None);
        }
        (self.save)(game, &mut self.states[id.index()]);
    }

    fn load(&mut self, id: SaveId, game: &mut G) -> bool {
        let saved = self.states.get(id.index()).and_then(Option::as_ref);
        saved.map(|saved| (self.load)(game, saved)).is_some()
    }

    fn forget(&mut self, id: SaveId) {
        self.states.get_mut(id.index()).map(Option::take);
    }
}
