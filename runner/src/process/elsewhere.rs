//! Starting a game's process in another [`Environment`].

use std::path::Path;
use std::process::Command;

use crate::game::Environment;
use crate::shell::Shell;

/// The variables by which common runtimes are told how many cores there are.
const CORE_COUNTS: [&str; 5] =
    ["DOTNET_PROCESSOR_COUNT", "GOMAXPROCS", "OMP_NUM_THREADS", "PYTHON_CPU_COUNT", "RAYON_NUM_THREADS"];

/// Whether a process on this machine can be given that environment, and would find it changed.
pub(super) fn is_possible(environment: Environment) -> bool {
    match environment {
        // Windows takes the language from the user's settings alone.
        Environment::Language(_) => !cfg!(windows),
        Environment::OneCore => std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1),
        Environment::Unchanged | Environment::TimeZone(_) | Environment::EmptyFolder => true,
    }
}

/// A command that has no folder or variables yet, changed to run in an environment. The caller sees
/// to its folder.
pub(super) fn apply(environment: Environment, mut command: Command) -> Command {
    match environment {
        Environment::Language(locale) => {
            command.envs(["LC_ALL", "LANG", "LANGUAGE"].map(|name| (name, locale)));
        }
        Environment::TimeZone(zone) => {
            command.env("TZ", zone);
        }
        Environment::OneCore => {
            command = pinned(&command).unwrap_or(command);
            command.envs(CORE_COUNTS.map(|name| (name, "1")));
        }
        Environment::Unchanged | Environment::EmptyFolder => {}
    }
    command
}

/// The same command on the first core that this process may use. Only Linux says which that is.
fn pinned(command: &Command) -> Option<Command> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?;
    let first = allowed.trim().split([',', '-']).next()?;
    let mut pinned = Command::new("taskset");
    pinned.args(["-c", first]).arg(command.get_program()).args(command.get_args());
    Some(pinned)
}

/// A shell command whose paths into `folder` are absolute, so that it can run from another.
pub(super) fn with_absolute_paths(line: &str, folder: &Path) -> String {
    let absolute = |word: &str| {
        // A bare word, such as `run`, is seldom meant as a path even where a file has that name.
        let is_path = word.contains(['.', '/', '\\']) && Path::new(word).is_relative();
        let path = std::path::absolute(folder.join(word)).ok().filter(|path| is_path && path.exists())?;
        Some(Shell::SYSTEM.argument(path.to_str()?))
    };
    line.split(' ').map(|word| absolute(word).unwrap_or_else(|| word.into())).collect::<Vec<_>>().join(" ")
}
