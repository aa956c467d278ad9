//! What a game means in each version of the language.

use netinput_lang::VERSION;

use crate::running::{LOG, Running, devices, try_compile, try_compile_version};

fn start(text: &str, version: u32) -> Running {
    Running::new(&try_compile_version(&[text], version).unwrap_or_else(|errors| panic!("{errors}")))
}

#[test]
fn system_main_runs_once_at_the_start_and_in_version_1_on_every_tick() {
    let text = format!(
        "{LOG} component C {{}} system Each(mut Log log) {{ log.Add(3); }} system Main(mut Log log) {{ log.Add(1); Spawn(C); }}
         event(Spawned) Came(with C, mut Log log) {{ log.Add(2); }}"
    );
    assert_eq!(start(&text, 2).get("Log.digits"), "12");
    assert_eq!(start(&text, 2).steps(2).get("Log.digits"), "1233");
    assert_eq!(start(&text, 1).steps(2).get("Log.digits"), "312312");
}

#[test]
fn a_zero_vector_normalizes_to_zero_and_in_version_1_to_nan() {
    let text = "singleton S { float2 v; float2 known = Math.Normalize(float2(0)); } system Run(mut S s) { s.v = Math.Normalize(s.v); }";
    assert_eq!(start(text, 2).step().get("S"), "{v: {x: 0.0, y: 0.0}, known: {x: 0.0, y: 0.0}}");
    assert_eq!(start(text, 1).step().get("S"), "{v: {x: NaN, y: NaN}, known: {x: NaN, y: NaN}}");
}

#[test]
fn in_version_1_no_view_has_a_hand_in_the_input() {
    let text =
        "local singleton L { int n; } input I { int n; Sample(L l) { n = l.n; } } view V(mut L l) { l.n++; }";
    assert_eq!(start(text, 2).sample(0, &devices(&[])), "{n: 1}");
    assert_eq!(start(text, 1).sample(0, &devices(&[])), "{n: 0}");
}

#[test]
fn a_view_that_version_1_skipped_unread_still_stops_nothing() {
    for mistake in ["nothing++;", "Spawn();"] {
        let text = format!("view V() {{ List<int> items; Draw.Text(\"a\", 0, 1, Color.red); {mistake} }}");
        assert!(start(&text, 1).step().texts(0).is_empty());
        assert!(try_compile(&[&text]).is_err());
    }
}

#[test]
fn a_version_that_is_not_known_is_refused() {
    for version in [0, VERSION + 1] {
        let errors = try_compile_version(&[""], version).unwrap_err();
        assert!(errors[0].message.contains(&format!("version {version} of the language")));
    }
}
