//! The commands, given a log in place of a trace.

use super::{gzip, text_of};
use crate::project::Project;

const GAME: &str = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"netinput": request["id"], "checksum": 7}
    if request["op"] == "hello":
        reply["hello"] = {"version": 1, "game": "duel", "build": "new", "can": ["checksum"]}
    print(json.dumps(reply), flush=True)
"#;

fn log(last_checksum: u32) -> String {
    text_of(&[r#""inputs":{"0":{"jump":true}},"checksum":7"#, &format!(r#""checksum":{last_checksum}"#)])
}

#[test]
fn a_log_is_known_by_its_content_whatever_it_is_called() {
    let project = Project::new();
    project.write("player.log", format!("Engine v4\n{}", log(7)));
    project.write("odd.ron.zst", zstd::encode_all(log(8).as_bytes(), 1).unwrap());
    assert!(project.run("info player.log").exits(0).err.contains("player.log: passed over 1 line"));
    assert_eq!(project.run("diff player.log odd.ron.zst --json").exits(1).json()[0]["tick"], 1);
    project.run("inputs odd.ron.zst").exits(0);
    project.run("report player.log -o bug.zip").exits(0);
    project.run("diff bug.zip player.log").exits(0);
    project.write("other.jsonl", "{\"level\":\"info\"}\n");
    project.run("info other.jsonl").refuses("it has no header");
}

#[test]
fn a_folder_run_takes_logs_and_passes_over_other_json() {
    let project = Project::new();
    project.write("game.py", GAME);
    project.write("suite/a.jsonl", log(7));
    project.write("suite/b.JSONL.gz", gzip(&log(8)));
    project.write("suite/c.jsonl", "{\"level\":\"info\"}\n");
    let ran = project.run("suite --headless --json --exec 'python3 game.py'").exits(1);
    assert_eq!(
        ran.json().iter().map(|verdict| verdict["tick"].as_u64()).collect::<Vec<_>>(),
        [None, Some(1)]
    );
    assert!(ran.err.contains("c.jsonl, which is not a log"), "{}", ran.err);
}

#[test]
fn an_update_never_writes_a_trace_over_a_log() {
    let project = Project::new();
    project.write("game.py", GAME);
    project.write("a.jsonl", log(8));
    project.run("a.jsonl --headless --update --exec 'python3 game.py'").refuses("a log cannot be updated");
    assert_eq!(project.read("a.jsonl"), log(8).as_bytes());
}

#[test]
fn a_player_whose_first_input_is_guessed_wrongly_is_in_the_run_that_is_undone() {
    let project = Project::new();
    let game = GAME.replace(r#"["checksum"]"#, r#"["checksum", "save"]"#);
    project.write("game.py", game + "    assert request['op'] != 'step' or request['players'] == [0, 1]\n");
    let runs = [r#""0":1,"1":0},"guessed":[1]"#, r#""0":1,"1":2}"#];
    let lines = runs.map(|run| format!(r#"{{"tick":0,"inputs":{{{run},"checksum":7}}"#));
    project.write("a.jsonl", format!("{}\n{}\n{{\"confirm\":0}}\n", super::HEADER, lines.join("\n")));
    project.run("a.jsonl --headless --exec 'python3 game.py'").exits(0);
}
