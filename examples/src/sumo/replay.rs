//! The `netinput-replay` command line, with Sumo built in.

use netinput_examples::sumo::Sumo;

fn main() -> std::process::ExitCode {
    netinput_replay::main::<Sumo>()
}
