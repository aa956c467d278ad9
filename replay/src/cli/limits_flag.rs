//! `--limits N`, which both programs take with every command.

use std::ffi::OsString;
use std::num::NonZeroU32;

use clap::{Arg, Parser, value_parser};
use netinput_formats::limits;

const NAME: &str = "limits";

/// The command line that `P` describes, with the flag added.
pub fn command<P: Parser>() -> clap::Command {
    let flag = Arg::new(NAME).long(NAME).value_name("N").global(true).value_parser(value_parser!(NonZeroU32));
    P::command().arg(flag.help("Multiply the limits on a stranger's file by N [default: 1]"))
}

/// Parses this process's arguments, and sets the limits. A bad argument ends the process.
pub fn parse<P: Parser>() -> P {
    let command = command::<P>();
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Both programs take a file where a subcommand can be, and clap looks for no subcommand after a flag.
    let flag_words = match words.get(1).and_then(|word| word.to_str()) {
        Some("--limits") => 2,
        Some(word) if word.starts_with("--limits=") => 1,
        _ => 0,
    };
    if words.get(1 + flag_words).is_some_and(|word| command.find_subcommand(word).is_some()) {
        words[1..=1 + flag_words].rotate_right(1);
    }
    let matches = command.get_matches_from(words);
    if let Some(&factor) = matches.get_one(NAME) {
        limits::set_factor(factor);
    }
    P::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// The flag to give another process, or a suggested command, for it to have this one's limits.
pub(crate) fn argument() -> Option<String> {
    (limits::factor() > 1).then(|| format!("--{NAME}={}", limits::factor()))
}
