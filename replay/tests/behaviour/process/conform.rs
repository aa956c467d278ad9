//! `conform` passes a sound adapter, and names each way in which one is broken.

use super::{set_hook, sum};
use crate::project::{Project, Ran};

/// Checks `echo.py`, which departs from the sound game in these ways.
fn conform(ways: &str, flags: &str) -> Ran {
    let project = Project::new();
    project.write("echo.py", include_str!("echo.py"));
    project.run(&format!("conform --exec 'python3 -S echo.py {ways}' {flags}"))
}

/// The names of the checks that ended with this word.
fn checks<'a>(ran: &'a Ran, word: &str) -> Vec<&'a str> {
    let names = ran.out.lines().filter_map(|line| line.strip_prefix(word)?.split(':').next());
    names.map(str::trim).collect()
}

#[track_caller]
fn fails(ways: &str, failed: &[&str], words: &str) {
    let ran = conform(ways, "").exits(1);
    assert_eq!(checks(&ran, "FAILED"), failed, "{}", ran.out);
    assert!(ran.out.contains(words), "{words:?} is not in {}", ran.out);
}

#[test]
fn a_sound_adapter_passes_every_check() {
    assert_eq!(checks(&conform("", "").exits(0), "skipped"), [""; 0]);
}

#[test]
fn tags_make_a_parser_that_rounds_exact() {
    let ran = conform("tagged rounds-integers rounds-floats", "").exits(0);
    assert_eq!(checks(&ran, "skipped"), [""; 0]);
}

#[test]
fn what_an_adapter_lacks_is_skipped_with_what_that_costs() {
    let ran = conform("plain-memory lacks-saves", "").exits(0);
    assert!(checks(&ran, "ok").contains(&"floats") && !checks(&ran, "ok").contains(&"a long reply"));
    assert!(ran.out.contains("lacks `save`, so `synctest` and `sweep` cannot run"), "{}", ran.out);
}

#[test]
fn inexact_numbers_are_shown() {
    fails(
        "rounds-integers",
        &["integers", "players' ids"],
        "should be -9007199254740993, and came back as -9007199254740992",
    );
    fails("rounds-floats", &["floats", "probes"], "should be 0.30000000000000004, and came back as 0.3");
    fails("loses-minus-zero", &["floats", "probes"], "should be -0.0, and came back as 0.0");
    fails("nulls-nan", &["NaN and infinity"], "should be NaN, and came back as null");
}

#[test]
fn values_that_come_back_changed_are_shown() {
    fails("tagged keeps-escapes", &["strings and nesting", "players' ids"], "came back as #s#");
    fails("gives-slots", &["players' ids"], "players[0] should be 1804289383, and came back as 0");
    fails("is-player-0", &["the local player"], "local_player should be 1, and came back as 0");
    for ways in ["forgets-inputs", "ignores-changes"] {
        assert!(checks(&conform(ways, "").exits(1), "FAILED").contains(&"held inputs"));
    }
}

#[test]
fn faults_in_reading_and_writing_lines_are_named() {
    fails("takes-any-op", &["an unknown request"], "\"unsupported\":true");
    fails("refuses-keys", &["unknown keys"], "KeyError: 'an unknown key'");
    fails("cuts-lines", &["a long request", "a long reply"], "Read up to the line's end");
    fails("cuts-replies", &["a long reply"], "the line ends before its JSON does");
    // Whether a read gives part of a short line is up to the system. A long one never fits.
    assert!(checks(&conform("takes-a-read-for-lines", "").exits(1), "FAILED").contains(&"a long request"));
}

#[test]
fn a_game_that_outlives_its_stdin_fails() {
    let project = sum(1, "pass");
    let ran = project.run("conform --exec 'python3 sum.py; sleep 600' --timeout 3").exits(1);
    assert!(checks(&ran, "FAILED").contains(&"the end of stdin"), "{}", ran.out);
}

#[test]
fn each_fault_in_saves_fails_the_check_that_is_named_for_it() {
    // The save is after 15 ticks and the load after 45, so the 16th tick counts as the 46th.
    fails("saves-no-copy", &["save and load"], "ticks: expected 16, actual 46");
    fails("loads-no-copy", &["loading a save twice"], "A load must copy");
    fails("has-one-save", &["loading in any order"], "under its number");
    fails("keeps-first-save", &["saving under a used number"], "ticks: expected 31, actual 16");
    fails("forgets-all", &["forgetting a save"], "KeyError");
}

#[test]
fn faults_in_probes_are_named() {
    fails("keeps-probes", &["probes"], "of that step alone");
    fails(
        "has-no-lines probing-changes-it",
        &["probes", "asking for probes"],
        "`ticks` lacks a `file` or a `line`",
    );
    fails("has-one-line", &["probes"], "`real` at echo.py:1 has the place of the other probe");
}

#[test]
fn what_a_start_keeps_or_loses_is_named() {
    fails("keeps-ticks", &["a second match"], "ticks: expected 1, actual 46");
    fails("forgets-resume", &["export and resume"], "ticks: expected 31, actual 1");
}

#[test]
fn a_game_that_never_agrees_with_itself_is_not_blamed_on_its_saves() {
    fails("reads-the-clock", &["a second process"], "clock: expected");
    conform("reads-the-clock", "--ignore clock").exits(0);
}

const SAVES: &str = "
if op == 'hello': reply['hello']['can'].append('save')
if op == 'save': saves[request['save']] = total
if op == 'load': total = saves[request['save']]
if op == 'no-such-request': reply['unsupported'] = True";

#[test]
fn a_users_game_is_checked_with_its_log() {
    let project = sum(40, SAVES);
    let check = || project.run("conform --exec 'python3 sum.py' log.jsonl");
    let ran = check().exits(0);
    assert!(
        checks(&ran, "ok").contains(&"the log's checksums") && checks(&ran, "ok").contains(&"save and load")
    );

    set_hook(&project, &format!("{SAVES}\nif op == 'load': total += 1"));
    assert_eq!(checks(&check().exits(1), "FAILED"), ["save and load"]);

    set_hook(&project, &format!("{SAVES}\nif tick == 20: total += 1"));
    assert!(check().exits(1).out.contains("the replay differs from the log on tick 21"));
}

#[test]
fn saves_do_not_pass_where_nothing_could_have_failed() {
    let ran = sum(2, SAVES).run("conform --exec 'python3 sum.py' log.jsonl").exits(0);
    assert!(checks(&ran, "skipped").contains(&"saves and loads"), "{}", ran.out);
}

#[test]
fn a_request_that_the_hello_offered_and_the_game_refuses_is_a_failure() {
    let project = sum(40, &format!("{SAVES}\nif op == 'save': reply['unsupported'] = True"));
    let ran = project.run("conform --exec 'python3 sum.py' log.jsonl").exits(1);
    assert!(ran.out.contains("cannot save and load, though its hello says that it can"), "{}", ran.out);
}

#[test]
fn a_program_with_no_hello_cannot_be_checked() {
    Project::new().run("conform --exec 'echo hi'").refuses("before its hello");
}
