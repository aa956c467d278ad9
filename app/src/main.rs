//! The `netinput` command.

fn main() -> std::process::ExitCode {
    netinput::cli::main()
}
