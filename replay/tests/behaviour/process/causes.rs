//! The causes that take a real process to show, and what a verdict says of that process.

use serde_json::Value;

use super::{VERIFY, set_hook, sum};
use crate::project::Project;

fn verdict(project: &Project) -> Value {
    project.run(&format!("{VERIFY} --json")).exits(1).json().remove(0)
}

fn says(verdict: &Value, words: &str) -> bool {
    verdict["explanation"].to_string().contains(words) || verdict["notes"].to_string().contains(words)
}

/// A hook that changes the match from tick 5 on, where a condition holds.
fn departs_if(condition: &str) -> String {
    format!("if tick == 5 and ({condition}): total += 100; reply['checksum'] = total")
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_match_that_reads_its_machine_is_told_which_part() {
    let mut cases = vec![
        ("os.environ.get('TZ') != 'Pacific/Pago_Pago'", "TZ=Pacific/Pago_Pago"),
        ("os.path.exists('log.jsonl')", "in an empty folder"),
    ];
    if cfg!(target_os = "linux") && std::thread::available_parallelism().unwrap().get() > 1 {
        cases.push(("len(os.sched_getaffinity(0)) > 1", "on one core"));
    }
    for (condition, words) in cases {
        let verdict = verdict(&sum(9, &departs_if(condition)));
        assert!(
            verdict["cause"] == "environment" && verdict["tick"] == 5 && says(&verdict, words),
            "{verdict}"
        );
    }
}

#[test]
fn an_environment_that_matters_on_another_tick_is_not_the_cause() {
    let sooner =
        "if tick == 2 and os.environ.get('TZ') == 'Pacific/Chatham': total += 7; reply['checksum'] = total";
    let verdict = verdict(&sum(9, &format!("{sooner}\n{}", departs_if("True"))));
    assert_eq!(verdict["cause"], "unknown");
    assert!(says(&verdict, "a run in another time zone differs from tick 2"), "{verdict}");
    assert!(
        says(&verdict, "Tried: a run that is drawn") && says(&verdict, "cannot run it: a sync test"),
        "{verdict}"
    );
}

#[test]
fn a_process_that_crashes_after_its_desync_has_still_failed() {
    for buffers in ["False", "True"] {
        let hook = format!(
            "if op == 'hello': reply['hello'].update(build='new', buffers={buffers})\n{}\nif tick == 8: os._exit(3)",
            departs_if("True")
        );
        let verdict = verdict(&sum(50, &hook));
        assert!(verdict["tick"] == 5 && verdict["cause"] == "game-changed", "{verdict}");
        assert!(says(&verdict, "3) on tick 8"), "{verdict}");
    }
}

#[test]
fn only_a_failing_verdict_shows_the_errors_that_the_game_printed() {
    let prints = "if tick == 4: print('loading', 'SCRIPT ERROR: no \\x1b[2J node', '   at: ship.gd:12', 'done', \
                  sep='\\n', file=sys.stderr)";
    let project = sum(9, prints);
    assert!(!project.run(VERIFY).exits(0).out.contains("ERROR"));
    set_hook(&project, &format!("{prints}\n{}", departs_if("True").replace("100", "os.getpid()")));
    let notes = verdict(&project)["notes"].clone();
    let printed = ["the game printed: SCRIPT ERROR: no \\u{1b}[2J node", "the game printed: at: ship.gd:12"];
    assert_eq!(notes.as_array().unwrap().last_chunk().unwrap(), &printed.map(Value::from));
}

#[test]
fn a_slow_start_suggests_reusing_the_process() {
    let slow = "if op == 'hello': time.sleep(1.1)";
    let project = sum(9, slow);
    project.write("u.ron.zst", project.read("t.ron.zst"));
    let both = format!("u.ron.zst {VERIFY}");
    assert!(project.run(&both).exits(0).err.contains("--reuse-process"));
    assert!(!project.run(&format!("{both} --reuse-process")).exits(0).err.contains("--reuse-process"));
}

/// Units in a dict, of which the first is served on each tick. A load sorts them, and loses nothing.
const QUEUE: &str = r#"
import json, sys
saves = {}
def step(state):
    first = next(iter(state["units"]))
    state["units"][first] = state["units"].pop(first) + 1
if len(sys.argv) > 1:
    print(json.dumps({"game": "queue", "tick_rate": 60, "local_player": int(sys.argv[1])}))
    state = {"units": {"a": 0, "b": 0, "c": 0}}
    for tick in range(40):
        if tick == 20 and sys.argv[1] == "1":
            state = json.loads(json.dumps(state, sort_keys=True))
        step(state)
        print(json.dumps({"tick": tick, "inputs": {"0": {"n": tick}, "1": {"n": 0}}, "state": state}))
    sys.exit()
for line in sys.stdin:
    request = json.loads(line)
    op, reply = request["op"], {"netinput": request["id"]}
    if op == "hello":
        reply["hello"] = {"version": 1, "game": "queue", "can": ["state", "save"]}
    elif op == "start":
        state = {"units": {"a": 0, "b": 0, "c": 0}}
    elif op == "step":
        step(state)
    elif op == "save":
        saves[request["save"]] = json.dumps(state, sort_keys=True)
    elif op == "load":
        state = json.loads(saves[request["save"]])
    if "state" in (op, request.get("then")):
        reply["state"] = state
    print(json.dumps(reply), flush=True)
"#;

/// Two peers' logs of that game, of which the second loaded once and does not say so.
fn queue_peers() -> Project {
    let project = Project::new();
    project.write("queue.py", QUEUE);
    for peer in ["0", "1"] {
        let log =
            std::process::Command::new("python3").arg(project.path("queue.py")).arg(peer).output().unwrap();
        project.write(&format!("peer{peer}.jsonl"), log.stdout);
    }
    project
}

#[test]
fn diff_runs_the_listed_game_and_a_sync_test_finds_a_load_that_reorders_keys() {
    let project = queue_peers();
    let diff = || project.run("diff peer0.jsonl peer1.jsonl --json").exits(1).json().remove(0);
    let alone = diff();
    assert!(alone["cause"] == "unknown" && says(&alone, "`queue` was not at hand"), "{alone}");
    project.write("netinput.ron", r#"(games: {"queue": Exec(command: "python3 queue.py")})"#);
    let replayed = diff();
    assert!(replayed["tick"] == 20 && replayed["cause"] == "rollback", "{replayed}");
    assert!(
        replayed["at_fault"] == "peer1.jsonl" && says(&replayed, "changes the order of `units`"),
        "{replayed}"
    );
}

#[test]
fn a_report_keeps_its_cause_for_someone_without_the_game() {
    let project = queue_peers();
    let summary =
        project.run("report peer0.jsonl peer1.jsonl -o bug.zip --exec 'python3 queue.py'").exits(0).out;
    assert!(summary.contains("peer0.ron.zst and peer1.ron.zst: desync at tick 20 (rollback)"), "{summary}");

    let verdict = project.run("diff bug.zip --json").exits(1).json().remove(0);
    assert!(verdict["cause"] == "rollback" && says(&verdict, "when the report was made"), "{verdict}");
    assert!(project.run("info bug.zip").exits(0).out.contains("desync at tick 20 (rollback)"));
    let refused = project.run("bug.zip --headless").exits(2);
    assert!((refused.out + &refused.err).contains("desync at tick 20 (rollback)"));

    // The evidence names a part of the state, so a report without states must not pass it on.
    let summary = project.run("report bug.zip -o bare.zip --no-states").exits(0).out;
    assert!(!summary.contains("units") && !project.run("info bare.zip").exits(0).out.contains("units"));
}
