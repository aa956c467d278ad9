//! `query (...)` parameters.

use crate::running::{fault, logged, refused};

const CROWD: &str = "component N { int n; } component Odd {}
    event(Spawned) Setup(with Main) { Spawn(N { n = 1 }, Odd); Spawn(N { n = 2 }); Spawn(N { n = 3 }, Odd); Spawn(N { n = 4 }); }";

#[test]
fn rows_come_in_the_order_in_which_systems_visit_entities() {
    let by_query = logged(&format!(
        "{CROWD} system S(mut Log log, query (N it) all) {{ foreach (var row in all) log.Add(row.it.n); }}"
    ));
    assert_eq!(
        [by_query, logged(&format!("{CROWD} system S(mut Log log, N it) {{ log.Add(it.n); }}"))],
        ["2413", "2413"]
    );
}

#[test]
fn filters_pick_rows_and_loops_nest_break_and_continue() {
    let system = "system S(mut Log log, query (N it, with Odd) odds, query (N it, without Odd) evens) {
        foreach (var odd in odds) { foreach (var even in evens) { if (odd.it.n == 1 && even.it.n == 2) continue; log.Add(even.it.n); break; } log.Add(odd.it.n); }
        foreach (var odd in odds) return;
        log.Add(9);
    }";
    assert_eq!(logged(&format!("{CROWD}{system}")), "4123");
}

#[test]
fn a_row_shows_what_its_system_has_just_written() {
    let system = "system S(mut Log log, mut N mine, with Odd, query (N it, with Odd) odds) {
        mine.n += 4;
        foreach (var row in odds) log.Add(row.it.n);
    }";
    assert_eq!(logged(&format!("{CROWD}{system}")), "5357");
}

#[test]
fn a_rows_entity_can_be_changed_and_a_handler_sees_the_result() {
    let routines = "event Count {} system S(query (with Odd) odds) { foreach (var row in odds) row.entity.Destroy(); Send(Count); }
        event(Count) H(mut Log log, query (N it) all) { foreach (var row in all) log.Add(row.it.n); }";
    assert_eq!(logged(&format!("{CROWD}{routines}")), "24");
}

#[test]
fn a_query_only_reads_components_and_only_in_foreach() {
    let refuse =
        |routine: &str, words: &str| refused(&format!("{CROWD} singleton One {{}} {routine}"), words);
    refuse("system S(query (mut N it) all) {}", "cannot be `mut` in a query");
    refuse(
        "system S(query (N it) all) { foreach (var row in all) row.it.n = 1; }",
        "cannot change `row.it.n`",
    );
    refuse(
        "system S(query (N it) all) { foreach (var row in all) { var n = row.other; } }",
        "has no `other`",
    );
    refuse("system S(query (N it) all) { var copy = all; }", "is a query");
    refuse("system S(query (One one) all) {}", "expected a component");
    refuse("input I { Sample(query (N it) all) {} }", "only systems, handlers and views");
    refuse("void F(query (N it) all) {}", "queries as parameters of functions");
}

#[test]
fn going_through_an_empty_query_without_end_stops() {
    assert!(
        fault("system S(query (Owner o) none) { while (true) foreach (var row in none) {} }")
            .contains("`S` ran past")
    );
}
