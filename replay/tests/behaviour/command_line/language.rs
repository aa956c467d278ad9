//! What a game's own words decide outside its world: its version, its settings and its seed.

use super::{IDLE, TAP};
use crate::project::{Project, Ran};

const COUNTER: &str = "singleton Count { int runs; } system Main(mut Count count) { count.runs++; }";

#[test]
fn a_trace_replays_in_the_version_that_it_was_played_under() {
    let project = Project::recorded(COUNTER, IDLE);
    assert_eq!(project.trace().header.game.language, 2);
    assert_eq!(project.state(9)["Count.runs"], 1);

    // Under another name, the system runs on every tick, as `Main` did in version 1.
    let project = Project::recorded(&COUNTER.replace("Main", "Each"), IDLE);
    project.write("game.purr", COUNTER);
    project.rewrite(|trace| {
        trace.header.game.source[0].text = COUNTER.into();
        trace.header.game.language = 1;
    });
    for flags in ["", "--game game.purr", "--embedded"] {
        project.run(&format!("t.ron.zst --headless {flags}")).exits(0);
    }
    project.write("game.purr", format!("{COUNTER} // edited"));
    project.run("t.ron.zst --headless").exits(1);

    project.rewrite(|trace| trace.header.game.language = 99);
    project.run("t.ron.zst --headless --embedded").refuses("version 99 of the language");
}

#[test]
fn a_script_takes_the_games_rate_unless_it_has_its_own() {
    let game = "settings { tickRate = 30; }";
    let rate = |script| Project::recorded(game, script).trace().header.tick_rate.rounded();
    assert_eq!([rate(IDLE), rate("(ticks: 1, tick_rate: 60)")], [30, 60]);
}

#[test]
fn a_script_with_more_players_than_the_game_allows_is_refused() {
    let swap = "(ticks: 9, players: [0], steps: [Join(tick: 5, player: 3), Leave(tick: 5, player: 0)])";
    let project = Project::recorded("settings { maxPlayers = 1; }", swap);
    project.write("script.ron", "(ticks: 9, players: [0], steps: [Join(tick: 5, player: 3)])");
    project.run("run script.ron --game game.purr -o two.ron.zst").refuses("2 players on tick 5");
}

#[test]
fn the_seed_comes_from_the_set_up() {
    let game = "singleton Dice { int seed; } system Show(mut Dice dice) { dice.seed = Random.seed; }";
    let project = Project::recorded(game, "(ticks: 3, setup: (seed: 7))");
    assert_eq!(project.state(1)["Dice.seed"], 7);
    project.run("t.ron.zst --headless").exits(0);
}

#[test]
fn an_input_that_views_feed_verifies_without_being_sampled_again() {
    let game = "
        local singleton Memory { int total; }
        singleton Count { int ticks; }
        input Pad { int total; Sample(Memory memory) { total = memory.total; } }
        system Tick(mut Count count) { count.ticks++; }
        view Press(Devices devices, Count count, mut Memory memory)
        {
            if (devices.keyboard.space.down) memory.total += count.ticks;
        }";
    let project = Project::recorded(game, TAP);
    let ran = project.run("t.ron.zst --headless").exits(0);
    assert!(format!("{}{}", ran.out, ran.err).contains("depends on its views"), "{ran:?}");
}

#[test]
fn errors_are_coloured_only_for_a_terminal() {
    let project = Project::recorded("", IDLE);
    project.write("game.purr", "system Broken() { nothing = 1; }");
    for arguments in ["check game.purr", "run script.ron --game game.purr -o new.ron.zst"] {
        let is_coloured = |forced: bool| {
            let mut command = project.command(arguments);
            command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
            command.envs(forced.then_some(("CLICOLOR_FORCE", "1")));
            Ran::of(&mut command).exits(2).err.contains('\u{1b}')
        };
        assert_eq!([is_coloured(true), is_coloured(false)], [true, false], "{arguments}");
    }
}
