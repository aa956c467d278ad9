//! What netinput leaves out of the language: an error in the match, and a skipped view elsewhere.

use netinput_formats::game::Viewer;

use crate::running::{Running, program, refused, try_compile};

/// Statements that are outside the subset, and how the message names each.
const STATEMENTS: [(&str, &str); 10] = [
    ("char letter;", "characters"),
    ("Set<int> items;", "`Set<...>`"),
    ("mut List<int> items; items.Reverse();", "`List<int>.Reverse`"),
    ("mut List<int> items; items.Sort(a, b) { return a < b; }", "`Block`"),
    ("var bumps = Math.Perlin(0);", "`Math.Perlin`"),
    ("float4x4 matrix;", "matrices"),
    ("Scene.Load(Level);", "loading scenes"),
    ("if (GUI.Button(\"Play\")) {}", "GUI widgets"),
    ("Session.Start();", "session calls"),
    ("Twice(1) { }", "`Block`"),
];

#[test]
fn the_match_and_sample_refuse_each_feature_by_name() {
    for (statement, name) in STATEMENTS {
        refused(&format!("system S() {{ {statement} }}"), name);
        refused(&format!("input I {{ Sample() {{ {statement} }} }}"), name);
    }
    refused("input I { int[] items; }", "arrays");
    refused("void Twice(Block block) {}", "`Block`");
    refused("local component L {} system S(L l) {}", "local components");
    refused("local event L {} system S() { Send(L); }", "local events");
    refused("extern int Native(int n);", "`extern` functions");
    refused("override int Lives() { return 1; }", "`override` functions");
    refused("local singleton L { char name; } input I { Sample(L l) {} }", "`L` cannot be used");
}

/// Adds a system and a sound view, checks that they run, and gives the warnings' messages.
#[track_caller]
fn skipped(text: &str) -> Vec<String> {
    let program = program(&format!(
        "{text}\nsingleton S {{ int n; }} system Count(mut S s) {{ s.n++; }} view Sound() {{ Draw.Clear(Color.red); }}"
    ));
    let mut game = Running::new(&program);
    assert_eq!((game.step().get("S.n"), game.draw(&Viewer::default()).len()), ("1".into(), 1), "{text}");
    assert_eq!(game.world.settings().entries(), []);
    program.warnings().iter().map(|warning| warning.message.clone()).collect()
}

#[test]
fn a_view_that_uses_one_is_skipped_whole_with_a_warning() {
    for (statement, name) in STATEMENTS {
        let warnings = skipped(&format!("view Menu() {{ Draw.Clear(Color.blue); {statement} }}"));
        assert!(
            matches!(&warnings[..], [only] if only.starts_with("the view `Menu` is skipped") && only.contains(name)),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_skipped_view_needs_only_balanced_braces() {
    let text =
        r#"view Menu(Set<Map<int>> odd) { GUILayout.Area(x => x?.y ?? @z) { # '}' "}" /* } */ { ) ] } } }"#;
    assert_eq!(skipped(text).len(), 1);
    assert_eq!(skipped("view Menu() { @ # GUI }").len(), 1);
}

#[test]
fn local_declarations_and_whatever_only_views_need_are_skipped_too() {
    let warnings = skipped(
        "local component Toast { string text; } local event Clicked {} local event(Clicked) Open() { ? } local scene Main {}
         local singleton Menu { string name; Set<int> saves; }
         char Label(int n) { return 'a'; } void Panel() { GUI.Label(Label(1)); }
         view Toasts(Toast toast) {} view Names(Menu menu) {} view Panels() { Draw.Clear(Color.blue); Panel(); }",
    );
    let names: Vec<_> = warnings.iter().filter_map(|warning| warning.split('`').nth(1)).collect();
    assert_eq!(
        names,
        ["Toast", "Clicked", "Open", "Main", "Menu", "Label", "Panel", "Toasts", "Names", "Panels"]
    );
}

#[test]
fn a_plain_mistake_in_a_view_is_still_an_error() {
    refused("view V() { Draw.Circle(0, 1); }", "takes 3 arguments");
    refused("view V() { Draw.Clear(Color.red) }", "expected `;`");
    assert!(try_compile(&["void F() { GUI.Label(1); } view V() { F(); } system S() { F(); }"]).is_err());
}

#[test]
fn a_view_that_draws_something_unknown_is_skipped_even_if_it_looks_misspelt() {
    for call in [
        "Draw.Sprite(1);",
        "Draw.Circel(0, 1, Color.red);",
        "Draw.Circle(0, 1, Color.red, 5);",
        "Draw.Shape(Shape { glow = 1 });",
    ] {
        assert_eq!(skipped(&format!("view V() {{ Draw.Clear(Color.blue); {call} }}")).len(), 1, "{call}");
    }
    let misspelt = program("view V() { Draw.Circel(0, 1, Color.red); }");
    assert_eq!(misspelt.warnings()[0].help.as_deref(), Some("did you mean `Circle`?"));
}
