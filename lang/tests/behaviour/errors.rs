//! The text of errors and warnings.

use insta::assert_snapshot;

use crate::running::{program, try_compile};

fn errors(text: &str) -> String {
    try_compile(&[text]).unwrap_err().to_string()
}

#[test]
fn misspellings_get_the_nearest_name() {
    assert_snapshot!(errors(
        "enum Mode { Walk, Run }
component Body { float2 position; flaot mass; }
component Ship { float2 velocity; void Stop() {} }
[After(Stere)]
system Move(mut Ship ship, Devices devices) {
    var speed = 3;
    ship.velocty = 0;
    ship.velocity = sped;
    ship.Stpo();
    var mode = Mode.Wlak;
    var jump = devices.keyboard.spcae.down;
    var size = Math.Lenght(ship.velocity);
    var root = Sqrt(2);
    Vector2 at = 0;
}
system Steer() {}"
    ));
}

#[test]
fn syntax_errors_are_reported_together_and_with_other_errors() {
    assert_snapshot!(errors(
        "component Body {
    float2 position
    public float mass;
}
component Tag { private int n; }
system First() {
    var a = 1
    a++;
    var b = (1 + ;
    var c = (int)2.5;
    var d = new Tag();
    var e = 12abc;
    var f = \"open;
}
system Second() { int n = 1.5; }"
    ));
}

#[test]
fn errors_that_hide_the_declarations_come_alone() {
    let texts = [
        "compnent Body {}\nsystem S(Body body) {}",
        "system S() {\n    if (true) {\n}\nsystem T() {}",
        "system S() { /* }",
        "int lives = 3;",
    ];
    assert_snapshot!(texts.map(errors).join("\n\n"));
}

#[test]
fn type_errors_say_what_to_write() {
    assert_snapshot!(errors(
        "component Body { float2 position; int hits; }
singleton Score { int points; }
float Half(float x) { if (x > 0) return x / 2; }
system Move(Body body, Devices devices) {
    body.hits = 1;
    int whole = body.position.x;
    if (devices.keyboard.space) {}
    if (body.position == float2(0)) {}
    var half = Half(1, 2);
    var points = Score.points;
    body.hits == 2;
}"
    ));
}

#[test]
fn boundary_errors_teach() {
    assert_snapshot!(errors(
        "local singleton Settings { float zoom; }
input PlayerInput { bool jump; Sample() { jump = jump.down; } }
float2 Aim(Mouse mouse) { return mouse.position; }
system Hop() { if (Devices.keyboard.space.down) {} }
system Turn(Devices devices) { var aim = Aim(devices.mouse); }
system Zoom(Settings settings) {}
view Show(PlayerInput input) {}
void Breed() { Spawn(); }"
    ));
}

#[test]
fn an_error_in_one_file_points_into_another() {
    let files =
        ["component Body {}\n[After(B)] system A() {}", "\n\nstruct Body {}\n[After(A)] system B() {}"];
    assert_snapshot!(try_compile(&files).unwrap_err());
}

#[test]
fn warnings_say_what_is_left_out_and_why() {
    let program =
        program("component C { [Max(3)] int n; }\nview Menu() {\n    if (GUI.Button(\"Play\")) {}\n}");
    assert_snapshot!(program.warnings());
}

#[test]
fn a_place_counts_characters_from_one() {
    let errors = try_compile(&["", "\u{feff}// é\r\n\t/* ü */ struct S { Nope n; }"]).unwrap_err();
    assert_eq!(errors[0].place.to_string(), "b.purr:2:21");
    assert!(errors.to_string().contains("--> b.purr:2:21"));
}

#[test]
fn source_text_cannot_command_a_terminal() {
    let errors = try_compile(&["system S() { /* \u{1b}[2J \u{202e} */ \u{7} }"]).unwrap_err();
    assert!(!errors.to_string().contains(['\u{1b}', '\u{202e}', '\u{7}']));
    assert!(errors.colored().contains("\u{1b}[") && !errors.colored().contains("\u{1b}[2J"));
}
