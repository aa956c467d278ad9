//! The calls of `Draw` that are made out of a picture's plain shapes.

use netinput_formats::game::{Shape, Viewer};

use crate::running::{devices, start};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

fn drawn(statements: &str) -> Vec<Shape> {
    start(&format!("view V() {{ {statements} }}")).draw(&Viewer { player: None, devices: devices(&[]) })
}

fn dot(x: f32, y: f32) -> Shape {
    Shape::Circle { center: [x, y], radius: 1.0, color: RED, filled: true }
}

/// The left, bottom, right and top of the one polygon that is drawn, in hundredths.
fn bounds(statement: &str) -> [i32; 4] {
    let [Shape::Polygon { points, .. }] = &drawn(statement)[..] else {
        panic!("{statement} is not one polygon")
    };
    let along = |axis: usize| points.iter().map(move |point| (point[axis] * 100.0).round() as i32);
    [along(0).min(), along(1).min(), along(0).max(), along(1).max()].map(Option::unwrap)
}

#[test]
fn renamed_calls_draw_the_same() {
    assert_eq!(
        drawn("Draw2D.SetCamera(1, 2); Draw2D.Circle(0, 1, Color.red);"),
        drawn("Draw.Camera(1, 2); Draw.Circle(0, 1, Color.red);")
    );
}

#[test]
fn pixels_count_from_the_top_left_until_their_block_ends() {
    let world = Shape::Camera { center: [3.0; 2], half_height: 9.0 };
    assert_eq!(
        drawn(
            "Draw.SetCamera(3, 9); Draw.Pixels() { Draw.Circle(float2(10, 20), 1, Color.red); } Draw.Circle(4, 1, Color.red);"
        ),
        [
            world.clone(),
            Shape::Camera { center: [0.0; 2], half_height: 50.0 },
            dot(-90.0, 30.0),
            world,
            dot(4.0, 4.0)
        ]
    );
    assert_eq!(drawn("Draw.Circle(Draw.WorldToScreen(float2(-90, 30)), 1, Color.red);"), [dot(10.0, 20.0)]);
}

#[test]
fn transforms_and_tints_nest_and_end_however_their_block_is_left() {
    let shapes = drawn(
        "for (var i = 0; i < 2; i++) Draw.Transform(float2(5, 0)), Draw.Tint(Color.yellow) {
             Draw.Transform(float2(0, 7)) { Draw.Circle(0, 1, Color.magenta); if (i == 0) continue; }
             break;
         }
         Draw.Clip(Rect(0, 0, 1, 1)), Draw.Blend(Blend.Add) { Draw.Circle(0, 1, Color.red); }",
    );
    assert_eq!(shapes, [dot(5.0, 7.0), dot(5.0, 7.0), dot(0.0, 0.0)]);
}

#[test]
fn curved_turned_and_wide_shapes_are_polygons_of_the_right_size() {
    assert_eq!(bounds("Draw.Ellipse(1, float2(2, 3), Color.red);"), [-100, -200, 300, 400]);
    assert_eq!(bounds("Draw.RoundRect(0, float2(4, 2), 0.5, Color.red);"), [-200, -100, 200, 100]);
    assert_eq!(bounds("Draw.Shape(Shape { size = float2(4, 2), ellipse = true });"), [-200, -100, 200, 100]);
    assert_eq!(bounds("Draw.Rect(0, float2(4, 2), Math.PI / 2, Color.red);"), [-100, -200, 100, 200]);
    assert_eq!(
        bounds("Draw.Transform(0, Math.PI / 2) { Draw.Rect(float2(3, 0), float2(4, 2), Color.red); }"),
        [-100, 100, 100, 500]
    );
    assert_eq!(bounds("Draw.Line(0, float2(0, 5), 2, Color.red);"), [-100, -100, 100, 600]);
    let corners = "[Vertex { position = float2(1, 2) }, Vertex { position = float2(3, 0) }, Vertex]";
    assert_eq!(bounds(&format!("Draw.Mesh({corners}, [0, 1, 2, 0, 1, 9]);")), [0, 0, 300, 200]);
}

#[test]
fn text_is_anchored_as_if_each_character_were_half_as_wide_as_high() {
    let text = Shape::Text { text: "four".into(), top_left: [-20.0, 5.0], height: 10.0, color: RED };
    assert_eq!(drawn("Draw.Text(\"four\", 0, 10, Color.red, Anchor.MiddleRight, Font.Bold);"), [text]);
    assert_eq!(drawn("Draw.Circle(Draw.MeasureText(\"four\", 10), 1, Color.red);"), [dot(20.0, 10.0)]);
}
