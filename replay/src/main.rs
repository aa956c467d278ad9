//! The `netinput-replay` command.

fn main() -> std::process::ExitCode {
    netinput_replay::cli::main()
}
