//! Snapshots, exports, and what a checksum does and does not cover.

use netinput_formats::game::Viewer;
use netinput_formats::{Checksum, Tick, TickRate, Value};
use netinput_lang::{Program, Snapshot, World};

use crate::running::{Running, program, start};

/// Entities come, move between tables and go, and the sum depends on the order of the rows.
const CHURN: &str = "component N { int n; Entity friend; } component Odd { float x = 0.5; } singleton S { int mix = 1; Entity last; }
    system Make(mut S s, Time time) { for (var i = 0; i < time.tick % 4; i++) s.last = Spawn(N { n = time.tick + i, friend = s.last }); }
    system Mix(mut S s, mut N it) {
        s.mix = s.mix * 31 + it.n++;
        if (s.mix % 11 == 0) it.friend.Destroy(); else if (s.mix % 13 == 0) this.Destroy();
        else if (s.mix % 5 == 0) this.Add(Odd); else if (s.mix % 7 == 0) this.Remove(Odd);
    }
    view V(N it) { Draw.Circle(0, it.n, Color.red); }";

fn checksums(game: &mut Running, ticks: usize) -> Vec<Checksum> {
    (0..ticks).map(|_| game.step().world.checksum()).collect()
}

#[test]
fn a_snapshot_from_any_tick_continues_to_the_same_checksums_in_any_world() {
    for text in [CHURN, &churn_with_objects()] {
        let program = program(text);
        let expected = checksums(&mut Running::new(&program), 80);
        let (mut first, mut second, mut snapshot) =
            (Running::new(&program), Running::new(&program), Snapshot::default());
        for tick in 0..60 {
            first.world.save(&mut snapshot);
            for game in [&mut second, &mut first] {
                game.steps(3).world.load(&snapshot).unwrap();
                game.tick = Tick(tick as u64);
                assert_eq!(checksums(game, 20), expected[tick..tick + 20]);
            }
            first.world.load(&snapshot).unwrap();
            first.tick = Tick(tick as u64);
            first.step();
        }
    }
}

#[test]
fn a_snapshot_of_another_game_or_of_nothing_is_refused() {
    let mut snapshot = Snapshot::default();
    assert!(start(CHURN).world.load(&snapshot).is_err());
    start("").world.save(&mut snapshot);
    assert!(start(CHURN).world.load(&snapshot).is_err());
}

#[test]
fn an_export_resumes_to_the_same_checksums() {
    for text in [CHURN, &churn_with_objects()] {
        let (mut first, mut second) = (start(text), start(text));
        for _ in 0..5 {
            second.world.resume(TickRate::default(), &first.steps(7).world.export()).unwrap();
            second.tick = first.tick;
            assert_eq!(second.world.checksum(), first.world.checksum());
            assert_eq!(checksums(&mut second, 10), checksums(&mut first, 10));
        }
    }
}

#[test]
fn an_export_resumes_by_name_in_a_changed_game() {
    let old = start(
        "component Gone {} component C { int gone; int kept; } event(Spawned) Setup(with Main) { Spawn(C { kept = 5 }, Gone); }",
    );
    let mut new = start("singleton Added { int n = 1; } component C { int kept; int added = 2; }");
    new.world.resume(TickRate::default(), &old.world.export()).unwrap();
    assert_eq!(new.get(""), "{Added: {n: 1}, #0: {Main: {}}, #1: {C: {kept: 5, added: 2}}}");
}

/// Every tree that has `junk` in place of one part of `value`.
fn damaged(value: &Value, junk: &Value) -> Vec<Value> {
    let mut trees = vec![junk.clone()];
    let parts: Vec<_> = if let Value::List(items) = value {
        items.iter().collect()
    } else {
        value.entries().iter().map(|it| &it.1).collect()
    };
    for (index, part) in parts.into_iter().enumerate() {
        trees.extend(damaged(part, junk).into_iter().map(|part| {
            let mut tree = value.clone();
            match &mut tree {
                Value::List(items) => items[index] = part,
                Value::Map(entries) => entries[index].1 = part,
                _ => unreachable!("only lists and maps have parts"),
            }
            tree
        }));
    }
    trees
}

