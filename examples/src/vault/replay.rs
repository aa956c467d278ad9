//! The `netinput-replay` command line, with Vault built in.

use netinput_examples::vault::Vault;

fn main() -> std::process::ExitCode {
    netinput_replay::main::<Vault>()
}
