//! `check`: compiles a game and prints its input.

use std::fmt::Write;
use std::path::PathBuf;

use netinput_formats::input::{Field, Schema};
use netinput_formats::text::printable;
use netinput_formats::trace::Header;
use netinput_runner::game::{load_declared, prefer_file};

use super::{Exit, console};

/// Compiles a game and prints its input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  netinput-replay check game.purr")]
pub struct Args {
    /// A .purr or .tide file, a folder of them, or the name of a bundled game
    game: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let source = load_declared(&prefer_file(".".as_ref(), &args.game))?;
    source.warnings().iter().for_each(console::aside);
    let mut game = source.open()?;
    game.start(&Header::for_game(source.identity(), game.interface(), Default::default()))?;
    let interface = game.interface();
    let mut text = format!("{} compiles.\n", printable(&source.identity().name));
    describe(&mut text, "Input", &interface.input)?;
    for command in &interface.commands {
        describe(&mut text, &format!("Command {}", command.name), &command.fields)?;
    }
    let controls: Vec<_> = interface.controls.iter().map(|control| control.name()).collect();
    write!(
        text,
        "\nControls read: {}",
        if controls.is_empty() { "none".into() } else { controls.join(", ") }
    )?;
    console::say(text)?;
    Ok(Exit::Ok)
}

fn describe(text: &mut String, title: &str, schema: &Schema) -> std::fmt::Result {
    writeln!(text, "\n{title}:{}", if schema.fields().is_empty() { " no fields" } else { "" })?;
    let width = schema.fields().iter().map(|field| field.name.chars().count()).max().unwrap_or(0);
    for Field { name, kind, default, min, max, .. } in schema.fields() {
        write!(text, "  {name:width$}  {kind} = {}", kind.value(*default))?;
        for (label, bound) in [("min", min), ("max", max)] {
            bound.iter().try_for_each(|&bound| write!(text, ", {label} {}", kind.value(bound)))?;
        }
        text.push('\n');
    }
    Ok(())
}
