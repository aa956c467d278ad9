//! Handlers declared with `command`, and commands that views send.

use netinput_formats::game::Viewer;

use crate::running::{LOG, devices, player, refused, start};

#[test]
fn a_commands_handler_is_given_its_sender_and_runs_after_the_systems() {
    let mut game = start(&format!(
        "{LOG} command Buy {{ int item; }} system Each(mut Log log) {{ log.Add(1); }}
         command(Buy buy, PlayerID sender) Sell(mut Log log) {{ log.Add(buy.item); log.Add(sender == PlayerID(2) ? 2 : 9); }}"
    ));
    assert_eq!(
        game.command(2, "Buy", &[("item", 5)]).command(3, "Buy", &[("item", 6)]).step().get("Log.digits"),
        "15269"
    );
}

#[test]
fn a_command_has_at_most_one_such_handler() {
    refused("command C {} command(C c) A() {} command(C c, PlayerID p) B() {}", "has two handlers");
    refused("event E {} command(E e) A() {}", "`E` is not a command");
}

const BADGES: &str = "command Paint { int color; } component Badge { int color; }
    event(PlayerJoined joined) Enter() { Spawn(Badge, Owner { player = joined.player }); }
    command(Paint paint, PlayerID sender) Apply(mut Badge badge, Owner owner) { if (owner.player == sender) badge.color = paint.color; }
    view Menu(with Badge, with ownership) { if (Devices.keyboard.p.down) this.Send(Paint { color = 7 }); }";

#[test]
fn a_view_aims_a_command_at_an_entity() {
    let mut game = start(BADGES);
    game.presence(0, true).presence(1, true).step();
    assert_eq!(game.sample(0, &devices(&[])), "{}");
    assert_eq!(
        game.sample(1, &devices(&["keyboard.p"])),
        "{} Paint {color: 7, this.index: 2, this.generation: 1}"
    );
    assert_eq!([game.step().get("#1.Badge.color"), game.get("#2.Badge.color")], ["0", "7"]);
}

#[test]
fn a_command_whose_entity_is_not_there_does_nothing() {
    let mut game = start(BADGES);
    game.presence(0, true).step();
    for (index, generation) in [(1, 2), (0, 1), (-5, 1), (1, 0)] {
        game.command(0, "Paint", &[("color", 7), ("this.index", index), ("this.generation", generation)]);
    }
    assert_eq!(game.step().get("#1.Badge.color"), "0");
}

#[test]
fn drawing_sends_no_command() {
    let mut game = start(BADGES);
    game.presence(0, true)
        .step()
        .draw(&Viewer { player: Some(player(0)), devices: devices(&["keyboard.p"]) });
    assert_eq!(game.sample(0, &devices(&[])), "{}");
}
