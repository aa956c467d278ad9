//! The limits on the copy of a game in a trace, which the user's own game does not have.

use netinput_formats::Tick;

use crate::project::Project;

/// A trace of `ticks` whose copy of the game is `game`, and which nobody has run.
fn carrying(game: &str, ticks: u64) -> Project {
    let project = Project::recorded("singleton S { int n; }", "(ticks: 1)");
    project.rewrite(|trace| {
        trace.header.game.source[0].text = game.into();
        trace.header.start = Default::default();
        trace.body.ticks.end = Tick(ticks);
    });
    project
}

/// Declares `S0` to `S{levels}`, each twice the size of the last, with fields of this name.
fn doubling(levels: usize, field: &str) -> String {
    let level = |n| format!("struct S{} {{ S{n} {field}a, {field}b; }}", n + 1);
    (0..levels).map(level).collect::<String>() + "struct S0 { int v; }"
}

#[test]
fn a_copy_that_would_run_for_hours_is_refused() {
    let slow = "singleton S { int n; }
        system Go(mut S s) { for (var i = 0; i < 10000000; i++) s.n = s.n * 31 + i; }";
    let project = carrying(slow, 500_000);
    for command in ["state t.ron.zst --tick 499999", "synctest t.ron.zst"] {
        project.run(&format!("{command} --embedded")).refuses("--limits");
    }
}

#[test]
fn the_flag_raises_the_limit_and_the_users_own_game_has_none() {
    let game =
        doubling(8, "") + "component C { S8 s; } system Grow() { for (var i = 0; i < 3000; i++) Spawn(C); }";
    let project = carrying(&game, 1);
    let state = "state t.ron.zst --tick 0";
    project.run(&format!("{state} --embedded")).refuses("has a state of more than the limit of 64 MiB");
    project.run(&format!("--limits 2 {state} --embedded")).refuses("limit of 128 MiB");
    project.run(&format!("{state} --embedded --limits 0")).exits(2);

    let project = carrying(&game, 6);
    project.run("synctest t.ron.zst --distance 1 --embedded").refuses("64 MiB for entities");
    project.run("synctest t.ron.zst --distance 1 --embedded --limits 4").exits(0);
    project.write("game.purr", &game);
    project.run("synctest t.ron.zst --distance 1 --game game.purr").exits(0);
}

#[test]
fn a_copy_that_would_be_slow_to_compile_or_to_name_is_refused_first() {
    let systems: String =
        (0..250).map(|n| format!("system Copy{n}(mut Big it) {{ it.a = it.b; }}")).collect();
    let long_code = doubling(8, "") + "singleton Big { S8 a, b; }" + &systems;
    let singletons: String = (0..100).map(|n| format!("singleton Big{n} {{ S9 s; }}")).collect();
    let long_names = doubling(9, &"n".repeat(190)) + &singletons;
    for (game, words) in [
        (long_code, "compiles to more than"),
        (long_names, "declares types"),
        (" ".repeat(2 << 20), "is longer than"),
    ] {
        carrying(&game, 1).run("state t.ron.zst --tick 0 --embedded").refuses(words);
    }
}

#[test]
fn an_account_system_by_system_is_limited_too() {
    let systems: String = (0..300).map(|n| format!("system Add{n}(mut C c) {{ c.n += 1; }}")).collect();
    let game = "component C { int n; }
        event(Spawned) Fill(with Main) { for (var i = 0; i < 2000; i++) Spawn(C); }";
    let project = carrying(&format!("{game}{systems}"), 1);
    project.run("state t.ron.zst --tick 0 --by-system --embedded").refuses("to tell what each system did");
}

#[test]
fn a_deep_rollback_cannot_keep_gigabytes_of_states_or_of_inputs() {
    use netinput_formats::PlayerSet;
    use netinput_formats::trace::Request;
    let heavy = doubling(8, "")
        + "component C { S8 s; } event(Spawned) Fill(with Main) { for (var i = 0; i < 1000; i++) Spawn(C); }";
    let wide = doubling(9, "") + "input Pad { S9 s; }";
    for (game, words) in [(heavy, "with its saved states"), (wide, "whose inputs are over")] {
        let project = Project::recorded(&game, "(ticks: 2000)");
        project.rewrite(|trace| {
            // A match keeps room for each slot up to the highest that has had an input.
            let last = netinput_formats::PlayerId::new(15).unwrap().into();
            let input = trace.header.input.defaults();
            let changed: Vec<_> = input.iter().map(|_| true.into()).collect();
            trace.body.inputs.push(netinput_formats::Tick(0), last, &input, &changed);
            let forward = || (0..2000).flat_map(|_| [Request::Save, Request::Step(PlayerSet::EMPTY)]);
            trace.body.history = forward().chain([Request::Load(2000)]).chain(forward()).collect();
        });
        project.run("t.ron.zst --headless --embedded").refuses(words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn games_run_where_address_space_is_rationed() {
    use crate::project::Ran;
    let project = Project::recorded(super::HOP, super::TAP);
    project.write("game.purr", super::higher_hop());
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", r#"ulimit -v 4194304 && exec "$0" t.ron.zst --headless"#]);
    limited.arg(env!("CARGO_BIN_EXE_netinput-replay")).current_dir(project.path(""));
    let told = Ran::of(&mut limited).exits(1).out;
    assert!(told.contains("desync at tick 30"), "{told}");
}
