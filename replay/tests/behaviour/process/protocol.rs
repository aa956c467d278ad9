//! What a process is sent, and what is made of its replies.

use netinput_analysis::edit;
use netinput_formats::Tick;
use netinput_formats::output::Existing;
use netinput_runner::process::{Launch, Program};
use netinput_runner::progress::UNWATCHED;
use serde_json::{Value, json};

use super::{VERIFY, import, lines_in, set_hook, sum};
use crate::project::Project;

const KEEP_REQUESTS: &str = "print(line, end='', file=open('requests', 'a'))";

fn requests(project: &Project, op: &str) -> Vec<Value> {
    let all =
        lines_in(project, "requests").into_iter().map(|line| serde_json::from_str::<Value>(&line).unwrap());
    all.filter(|request| request["op"] == op).collect()
}

#[test]
fn a_wrong_checksum_is_a_desync_at_its_tick() {
    let project = sum(5000, "if tick == 4020: total += 1");
    let verdict = project.run(&format!("{VERIFY} --json")).exits(1).json().remove(0);
    assert_eq!((&verdict["tick"], &verdict["ticks"]), (&json!(4021), &json!(4021)));
}

#[test]
fn a_step_carries_nested_inputs_when_they_change_with_joins_leaves_and_commands() {
    let project = sum(1, KEEP_REQUESTS);
    let lines = [
        r#"{"tick":7,"inputs":{"0":{"n":0,"aim":[{"x":0.1}],"mode":"Run"}}}"#,
        r#"{"tick":8,"commands":[{"player":0,"value":{"id":18446744073709551615}}],"checksum":0}"#,
        r#"{"tick":9,"inputs":{"0":{"n":1,"aim":[],"mode":"Walk"}},"leave":[0],"checksum":1}"#,
    ];
    import(&project, "sum", &lines.join("\n"));
    project.run(VERIFY).exits(0);
    assert_eq!(
        requests(&project, "start"),
        [json!({"id": 1, "op": "start", "tick": 7, "tick_rate": 60, "setup": null})]
    );
    let steps = [
        json!({"id": 2, "op": "step", "tick": 7, "inputs": {"0": {"n": 0, "aim": [{"x": 0.1}], "mode": "Run"}},
            "players": [0], "presence": [{"player": 0, "joined": true}]}),
        json!({"id": 3, "op": "step", "tick": 8, "commands": [{"player": 0, "value": {"id": u64::MAX}}],
            "then": "checksum"}),
        json!({"id": 4, "op": "step", "tick": 9, "inputs": {"0": {"n": 1, "aim": [], "mode": "Walk"}},
            "players": [], "presence": [{"player": 0, "joined": false}], "then": "checksum"}),
    ];
    assert_eq!(requests(&project, "step"), steps);
}

/// A driver that waited for each reply would time out on this child.
#[test]
fn steps_and_sanitizing_do_not_wait_for_each_reply() {
    let hook = "if op == 'hello': reply['hello']['can'].append('sanitize'); held = []
if op == 'sanitize': reply['input'] = {'n': -request['input']['n']}
held.append(json.dumps(reply))
if op == 'step' and tick < 299 or op == 'sanitize' and 0 < request['input']['n'] < 2: continue
print('\\n'.join(held), flush=True); held.clear(); continue";
    let project = sum(300, hook);
    project.run(&format!("{VERIFY} --timeout 20")).exits(0);
    let listed = project.run("inputs t.ron.zst --exec 'python3 sum.py' --timeout 20").exits(0).out;
    assert!(listed.starts_with("tick,player,n\n0,0,0\n1,0,-1\n2,0,-2\n"), "{listed}");
}

#[test]
fn stray_output_does_not_break_it() {
    let hook = r#"print('loading...'); print('{"level":"info","netinput":"on"}'); print(line, end='')
sys.stdout.flush(); os.write(1, b'\xff\xfe\r\n'); print('sent', json.dumps(reply)); print('{no end of line', end='')"#;
    assert!(sum(50, hook).run(VERIFY).exits(0).out.contains("50 ticks"));
}

