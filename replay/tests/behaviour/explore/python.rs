//! Games in another process.

use netinput_formats::trace::Trace;
use serde_json::Value;

use super::{assert_sound, explore};
use crate::process::copy_example;
use crate::project::Project;

/// A counter that each player's `n` is added to. `STEP` ends each tick, and `MORE` ends the class.
const COUNTER: &str = r#"
import math, os, sys, netinput
hidden = 0
class Counter:
    def __init__(self, setup): self.parts = {"total": 0, "level": 0.0, "target": math.nan}
    def state(self): return self.parts
    def save(self): return dict(self.parts)
    def load(self, saved): self.parts = dict(saved)
    def step(self, turn):
        global hidden
        parts = self.parts
        parts["total"] += sum(held["n"] for held in turn.inputs.values())
        STEP
    MORE
netinput.serve(Counter, "counter", input=[{"name": "n", "type": "int", "min": 0, "max": 9}])
"#;

const EXEC: &str = "--exec 'python3 counter.py'";

fn counter(step: &str, more: &str) -> Project {
    let project = Project::new();
    copy_example(&project, "python/netinput.py");
    let step = step.replace('\n', "\n        ");
    project
        .write("counter.py", COUNTER.replace("STEP", &step).replace("MORE", &more.replace('\n', "\n    ")));
    project
}

fn notes(line: &Value) -> String {
    line["explored"]["notes"].to_string()
}

#[test]
fn an_exception_behind_eight_exact_inputs_is_found_and_its_trace_shows_it() {
    let project = Project::new();
    copy_example(&project, "python/netinput.py");
    copy_example(&project, "python/vault.py");
    let exec = "--exec 'python3 vault.py'";
    let line = explore(&project, 100_000, &format!("{exec} --setup '\"Lock\"' -o found.ron.zst"));
    assert_eq!(line["verdict"], "crash");
    project.run(&format!("found.ron.zst --headless {exec}")).refuses("RuntimeError: the safe has no inside");
}

