//! Two peers' logs, whose checksums part at [`BAD`], and no game.

use netinput_formats::{Tick, limits};
use serde_json::{Value, json};

use super::named;
use crate::project::Project;

const BAD: u64 = 100;

fn probe(name: &str, line: u32, value: impl Into<Value>) -> Value {
    json!({"name": name, "file": "src/loot.py", "line": line, "value": value.into()})
}

/// What every peer does on a tick, unless a test says otherwise.
fn usual(tick: u64) -> Vec<Value> {
    vec![probe("move", 10, tick), probe("roll", 20, 7 * tick), probe("roll", 30, 11 * tick)]
}

fn log(peer: u64, ticks: u64, bad: u64, probes: impl Fn(u64) -> Vec<Value>) -> String {
    let mut text = String::from("{\"game\":\"loot\",\"tick_rate\":60}\n");
    for tick in 0..ticks {
        let checksum = 2 * tick + if tick >= bad { peer } else { 0 };
        let mut line = json!({"tick": tick, "inputs": {"0": {"n": tick % 3}}, "checksum": checksum});
        if let listed @ [_, ..] = &probes(tick)[..] {
            line["probes"] = listed.into();
        }
        text += &format!("{line}\n");
    }
    text
}

fn peers(a: impl Fn(u64) -> Vec<Value>, b: impl Fn(u64) -> Vec<Value>) -> Project {
    let project = Project::new();
    project.write("a.jsonl", log(0, 120, BAD, a));
    project.write("b.jsonl", log(1, 120, BAD, b));
    project
}

fn diff(project: &Project, files: &str) -> Value {
    project.run(&format!("diff {files} --json")).exits(1).json().remove(0)
}

/// The usual probes, but for these on the bad tick.
fn on_bad_tick(probes: Vec<Value>) -> impl Fn(u64) -> Vec<Value> {
    move |tick| if tick == BAD { probes.clone() } else { usual(tick) }
}

fn with_extra_draw() -> Vec<Value> {
    vec![probe("move", 10, 100), probe("roll", 15, 700), probe("roll", 20, 1100), probe("roll", 30, 5)]
}

#[test]
fn an_extra_draw_is_named_whichever_peer_made_it() {
    let project = peers(usual, on_bad_tick(with_extra_draw()));
    for (files, kind) in [("a.jsonl b.jsonl", "added"), ("b.jsonl a.jsonl", "removed")] {
        let verdict = diff(&project, files);
        assert_eq!(named(&verdict), ("roll", "src/loot.py", 15));
        assert_eq!(verdict["place"], json!({"file": "src/loot.py", "line": 15}));
        assert_eq!(verdict["probes"]["kind"], kind);
        assert_eq!(verdict["probes"]["indexes"], json!([1, 1]));
    }
    let text = project.run("diff a.jsonl b.jsonl").exits(1).out;
    let expected = "
  Probe: `roll` at src/loot.py:15: only the actual side makes this call
  In tick 100 (- expected: a.jsonl; + actual: b.jsonl):
      move = 100  (src/loot.py:10)
    - roll = 700  (src/loot.py:20)
    - roll = 1100  (src/loot.py:30)
    + roll = 700  (src/loot.py:15)
";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn the_first_value_or_order_that_differs_is_named() {
    let [moved, first, second] = usual(BAD).try_into().unwrap();
    for (probes, kind, line) in [
        (vec![moved.clone(), probe("roll", 20, 1), probe("roll", 30, 2)], "value", 20),
        (vec![moved.clone(), second.clone(), first.clone()], "order", 30),
        (vec![moved.clone(), first.clone(), second.clone(), second], "added", 30),
        (vec![moved, first], "removed", 30),
        (vec![], "removed", 10),
    ] {
        let verdict = diff(&peers(usual, on_bad_tick(probes)), "a.jsonl b.jsonl");
        assert_eq!((verdict["probes"]["kind"].as_str(), named(&verdict).2), (Some(kind), line));
    }
}

#[test]
fn a_draw_that_took_time_to_reach_the_checksum_is_found_on_its_own_tick() {
    let shifted = |tick| match tick {
        ..90 => usual(tick),
        90 => [vec![probe("roll", 5, 1)], usual(tick)].concat(),
        _ => vec![probe("move", 10, tick), probe("roll", 20, 0), probe("roll", 30, 0)],
    };
    let verdict = diff(&peers(usual, shifted), "a.jsonl b.jsonl");
    assert_eq!((&verdict["tick"], &verdict["probes"]["tick"]), (&json!(BAD), &json!(90)));
    assert_eq!(named(&verdict).2, 5);
}

#[test]
fn a_probe_that_differs_all_along_or_did_so_long_ago_is_not_blamed() {
    let noisy = |tick| {
        let sparks = (tick == 50).then(|| probe("roll", 2, 0));
        [vec![probe("roll", 1, tick)], sparks.into_iter().collect(), on_bad_tick(with_extra_draw())(tick)]
            .concat()
    };
    let verdict = diff(&peers(usual, noisy), "a.jsonl b.jsonl");
    assert_eq!(named(&verdict).2, 15);
    assert!(verdict["notes"].to_string().contains("`roll` at src/loot.py:1 also differs"), "{verdict}");
}

