//! A [`RustGame`] as a [`Game`].

use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use netinput_formats::game::{Interface, Shape, Viewer};
use netinput_formats::input::{Command, Frame, Word};
use netinput_formats::state::StateRules;
use netinput_formats::trace::Header;
use netinput_formats::{Checksum, PlayerId, Slot, Value, text};
use netinput_recorder::bridge::{
    InputError, InputLayout, StateHasher, ValueError, from_value, own_checksum, state_value, to_value,
};

use super::game::RustGame;
use super::saves::Saves;
use super::turn::Turn;
use crate::game::{Breakpoint, Debuggable, Game, GameError, Playable, ProbeRequest, Probed, Sampled, SaveId};

pub(super) struct Adapter<G: RustGame> {
    interface: Interface,
    game: Option<G>,
    saves: Saves<G>,
    /// Each slot's input as the last frame had it.
    inputs: [G::Input; Slot::COUNT],
    layout: InputLayout,
    rules: StateRules,
    hasher: StateHasher,
    /// Whether any checksum of this match has been the game's own.
    gave_own_checksum: bool,
    local_player: Option<PlayerId>,
    probes: ProbeRequest,
    breakpoint: Breakpoint,
}

impl<G: RustGame> Adapter<G> {
    pub fn new() -> Result<Self, GameError> {
        let refused = |error: InputError| GameError::Failed(error.to_string());
        let input = G::input_rules().schema::<G::Input>().map_err(refused)?;
        Ok(Self {
            interface: Interface { input, commands: Vec::new(), controls: G::controls() },
            game: None,
            saves: Saves::none(),
            inputs: std::array::from_fn(|_| G::Input::default()),
            layout: InputLayout::of::<G::Input>().map_err(refused)?,
            rules: StateRules::CURRENT,
            hasher: StateHasher::default(),
            gave_own_checksum: false,
            local_player: None,
            probes: ProbeRequest::default(),
            breakpoint: Breakpoint::default(),
        })
    }

    fn encode(&self, input: &G::Input, words: &mut [Word]) -> Result<(), GameError> {
        self.layout.write(input, words).map_err(|error| misfit("an input", &error))
    }
}

fn resume<G: RustGame>(state: &Value) -> Result<G, GameError> {
    let unsupported = GameError::Unsupported("carry on from a stored state: implement `RustGame::resume`");
    G::resume(state).ok_or(unsupported)?.map_err(|error| misfit("the first state", &error))
}

#[cold]
fn misfit(what: impl Display, error: &ValueError) -> GameError {
    GameError::Failed(format!("{what} does not fit the game's type: {error}"))
}

#[cold]
fn unserialized(error: ValueError) -> GameError {
    GameError::Failed(format!("the game's state cannot be serialized: {error}"))
}

#[inline]
fn started<G>(game: &mut Option<G>) -> Result<&mut G, GameError> {
    game.as_mut().ok_or(GameError::Unsupported("run before it is started"))
}

/// Runs the game's own code. A panic in it fails this match, and leaves a batch's others running.
#[doc(hidden)]
#[inline]
pub fn guarded<T>(when: impl Display, run: impl FnOnce() -> T) -> Result<T, GameError> {
    #[cold]
    fn panicked(when: &dyn Display, panic: &(dyn Any + Send)) -> GameError {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        GameError::Failed(format!("the game panicked {when}: {}", text::printable(message.unwrap_or("?"))))
    }
    catch_unwind(AssertUnwindSafe(run)).map_err(|panic| panicked(&when, &*panic))
}

