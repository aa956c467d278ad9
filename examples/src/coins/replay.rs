//! The `netinput-replay` command line, with Coins built in.

use netinput_examples::coins::Coins;

fn main() -> std::process::ExitCode {
    netinput_replay::main::<Coins>()
}
