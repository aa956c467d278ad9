//! Lists, maps and grids.

use netinput_formats::{TickRate, Value};
use netinput_lang::{Snapshot, World};

use crate::running::{after, check_values, fault, logged_by, program, refused, start};

#[test]
fn what_is_not_there_reads_as_zero_and_not_as_its_defaults() {
    check_values(
        "struct P { int hp = 3; } const List<P> PS = [P, P { hp = 5 }]; const Map<int, P> NONE = []; const Grid2<P> G = Grid2(2, 3);",
        &[
            ("int4", "int4(PS[zero].hp, PS[1].hp, PS[2].hp, PS[-1].hp)", "{x: 3, y: 5, z: 0, w: 0}"),
            ("int3", "int3(PS.count, PS.Count, NONE.count)", "{x: 2, y: 2, z: 0}"),
            ("P", "NONE[7]", "{hp: 0}"),
            ("int3", "int3(G.size, G[1, 1].hp)", "{x: 2, y: 3, z: 0}"),
        ],
    );
}

#[test]
fn a_list_is_written_within_its_length_and_insert_clamps() {
    let list = |statements| after("", "List<int> it = [1, 2]", statements);
    assert_eq!(list("s.it[1] += 5; s.it[2] = 9; s.it[-1] = 9; s.it.RemoveAt(2);"), "[1, 7]");
    assert_eq!(list("s.it.Insert(-3, 0); s.it.Insert(99, 3); s.it.Insert(1, 8);"), "[0, 8, 1, 2, 3]");
    assert_eq!(list("s.it.Resize(1); s.it.Resize(3);"), "[1, 0, 0]");
    assert_eq!(
        list("s.it = [s.it[1], s.it.IndexOf(2), s.it.IndexOf(5), s.it.Remove(1) ? 1 : 0, s.it.count];"),
        "[2, 1, -1, 1, 1]"
    );
    assert_eq!(after("struct E {}", "List<E> it = [E]", "s.it.Add(E);"), "[{}, {}]");
}

#[test]
fn floats_in_a_list_compare_as_floats() {
    check_values(
        "const List<float> L = [0.0 / 0, 0];",
        &[("int2", "int2(L.IndexOf(-0.0), L.IndexOf(0.0 / 0))", "{x: 1, y: -1}")],
    );
}

#[test]
fn a_map_keeps_the_order_in_which_keys_were_added() {
    let statements = "s.it[5] = 1; s.it[2] += 2; s.it[9] = 3; s.it[5] = 4; s.it.Remove(2); s.it[2]++;";
    assert_eq!(
        after("", "Map<int, int> it", statements),
        "[{key: 5, value: 4}, {key: 9, value: 3}, {key: 2, value: 1}]"
    );
    assert_eq!(
        logged_by(
            "mut Map<int, int> m; m[3] = 4; m[1] = 2; foreach (var e in m) { log.Add(e.key); log.Add(e.value); }"
        ),
        "3412"
    );
}

#[test]
fn a_grid_is_zero_outside_and_shows_as_rows() {
    let grid = |statements| after("", "Grid2<int> it = Grid2(3, 2)", statements);
    assert_eq!(
        grid("s.it[1, 0] = 4; s.it[int2(0, 1)] += s.it[3, 0] + 5; s.it[3, 0] = 9; s.it[0, -1] = 9;"),
        "[[0, 4, 0], [5, 0, 0]]"
    );
    assert_eq!(grid("mut var n = 0; foreach (var at in s.it) s.it[at] = ++n;"), "[[1, 2, 3], [4, 5, 6]]");
    assert_eq!(grid("s.it[0, 0] = 1; s.it.Clear();"), "[[0, 0, 0], [0, 0, 0]]");
    assert_eq!(grid("s.it = Grid2(s.it.size.y, 1);"), "[[0, 0]]");
    assert!(
        fault("singleton S { Grid2<int> g; } system W(mut S s) { s.g[0, 0] = 1; }")
            .contains("a grid that has no size")
    );
}

