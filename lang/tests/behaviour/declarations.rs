//! Records, enums, constants, functions, methods, operators and namespaces.

use crate::running::{LOG, Running, check_values, logged, program, refused, start, try_compile};

#[test]
fn a_field_defaults_to_its_constant_or_zero_or_its_structs_defaults() {
    let game = start(
        "singleton S { int plain; float root = Math.Sqrt(SIDE * SIDE); Inner inner; Inner given = Inner { b = 5 }; bool on = SIDE > 1; }
         struct Inner { int a = 1; int b = 2; }
         const float SIDE = HALF * 2; const float HALF = 1.5;",
    );
    assert_eq!(game.get("S"), "{plain: 0, root: 3.0, inner: {a: 1, b: 2}, given: {a: 1, b: 5}, on: true}");
    refused("int F() { return 1; } struct S { int x = F(); }", "not a constant");
    refused("int F() { return 1; } struct S { F x; }", "is not a type");
    refused("const int A = B; const int B = A;", "depends on itself");
    refused("const int A = 1; system S() { A = 2; }", "cannot change `A`");
    refused("struct A { B b; } struct B { A a; }", "contains itself");
}

#[test]
fn a_value_names_some_fields_and_a_bare_name_is_all_defaults() {
    check_values(
        "struct P { int a = 1; float2 b = 2; }",
        &[
            ("P", "P", "{a: 1, b: {x: 2.0, y: 2.0}}"),
            ("P", "P { b = float2(one, 3), }", "{a: 1, b: {x: 1.0, y: 3.0}}"),
        ],
    );
}

#[test]
fn every_kind_of_record_may_be_empty() {
    let game = start(
        "input I {} struct T {} singleton S { T t; } event E {} command B {} local singleton L {} component C {}
         event(Spawned) Setup(with Main) { Spawn(C); Spawn(); Send(E); }",
    );
    assert_eq!(game.get(""), "{S: {t: {}}, #0: {Main: {}}, #1: {C: {}}, #2: {}}");
}

#[test]
fn enum_members_count_on_from_the_last_value() {
    check_values(
        "enum E { A, B = 5, C, D = B + 10, F = -1, }",
        &[
            ("int4", "int4(int(E.A), int(E.B), int(E.C), int(E.D))", "{x: 0, y: 5, z: 6, w: 15}"),
            ("E", "E.F", "F"),
            ("E", "E", "A"),
            ("E", "E(zero + 6)", "C"),
            ("E", "E(7)", "7"),
            ("bool", "E.B < E.C && E.A != E.B", "true"),
        ],
    );
    refused("enum E { A } const E X = A;", "there is no name `A`");
    refused("enum E { A } const int X = E.A;", "expected `int`, found `E`");
}

#[test]
fn main_is_the_first_entity_and_other_scenes_are_components_that_never_load() {
    let mut game = start(
        "scene Level { int n = 1; } scene Main { int lives = 3; }
         system Lose(mut Main main) { main.lives--; } system Never(with Level) { Spawn(); }",
    );
    assert_eq!(game.step().get(""), "{#0: {Main: {lives: 2}}}");
    assert_eq!(start("").step().get(""), "{#0: {Main: {}}}");
}

#[test]
fn a_game_has_at_most_one_input() {
    refused("input A {} input B {}", "only one input");
}

#[test]
fn parameters_are_read_only_copies_unless_mut() {
    let game = "void Swap(mut int a, mut int b) { var old = a; a = b; b = old; }
        int Bump(mut int a, int copy) { a++; return copy; }
        system S(mut Log log) {
            mut var v = int2(1, 2);
            Swap(v.x, v.y); log.Add(v.x); log.Add(v.y);
            log.Add(Bump(v.x, v.x)); log.Add(v.x);
            Bump(log.digits, 0);
        }";
    assert_eq!(logged(game), "2124");
    refused("void F(int a) { a = 1; }", "cannot change `a`");
    refused("void F(mut int a) {} system S() { var x = 1; F(x); }", "cannot change `x`");
    refused("void F(mut float a) {} system S() { mut var x = 1; F(x); }", "takes `float`, not `int`");
    refused("void F(mut int a, mut int b) {} system S() { mut var x = 1; F(x, x); }", "twice");
}

#[test]
fn functions_may_recurse() {
    let functions = "int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }
        bool Even(int n) { return n == 0 || Odd(n - 1); } bool Odd(int n) { return n != 0 && Even(n - 1); }";
    check_values(functions, &[("int", "Fib(20)", "6765"), ("bool", "Even(201)", "false")]);
}

#[test]
fn a_function_cannot_spawn_or_send() {
    refused("void F() { Spawn(); }", "a function cannot spawn");
    refused("event E {} void F() { Send(E); }", "a function cannot spawn, send");
    refused("void F(Entity e) { e.Destroy(); }", "a function cannot");
}

#[test]
fn only_a_mut_method_writes() {
    let game = "struct Counter { int n; mut void Up() { n++; } mut void Twice() { Up(); Up(); } int Double() { return n * 2; } }
        system S(mut Log log) { mut var c = Counter; c.Twice(); c.Up(); log.Add(c.n); log.Add(c.Double()); }";
    assert_eq!(logged(game), "36");
    refused("struct C { int n; void Up() { n++; } }", "cannot change `n`");
    refused("struct C { mut void Up() {} } system S() { var c = C; c.Up(); }", "cannot change `c`");
}