#[test]
fn a_damaged_export_is_refused_or_runs() {
    for text in [CHURN, &churn_with_objects()] {
        let mut game = start(text);
        let exported = game.steps(if text == CHURN { 9 } else { 5 }).world.export();
        let mut resume = |value: &Value| {
            game.world.resume(TickRate::default(), value).map(|()| (0..3).for_each(|_| _ = game.try_step()))
        };
        assert!(damaged(&exported, &Value::Bool(true)).iter().all(|tree| resume(tree).is_err()));
        for junk in [
            "#1:1".into(),
            "#4000000000:1".into(),
            "#2:0".into(),
            Value::Null,
            Value::Int(i64::MAX),
            Value::List(Vec::new()),
        ] {
            for tree in damaged(&exported, &junk) {
                assert!(
                    resume(&tree)
                        .err()
                        .is_none_or(|fault| fault.message.starts_with("the match cannot be resumed"))
                );
            }
        }
    }
}

fn set_up(declarations: &str, statements: &str) -> Checksum {
    start(&format!("{declarations} event(Spawned) Setup(with Main) {{ {statements} }}")).world.checksum()
}

#[test]
fn the_checksum_covers_fields_sets_generations_rows_and_the_free_list() {
    let types = "component C { float x; } component A {} component B {} event Again {} event(Again) Respawn() { Spawn(); }";
    let pairs = [
        ("Spawn(C);", "Spawn(C { x = -0.0 });"),
        ("Spawn(A);", "Spawn(B);"),
        ("Spawn();", "Spawn().Destroy(); Send(Again);"),
        ("Spawn(A); Spawn(A);", "var first = Spawn(); Spawn(A); first.Add(A);"),
        (
            "var a = Spawn(); var b = Spawn(); a.Destroy(); b.Destroy();",
            "var a = Spawn(); Spawn().Destroy(); a.Destroy();",
        ),
    ];
    for (one, other) in pairs {
        assert_ne!(set_up(types, one), set_up(types, other), "{other}");
    }
    assert_ne!(set_up("singleton S { int n; }", ""), set_up("singleton S { int n = 1; }", ""));
    assert_eq!(set_up(types, "Spawn(A);"), set_up(types, "var e = Spawn(B); e.Add(A); e.Remove(B);"));
}

#[test]
fn every_nan_hashes_the_same() {
    let checksum = |nan: &str| {
        start(&format!("singleton S {{ float zero; float x; }} system Make(mut S s) {{ s.x = {nan}; }}"))
            .step()
            .world
            .checksum()
    };
    let nans = [
        "0.0 / 0",
        "-(0.0 / 0)",
        "s.zero / s.zero",
        "-(s.zero / s.zero)",
        "Math.Sqrt(s.zero - 1)",
        "Math.Log(s.zero - 1)",
    ];
    assert_eq!(nans.map(checksum), [checksum(nans[0]); 6]);
}

#[test]
fn nothing_local_or_unused_changes_the_checksum() {
    let extra = "// a comment\ncomponent Unused { int n; } local singleton L { int n = 5; } int F() { return 1; } view W(L l) {} input I { int n; }";
    let mut decorated = start(&format!("{extra}{CHURN}"));
    for expected in checksums(&mut start(CHURN), 30) {
        decorated.step().draw(&Viewer::default());
        assert_eq!(decorated.world.checksum(), expected);
    }
}

#[test]
fn stepping_by_system_gives_the_same_match() {
    for text in [CHURN, &churn_with_objects()] {
        let mut told = start(text);
        for expected in checksums(&mut start(text), 40) {
            let mut state: std::collections::BTreeMap<_, _> =
                told.world.state().flatten().entries().iter().cloned().collect();
            for change in told.step_by_system().into_iter().flat_map(|run| run.changes) {
                assert_eq!(state.remove(&*change.path), change.from);
                state.extend(change.to.map(|to| (change.path.into(), to)));
            }
            assert_eq!(state, told.world.state().flatten().entries().iter().cloned().collect());
            assert_eq!(told.world.checksum(), expected);
        }
    }
}

#[test]
fn a_program_is_shared_between_threads_and_a_world_moves() {
    let program: Program = program(CHURN);
    let world: World =
        std::thread::scope(|scope| scope.spawn(|| Running::new(&program).world).join().unwrap());
    assert_eq!(world.state(), Running::new(&program).world.state());
}

/// The same, with strings, collections and generators in what comes and goes.
fn churn_with_objects() -> String {
    format!(
        "{CHURN} component Bag {{ List<string> names; Map<int, long> sums; Grid2<int> seen = Grid2(2, 2); Random random; }}
         system Give(with N, without Bag) {{ this.Add(Bag); }}
         system Fill(N it, mut Bag bag) {{
             bag.names.Add(\"n\" + it.n); bag.sums[bag.random.NextInt(3)] += 1L << 40; bag.seen[it.n % 2, 1] = bag.random.NextInt(2);
             if (bag.names.count > 2) bag.names.RemoveAt(0);
         }}"
    )
}
