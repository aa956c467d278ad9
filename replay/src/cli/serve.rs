//! `serve`: lets another program drive this one's game.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::Context as _;
use netinput_runner::{game, process};

use super::Exit;
use super::context::Context;

/// Speaks the process protocol on stdin and stdout, for --exec and netinput.ron to start
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput trace.ron.zst --exec 'target/release/my-replay serve'")]
pub struct Args {
    /// Serve this declared game, in place of the one built into this program
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
}

/// Whether this program was started to be driven, and told nothing more.
pub fn is_implied() -> bool {
    std::env::args_os().len() == 1 && std::env::var_os(process::ENVIRONMENT).is_some()
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Exit> {
    let game = match &args.game {
        Some(path) => game::load_declared(&game::prefer_file(".".as_ref(), path))?,
        None => context.built_in.clone().context("this program has no game of its own: give --game FILE")?,
    };
    match process::serve(&*game) {
        // The driver has gone, as it does at the first desync.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        ended => ended.context("cannot answer the requests on stdin")?,
    }
    Ok(Exit::Ok)
}
