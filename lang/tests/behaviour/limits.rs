//! Nothing in a game file crashes or hangs: each way to try stops at a limit, and names the place.

use netinput_formats::TickRate;
use netinput_formats::game::Viewer;
use netinput_lang::{Snapshot, World, limits};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::running::{Running, fault, logged_by, player, program, refused, start, try_compile};

#[test]
fn deep_nesting_is_refused_even_on_a_small_stack() {
    let nested = |open: &str, core: &str, close: &str| {
        format!("{}{core}{}", open.repeat(20_000), close.repeat(20_000))
    };
    let statements = [
        format!("var x = {};", nested("(", "1", ")")),
        format!("var x = {};", nested("- ", "1", "")),
        format!("var x = {};", nested("true ? 1 : ", "1", "")),
        format!("var x = {};", nested("", "float2(1)", ".xy")),
        format!("var x = {};", nested("F(", "1", ")")),
        format!("mut var x = 1; {};", nested("x = ", "1", "")),
        nested("{", "", "}"),
        nested("if (true) ", ";", ""),
    ];
    let check = move || {
        statements
            .iter()
            .for_each(|statement| refused(&format!("system S() {{ {statement} }}"), "nests deeper"))
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn long_sums_and_chains_of_else_if_are_not_nesting() {
    assert_eq!(logged_by(&format!("log.Add(log.digits{});", " + 1".repeat(3000))), "3000");
    let branches: String =
        (0..500).map(|n| format!("if (log.digits + 499 == {n}) log.Add({n}); else ")).collect();
    assert_eq!(logged_by(&format!("{branches} {{}}")), "499");
}

fn chain(count: usize, link: impl Fn(usize) -> String) -> String {
    (0..count).map(link).collect()
}

#[test]
fn chains_of_declarations_stop_at_a_depth() {
    let swizzles = ".xy".repeat(190);
    let constants =
        chain(1500, |n| format!("const float2 C{n} = C{}{swizzles};", n + 1)) + "const float2 C1500 = 1;";
    let structs = chain(5000, |n| format!("struct S{n} {{ S{} s; }}", n + 1)) + "struct S5000 {}";
    for text in [constants, structs] {
        assert!(try_compile(&[&text]).unwrap_err().iter().any(|error| error.message.contains("deeper than")));
    }
}

#[test]
fn types_that_double_stop_at_a_size() {
    for first in ["struct S0 { float4 v; }", "struct S0 {}"] {
        refused(
            &(chain(60, |n| format!("struct S{} {{ S{n} a, b; }}", n + 1)) + first),
            "more than the limit of 2048 values",
        );
    }
}

#[test]
fn short_text_that_would_be_a_lot_of_code_is_refused() {
    let big = chain(7, |n| format!("struct S{} {{ S{n} a, b; }}", n + 1))
        + "struct S0 { float4 v; } singleton Big { S7 a, b; }";
    refused(
        &format!("{big} system S(mut Big it) {{ {} }}", "it.a = it.b;".repeat(100)),
        "limit of 40000 operations",
    );
    refused(
        &format!("{big} {}", chain(900, |n| format!("system S{n}(mut Big it) {{ it.a = it.b; }}"))),
        "too large",
    );
    refused(&format!("{big} void F(Big it) {{}}"), "limit of 990 values");
    refused(&chain(limits::DECLARATIONS + 1, |n| format!("struct S{n} {{}}")), "at most 10000 declarations");
    refused(&format!("struct {} {{}}", "A".repeat(500)), "longer than the limit");
    refused(&" ".repeat(5 << 20), "larger than the limit");
}

#[test]
fn errors_past_fifty_are_left_out() {
    let errors = try_compile(&[&chain(500, |n| format!("struct S{n} {{ Missing m; }}"))]).unwrap_err();
    assert_eq!(errors.len(), limits::DIAGNOSTICS);
    assert!(errors.to_string().ends_with("only the first 50 are shown"));
}

#[test]
fn a_loop_without_end_names_its_system_and_place() {
    let text = "system Fine() {}\nsystem Spin() {\n    while (true) {}\n}";
    assert_eq!(
        fault(text),
        "a.purr:3:5: `Spin` ran past the limit of 250000000 operations; does this ever end?"
    );
    assert!(
        fault("void F() { for (;;) Math.Sin(Time {}.dt); } system Calls() { F(); }")
            .starts_with("a.purr:1:12: `Calls` ran past")
    );
}

#[test]
fn recursion_without_end_names_its_system_and_function() {
    assert!(
        fault("int F(int n) { return F(n + 1); }\nsystem Dive() { F(0); }")
            .starts_with("a.purr:1:5: `Dive` has calls nested deeper")
    );
    let doubling = "int F(int n) { return n == 0 ? 1 : F(n - 1) + F(n - 1); } system Wide() { F(100); }";
    assert!(fault(doubling).contains("`Wide` ran past"));
}

#[test]
fn a_chain_of_events_without_end_names_its_handler() {
    let text = "event E {} system Start() { Send(E); }\nevent(E e) Echo() { Send(e); }";
    assert!(fault(text).starts_with("a.purr:2:21: `Echo` queued more than the limit of 500000 events"));
}

#[test]
fn spawning_without_end_stops_in_one_tick_or_over_many() {
    let mut world = World::new(&program("event(Spawned) Breed() { Spawn(); }")).unwrap();
    let fault = world.start(TickRate::default()).unwrap_err().to_string();
    assert_eq!(fault, "a.purr:1:26: `Breed` spawned more than the limit of 250000 entities");

    let wide = chain(8, |n| format!("struct S{} {{ S{n} a, b; }}", n + 1))
        + "struct S0 { float4 v; } component C { S8 s; }";
    let mut game = start(&format!("{wide} system Grow() {{ for (var i = 0; i < 1000; i++) Spawn(C); }}"));
    let fault = std::iter::repeat_with(|| game.try_step()).find_map(Result::err).unwrap();
    assert_eq!(fault.message, "`Grow` made entities that hold more than the limit of 16000000 values");
}

#[test]
fn every_combination_of_components_is_too_many_sets() {
    let components = chain(13, |n| format!("component C{n} {{}}"));
    let adds = chain(13, |n| format!("if ((i >> {n} & 1) == 1) e.Add(C{n});"));
    let text =
        format!("{components} system S() {{ for (var i = 0; i < 8192; i++) {{ var e = Spawn(); {adds} }} }}");
    assert!(fault(&text).contains("4096 different sets"));
}

#[test]
fn sample_sanitize_and_views_have_limits_too() {
    let mut game = start(
        "command C {} input I { Sample() { while (true) Send(C); } Sanitize() { while (n > 0) {} } int n; }",
    );
    let sampled = game.world.sample(player(0), &Default::default(), &mut [0.into()], |_, _| {});
    assert!(sampled.unwrap_err().message.starts_with("`Sample` sent more than the limit of 64 commands"));
    assert!(game.world.sanitize(&mut [1.into()]).unwrap_err().message.starts_with("`Sanitize` ran past"));
    let endless = [
        ("Draw.Clear(Color.red);", "250000 shapes"),
        ("text = $\"{text}{text}\";", "4 MiB of text"),
        ("{}", "operations"),
    ];
    for (statement, limit) in endless {
        let mut game = start(&format!("view V() {{ mut var text = \"a\"; while (true) {statement} }}"));
        assert!(game.world.draw(&Viewer::default(), &mut Vec::new()).unwrap_err().message.contains(limit));
    }
}

#[test]
fn a_world_goes_on_from_a_snapshot_after_a_fault() {
    let text = "system S(Time time) { Spawn(); while (time.tick == 9) {} }";
    let (mut game, mut snapshot) = (start(text), Snapshot::default());
    game.world.save(&mut snapshot);
    game.tick.0 = 9;
    game.try_step().unwrap_err();
    game.world.load(&snapshot).unwrap();
    assert_eq!(game.step().world.checksum(), start(text).step().world.checksum());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..crate::seeded(1) })]

    #[test]
    fn a_game_with_words_moved_about_gives_errors_or_runs(game: Index, edits in prop::collection::vec(any::<(Index, Index, bool)>(), 1..3)) {
        let examples = crate::manual::examples();
        let mut words: Vec<_> = game.get(&examples).split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for (from, to, removes) in edits {
            let word = if removes { "" } else { from.get(&words) };
            *to.get_mut(&mut words) = word;
        }
        match try_compile(&[&words.concat()]) {
            Ok(program) if World::new(&program).unwrap().start(TickRate::default()).is_ok() => {
                let mut game = Running::new(&program);
                let faults = [game.presence(0, true).try_step(), game.try_step(), game.world.draw(&Viewer::default(), &mut Vec::new())];
                prop_assert!(faults.iter().all(|result| result.as_ref().err().is_none_or(|fault| fault.place.is_some())));
            }
            Ok(_) => {}
            Err(errors) => prop_assert!(!errors.is_empty() && !errors.to_string().contains("cannot run the game")),
        }
    }
}
