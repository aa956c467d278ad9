//! How a game's process is started, and how long it is waited for.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use netinput_formats::text::printable;
use serde::Deserialize;
use tempfile::TempDir;

use super::{ENVIRONMENT, VERSION, elsewhere};
use crate::game::Environment;
use crate::shell;

/// How long to wait for a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Timeout(pub Duration);

/// A time-out that is no length of time.
#[derive(Debug, thiserror::Error)]
#[error("a time-out is a number of seconds above 0 and at most 1000000")]
pub struct BadTimeout;

impl Timeout {
    /// The time in seconds.
    pub fn seconds(self) -> f64 {
        self.0.as_secs_f64()
    }
}

impl TryFrom<f64> for Timeout {
    type Error = BadTimeout;
    fn try_from(seconds: f64) -> Result<Self, BadTimeout> {
        (seconds > 0.0 && seconds <= 1e6).then(|| Self(Duration::from_secs_f64(seconds))).ok_or(BadTimeout)
    }
}

impl FromStr for Timeout {
    type Err = BadTimeout;
    fn from_str(seconds: &str) -> Result<Self, BadTimeout> {
        seconds.parse::<f64>().map_err(|_| BadTimeout)?.try_into()
    }
}

/// How to start a game's process. Nothing in it ever comes from a trace.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    target: Target,
    folder: PathBuf,
    environment: Environment,
    /// How long it may go without answering.
    pub timeout: Timeout,
    /// How long it may take to say hello.
    pub start_timeout: Timeout,
    /// Whether a process that has run one match may run another.
    pub reuse: bool,
    /// Whether to copy what it prints to stderr.
    pub show_output: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Target {
    Shell(String),
    Direct(PathBuf, Vec<String>),
}

impl Launch {
    /// A command for the system's shell, run in `folder`.
    pub fn shell(command: &str, folder: &Path) -> Self {
        Self::new(Target::Shell(command.into()), folder)
    }

    /// A program and its arguments, with no shell, run in the working directory.
    pub fn direct(program: &Path, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.into()).collect();
        Self::new(Target::Direct(program.into(), arguments), ".".as_ref())
    }

    /// The shell command and the folder that it runs in, unless it has no shell.
    pub(crate) fn shell_line(&self) -> Option<(&str, &Path)> {
        if let Target::Shell(line) = &self.target { Some((line, &self.folder)) } else { None }
    }

    /// The same, in another environment.
    pub(super) fn in_environment(&self, environment: Environment) -> Self {
        Self { environment, ..self.clone() }
    }

    /// The command to run, and its working directory if that is to be removed after it.
    pub(super) fn command(&self) -> io::Result<(Command, Option<TempDir>)> {
        let empty_folder =
            (self.environment == Environment::EmptyFolder).then(tempfile::tempdir).transpose()?;
        let mut command = match &self.target {
            Target::Shell(line) if empty_folder.is_some() => {
                shell::command(&elsewhere::with_absolute_paths(line, &self.folder))
            }
            Target::Shell(line) => shell::command(line),
            Target::Direct(program, _) => Command::new(program),
        };
        if let Target::Direct(_, arguments) = &self.target {
            command.args(arguments);
        }
        let mut command = elsewhere::apply(self.environment, command);
        command.current_dir(empty_folder.as_ref().map_or(&*self.folder, TempDir::path));
        command.env(ENVIRONMENT, VERSION.to_string());
        Ok((command, empty_folder))
    }

    fn new(target: Target, folder: &Path) -> Self {
        Self {
            target,
            folder: folder.into(),
            environment: Environment::Unchanged,
            timeout: Timeout(Duration::from_secs(30)),
            start_timeout: Timeout(Duration::from_secs(120)),
            reuse: false,
            show_output: false,
        }
    }
}

/// The command, safe to print.
impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            Target::Shell(line) => f.write_str(&printable(line)),
            Target::Direct(program, arguments) => {
                let name = program.file_name().unwrap_or_default().to_string_lossy();
                f.write_str(&printable(&format!("{name} {}", arguments.join(" "))))
            }
        }
    }
}
