//! Spawning, changing and destroying entities, events, and the queue that orders them all.

use crate::running::{LOG, logged, refused, start};

#[test]
fn spawn_gives_the_entity_at_once_and_applies_at_the_end_of_the_tick() {
    let mut game = start(&format!(
        "{LOG} component C {{ int x; int y = 2; }} singleton Last {{ Entity made; }}
         system Make(mut Last last) {{ last.made = Spawn(C {{ x = 1 }}); }}
         system See(mut Log log, C c) {{ log.Add(1); }}"
    ));
    assert_eq!(
        game.step().get(""),
        "{Log: {digits: 0}, Last: {made: #1}, #0: {Main: {}}, #1: {C: {x: 1, y: 2}}}"
    );
    assert_eq!(game.step().get("Log.digits"), "1");
    refused("component C {} system S() { Spawn(C, C); }", "given twice");
    refused("struct C {} system S() { Spawn(C); }", "expected a component, found the struct `C`");
}

#[test]
fn add_adds_or_replaces_and_remove_keeps_the_rest() {
    let game = start(
        "component A { int a; } component B { float2 b; } component C { int c; }
         event(Spawned) Setup(with Main) {
             var e = Spawn(A { a = 1 }, C { c = 3 });
             e.Add(B { b = 2 }); e.Add(C { c = 4 }); e.Remove(A); e.Remove(A);
         }",
    );
    assert_eq!(game.get("#1"), "{B: {b: {x: 2.0, y: 2.0}}, C: {c: 4}}");
}

#[test]
fn one_queue_is_applied_in_order_until_it_is_empty() {
    let game = "event E { int n; } component C {}
        system First(mut Log log) { Send(E { n = 2 }); Spawn(C); }
        system Second(mut Log log) { Send(E { n = 4 }); log.Add(1); }
        event(Spawned) Made(with C, mut Log log) { log.Add(3); }
        event(E e) Heard(mut Log log) { log.Add(e.n); if (e.n < 7) Send(E { n = e.n + 3 }); }";
    assert_eq!(logged(game), "1234578");
}

#[test]
fn whatever_is_aimed_at_an_entity_that_is_gone_is_dropped() {
    let mut game = start(&format!(
        "{LOG} event E {{}} event Later {{ Entity old; }} component C {{}}
         event(Spawned) Setup(with Main) {{
             var e = Spawn(); e.Send(E); e.Destroy(); e.Send(E); e.Add(C); e.Destroy(); Send(Later {{ old = e }});
             Later {{}}.old.Send(E);
         }}
         event(Later later) Reuse() {{ Spawn(); later.old.Add(C); later.old.Send(E); }}
         event(E) Heard(mut Log log) {{ log.Add(1); }}
         event(Destroyed) Gone(mut Log log) {{ log.Add(2); }}"
    ));
    assert_eq!(game.step().get(""), "{Log: {digits: 12}, #0: {Main: {}}, #1: {}}");
}

#[test]
fn a_handler_takes_components_from_the_events_entity_or_is_skipped() {
    let game = "event E {} component N { int n; } component Tag {}
        event(Spawned) Setup(with Main) { Spawn(N { n = 1 }).Send(E); Spawn(N { n = 2 }, Tag).Send(E); Send(E); }
        event(E) Any(N it, mut Log log) { log.Add(it.n); }
        event(E) Untagged(without Tag, mut Log log) { log.Add(5); }
        event(E) Always(mut Log log) { log.Add(9); }";
    assert_eq!(logged(game), "159299");
}

#[test]
fn an_event_that_is_being_handled_can_be_sent_on() {
    let game = "event Hit { int n; } component Link { Entity next; }
        event(Spawned) Setup(with Main) { Spawn(Link { next = Spawn(Link) }).Send(Hit { n = 7 }); }
        event(Hit hit) Pass(Link link, mut Log log) { link.next.Send(hit); log.Add(hit.n); }";
    assert_eq!(logged(game), "77");
}

#[test]
fn spawned_comes_as_the_spawn_is_applied_and_destroyed_while_components_can_be_read() {
    let game = "component N { int n; }
        event(Spawned) Setup(with Main) { var e = Spawn(N { n = 1 }); e.Add(N { n = 2 }); e.Destroy(); }
        event(Spawned) Born(N it, mut Log log) { log.Add(it.n); }
        event(Destroyed) Died(N it, mut Log log) { log.Add(it.n); }";
    assert_eq!(logged(game), "12");
}

#[test]
fn the_set_up_settles_before_tick_zero() {
    let game = start(
        "event More { int left; } event(Spawned) Setup(with Main) { Send(More { left = 2 }); }
         event(More more) Grow() { Spawn(); if (more.left > 1) Send(More { left = more.left - 1 }); }",
    );
    assert_eq!(game.get(""), "{#0: {Main: {}}, #1: {}, #2: {}}");
}

#[test]
fn joins_and_leaves_come_after_the_systems_then_commands_then_what_the_systems_queued() {
    let mut game = start(&format!(
        "{LOG} event E {{ int n; }} command Buy {{ int item; }}
         system S(mut Log log) {{ log.Add(1); Send(E {{ n = 6 }}); }}
         event(PlayerJoined it) Join(mut Log log) {{ log.Add(it.player == PlayerID(3) ? 2 : 0); Send(E {{ n = 7 }}); }}
         event(PlayerLeft it) Leave(mut Log log) {{ log.Add(it.player == PlayerID(0) ? 3 : 0); }}
         event(Buy buy) Sell(mut Log log) {{ log.Add(buy.player == PlayerID(3) ? buy.item : 0); }}
         event(E e) Hear(mut Log log) {{ log.Add(e.n); }}"
    ));
    game.command(3, "Buy", &[("item", 4)])
        .command(3, "Buy", &[("item", 5)])
        .presence(3, true)
        .presence(0, false);
    assert_eq!(game.step().get("Log.digits"), "1234567");
    assert_eq!(game.step().get("Log.digits"), "123456716");
}

#[test]
fn indexes_are_given_as_spawn_is_evaluated_and_the_last_freed_is_reused_first() {
    let mut game = start(
        "component Link { Entity to; } singleton S { Entity a, b, c, d, e; bool same; }
         event(Spawned) Setup(with Main, mut S s) { s.b = Spawn(Link { to = s.a = Spawn() }); s.a.Destroy(); s.b.Destroy(); }
         system Again(mut S s) { s.c = Spawn(); s.d = Spawn(); s.e = Spawn(); s.same = s.c == s.b; }",
    );
    assert_eq!(game.step().get("S"), "{a: #1, b: #2, c: #2, d: #1, e: #3, same: false}");
    let ids = game.world.export().at("singletons.S").unwrap().to_string();
    assert_eq!(ids, "{a: #1:1, b: #2:1, c: #2:2, d: #1:2, e: #3:1, same: false}");
}

#[test]
fn tables_keep_their_rows_as_they_grow() {
    let mut game = start(
        "component N { int n; float3 padding; } component Even {} singleton Sum { int all; int even; }
         event(Spawned) Setup(with Main) { for (var n = 1; n <= 20000; n++) { var e = Spawn(N { n = n }); if (n % 2 == 0) e.Add(Even); } }
         system All(N it, mut Sum sum) { sum.all += it.n; }
         system Evens(N it, with Even, mut Sum sum) { sum.even += it.n; }",
    );
    assert_eq!(
        game.step().get("Sum"),
        format!("{{all: {}, even: {}}}", 20_000 * 20_001 / 2, 10_000 * 10_001)
    );
}
