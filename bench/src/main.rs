//! Times netinput beside its peers and baselines, on the same inputs and in the same run.

mod commands;
mod library;
mod logs;
mod measure;
mod rows;
mod views;
mod window;
mod workload;

use clap::Parser;

/// Prints each speed and size target with its peer or baseline. Use a release build.
#[derive(Parser)]
struct Args {
    /// The groups of rows to run; all of them if none is named
    #[arg(value_parser = rows::GROUPS.iter().map(|group| group.0).collect::<Vec<_>>())]
    groups: Vec<String>,
    /// The seed of the workloads' inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The length of the workloads, in minutes of play
    #[arg(long, default_value_t = 60)]
    minutes: u64,
    /// Instead, time each subcommand (or those that start with NAME) on many sizes and shapes of match
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "", require_equals = true)]
    commands: Option<String>,
    /// Instead, time each tab of the window on those matches
    #[arg(long)]
    views: bool,
    /// Instead, time the library's slow calls on those matches
    #[arg(long)]
    library: bool,
    /// Run netinput-replay with these arguments, and print what that cost
    #[arg(long, hide = true)]
    measure: Option<String>,
    /// Be the game's process for the `process` rows
    #[arg(long, hide = true)]
    serve: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let scale = workload::Scale { seed: args.seed, ticks: args.minutes * 3600 };
    if args.serve {
        return rows::process::serve();
    } else if let Some(arguments) = &args.measure {
        return commands::measure_and_print(arguments);
    } else if let Some(only) = &args.commands {
        return commands::print_table(scale, only);
    } else if args.views {
        return views::print_table(scale);
    } else if args.library {
        return library::print_table(scale);
    }
    println!("{}", measure::HEADING);
    for (name, group) in rows::GROUPS {
        if args.groups.is_empty() || args.groups.iter().any(|wanted| wanted == name) {
            group(scale)?.iter().for_each(|row| println!("{row}"));
        }
    }
    Ok(())
}
