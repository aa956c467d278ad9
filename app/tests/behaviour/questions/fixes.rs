//! "Did my fix work?"

use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;

use netinput_formats::output::Existing;

use super::{ROOMY, counting_game, dark, hop, launch, managed, record_hop};
use crate::rig::{Window, wait_for};

/// The top of the Desync tab's verdict.
const VERDICT: &str = "640x80+10+105";

#[track_caller]
fn wait_for_verdict(window: &Window<'_>, passes: bool) {
    window.wait_for_color(VERDICT, dark().wash(if passes { dark().good } else { dark().danger }), true);
}

#[test]
fn an_open_trace_follows_its_games_source_through_a_slip_to_a_fix() {
    let desktop = &managed(ROOMY).desktop;
    record_hop(&desktop.path(""));
    std::fs::write(desktop.path("hop.purr"), hop(6)).unwrap();
    let window = launch(desktop, &["hop.ron.zst", "--game", "hop.purr"], "Desync");
    wait_for_verdict(&window, false);
    std::fs::write(desktop.path("hop.purr"), "input Pad {").unwrap();
    wait_for("the error", || window.errors().contains("cannot be loaded again").then_some(()));
    std::fs::write(desktop.path("hop.purr"), hop(5)).unwrap();
    wait_for_verdict(&window, true);
}

/// Puts a program of over 4 MiB in place as a linker does.
fn build(program: &Path, step: u32) {
    let code = format!("{}#{}\n", counting_game(step), " ".repeat(5 << 20));
    let draft = program.with_extension("tmp");
    std::fs::write(&draft, code).unwrap();
    std::fs::set_permissions(&draft, std::fs::Permissions::from_mode(0o755)).unwrap();
    std::fs::rename(draft, program).unwrap();
}

#[test]
fn a_program_or_a_command_can_be_attached_and_is_followed_as_it_is_rebuilt() {
    for typed in ["my game", "python3 'my game'"] {
        let desktop = &managed(ROOMY).desktop;
        let ticks = (0..20)
            .map(|tick| format!(r#"{{"tick":{tick},"inputs":{{"0":{{"a":1}}}},"checksum":{}}}"#, tick + 1));
        let log = [r#"{"game":"count","tick_rate":60}"#.into()]
            .into_iter()
            .chain(ticks)
            .collect::<Vec<_>>()
            .join("\n");
        let trace = netinput_runner::import::from_bytes(log.as_bytes()).unwrap().trace;
        trace.save(&desktop.path("count.ron.zst"), Existing::Refuse).unwrap();
        build(&desktop.path("my game"), 2);

        let window = launch(desktop, &["count.ron.zst", "--tab", "desync"], "count.ron.zst");
        assert!(!window.errors().contains("running"), "{}", window.errors());
        window.answer_prompt("ctrl+g", typed);
        wait_for_verdict(&window, false);
        build(&desktop.path("my game"), 1);
        wait_for_verdict(&window, true);
    }
}