impl<G: RustGame> Game for Adapter<G> {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        if std::mem::replace(&mut self.rules, header.game.state_rules) != self.rules {
            self.hasher = StateHasher::new(self.rules);
        }
        let start = &header.start;
        self.local_player = header.local_player;
        self.gave_own_checksum = false;
        self.game = None;
        self.saves = G::saves();
        self.game = Some(guarded("as it started", || match &start.resume {
            Some(from) => resume(&from.game),
            None => Ok(G::start(from_value(&start.setup).map_err(|error| misfit("the set-up", &error))?)),
        })??);
        Ok(())
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        let tick = frame.tick;
        if !frame.stale.is_empty() {
            for slot in frame.stale.iter() {
                self.inputs[slot.index()] = self
                    .layout
                    .read(&frame.inputs[slot])
                    .map_err(|error| misfit(format_args!("the input of {slot} on tick {tick}"), &error))?;
            }
        }
        let game = started(&mut self.game)?;
        let turn = Turn {
            frame,
            inputs: &self.inputs,
            layout: &self.layout,
            local_player: self.local_player,
            misfit: OnceCell::new(),
        };
        let when = std::fmt::from_fn(|f| write!(f, "on tick {tick}"));
        self.breakpoint.pass();
        self.probes.during_step(|| guarded(when, || game.step(&turn)))?;
        turn.misfit.get().map_or(Ok(()), |(what, error)| Err(misfit(format!("{what} on tick {tick}"), error)))
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        let game = started(&mut self.game)?;
        let store = self.saves.store()?;
        guarded("as it saved", || store.save(id, game))
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let game = started(&mut self.game)?;
        let store = self.saves.store()?;
        match guarded("as it loaded", || store.load(id, game))? {
            true => Ok(()),
            false => Err(GameError::Unsupported("load a state that it has not saved")),
        }
    }

    fn forget(&mut self, id: SaveId) {
        if let Ok(store) = self.saves.store() {
            store.forget(id);
        }
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        let game = started(&mut self.game)?;
        let hash = || match game.checksum() {
            Some(own) => {
                self.gave_own_checksum = true;
                Ok(own_checksum(own))
            }
            None => self.hasher.checksum(game),
        };
        out.push(guarded("in its checksum", hash)?.map_err(unserialized)?);
        Ok(())
    }

    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        Ok(!self.gave_own_checksum)
    }

    fn state(&mut self) -> Result<Value, GameError> {
        let game = started(&mut self.game)?;
        guarded("as it was serialized", || state_value(game, self.rules))?.map_err(unserialized)
    }

    /// A trace that starts from a state which the game cannot take back would be of no use.
    /// The export keeps every order, whatever the trace's rules.
    fn export(&mut self) -> Result<Value, GameError> {
        let state = self.state()?;
        let exported = to_value(started(&mut self.game)?).map_err(unserialized)?;
        let resumed = guarded("as it resumed", || resume::<G>(&exported))??;
        match state_value(&resumed, self.rules).map_err(unserialized)? == state {
            true => Ok(exported),
            false => Err(GameError::Failed("`RustGame::resume` does not give back the state".into())),
        }
    }

    fn debuggable(&mut self) -> Option<&mut dyn Debuggable> {
        Some(&mut self.breakpoint)
    }

    fn probed(&mut self) -> Option<&mut dyn Probed> {
        Some(&mut self.probes)
    }

    fn sanitize(&mut self, words: &mut [Word]) -> Result<(), GameError> {
        let input = self.layout.read(words).map_err(|error| misfit("an input", &error))?;
        let sanitized = guarded("in `sanitize`", || G::sanitize(&input))?;
        sanitized.map_or(Ok(()), |input| self.encode(&input, words))
    }
}

impl<G: RustGame> Playable for Adapter<G> {
    fn sample(
        &mut self,
        sampled: &Sampled<'_>,
        words: &mut [Word],
        _: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        let input = guarded("in `sample`", || G::sample(sampled.devices))?;
        self.encode(&input.ok_or(GameError::Unsupported("sample devices"))?, words)
    }

    fn draw(&mut self, viewer: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        let game = started(&mut self.game)?;
        self.probes.during_drawing(|| guarded("as it drew", || game.draw(viewer, shapes)))
    }
}
