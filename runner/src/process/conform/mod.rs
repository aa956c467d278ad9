//! Checking an adapter against the protocol. See `docs/adapters.md`.
//!
//! Any game is checked for how it reads [lines](lines). A game that hands back what it is given is
//! checked for exact [values](values). That game, or any other with its log, is then checked for
//! whether its [runs](runs) agree across saves, loads and restarts.

mod echo;
mod lines;
mod outcome;
mod runs;
mod subject;
mod values;

use netinput_formats::trace::Trace;
pub use outcome::{Checked, Shortfall};
use subject::Subject;

use super::Launch;
use crate::IgnoredPaths;
use crate::game::GameError;

/// Runs every check that suits the game, and gives `tell` the name and the result of each as it ends.
///
/// # Errors
///
/// If the game does not start, or gives no sound hello.
pub fn conform(
    launch: &Launch,
    log: Option<&Trace>,
    ignored: &IgnoredPaths,
    tell: &mut dyn FnMut(&str, &Checked),
) -> Result<(), GameError> {
    let (subject, link) = Subject::greet(launch)?;
    tell("hello", &Ok(()));
    lines::check(&subject, link, tell);
    let is_echo = subject.hello.game == echo::NAME;
    if is_echo {
        values::check(&subject, tell);
    } else {
        tell("exact values", &Err(Shortfall::skipped("they need the adapter's echo game")));
    }
    match log {
        Some(log) => runs::check(&subject, log, ignored, tell),
        None if is_echo => runs::check(&subject, &echo::varied_match(), ignored, tell),
        None => tell("saves and loads", &Err(Shortfall::skipped("give a log that this game wrote"))),
    }
    Ok(())
}
