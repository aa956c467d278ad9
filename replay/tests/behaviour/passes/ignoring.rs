//! `--ignore`, and `ignore` in `netinput.ron`.

use netinput_formats::state::{Comparison, Plain};
use netinput_runner::IgnoredPaths;

use super::*;

const LOCAL_CAMERA: &str = "s['camera']['zoom'] = os.getpid()";

#[test]
fn a_path_leaves_out_its_own_part_and_no_other() {
    let [state, changed] = [1, 2].map(|n| {
        let json = json!({"x": n, "x2": n, "ships": [{"gun": {"x": n}, "x": n}, {"x": n}]}).to_string();
        serde_json::from_str::<Plain>(&json).unwrap().0
    });
    for (path, left) in [
        ("x", "ships[0].gun.x ships[0].x ships[1].x x2"),
        ("x*", "ships[0].gun.x ships[0].x ships[1].x"),
        ("ships", "x x2"),
        ("ships[*]", "x x2"),
        ("ships[0]", "ships[1].x x x2"),
        ("ships[*].x", "ships[0].gun.x x x2"),
        ("*.x", "x x2"),
        ("s*p*].g*n", "ships[0].x ships[1].x x x2"),
        ("gun", "ships[0].gun.x ships[0].x ships[1].x x x2"),
        ("*", ""),
    ] {
        let found = Comparison::ignoring(&IgnoredPaths::from_iter([path])).differences(&state, &changed);
        let mut paths: Vec<_> = found.iter().map(|found| &*found.path).collect();
        paths.sort_unstable();
        assert_eq!(paths.join(" "), left, "{path}");
    }
}

#[test]
fn a_local_part_is_left_out_and_named_whether_or_not_the_log_has_checksums() {
    for has_checksums in [true, false] {
        let project = walk(|_| has_checksums, LOCAL_CAMERA);
        assert_eq!(parting(&verdict(&project, "", 1)), (0, "camera.zoom"));
        let passed = verdict(&project, "--ignore 'camera.*' --ignore bag", 0);
        assert_eq!(passed["ignored"], json!(["camera.*", "bag"]));
        assert_eq!(passed["ticks"], TICKS);
        let printed = project.run(&format!("t.ron.zst --headless {EXEC} --ignore camera")).exits(0).out;
        assert!(printed.contains("ignoring `camera`"), "{printed}");
        project.run(&format!("synctest t.ron.zst {EXEC} --ignore camera")).exits(0);
    }
}

#[test]
fn an_ignored_part_hides_no_other_and_is_no_cause() {
    let project = walk(|_| false, &format!("{LOCAL_CAMERA}; s['hp'] -= tick == 17"));
    let found = verdict(&project, "--ignore camera", 1);
    assert_eq!(parting(&found), (17, "hp"));
    assert_eq!(found["fields"].as_array().unwrap().len(), 1);
    assert_eq!(found["cause"], "unknown");
    assert!(found["next"].as_str().unwrap().contains("--ignore=camera"));
}

#[test]
fn a_sync_test_by_states_writes_a_trace_that_shows_its_fault() {
    let project = walk(|_| false, LOCAL_CAMERA);
    edit_game(&project, "self.s = eval(saved)", "self.s = {**eval(saved), 'hp': self.s['hp']}");
    project.run(&format!("synctest t.ron.zst {EXEC} --ignore camera -o t.found.ron")).exits(1);
    let found = project.run(&format!("t.found.ron --headless --json {EXEC} --ignore camera")).exits(1).json();
    assert_eq!(parting(&found[0]), (0, "hp"));
    assert_eq!(found[0]["cause"], "rollback");
}

#[test]
fn ignoring_all_that_changes_verifies_nothing() {
    let project = walk(|_| false, "");
    for flags in ["--ignore '*'", "--ignore x --ignore hp"] {
        project.run(&format!("t.ron.zst --headless {EXEC} {flags}")).refuses("nothing was verified");
        project.run(&format!("diff t.ron.zst t.ron.zst {flags}")).exits(2);
    }
}

#[test]
fn the_project_lists_paths_for_all_games_or_for_one() {
    let project = walk(|_| true, LOCAL_CAMERA);
    project.write("netinput.ron", r#"(ignore: ["camera"])"#);
    assert_eq!(verdict(&project, "--ignore bag", 0)["ignored"], json!(["camera", "bag"]));
    project
        .write("netinput.ron", r#"(games: {"walk": Exec(command: "python3 walk.py", ignore: ["camera"])})"#);
    project.run("t.ron.zst --headless").exits(0);
}

#[test]
fn diff_leaves_it_out_however_each_peer_checksums() {
    for (ours, theirs) in [(true, true), (true, false), (false, true), (false, false)] {
        let project = walk(|_| ours, "");
        let zoomed = |tick| {
            let mut state = state_after(tick);
            state["camera"]["zoom"] = json!(tick + 1);
            Some(state)
        };
        import(&project, "u.ron.zst", |tick| theirs.then(|| x_after(tick)), zoomed);
        let diff = |flags: &str, code| {
            project.run(&format!("diff t.ron.zst u.ron.zst --json {flags}")).exits(code).json().remove(0)
        };
        assert_eq!(parting(&diff("--ignore bag", 1)), (1, "camera.zoom"));
        assert_eq!(diff("--ignore camera", 0)["ticks"], TICKS);
        project.write("netinput.ron", r#"(ignore: ["*.zoom"])"#);
        assert_eq!(diff("", 0)["ignored"], json!(["*.zoom"]));
    }
}

#[test]
fn two_versions_of_a_declared_game_are_compared_without_it() {
    let game = "singleton S { int n; int shake; } system Go(mut S s) { s.n += 1; s.shake += 2; }";
    let project = Project::recorded(game, "(ticks: 5, players: [0])");
    project.write("game.purr", game.replace("+= 2", "+= 3"));
    project.run("t.ron.zst --headless").exits(1);
    project.run("t.ron.zst --headless --ignore S.shake").exits(0);
}
