//! The `netinput-replay` command line, with Orbit built in.

fn main() -> std::process::ExitCode {
    netinput_bevy::main(comets::orbit::plugin)
}
