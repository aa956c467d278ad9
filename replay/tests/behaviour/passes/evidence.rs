//! Stored states, sparse checksums, and matches that could not have failed.

use std::process::Command;

use netinput_formats::trace::Trace;

use super::*;
use crate::project::Ran;

const HURT: &str = "s['hp'] -= tick == 17";

fn hurt_from_17(tick: u64) -> Option<Value> {
    let mut state = state_after(tick);
    state["hp"] = json!(99 - tick - u64::from(tick >= 17));
    Some(state)
}

#[test]
fn a_state_differs_under_checksums_that_agree() {
    let found = verdict(&walk(|_| true, HURT), "", 1);
    assert_eq!(parting(&found), (17, "hp"));
    assert_eq!(found["ticks"], 17);
}

#[test]
fn a_state_differs_before_the_next_checksum_does() {
    let project = walk(|tick| tick % 30 == 0, "s['x'] += tick == 17");
    assert_eq!(parting(&verdict(&project, "", 1)), (17, "x"));
    write_game(&project, "s['x']", "");
    assert_eq!(verdict(&project, "", 0)["ticks"], TICKS);
}

#[test]
fn a_checksum_differs_before_the_next_state_does() {
    let project = walk(|_| true, "s['x'] += tick == 17");
    project.rewrite(|trace| {
        trace.body.states = trace.body.states.slice(&(netinput_formats::Tick(30)..netinput_formats::Tick(31)))
    });
    assert_eq!(verdict(&project, "", 1)["tick"], 17);
}

#[test]
fn the_state_before_the_first_tick_is_compared() {
    let project = walk(|_| true, "");
    project.rewrite(|trace| {
        trace.header.start.state =
            trace.body.states.iter().nth(5).map(|state| (*state.unwrap().value).clone())
    });
    assert_eq!(verdict(&project, "", 1)["cause"], "start");
}

#[test]
fn experiments_find_a_cause_that_no_checksum_shows_and_shrink_keeps_it() {
    let project = walk(|_| true, "s['hp'] += os.getpid() * (tick == 3)");
    let found = verdict(&project, "", 1);
    assert_eq!(parting(&found), (3, "hp"));
    assert_eq!(found["cause"], "unrepeatable");
    project.run(&format!("shrink t.ron.zst -o t2.ron.zst {EXEC}")).exits(0);
    assert_eq!(Trace::open(&project.path("t2.ron.zst")).unwrap().body.tick_count(), 4);
}

#[test]
fn states_are_compared_in_the_run_with_rollbacks_too() {
    use netinput_formats::trace::Request::{Load, Save, Step};
    let project = walk(|_| true, "");
    edit_game(&project, "self.s = eval(saved)", "self.s = {**eval(saved), 'hp': self.s['hp']}");
    let steps = |count| std::iter::repeat_n(Step(Default::default()), count);
    let history = steps(10).chain([Save]).chain(steps(2)).chain([Load(2)]).chain(steps(30));
    project.rewrite(|trace| trace.body.history = history.collect());
    let found = verdict(&project, "", 1);
    assert_eq!(parting(&found), (10, "hp"));
    assert_eq!(found["cause"], "rollback");
}

#[test]
fn a_crash_after_the_last_checksum_fails() {
    let project = walk(|tick| tick < 5, "assert tick < 39");
    project.rewrite(|trace| trace.body.states = Default::default());
    assert!(verdict(&project, "", 2)["error"].as_str().unwrap().contains("tick 39"));
}

#[test]
fn a_state_that_differs_just_before_a_crash_is_still_shown() {
    let project = walk(|tick| tick == 0, &format!("{HURT}; assert tick < 19"));
    assert_eq!(parting(&verdict(&project, "", 1)), (17, "hp"));
}

#[test]
fn states_that_are_all_the_evidence_need_a_game_that_shows_its_own() {
    let project = walk(|tick| tick < 5, "");
    edit_game(&project, "def state(", "def hidden(");
    assert!(verdict(&project, "", 2)["error"].as_str().unwrap().contains("tick 5 has a stored state"));
    assert_eq!(verdict(&project, "--ignore '*'", 0)["ticks"], 5);
}