#[test]
fn a_reply_can_have_its_keys_in_any_order() {
    sum(50, "reply = dict(sorted(reply.items()))").run(VERIFY).exits(0);
}

#[test]
fn full_pipes_in_every_direction_do_not_deadlock() {
    let project = sum(3000, "print('o' * 2000); print('e' * 2000, file=sys.stderr)");
    project.run(VERIFY).exits(0);
}

#[test]
fn a_declared_input_is_matched_by_name_and_bounded() {
    let declare = "if op == 'hello': reply['hello']['input'] = [
    {'name': 'mode', 'type': 'enum', 'members': ['Walk', 'Run'], 'default': 'Run'},
    {'name': 'n', 'type': 'int', 'max': 1}]";
    let project = sum(3, &format!("{declare}\n{KEEP_REQUESTS}"));
    assert_eq!(project.run(&format!("{VERIFY} --json")).exits(1).json()[0]["tick"], 2);
    assert_eq!(requests(&project, "step")[1]["inputs"], json!({"0": {"mode": "Run", "n": 1}}));
}

#[test]
fn a_script_plays_a_process_that_samples_devices() {
    let hook = "if op == 'hello':
    reply['hello'].update(input=[{'name': 'n', 'type': 'int'}], controls=['keyboard.space'], can=['checksum', 'sample'])
if op == 'sample': reply['input'] = {'n': 5 * ('keyboard.space' in request['devices']['pressed'])}";
    let project = sum(1, hook);
    let tap = |ms, value| format!("Device(ms: {ms}, player: 0, control: \"keyboard.space\", value: {value})");
    project.write("tap.ron", format!("(ticks: 3, players: [0], steps: [{}, {}])", tap(20, 1), tap(25, 0)));
    project.run("run tap.ron --exec 'python3 sum.py' -o t.ron.zst --force").exits(0);
    assert_eq!(project.run("inputs t.ron.zst").exits(0).out, "tick,player,n\n0,0,0\n1,0,5\n2,0,0\n");
    project.run(VERIFY).exits(0);
}

