//! `settings { ... }` and `using Rooms;`.

use netinput_formats::TickRate;

use crate::running::{Running, devices, program, refused, start, try_compile};

#[test]
fn settings_give_the_tick_rate_and_the_most_players() {
    let set = program(
        "const int N = 15; settings { title = \"A\"; tickRate = N * 2; maxPlayers = 4; hostMigration = true; }",
    );
    assert_eq!((set.tick_rate().map(TickRate::rounded), set.max_players()), (Some(30), Some(4)));
    assert!(set.warnings().is_empty());
    assert_eq!((program("").tick_rate(), program("").max_players()), (None, None));
}

#[test]
fn a_wrong_setting_is_refused_and_an_unknown_one_is_warned_of() {
    refused("settings { tickRate = 0; }", "from 1 to 1000");
    refused("settings { tickRate = 1001; }", "from 1 to 1000");
    refused("settings { tickRate = 59.5; }", "expected `int`");
    refused("settings { maxPlayers = -1; }", "at least 1");
    refused("settings { tickrate = 30; }", "there is no setting `tickrate`");
    refused("settings { tickRate = 1; tickRate = 2; }", "set twice");
    refused("settings {} settings {}", "declared twice");
    assert_eq!(
        program("settings { fullscreen = true; }").warnings()[0].message,
        "the setting `fullscreen` has no effect"
    );
}

#[test]
fn with_rooms_the_player_is_always_playing() {
    let text = "using Rooms; input I { bool on; Sample(Lobby lobby) { on = lobby.playing && lobby.page == Page.Playing; } }
                override Rect Rooms.MenuButton(float2 screen) { return Rect(0, 0, 1, 1); }";
    assert_eq!(start(text).sample(0, &devices(&[])), "{on: true}");
    assert!(program(text).warnings()[0].message.starts_with("the override `Rooms.MenuButton` is skipped"));
    refused("input I { Sample(Lobby lobby) {} }", "there is no type `Lobby`");
}

#[test]
fn a_games_own_rooms_come_in_place_of_the_built_in_ones() {
    let files = [
        "using Rooms; input I { int n; Sample(Lobby lobby) { n = lobby.n; } }",
        "namespace Rooms; local singleton Lobby { int n = 4; }",
    ];
    assert_eq!(Running::new(&try_compile(&files).unwrap()).sample(0, &devices(&[])), "{n: 4}");
}
