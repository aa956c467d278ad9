//! Why a running game stopped.

use netinput_formats::game::Place;
use netinput_formats::limits::HOW_TO_RAISE;

use crate::program::Compiled;

/// A world that could not do what it was asked: the game passed a limit, or a value does not fit it.
///
/// After a fault in a tick the match is part way through it. Load a snapshot or start again.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{message}", place.as_ref().map_or(String::new(), |place| format!("{place}: ")))]
pub struct Fault {
    /// What happened, with the name of the system or handler. It is safe to print.
    pub message: String,
    /// Where in the source, if the game's own code was at fault.
    pub place: Option<Place>,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }
}

/// A fault, before its names and place are looked up.
#[derive(Debug)]
pub(super) struct Stop {
    /// It reads on from the routine's name.
    pub reason: String,
    /// The routine, and the source offset if one is known.
    pub by: Option<(usize, Option<u32>)>,
}

pub(super) type Ran<T = ()> = Result<T, Box<Stop>>;

impl Stop {
    pub fn new(reason: String) -> Box<Self> {
        Box::new(Self { reason, by: None })
    }

    /// The game needs more memory than its host allows. `purpose` ends "needs memory".
    pub fn over_allowance(most_bytes: u64, purpose: &str) -> Box<Self> {
        Self::new(format!("needs more than the limit of {} MiB {purpose}: {HOW_TO_RAISE}", most_bytes >> 20))
    }

    /// Names the code at fault, unless that is known already.
    pub fn blame(mut self: Box<Self>, routine: usize, offset: Option<u32>) -> Box<Self> {
        self.by.get_or_insert((routine, offset));
        self
    }

    pub fn fault(&self, program: &Compiled) -> Fault {
        let Some((routine, offset)) = self.by else { return Fault::new(format!("the game {}", self.reason)) };
        let routine = &program.game.routines[routine];
        let place = program.sources.place(offset.unwrap_or(routine.span.start));
        Fault { message: format!("`{}` {}", routine.name, self.reason), place: Some(place) }
    }
}
