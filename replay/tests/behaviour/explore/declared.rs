//! Declared games, and the command's own flags.

use netinput_formats::trace::Trace;

use super::{assert_sound, explore};
use crate::project::Project;

/// The purse is shared out among those who have not left, which nobody is after two leaves.
const PURSE: &str = "
input Pad { bool wave; }
command Buy { [Clamp(0, 9)] int item; }
singleton Shop { int bought; int left; float stake; float share; }
event(PlayerLeft gone) Count(mut Shop shop) { shop.left++; }
event(Buy buy) Sell(mut Shop shop)
{
    shop.bought = buy.item;
    if (buy.item == 7 && shop.left == 2) shop.share = shop.stake / shop.stake;
}
";

fn purse() -> Project {
    let project = Project::new();
    project.write("game.purr", PURSE);
    project
}

#[test]
fn a_fault_behind_leaves_and_a_command_is_shrunk_to_them() {
    let project = purse();
    let line = explore(&project, 50_000, "--game game.purr");
    assert_eq!(
        [&line["verdict"], &line["path"], &line["reproducer"]],
        ["nan", "Shop.share", "explore-1.ron.zst"]
    );
    let body = Trace::open(&project.path("explore-1.ron.zst")).unwrap().body;
    assert_eq!(body.presence.iter().filter(|change| !change.joined).count(), 2);
    let items: Vec<_> = body.commands.iter().map(|command| command.value.get("item")).collect();
    assert_eq!(items, [Some(&7.into())]);
    assert_eq!(body.inputs.columns().count(), 0);
}

#[test]
fn a_nan_is_no_fault_where_it_is_ignored_or_in_a_given_trace_or_needs_a_forbidden_leave() {
    let project = purse();
    explore(&project, 50_000, "--game game.purr -o nan.ron.zst");
    project.record("idle.ron.zst", "(ticks: 5, players: [0, 1])");
    assert_eq!(explore(&project, 5000, "idle.ron.zst")["verdict"], "nan");
    for arguments in
        ["idle.ron.zst nan.ron.zst", "idle.ron.zst --ignore Shop.share", "idle.ron.zst --no-leaves"]
    {
        assert_sound(&explore(&project, 5000, arguments));
    }
}

#[test]
fn no_bundled_game_raises_a_false_alarm() {
    for game in ["arena", "controls", "desires", "latches", "possession"] {
        assert_sound(&explore(&Project::new(), 300, &format!("--game {game}")));
    }
}

#[test]
fn a_suite_depends_on_the_seed_alone_and_fails_once_the_game_changes() {
    let project = purse();
    let added = |flags: &str| {
        let line = explore(&project, 400, &format!("--game game.purr --no-leaves --suite suite {flags}"));
        line["explored"]["suite"].as_u64().unwrap()
    };
    assert!(added("--seed 1 --jobs 1") > 0);
    assert_eq!(added("--seed 1 --jobs 3"), 0);
    assert!(added("--seed 2") > 0);
    project.run("suite --headless").exits(0);
    project.write("game.purr", PURSE.replace("= buy.item;", "= buy.item == 3 ? 4 : buy.item;"));
    project.run("suite --headless").exits(1);
}

#[test]
fn what_could_not_work_is_refused_before_the_search() {
    let project = purse();
    project.record("t.ron.zst", "(ticks: 5, players: [0])");
    project.run("explore t.ron.zst -o t.ron.zst --force").refuses("is one of the inputs");
    project.run("explore --game game.purr -o t.ron.zst").refuses("already exists");
    project.run("explore t.ron.zst -o missing/found.ron.zst").refuses("there is no folder");
    project.run("explore t.ron.zst --seconds 0").refuses("above 0");
    project.write("still.purr", "singleton Clock { int ticks; }");
    project.run("explore --game still.purr").refuses("there is no play to invent");
    std::fs::remove_file(project.path("game.purr")).unwrap();
    project.run("explore t.ron.zst").refuses("was not found");
}

#[test]
fn the_stretches_of_given_traces_count_towards_the_limit() {
    let project = purse();
    project.record("a.ron.zst", "(ticks: 5000, players: [0, 1])");
    project.record("b.ron.zst", "(ticks: 5000, players: [0])");
    for stretches in [3, 8, 13] {
        let line = explore(&project, stretches, "a.ron.zst b.ron.zst --no-leaves");
        assert_eq!(line["explored"]["stretches"], stretches, "{line}");
    }
}
