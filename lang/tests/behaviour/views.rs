//! What views draw, and what they cannot do.

use netinput_formats::devices::Control;
use netinput_formats::game::{Shape, Viewer};

use crate::running::{check_values, player, refused, start};

fn texts(shapes: Vec<Shape>) -> Vec<String> {
    shapes
        .into_iter()
        .filter_map(|shape| if let Shape::Text { text, .. } = shape { Some(text) } else { None })
        .collect()
}

#[test]
fn each_drawing_call_gives_its_shape_in_order() {
    let mut game = start(
        "void Dot(float2 at) { Draw.Circle(at, 3, Color.red); }
         view V() {
             Draw.Clear(Color(0, 0.5, 1)); Draw.Camera(float2(1, 2), 9); Dot(float2(1, 2)); Draw.WireCircle(0, 4, Color(1, 0, 0, 0.5));
             Draw.Rect(float2(1, 2), float2(3, 4), Color.red); Draw.WireRect(0, 1, Color.red);
             Draw.Line(float2(1, 2), float2(3, 4), Color.red); Draw.Text(\"hi\", float2(1, 2), 3, Color.red);
         }",
    );
    let color = [1.0, 0.0, 0.0, 1.0];
    assert_eq!(
        game.draw(&Viewer::default()),
        [
            Shape::Clear { color: [0.0, 0.5, 1.0, 1.0] },
            Shape::Camera { center: [1.0, 2.0], half_height: 9.0 },
            Shape::Circle { center: [1.0, 2.0], radius: 3.0, color, filled: true },
            Shape::Circle { center: [0.0; 2], radius: 4.0, color: [1.0, 0.0, 0.0, 0.5], filled: false },
            Shape::Rect { center: [1.0, 2.0], size: [3.0, 4.0], color, filled: true },
            Shape::Rect { center: [0.0; 2], size: [1.0; 2], color, filled: false },
            Shape::Line { from: [1.0, 2.0], to: [3.0, 4.0], color },
            Shape::Text { text: "hi".into(), top_left: [1.0, 2.0], height: 3.0, color },
        ]
    );
}

#[test]
fn the_named_colours_have_their_channels() {
    let packed = "int Packed(Color c) { return int(Math.Dot(float4(c) * 2, float4(1000, 100, 10, 1))); }";
    let colors = [
        ("white", 2222),
        ("black", 2),
        ("red", 2002),
        ("green", 202),
        ("blue", 22),
        ("yellow", 2202),
        ("cyan", 222),
        ("magenta", 2022),
        ("gray", 1112),
        ("clear", 0),
    ];
    let rows = colors.map(|(name, digits)| (format!("Packed(Color.{name})"), digits.to_string()));
    check_values(packed, &rows.each_ref().map(|row| ("int", &*row.0, &*row.1)));
}

#[test]
fn text_has_values_written_into_it() {
    let mut game = start(
        r#"enum Mode { Walk } singleton S { int n = 7; float x = 2.5; }
           view V(S s) {
               Draw.Text($"score {s.n + 1}, {s.x * 2} {s.x} {s.n > 1} {Mode.Walk} {int2(1, 2)} {PlayerID(3)}", 0, 1, Color.white);
               Draw.Text($"{s.x:F2} {s.n:D3} {-s.x:00.0} {{\"é\"}} {(s.n > 1 ? "}" : "no")}", 0, 1, Color.white);
               Draw.Text("{s.n}", 0, 1, Color.white);
           }"#,
    );
    assert_eq!(
        texts(game.draw(&Viewer::default())),
        ["score 8, 5 2.5 true Walk (1, 2) 3", "2.50 007 -02.5 {\"é\"} }", "{s.n}"]
    );
}

#[test]
fn a_view_runs_for_each_entity_and_reads_this_machine() {
    let mut game = start(
        r#"local singleton Settings { int size = 4; }
           event(Spawned) Setup(with Main) { Spawn(Owner { player = PlayerID(1) }); Spawn(Owner { player = PlayerID(2) }); }
           view V(Owner owner, Session session, Settings settings, Time time) {
               Draw.Text($"{this} {owner.player == session.player} {settings.size} {Screen.width} {Devices.keyboard.tab.pressed} {time.tick}", 0, 1, Color.white);
           }"#,
    );
    let mut viewer = Viewer { player: Some(player(2)), ..Viewer::default() };
    viewer.devices.axes[Control::named("screen.width").index()] = 640.0;
    viewer.devices.pressed.set(Control::named("keyboard.tab"), true);
    assert_eq!(texts(game.steps(3).draw(&viewer)), ["#1 false 4 640 true 2", "#2 true 4 640 true 2"]);
}

#[test]
fn a_view_cannot_change_the_match_or_read_the_input() {
    refused("component C {} view V(mut C c) {}", "cannot be `mut`");
    refused("singleton S { int n; } view V(S s) { s.n = 1; }", "cannot change `s.n`");
    refused("view V() { Spawn(); }", "a view cannot change the match");
    refused(
        "component C { void Die() { this.Destroy(); } } view V(C c) { c.Die(); }",
        "a view cannot change the match",
    );
    refused("input I {} view V(I input) {}", "a view cannot read the input");
}

#[test]
fn a_hole_in_text_holds_one_value() {
    refused("view V() { var text = $\"{1 +}\"; }", "expected a value, found `}`");
    refused("view V(Time time) { var text = $\"{time}\"; }", "cannot be written as text");
}

#[test]
fn only_a_view_draws() {
    refused("void F() { Draw.Text(\"hi\", 0, 1, Color.red); } system S() { F(); }", "the match cannot draw");
    refused("input I { Sample() { Draw.Clear(Color.red); } }", "`Sample` cannot draw");
}
