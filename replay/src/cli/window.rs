//! `netinput-replay T`: hands the trace to the window, which is another program.

use std::io::ErrorKind;
use std::process::Command;

use anyhow::{Context as _, bail};
use netinput_runner::shell::Shell;

use super::context::{Context, shown};
use super::{Exit, headless};

const NOT_INSTALLED: &str = "\
the window is the `netinput` program, which is not installed. In a checkout of netinput, run
  cargo install --locked --path app
To verify the trace without a window, add --headless.";

pub fn open(args: &headless::Args, context: &Context) -> anyhow::Result<Exit> {
    for path in &args.traces {
        if path.is_dir() {
            bail!("{} is a folder: to verify the traces in it, add --headless", shown(path));
        } else if !path.exists() && path.extension().is_none() && path.components().count() == 1 {
            bail!("there is no command or file `{}`: see --help", shown(path));
        }
        netinput_runner::import::check(path).with_context(|| shown(path))?;
    }
    let this_program = std::env::current_exe()?;
    let name = format!("netinput{}", std::env::consts::EXE_SUFFIX);
    let beside = Some(this_program.with_file_name(&name)).filter(|program| program.is_file());
    let mut window = Command::new(beside.unwrap_or_else(|| name.into()));
    if context.runs_built_in(&args.game) {
        window.arg("--exec").arg(Shell::SYSTEM.line(&this_program.to_string_lossy(), ["serve"]));
    }
    window.args(crate::cli::limits_flag::argument()).args(args.against.to_args());
    match window.args(args.game.to_args()).arg("--").args(&args.traces).status() {
        Ok(status) => Ok(if status.success() { Exit::Ok } else { Exit::Error }),
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(NOT_INSTALLED),
        Err(error) => Err(error).context("cannot start the window"),
    }
}
