//! Running `netinput-replay` once, and reading what it cost.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

/// One run of a process.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub seconds: f64,
    /// Its peak resident memory.
    pub bytes: f64,
    code: Option<i32>,
}

fn program() -> std::io::Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("netinput-replay"))
}

/// The command of a second build, which runs the game in a case's folder as a process.
pub fn second_build(folder: &Path) -> anyhow::Result<String> {
    let [program, game] = [program()?, folder.join("game.purr")].map(|path| path.display().to_string());
    Ok(shlex::try_join([&program, "serve", "--game", &game])?)
}

/// Runs `netinput-replay` in a folder, and checks its exit code.
///
/// Linux counts a parent's memory in its child's peak, so a fresh copy of this program is the parent.
pub fn run(folder: &Path, arguments: &str, code: i32) -> anyhow::Result<Cost> {
    let mut parent = Command::new(std::env::current_exe()?);
    let output = parent.arg(format!("--measure={arguments}")).current_dir(folder).output()?;
    let failed =
        || format!("`netinput-replay {arguments}` failed: {}", String::from_utf8_lossy(&output.stderr));
    let cost: Cost = serde_json::from_slice(&output.stdout).with_context(failed)?;
    ensure!(cost.code == Some(code), "{} (exit code {:?})", failed(), cost.code);
    Ok(cost)
}

/// Acts as that fresh parent for [`run`]: runs the program, and prints what it cost.
pub fn measure_and_print(arguments: &str) -> anyhow::Result<()> {
    let arguments = shlex::split(arguments).context("a quote is left open")?;
    let start = Instant::now();
    let used = Command::new(program()?).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
    let cost = Cost {
        seconds: start.elapsed().as_secs_f64(),
        bytes: used.rusage.maxrss as f64,
        code: used.status.code(),
    };
    println!("{}", serde_json::to_string(&cost)?);
    Ok(())
}