#[test]
fn lines_that_only_moved_are_not_blamed() {
    let edited = |tick| {
        let mut probes = on_bad_tick(with_extra_draw())(tick);
        probes.iter_mut().for_each(|probe| probe["line"] = (probe["line"].as_u64().unwrap() + 10).into());
        probes
    };
    assert_eq!(named(&diff(&peers(usual, edited), "a.jsonl b.jsonl")).2, 25);
}

#[test]
fn probes_that_agree_or_that_one_peer_lacks_name_no_line_and_say_why() {
    let agreeing = diff(&peers(usual, usual), "a.jsonl b.jsonl");
    let lacking = diff(&peers(usual, |_| Vec::new()), "a.jsonl b.jsonl");
    for (verdict, note) in
        [(agreeing, "every probe of tick 100 agrees"), (lacking, "second trace holds no probes")]
    {
        assert_eq!(named(&verdict), ("", "", 0));
        assert!(verdict["notes"].to_string().contains(note), "{verdict}");
    }
}

#[test]
fn a_trace_keeps_the_last_run_of_each_tick_and_no_absolute_path() {
    let project = Project::new();
    let inside = project.path("").canonicalize().unwrap().join("src/loot.py");
    let files =
        [json!(inside), json!("/home/someone/loot.py"), json!(r"C:\Users\someone\loot.py"), json!(null)];
    let last_run: Vec<_> = files
        .iter()
        .map(|file| json!({"name": "last", "file": file, "line": -1, "function": "dig"}))
        .collect();
    let lines = [
        json!({"game": "loot", "tick_rate": 60}),
        json!({"tick": 0, "inputs": {"0": {"n": 1}}, "checksum": 1}),
        json!({"tick": 1, "checksum": 2, "probes": [{"name": "undone"}]}),
        json!({"tick": 1, "checksum": 3, "probes": last_run}),
        json!({"confirm": 1}),
    ];
    project.write("a.jsonl", lines.map(|line| format!("{line}\n")).concat());
    project.run("import a.jsonl -o t.ron.zst").exits(0);
    let kept = project.trace().body.probes;
    assert_eq!(
        kept.iter().map(|kept| (kept.tick.0, kept.probes.len())).collect::<Vec<_>>(),
        [(0, 0), (1, 4)]
    );
    let files: Vec<_> = kept[1].probes.iter().map(|probe| probe.site.file.as_str()).collect();
    assert_eq!(files, ["src/loot.py", "loot.py", "loot.py", ""]);
}

#[test]
fn a_long_log_keeps_its_first_probes_those_before_a_desync_and_its_last() {
    let heavy = |tick| vec![probe("world", 1, format!("{tick:>8000}"))];
    let project = Project::new();
    let report = "{\"desync\":2500}\n{\"tick\":2510,";
    project.write("a.jsonl", log(0, 4000, 0, heavy).replace("{\"tick\":2510,", report));
    project.run("import a.jsonl -o t.ron.zst").exits(0);
    let kept = project.trace().body.probes;
    let has = |tick| kept.iter().any(|kept| kept.tick == Tick(tick));
    assert_eq!(
        [0, 1400, 2000, 2201, 2500, 3000, 3700, 3999].map(has),
        [true, true, false, true, true, false, true, true]
    );
    assert!(kept.iter().map(|kept| kept.memory()).sum::<usize>() <= limits::PROBE_BYTES);
}

#[test]
fn long_logs_that_report_no_desync_are_read_again_for_the_bad_tick() {
    let project = Project::new();
    for (peer, name) in [(0, "a.jsonl"), (1, "b.jsonl")] {
        let probes = |tick| {
            let extra = (peer == 1 && tick == 500).then(|| probe("roll", 15, 1));
            extra.into_iter().chain([probe("world", 1, format!("{tick:>30000}"))]).collect()
        };
        project.write(name, log(peer, 900, 500, probes));
    }
    assert_eq!(named(&diff(&project, "a.jsonl b.jsonl")).2, 15);
}

#[test]
fn a_bad_probe_is_refused_with_its_line_and_a_name_stays_text() {
    for (probes, fault) in [
        (json!({"value": 1}), "a probe has no `name`"),
        (json!({"name": "roll", "valeu": 1}), "did you mean `value`"),
        (json!("roll"), "a probe is an object"),
        (json!({"name": 1}), "`name` is not a string"),
    ] {
        let ran = peers(usual, on_bad_tick(vec![probes])).run("import b.jsonl -o t.ron.zst");
        assert!(ran.err.contains("line 102"), "{}", ran.err);
        ran.refuses(fault);
    }
    let hostile = json!({"name": "\u{1b}[2J", "file": "\u{1b}]0;\n", "value": "\u{7}"});
    let text = peers(usual, on_bad_tick(vec![hostile])).run("diff a.jsonl b.jsonl").exits(1).out;
    assert!(text.contains(r"\u{1b}[2J") && !text.contains(['\u{1b}', '\u{7}']), "{text}");
}

#[test]
fn a_report_keeps_probes_unless_states_are_left_out() {
    let project = peers(usual, on_bad_tick(with_extra_draw()));
    project.run("report a.jsonl b.jsonl -o with.zip");
    project.run("report a.jsonl b.jsonl -o without.zip --no-states");
    assert_eq!(named(&diff(&project, "with.zip")).2, 15);
    assert_eq!(diff(&project, "without.zip")["probes"], Value::Null);
}