#[test]
fn diff_names_the_first_tick_whose_states_or_checksums_differ() {
    let project = walk(|_| true, "");
    let diff = |code| project.run("diff t.ron.zst u.ron.zst --json").exits(code).json().remove(0);
    import(&project, "u.ron.zst", |tick| Some(x_after(tick)), hurt_from_17);
    assert_eq!(parting(&diff(1)), (17, "hp"));
    import(&project, "u.ron.zst", |tick| Some(x_after(tick) + u64::from(tick >= 30)), hurt_from_17);
    assert_eq!(diff(1)["tick"], 17);
    import(&project, "u.ron.zst", |tick| Some(x_after(tick) + u64::from(tick >= 9)), hurt_from_17);
    assert_eq!(diff(1)["tick"], 9);
    import(&project, "u.ron.zst", |tick| (tick == 0).then_some(0), |tick| Some(state_after(tick)));
    assert_eq!(diff(0)["ticks"], TICKS);
}

#[test]
fn a_match_that_never_changes_verifies_nothing() {
    let project = Project::new();
    write_game(&project, "0", "");
    import(&project, "stub.ron.zst", |_| Some(0), |_| None);
    for command in ["stub.ron.zst --headless", "synctest stub.ron.zst", "sweep stub.ron.zst --seeds 1"] {
        project.run(&format!("{command} {EXEC}")).refuses("nothing was verified");
    }
    edit_game(&project, "return self.s\n", "return {}\n");
    import(&project, "empty.ron.zst", |_| None, |_| Some(json!({})));
    for trace in ["stub.ron.zst", "empty.ron.zst"] {
        project.run(&format!("{trace} --headless {EXEC}")).refuses("nothing was verified");
        project.run(&format!("diff {trace} {trace}")).refuses("nothing was verified");
    }
}

#[test]
fn one_checksum_of_a_match_that_changes_is_evidence() {
    let project = walk(|tick| tick == TICKS - 1, "");
    project.rewrite(|trace| trace.body.states = Default::default());
    assert_eq!(verdict(&project, "", 0)["ticks"], 1);
}

#[test]
fn a_game_of_controls_alone_passes_on_its_sample() {
    let project = Project::new();
    let press = r#"Device(ms: 100, player: 0, control: "keyboard.space", value: 1)"#;
    project.write("press.ron", format!("(ticks: 20, players: [0], steps: [{press}])"));
    project.run("run press.ron --game controls -o t.ron.zst").exits(0);
    assert!(project.run("t.ron.zst --headless").exits(0).out.contains("only Sample was verified"));
    project.rewrite(|trace| trace.body.sampled.clear());
    project.run("t.ron.zst --headless").refuses("nothing was verified");
}

#[test]
fn the_python_adapter_logs_states_and_checksums_that_are_empty_or_zero() {
    let project = walk(|_| true, "");
    let script = "import netinput\nwith netinput.Log('e.jsonl', 'e', 60) as log:\n    \
        for tick, state in enumerate([[], {}, 0, '', False]): log.tick(tick, {0: {'a': 1}}, checksum=0, state=state)";
    Ran::of(Command::new("python3").args(["-c", script]).current_dir(project.path(""))).exits(0);
    let body = netinput_runner::import::from_bytes(&project.read("e.jsonl")).unwrap().trace.body;
    let states: Vec<_> = body.states.iter().map(|state| state.unwrap().value.to_string()).collect();
    assert_eq!(states, ["[]", "{}", "0", "", "false"]);
    assert_eq!(body.checksums.len(), 5);
}

#[test]
fn a_small_file_with_a_huge_key_gives_a_small_verdict() {
    let project = Project::new();
    for (trace, item) in [("a.ron.zst", 0), ("b.ron.zst", 1)] {
        let state = json!({"k".repeat(200_000): vec![item; 50_000]});
        import(&project, trace, Some, |tick| (tick == 0).then(|| state.clone()));
    }
    let verdict = project.run("diff a.ron.zst b.ron.zst --json").exits(1).json().remove(0);
    assert_eq!(verdict["more_fields"], 49_900);
    assert!(verdict.to_string().len() < 20_000);
    project.run("state a.ron.zst --tick 0").exits(2);
}
