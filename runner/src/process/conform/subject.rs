//! The program that is being checked.

use netinput_formats::game::Probe;
use netinput_formats::trace::Trace;

use super::outcome::{Checked, Shortfall};
use crate::Playback;
use crate::game::GameError;
use crate::process::hello::{Ability, Hello};
use crate::process::link::Link;
use crate::process::{Launch, Program};

/// What a game with no probes goes without.
pub(super) const NO_PROBES: &str = "no verdict can name a line";

/// Runs the next tick of a game that can give probes, and gives them.
pub(super) fn step_with_probes(playback: &mut Playback<&Trace>) -> Result<Vec<Probe>, GameError> {
    let lacks_probes = || GameError::Unsupported("give probes");
    playback.running().game().probed().ok_or_else(lacks_probes)?.ask_for_probes();
    playback.step()?;
    Ok(playback.running().game().probed().ok_or_else(lacks_probes)?.take_probes())
}

pub(super) struct Subject<'a> {
    pub launch: &'a Launch,
    pub hello: Hello,
}

impl<'a> Subject<'a> {
    /// Starts the program, and gives that first process too.
    pub fn greet(launch: &'a Launch) -> Result<(Self, Link), GameError> {
        let mut link = Link::open(launch)?;
        link.hello.interface().map_err(|fault| link.bad_hello(fault))?;
        Ok((Self { launch, hello: link.hello.clone() }, link))
    }

    /// Starts a trace's match in a process of its own, so that no check sees what another left behind.
    pub fn play<'t>(&self, trace: &'t Trace) -> Result<Playback<&'t Trace>, GameError> {
        let game = Program::start(self.launch.clone())?.source(Some(&trace.header))?.open()?;
        Playback::new(game, trace)
    }

    /// The native hello offers everything, and such a game says what it lacks only when it is asked.
    pub fn unless_lacking<T>(&self, answer: Result<T, GameError>) -> Result<T, Shortfall> {
        answer.map_err(|error| match error {
            GameError::Unsupported(_) if self.hello.is_native() => Shortfall::skipped(error),
            error => error.into(),
        })
    }

    /// Skips a check that needs what the game does not offer, and says what is `lost` without it.
    pub fn needs(&self, ability: Ability, lost: &str) -> Checked {
        let name = format!("{ability:?}").to_lowercase();
        match self.hello.can(ability) {
            true => Ok(()),
            false => Err(Shortfall::skipped(format_args!("its hello's `can` lacks `{name}`, so {lost}"))),
        }
    }
}