#[test]
fn a_collection_is_copied_by_value_wherever_it_goes() {
    let declarations = "struct Bag { List<int> items; } void Grow(mut List<int> list) { list.Add(7); }
        List<int> Grown(List<int> list) { mut var copy = list; copy.Add(8); return copy; }";
    let statements = "mut List<int> a; a.Add(1); var b = a; var bag = Bag { items = a }; Grow(a); var c = Grown(a); a[0] = 2;
        s.it = [a, b, bag.items, c]; a.Clear();";
    assert_eq!(after(declarations, "List<List<int>> it", statements), "[[2, 7], [1], [1], [1, 7, 8]]");
    let mut game = start(
        "event E { List<int> items; } component C { List<int> items; } singleton S { List<int> got; }
         system Run() { mut List<int> a; a.Add(1); Send(E { items = a }); a.Add(2); Spawn(C { items = a }); a.Add(3); }
         event(E e) H(mut S s) { s.got = e.items; }",
    );
    assert_eq!([game.step().get("S.got"), game.get("#1.C.items")], ["[1]", "[1, 2]"]);
}

#[test]
fn an_element_is_changed_where_it_is_at_any_depth() {
    let statements = "s.it[\"a\"].rows.Add([1]); s.it[\"a\"].rows[0].Add(2); s.it[\"a\"].rows[0][1] *= 5; s.it[\"a\"].rows[4].Add(9);
        s.it[\"a\"].at.yx = int2(3, 4); Bump(s.it[\"a\"].at.x);";
    assert_eq!(
        after(
            "struct P { int2 at; List<List<int>> rows; } void Bump(mut int n) { n++; }",
            "Map<string, P> it",
            statements
        ),
        "[{key: a, value: {at: {x: 5, y: 3}, rows: [[1, 10]]}}]"
    );
}

#[test]
fn foreach_goes_through_a_list_as_it_was() {
    let statements = "mut List<int> a = [1, 2, 3, 4]; foreach (float n in a) { a.Clear(); if (n == 2) continue; if (n == 4) break; log.Add(int(n)); }";
    assert_eq!(logged_by(statements), "13");
}

#[test]
fn equal_contents_have_equal_checksums_whatever_their_history() {
    let checksum = |statements: &str| {
        let fields = "List<int> a, b; Map<string, int> m; Grid2<int> g = Grid2(4, 4); string t;";
        start(&format!("singleton S {{ {fields} }} system Run(mut S s) {{ {statements} }}"))
            .step()
            .world
            .checksum()
    };
    let alike = [
        ("s.a = [1, 2]; s.b = s.a;", "s.b.Add(2); s.a.Add(1); s.b.Insert(0, 1); s.a.Add(5); s.a[1] = 2;"),
        ("", "s.a.Add(1); s.a.RemoveAt(0); s.m[\"k\"] = 1; s.m.Remove(\"k\"); s.t = \" \".Trim();"),
        ("s.g[1, 0] = 1;", "s.g[3, 3] = 7; s.g[1, 0] = 1; s.g[3, 3] = 0;"),
        ("s.m[\"ab\"] = 1;", "s.m[\"a\" + \"b\"] = 1;"),
    ];
    for (one, other) in alike {
        assert_eq!(checksum(one), checksum(other), "{other}");
    }
    let unlike = [
        ("s.a = [1];", "s.b = [1];"),
        ("s.a = [1]; s.b = [2, 3];", "s.a = [1, 2]; s.b = [3];"),
        ("s.a = [0];", ""),
        ("s.m[\"a\"] = 1; s.m[\"b\"] = 1;", "s.m[\"b\"] = 1; s.m[\"a\"] = 1;"),
        ("s.g = Grid2(2, 8);", ""),
        ("s.t = \"a\";", "s.t = \"b\";"),
    ];
    for (one, other) in unlike {
        assert_ne!(checksum(one), checksum(other), "{other}");
    }
}

#[test]
fn a_systems_changes_name_each_element() {
    let mut game =
        start("singleton S { List<int> a = [1, 2]; int n; } system Run(mut S s) { s.a[0] = 5; s.a.Add(3); }");
    let changes: Vec<_> =
        game.step_by_system().remove(0).changes.into_iter().map(|it| (it.path, it.from, it.to)).collect();
    assert_eq!(
        changes,
        [("S.a[0]".into(), Some(1.into()), Some(5.into())), ("S.a[2]".into(), None, Some(3.into()))]
    );
}

#[test]
fn an_export_with_a_repeated_key_or_ragged_rows_is_refused() {
    let export = |ty: &str, statements: &str| {
        start(&format!(
            "struct P {{ int key, value; }} singleton S {{ {ty} it; }} system Run(mut S s) {{ {statements} }}"
        ))
        .step()
        .world
        .export()
    };
    let resume = |ty: &str, exported: &Value| {
        World::new(&program(&format!("singleton S {{ {ty} it; }}")))
            .unwrap()
            .resume(TickRate::default(), exported)
            .unwrap_err()
            .message
    };
    assert!(
        resume("Map<int, int>", &export("List<P>", "s.it = [P, P];"))
            .ends_with("`S.it[1]` repeats the key 0")
    );
    assert!(
        resume("Grid2<int>", &export("List<List<int>>", "s.it = [[1], [2, 3]];"))
            .ends_with("takes rows of one length")
    );
}

#[test]
fn mistakes_with_collections_are_named() {
    refused("singleton S { Map<float, int> m; }", "`float` cannot be a key");
    refused("singleton S { List<int, int> l; }", "wrong number of types");
    refused("singleton S { Grid2<string> g; }", "a cell cannot hold");
    refused("singleton S { Grid2<int> g = Grid2(0, 4); }", "grids with no size");
    refused("struct Tree { List<Tree> children; }", "contains itself");
    refused("command C { List<int> l; }", "`List<int>` cannot be sent");
    refused("system S() { var l = [1]; }", "the type of this list is not known");
    refused("system S() { List<int> l; l.Add(1); }", "cannot change `l`");
    refused("system S() { List<int> l; l[0] = 1; }", "read-only");
    refused("system S() { List<int> l; foreach (var n in l) n++; }", "cannot change `n`");
    refused("system S() { mut List<int> l; l.Ad(1); }", "`List<int>` has no `Ad`");
    refused("system S() { List<float2> l; l.Contains(0); }", "cannot compare `float2`");
    refused("system S() { foreach (var n in 5) {} }", "expected a list, a map, a grid or a query");
}

#[test]
fn a_collection_stops_at_its_limits() {
    refused("singleton S { Grid2<int> g = Grid2(3000, 3000); }", "limit of 5000000 values");
    refused(
        &format!("singleton S {{ {}int{} l; }}", "List<".repeat(17), ">".repeat(17)),
        "nests deeper than the limit of 16",
    );
    let stopped = |statements: &str| {
        fault(&format!(
            "singleton S {{ List<List<int>> rows; }} system Run(mut S s) {{ mut List<int> l; {statements} }}"
        ))
    };
    assert!(
        stopped("l.Resize(2147483647);")
            .ends_with("`Run` made a list, a map or a grid of more than the limit of 5000000 values")
    );
    assert!(
        stopped("Grid2<int> g = Grid2(l.count + 2147483647, 2147483647);")
            .contains("limit of 5000000 values")
    );
    assert!(stopped("while (true) { l.Resize(4000000); l.Clear(); }").contains("limit of 64000000 values"));
    assert!(
        stopped("l.Resize(4000000); while (true) { l.RemoveAt(0); l.Add(1); }")
            .contains("250000000 operations")
    );
    assert!(
        stopped("l.Resize(4000000); s.rows = [l, l, l, l, l];")
            .contains("keeps more than the limit of 16000000 values")
    );
}

#[test]
fn a_world_with_collections_can_be_read_and_loaded_after_a_fault() {
    for ending in ["while (true) Spawn();", "s.a.Resize(4000000); s.rows = [s.a, s.a, s.a, s.a, s.a];"] {
        let mut game = start(&format!(
            "singleton S {{ List<int> a = [1]; List<List<int>> rows; }} system Run(mut S s, Time time) {{ s.a.Add(2); if (time.tick == 0) {{ {ending} }} }}"
        ));
        let mut snapshot = Snapshot::default();
        game.world.save(&mut snapshot);
        game.try_step().unwrap_err();
        assert_eq!(game.get("S.rows"), "[]");
        game.world.load(&snapshot).unwrap();
        assert_eq!(game.step().get("S.a"), "[1, 2]");
    }
}

#[test]
fn collections_count_towards_what_a_host_allows_a_game() {
    let text = "singleton S { List<int> a; } system Run(mut S s, Time time) { s.a.Resize(time.tick == 0 ? 100000 : 1000000); }";
    let files = [netinput_formats::game::SourceFile { path: "a.purr".into(), text: text.into() }];
    let mut size = None;
    let keep = |found| {
        size = Some(found);
        Ok(())
    };
    let mut game = crate::running::Running::new(
        &netinput_lang::compile_if(&files, netinput_lang::VERSION, keep).unwrap(),
    );
    game.world.limit_bytes(2 << 20);
    game.step();
    assert!(
        game.world.bytes() > 400_000
            && size.unwrap().state_bytes(&game.world) > 100_000 * size_of::<Value>() as u64
    );
    assert!(game.try_step().unwrap_err().message.contains("limit of 2 MiB for lists"));
}
