//! Comparisons that cannot be made, or that could not have failed.

use super::{builds, recorded};

#[test]
fn what_could_not_have_failed_is_no_pass() {
    let project = recorded("");
    let run = |first, second, more: &str| {
        project.run(&format!("t.jsonl --headless {} {more}", builds(first, second)))
    };
    run("frozen", "frozen", "").refuses("nothing was verified");
    run("no-state", "no-checksum", "").refuses("nothing to be compared by");
    run("no-checksum", "rounds", "--ignore '*'").refuses("--ignore leaves out all");
}

#[test]
fn a_build_that_is_missing_stops_or_is_another_game_is_an_error_that_names_it() {
    let project = recorded("");
    let run = |flags: &str| project.run(&format!("t.jsonl --headless {flags}"));
    run("--exec 'python3 drift.py' --against ./nowhere").refuses("./nowhere");
    run("--exec 'python3 drift.py' --against ''").refuses("--against");
    run(&builds("", "crashes")).refuses("the second build stopped");
    run(&builds("crashes", "")).refuses("the first build stopped");
    run(&builds("", "sail")).refuses("--against starts `sail`");
    run(&format!("--update {}", builds("", ""))).refuses("cannot be used with");
}

#[test]
fn no_output_replaces_the_second_build() {
    let project = recorded("");
    project.write("other.py", super::GAME);
    let flags = "--force --exec 'python3 drift.py' --against 'python3 other.py rounds'";
    project.run(&format!("shrink t.jsonl -o other.py {flags}")).refuses("one of the inputs");
    project.run(&format!("t.jsonl --headless --junit other.py {flags}")).refuses("one of the inputs");
    assert_eq!(project.read("other.py"), super::GAME.as_bytes());
}
