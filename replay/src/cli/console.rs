//! Results go to stdout; progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;
use netinput_runner::choice::ChoiceError;
use netinput_runner::game::LoadError;

/// Prints a line of the result.
pub fn say(line: impl Display) -> anyhow::Result<()> {
    written(io::stdout().lock().write_all(format!("{line}\n").as_bytes()))
}

/// Prints a result as one line of JSON.
pub fn say_json(result: &impl serde::Serialize) -> anyhow::Result<()> {
    say(serde_json::to_string(result)?)
}

/// A reader that closes the pipe early, as `head` does, is no failure and changes no exit code.
pub fn written(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

/// Prints a line that is not part of the result.
pub fn aside(line: impl Display) {
    // With stderr gone there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub fn warn(message: impl Display) {
    aside(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    aside(format_args!("error: {message}"));
}

/// Prints the error that ended a command. A game's errors are in colour on a terminal.
pub fn failure(failure: &anyhow::Error) {
    let text = format!("{failure:#}");
    let load_error = match failure.downcast_ref() {
        Some(ChoiceError::Load(error)) => Some(&**error),
        _ => failure.downcast_ref(),
    };
    match load_error {
        Some(LoadError::Errors { plain, colored }) => {
            let _ = writeln!(anstream::stderr().lock(), "error: {}", text.replacen(plain, colored, 1));
        }
        _ => error(text),
    }
}