#[test]
fn a_game_that_cannot_give_what_the_trace_holds_is_an_error_and_no_desync() {
    let project = sum(3, "if op == 'hello': reply['hello']['can'] = ['state']");
    project.run(VERIFY).refuses("cannot give a checksum");
    project.run("synctest t.ron.zst --exec 'python3 sum.py'").exits(2);
    set_hook(&project, "");
    import(&project, "sum", r#"{"tick":0,"state":{"total":0}}"#);
    project.run(VERIFY).refuses("cannot show its state");
}

#[test]
fn a_log_with_no_checksums_or_states_imports_and_has_nothing_to_verify() {
    let project = sum(1, "");
    assert!(import(&project, "sum", r#"{"tick":0,"inputs":{"0":{"n":1}}}"#).err.contains("not verified"));
    project.run(VERIFY).refuses("nothing to verify");
    project.run("t.ron.zst --headless").refuses("nothing to verify");
}

#[test]
fn a_log_that_was_cut_short_verifies_as_far_as_it_goes() {
    let project = sum(10, "");
    let log = project.read("log.jsonl");
    project.write("log.jsonl", &log[..log.len() - 9]);
    project.run("import log.jsonl -o t.ron.zst").refuses("already exists");
    assert!(project.run("import log.jsonl -o t.ron.zst --force").exits(0).err.contains("cut short"));
    let verdict = project.run(&format!("{VERIFY} --json")).exits(0).json().remove(0);
    assert_eq!((&verdict["ticks"], &verdict["complete"]), (&json!(9), &json!(false)));
}

#[test]
fn each_trace_gets_a_fresh_process_unless_one_may_be_reused() {
    let count = "if op == 'hello': print(file=open('starts', 'a'))";
    let project = sum(5, count);
    let starts = |flags: &str| {
        project.write("starts", "");
        project
            .run(&format!(
                "t.ron.zst u.ron.zst v.ron.zst --headless --jobs 1 --exec 'python3 sum.py' {flags}"
            ))
            .exits(0);
        lines_in(&project, "starts").len()
    };
    ["u.ron.zst", "v.ron.zst"].iter().for_each(|copy| project.write(copy, project.read("t.ron.zst")));
    assert_eq!((starts(""), starts("--reuse-process")), (3, 1));
    set_hook(&project, &format!("{count}; reply['hello']['reusable'] = True"));
    assert_eq!(starts(""), 1);
}

#[test]
fn two_peers_logs_agree_however_each_spells_its_json() {
    let project = Project::new();
    let ours = [
        r#"{"tick":0,"inputs":{"0":{"mode":"a","x":1}},"state":{"p":0,"q":2}}"#,
        r#"{"tick":1,"inputs":{"0":{"mode":"b","x":1}},"state":{"p":1,"q":2}}"#,
    ];
    import(&project, "g", &ours.join("\n"));
    project.write("ours.ron.zst", project.read("t.ron.zst"));
    import(&project, "g", r#"{"tick":1,"inputs":{"0":{"x":1.0,"mode":"b"}},"state":{"q":2.0,"p":1}}"#);
    project.run("diff ours.ron.zst t.ron.zst").exits(0);
}

/// `Sanitize` doubles, so applying it twice or not at all shows, and `down` needs the last tick's result.
#[test]
fn a_served_game_sanitizes_once_through_rollbacks_and_from_mid_match() {
    let game = "
        input Pad {
            int n; bool on;
            Sample() { n = Devices.keyboard.a.pressed ? 3 : 1; }
            Sanitize() { n *= 2; on = n > 4; }
        }
        singleton Sum { int total; }
        system Add(Pad input, mut Sum sum) { sum.total += input.n + (input.on.down ? 1000 : 0); }";
    let script = r#"(ticks: 40, players: [0], steps: [
        Host(player: 0), Device(ms: 100, player: 0, control: "keyboard.a", value: 1)])"#;
    let project = Project::recorded(game, script);
    let command = format!("\"{}\" serve --game game.purr", env!("CARGO_BIN_EXE_netinput-replay"));
    let served = |arguments: &str| project.run(&format!("{arguments} --exec '{command}'")).exits(0);
    served("t.ron.zst --headless");
    served("synctest t.ron.zst");
    // Six ticks of 2, then 34 of 6 with one press.
    assert_eq!(served("state t.ron.zst --tick 39 --json").json()[0]["Sum.total"], 12 + 204 + 1000);

    let trace = project.trace();
    let source = Program::start(Launch::shell(&command, &project.path(""))).unwrap().source(None).unwrap();
    let part = edit::trim(&trace, Some(&*source), Tick(20)..Tick(40), UNWATCHED).unwrap();
    part.save(&project.path("part.ron.zst"), Existing::Refuse).unwrap();
    served("part.ron.zst --headless");
    project.run("part.ron.zst --headless --game game.purr").exits(0);
}

#[test]
fn a_nan_that_was_logged_in_quotes_is_bare_only_for_a_game_that_can_read_that() {
    const GAME: &str = r#"
import json, sys
given = 0
for line in sys.stdin:
    request = json.loads(line, parse_constant=PARSE)
    reply = {"netinput": request["id"]}
    if request["op"] == "hello":
        reply["hello"] = {"version": 1, "game": "echo", "can": ["checksum"]}
    elif request["op"] == "step":
        given = repr(request["inputs"]["0"])
    if "checksum" in (request["op"], request.get("then")):
        reply["checksum"] = given
    print(json.dumps(reply), flush=True)
"#;
    for (parse, given) in [("float", "nan"), ("sys.exit", "'NaN'")] {
        let project = crate::project::Project::new();
        project.write("echo.py", GAME.replace("PARSE", parse));
        let nan = format!(r#"{{"tick":1,"inputs":["NaN"],"checksum":"{given}"}}"#);
        super::import(&project, "echo", &format!("{{\"tick\":0,\"inputs\":[0.5]}}\n{nan}"));
        project.run("t.ron.zst --headless --exec 'python3 echo.py'").exits(0);
    }
}