#[test]
fn a_game_that_declares_no_input_is_given_only_what_its_log_has() {
    let project = counter(r#"for held in turn.inputs.values(): {10: 0, 20: 0, 50: 0}[held["n"]]"#, "");
    let game = String::from_utf8(project.read("counter.py")).unwrap();
    project.write("counter.py", game.split(", input=").next().unwrap().to_owned() + ")");
    project.run(&format!("explore {EXEC}")).refuses("declares no input");
    let tick =
        |tick, n| format!(r#"{{"tick":{tick},"inputs":{{"0":{{"n":{n}}},"1":{{"n":10}}}},"state":{{}}}}"#);
    let header = r#"{"game":"counter","tick_rate":60}"#.into();
    project.write("log.jsonl", [header, tick(0, 10), tick(1, 20), tick(2, 50), String::new()].join("\n"));
    assert_sound(&explore(&project, 500, &format!("log.jsonl {EXEC}")));
}

#[test]
fn a_field_that_is_nan_from_the_start_is_not_blamed_and_another_is() {
    let sometimes = r#"parts["target"] = math.nan if parts["total"] % 3 == 0 else 1.0"#;
    assert_sound(&explore(&counter(sometimes, ""), 200, EXEC));
    let project = counter(&format!("{sometimes}\nif parts['total'] == 77: parts['level'] = math.nan"), "");
    assert_eq!(explore(&project, 20_000, EXEC)["path"], "level");
}

#[test]
fn a_game_that_no_player_can_leave_is_not_blamed_and_one_that_only_some_leaves_stop_is() {
    let line = explore(&counter("turn.inputs[0], turn.inputs[1]", ""), 500, EXEC);
    assert_sound(&line);
    assert!(notes(&line).contains("as soon as a player leaves"), "{line}");
    let line =
        explore(&counter("assert not (turn.left and parts['total'] > 50), 'left rich'", ""), 20_000, EXEC);
    assert!(line["error"].as_str().unwrap().contains("left rich"), "{line}");
}

#[test]
fn a_crash_that_no_fresh_run_repeats_is_only_noted() {
    let once =
        "if parts['total'] > 30 and not os.path.exists('crashed'): open('crashed', 'w').close(); sys.exit(3)";
    let project = counter(once, "");
    let line = explore(&project, 300, &format!("{EXEC} --jobs 1 --reuse-process"));
    assert!(line["verdict"] == "ok" && line["explored"]["unconfirmed"] == 1, "{line}");
    assert!(notes(&line).contains("looked wrong") && !project.path("explore-1.ron.zst").exists());
}

#[test]
fn a_crash_that_takes_a_rollback_is_written_with_one() {
    let load = "def load(self, saved): assert saved['total'] != 40, 'bad save'; self.parts = dict(saved)";
    let project = counter("", load);
    assert_eq!(explore(&project, 20_000, &format!("{EXEC} -o t.ron.zst"))["verdict"], "crash");
    project.run(&format!("t.ron.zst --headless {EXEC}")).refuses("bad save");
    assert_eq!(project.trace().body.history.rollbacks(project.trace().ticks().start).count(), 1);
}

#[test]
fn probes_lead_the_way_where_the_state_does_not() {
    let lock = "\
        parts['step'] = parts.get('step', 0) + 1 if turn.inputs[0]['n'] == [3, 1, 4, 1, 5, 9, 2, 6][parts.get('step', 0)] else 0\n\
        assert netinput.probe('step', parts['step']) < 8, 'opened'";
    let project = counter(lock, "def state(self): return {'total': self.parts['total'] % 2}");
    let line = explore(&project, 50_000, &format!("{EXEC} --players 1 -o t.ron.zst"));
    assert!(line["error"].as_str().unwrap().contains("opened"), "{line}");
    assert_eq!(project.trace().body.tick_count(), 8);
}

#[test]
fn a_game_that_cannot_save_is_played_twice() {
    let line = explore(&counter("", "del save, load"), 100, EXEC);
    assert_sound(&line);
    assert!(notes(&line).contains("cannot save"));
    let project = counter("hidden += parts['total'] > 20\nparts['level'] = hidden", "del save, load");
    assert_eq!(explore(&project, 5000, EXEC)["cause"], "unrepeatable");
}

#[test]
fn a_game_that_can_load_only_its_last_save_is_still_rolled_back() {
    let last_only = "\
        def save(self): self.last = dict(self.parts); return self.last\n\
        def load(self, saved): assert saved is self.last; self.parts = dict(saved)";
    let line = explore(&counter("", last_only), 30, &format!("{EXEC} --reuse-process"));
    assert_sound(&line);
    assert!(notes(&line).contains("can only roll back"), "{line}");
    let unsaved = "self.ticks = parts['level'] = getattr(self, 'ticks', 0) + 1";
    assert_eq!(explore(&counter(unsaved, last_only), 30, EXEC)["cause"], "rollback");
}

#[test]
fn a_second_build_that_differs_or_stops_in_one_corner_is_caught() {
    let corner = "if parts['total'] == 123 and len(sys.argv) > 1:";
    let project = counter(&format!("{corner} parts['level'] = 1.0 / int(sys.argv[1])"), "");
    let against = |argument: &str| format!("{EXEC} --against 'python3 counter.py {argument}'");
    assert_sound(&explore(&project, 300, &against("")));
    let line = explore(&project, 20_000, &against("1"));
    assert_eq!([&line["cause"], &line["fields"][0]["path"]], ["platform", "level"]);
    project.run(&format!("explore-1.ron.zst --headless {}", against("1"))).exits(1);
    let line = explore(&project, 20_000, &against("0"));
    assert_eq!([&line["verdict"], &line["build"]], ["crash", "second"]);
}

#[test]
fn each_set_up_among_the_traces_gets_its_turn() {
    let start = "def __init__(self, setup): self.parts = {'total': 0, 'map': setup}";
    let project = counter("assert (parts['map'], parts['total']) != (2, 30)", start);
    for map in 1..=3 {
        project.write("script.ron", format!("(ticks: 3, players: [0], setup: {map})"));
        project.run(&format!("run script.ron {EXEC} -o {map}.ron.zst")).exits(0);
    }
    explore(&project, 20_000, &format!("1.ron.zst 2.ron.zst 3.ron.zst {EXEC} -o found.ron.zst"));
    assert_eq!(Trace::open(&project.path("found.ron.zst")).unwrap().header.start.setup, 2.into());
}

#[test]
fn a_match_that_never_changes_is_no_pass() {
    let project = counter("", "def state(self): return {}");
    project.run(&format!("explore {EXEC} --stretches 50")).refuses("nothing was verified");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_search_with_its_result() {
    use std::process::{Command, Stdio};

    use crate::project::Ran;

    let project = counter("if turn.tick == 300: open('playing', 'w').close()", "");
    let mut command = project.command(&format!("explore {EXEC} --seconds 3600 --json"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !project.path("playing").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Ran::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    let output = child.wait_with_output().unwrap();
    let line: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && line["explored"]["interrupted"] == true, "{line}");
}
