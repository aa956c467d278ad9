//! Locals and control flow.

use crate::running::{logged, logged_by, refused, start};

#[test]
fn locals_are_read_only_unless_mut() {
    assert_eq!(
        logged_by(
            "var a = 1; int b = 2; mut var c = 0; mut int d; c = 3; d += 4; log.Add(a * 1000 + b * 100 + c * 10 + d);"
        ),
        "1234"
    );
    refused("system S() { var a = 1; a = 2; }", "cannot change `a`");
    refused("system S() { float2 a = 1; a.x++; }", "cannot change `a.x`");
}

#[test]
fn a_local_is_a_copy_and_ends_with_its_block() {
    assert_eq!(logged_by("log.Add(1); var before = log; log.Add(2); log.Add(before.digits);"), "121");
    refused("system S() { { var a = 1; } var b = a; }", "there is no name `a`");
    refused("system S() { var a = 1; var a = 2; }", "declared twice");
}

#[test]
fn if_runs_the_first_branch_that_holds() {
    let statements = "for (var i = 0; i < 4; i++) if (i == 1) log.Add(1); else if (i < 3) log.Add(2); else { log.Add(3); }";
    assert_eq!(logged_by(statements), "2123");
    assert_eq!(logged_by("if (true) if (false) log.Add(1); else log.Add(2);"), "2");
}

#[test]
fn switch_picks_a_section_on_ints_and_enums() {
    let game = "enum Mode { A, B, C } const int TWO = 2;
        system S(mut Log log) {
            for (var i = -1; i < 5; i++)
                switch (i) {
                    case -1: log.Add(1); break;
                    default: log.Add(9); break;
                    case 1: case TWO: log.Add(2); break;
                    case 3: continue;
                }
            switch (Mode.B) { case Mode.A: log.Add(7); break; case Mode.B: { log.Add(8); break; } }
            switch (Mode.C) { case Mode.A: log.Add(7); break; }
        }";
    assert_eq!(logged(game), "192298");
}

#[test]
fn a_switch_has_no_fall_through_and_no_repeated_or_changing_label() {
    refused(
        "system S() { mut var x = 1; switch (x) { case 1: x = 2; case 2: break; } }",
        "runs on into the next",
    );
    refused("system S() { switch (1) { case 1: break; case 2 - 1: break; } }", "used twice");
    refused("system S(Time time) { switch (1) { case time.tick: break; } }", "not a constant");
    refused("system S() { switch (1.5) { default: break; } }", "an `int` or an enum");
}

#[test]
fn only_the_step_of_a_for_may_change_its_variable() {
    assert_eq!(logged_by("for (int i = 1, j = 9; i < j; i += 2, j--) { log.Add(i); log.Add(j); }"), "193857");
    assert_eq!(logged_by("for (mut var i = 1; i < 6; i++) log.Add(i++);"), "135");
    refused("system S() { for (var i = 0; i < 3; i++) i = 5; }", "cannot change `i`");
    refused("system S() { var n = 0; for (;; n++) {} }", "cannot change `n`");
}

#[test]
fn break_and_continue_act_on_the_innermost_loop() {
    let statements = "mut var i = 0;
        while (true) {
            if (++i == 2) continue;
            for (var j = 0; ; j++) { if (j == 0) continue; if (j == 2) break; log.Add(i); }
            if (i == 4) break;
        }
        while (false) log.Add(9);";
    assert_eq!(logged_by(statements), "134");
    refused("system S() { break; }", "outside any loop");
    refused("system S() { switch (1) { default: continue; } }", "outside any loop");
}

#[test]
fn values_from_before_a_loop_last_through_it() {
    let statements = "var a = log.digits + 1; var b = a + 1;
        for (var i = 0; i < 2; i++) { log.Add(a); for (var j = 0; j < 2; j++) { log.Add(b); var c = j * 3 + i; log.Add(c); } }";
    assert_eq!(logged_by(statements), (1_202_312_124).to_string());
}

#[test]
fn a_function_returns_on_every_path() {
    let game = "int Root(int n) { for (var i = 0; ; i++) if (i * i >= n) return i; }
        int Sign(int n) { if (n < 0) return 1; else return 2; }
        system S(mut Log log) { log.Add(Root(log.digits + 17)); log.Add(Sign(-1)); return; log.Add(9); }";
    assert_eq!(logged(game), "51");
    refused("int F(int n) { if (n > 0) return 1; }", "not every path");
    refused("int F(int n) { while (true) { if (n > 0) break; } }", "not every path");
    refused("system S() { return 1; }", "nothing is returned");
}

#[test]
fn a_field_reads_as_what_the_path_taken_last_wrote() {
    let mut game = start(
        "singleton S { int zero; int n; int a, b, c, d, e; }
         system Run(mut S s) {
             var one = s.zero + 1;
             s.n = one; if (one == 0) s.n = one + 1; s.a = s.n;
             s.n = one; if (one == 1) s.n = 2; s.b = s.n;
             s.n = one; s.c = one == 0 ? (s.n = one + 8) : s.n + 2; s.c *= s.n;
             s.n = one; for (var i = 0; i < 2; i++) s.n += s.n; s.d = s.n;
             switch (one) { case 0: s.n = one; break; case 1: s.e = s.n + 1; break; }
         }",
    );
    assert_eq!(game.step().get("S"), "{zero: 0, n: 4, a: 1, b: 2, c: 3, d: 4, e: 5}");
}
