//! Which systems run, for what, and in what order; and stepping a tick system by system.

use netinput_formats::game::InputRead;
use netinput_formats::{Slot, TickRate};

use crate::running::{LOG, logged, player, refused, start};

const THINGS: &str = "component A {} component B {} component N { int n; }";

#[test]
fn a_system_with_no_entity_parameter_runs_once() {
    let game = "event(Spawned) Setup(with Main) { Spawn(); Spawn(); }
        system Once(mut Log log, Time time) { log.Add(1); }
        system Each(mut Log log, Entity entity) { log.Add(entity == this ? 2 : 0); }";
    assert_eq!(logged(game), "1222");
}

#[test]
fn components_and_filters_pick_the_entities() {
    let run = |parameters: &str| {
        logged(&format!(
            "{THINGS} event(Spawned) Setup(with Main) {{ Spawn(A, N {{ n = 1 }}); Spawn(B, N {{ n = 2 }}); Spawn(N {{ n = 3 }}); Spawn(A); }}
             system S(mut Log log, N it, {parameters}) {{ log.Add(it.n); }}"
        ))
    };
    assert_eq!(
        ["", "with A", "without A", "without A, without B", "A a, with B"].map(run),
        ["123", "1", "23", "3", "0"]
    );
}

#[test]
fn parameters_are_read_only_unless_mut() {
    refused("component C { int n; } system S(C c) { c.n = 1; }", "cannot change `c.n`");
    refused("singleton C { int n; } system S(C c) { c.n = 1; }", "cannot change `c.n`");
    refused("system S(mut Time time) {}", "cannot be `mut`");
    refused("input I { int n; } system S(I i) { i.n = 1; }", "cannot change `i.n`");
    refused("system S(Devices a, Devices b) {}", "taken twice");
}

#[test]
fn time_has_the_tick_and_its_length() {
    let mut game = start("singleton S { Time seen; } system Note(mut S s, Time time) { s.seen = time; }");
    game.world.start(TickRate::new(8).unwrap()).unwrap();
    assert_eq!(game.steps(3).get("S.seen"), "{dt: 0.125, tick: 2, tickRate: 8}");
}

#[test]
fn return_ends_a_system_for_one_entity() {
    let game = "event(Spawned) Setup(with Main) { for (var n = 1; n < 4; n++) Spawn(N { n = n }); }
        system S(mut Log log, N it) { if (it.n == 2) return; log.Add(it.n); }";
    assert_eq!(logged(&format!("{THINGS}{game}")), "13");
}

fn order(keyword: &str, attributes: [&str; 4]) -> String {
    let declared = attributes
        .iter()
        .zip(1..)
        .map(|(attribute, n)| format!("{attribute} {keyword} S{n}(mut Log log) {{ log.Add({n}); }}"));
    logged(&declared.collect::<String>())
}

#[test]
fn of_the_systems_or_handlers_free_to_run_the_earliest_goes_next() {
    for keyword in ["system", "event(Spawned)"] {
        assert_eq!(order(keyword, ["", "", "", ""]), "1234");
        assert_eq!(order(keyword, ["[After(S3)]", "", "", ""]), "2314");
        assert_eq!(order(keyword, ["", "", "", "[Before(S2)]"]), "1342");
        assert_eq!(order(keyword, ["[After(S2), After(S4)]", "", "[Before(S2)]", ""]), "3241");
    }
}

#[test]
fn a_cycle_is_an_error_that_names_its_systems() {
    let cycle =
        "system Z() {} [Before(B)] system A() {} [Before(C, Z)] system B() {} [Before(A)] system C() {}";
    refused(cycle, "`A` before `B`");
    refused("[After(A)] system A() {}", "`A` before `A`");
    refused("event(Spawned) H() {} [After(H)] system A() {}", "cannot be ordered against");
}

#[test]
fn entities_are_visited_by_component_set_and_then_by_row() {
    let game = "event(Spawned) Setup(with Main) {
            Spawn(N { n = 1 }); Spawn(N { n = 2 }, B); Spawn(N { n = 3 }, A); Spawn(B, A, N { n = 4 }); Spawn(A, N { n = 5 });
        }
        system S(mut Log log, N it) { log.Add(it.n); }";
    // {A, B, N}, {A, N}, {B, N}, {N}
    assert_eq!(logged(&format!("{THINGS}{game}")), "43521");
}

#[test]
fn a_removal_moves_the_last_row_into_the_gap() {
    for removal in ["second.Destroy();", "second.Remove(N);"] {
        let game = format!(
            "{THINGS} system S(mut Log log, N it) {{ log.Add(it.n); }}
             event(Spawned) Setup(with Main) {{
                 Spawn(N {{ n = 1 }}); var second = Spawn(N {{ n = 2 }}); Spawn(N {{ n = 3 }}); Spawn(N {{ n = 4 }}); {removal}
             }}"
        );
        assert_eq!(logged(&game), "143");
    }
}

const TOLD: &str = "input I { int push; } component Body { int x; } component Tag {} event Hit {}
event(Spawned) Setup(with Main) { Spawn(Body, Owner { player = PlayerID(2) }); Spawn(Body); }
system Push(I input, mut Body body) { body.x += input.push; }
system Idle() {}
system Act(Body body, with Owner) { this.Add(Tag); this.Send(Hit); this.Destroy(); }
event(Hit) Count(mut Log log) { log.Add(1); }";

#[test]
fn stepping_by_system_tells_who_changed_what_and_read_whose_input() {
    let mut game = start(&format!("{TOLD}{LOG}"));
    let runs = game.set(player(2), "push", 5).step_by_system();
    let show =
        |value: &Option<netinput_formats::Value>| value.as_ref().map_or("-".into(), ToString::to_string);
    let told = runs.iter().map(|run| {
        let changes: String = run
            .changes
            .iter()
            .map(|it| format!(" {} {}>{}", it.path, show(&it.from), show(&it.to)))
            .collect();
        format!("{} [{}]{changes}", run.name, run.trigger.as_deref().unwrap_or(""))
    });
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            "Push [] #1.Body.x 0>5",
            "Idle []",
            "Act []",
            "Act [Add Tag to #1] #1.Tag ->{}",
            "Count [Hit] Log.digits 0>1",
            "Act [Destroy #1] #1.Owner.player 2>- #1.Body.x 5>- #1.Tag {}>-",
        ]
    );
    let reads = [(1, Slot::from(player(2))), (2, Slot::Server)]
        .map(|(entity, slot)| InputRead { entity: Some(entity), slot });
    assert_eq!(runs[0].reads, reads);
    assert!(runs[2].reads.is_empty());
    assert_eq!(runs[0].place.as_ref().unwrap().to_string(), "a.purr:3:8");
}
