//! The `netinput-replay` command line, with Comets built in.

fn main() -> std::process::ExitCode {
    netinput_bevy::main(comets::game::plugin)
}