#[test]
fn this_is_the_entity_in_systems_handlers_and_component_methods() {
    let mut game = start(
        "component C { Entity system; Entity handler; Entity method; mut void Note() { method = this; } }
         event(Spawned) Setup(with Main) { Spawn(); Spawn(C); }
         event(Spawned) Handler(mut C c) { c.handler = this; }
         system System(mut C c) { c.system = this; c.Note(); }",
    );
    assert_eq!(game.step().get("#2.C"), "{system: #2, handler: #2, method: #2}");
    refused("system Once() { this.Destroy(); }", "no `this`");
}

#[test]
fn operators_are_overloaded_by_operand_types() {
    let money = "struct M {
            int c;
            M operator +(M a, M b) { return M { c = a.c + b.c }; }
            M operator -(M a) { return M { c = -a.c }; }
            M operator *(M a, int n) { return M { c = a.c * n }; }
            M operator *(M a, float n) { return M { c = 1000 }; }
            M operator *(float n, M a) { return M { c = 2000 }; }
            bool operator <(M a, M b) { return a.c < b.c; }
        }
        M Tripled(M m) { mut var sum = m; sum += m * 2; return sum; }";
    check_values(
        money,
        &[
            ("M", "-(M { c = 1 } + M { c = 2 })", "{c: -3}"),
            ("int3", "int3((M { c = 2 } * 3).c, (M * 0.5).c, (3 * M).c)", "{x: 6, y: 1000, z: 2000}"),
            ("bool", "M < M { c = 1 }", "true"),
            ("M", "Tripled(M { c = 4 })", "{c: 12}"),
        ],
    );
    refused("struct M {} system S() { var m = M + M; }", "`+` cannot be used on `M` and `M`");
    refused("struct M { static M operator +(M a, M b) { return a; } }", "no `static`");
}

#[test]
fn locals_shadow_types_and_unused_keywords_are_names() {
    let game = "struct Body { int x = 5; }
        struct Words { int class = 1, new = 2, static = 3, string = 4; }
        system S(mut Log log) {
            var Body = Body { x = 7 }; log.Add(Body.x);
            var input = Words; var event = input.class; var enum = input.new; var view = input.static;
            int scene = input.string; var local = 5; var command = 6; var null = 8; var größe = 9;
            log.Add(event); log.Add(enum); log.Add(view); log.Add(scene); log.Add(local); log.Add(command); log.Add(null); log.Add(größe);
        }";
    assert_eq!(logged(game), "712345689");
}

#[test]
fn names_resolve_through_namespaces_and_files_run_in_order() {
    let program = try_compile(&[
        &format!("using Game.Units; {LOG} system First(mut Log log, Health h) {{ log.Add(h.points); }}"),
        "namespace Game.Units; component Health { int points = START; } enum Kind { A, B }
         event(Spawned) Setup(with Main) { Spawn(Health, Other.Health { points = 2 }); }",
        "namespace Game; const int START = 1; int Three() { return 2 + int(Units.Kind.B); }",
        "namespace Other; component Health { int points; }
         system Second(mut Log log, Health h, with Game.Units.Health) { log.Add(h.points); log.Add(Game.Three()); }
         [Before(First)] system Zeroth(mut Log log) { log.Add(Game.START + 8); }",
    ]);
    let mut game = Running::new(&program.unwrap());
    // `First` waits for `Zeroth`, so `Second` is the earliest that is free to run.
    assert_eq!(game.step().get("Log.digits"), "2391");
    assert_eq!(game.get("#1"), "{Game.Units.Health: {points: 1}, Other.Health: {points: 2}}");

    let twins = try_compile(&[
        "namespace A; struct T {}",
        "namespace B; struct T {}",
        "using A; using B; struct U { T t; }",
    ]);
    assert_eq!(twins.unwrap_err()[0].message, "`T` could be `A.T` or `B.T`");
}

#[test]
fn line_endings_a_byte_order_mark_and_comments_change_nothing() {
    let text = "singleton S { int n; } // zählt\nsystem Count(mut S s)\n{\n\ts.n += 2; /* 二 */\n}\n";
    let checksum = |text: &str| Running::new(&program(text)).steps(3).world.checksum();
    assert_eq!(checksum(text), checksum(&format!("\u{feff}\r\n{}", text.replace('\n', "\r\n"))));
}

#[test]
fn smoothing_attributes_and_snap_change_nothing() {
    let checksum = |attributes: &str, snaps: &str| {
        let text = format!(
            "component C {{ {attributes} float x; }} singleton S {{ int n; }} event(Spawned) Setup(with Main) {{ Spawn(C); }}
             system Move(mut C c, mut S s) {{ c.x += ++s.n; {snaps} }}"
        );
        start(&text).steps(3).world.checksum()
    };
    assert_eq!(checksum("[Position, Rotation] [Absolute, Snap]", "this.Snap(); s.Snap();"), checksum("", ""));
}

#[test]
fn a_game_may_use_the_newer_built_in_names_for_its_own() {
    check_values(
        "struct Random { int n = 1; } enum Shape { Round } component Map { int n = 2; } const int Frame = 3;
         int string() { return 4; } struct Touch { int n = 5; } struct settings { int n = 6; } virtual int Seven() { return 7; }",
        &[
            ("int", "Random {}.n + Map {}.n + Frame + string() + Touch {}.n + settings {}.n + Seven()", "28"),
            ("Shape", "Shape.Round", "Round"),
            ("Map<int, int>", "[]", "[]"),
        ],
    );
}
