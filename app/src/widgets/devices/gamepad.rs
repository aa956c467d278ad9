//! A gamepad. Its face buttons go by the points of the compass, as their controls do.

use egui::vec2;
use netinput_formats::devices::Control;

use super::{ButtonState, Pen};

pub(super) const WIDTH: f32 = 9.0;

const BUTTONS: [(Control, [f32; 4], f32, &str); 12] = [
    (Control::named("gamepad.leftShoulder"), [2.45, 0.2, 1.5, 0.7], 0.25, "LB"),
    (Control::named("gamepad.rightShoulder"), [5.05, 0.2, 1.5, 0.7], 0.25, "RB"),
    (Control::named("gamepad.select"), [3.55, 2.0, 0.8, 0.45], 0.22, ""),
    (Control::named("gamepad.start"), [4.65, 2.0, 0.8, 0.45], 0.22, ""),
    (Control::named("gamepad.buttonNorth"), [6.8, 1.45, 0.9, 0.9], 0.45, "N"),
    (Control::named("gamepad.buttonWest"), [6.0, 2.25, 0.9, 0.9], 0.45, "W"),
    (Control::named("gamepad.buttonEast"), [7.6, 2.25, 0.9, 0.9], 0.45, "E"),
    (Control::named("gamepad.buttonSouth"), [6.8, 3.05, 0.9, 0.9], 0.45, "S"),
    (Control::named("gamepad.dpad.up"), [2.95, 3.65, 0.7, 0.7], 0.12, ""),
    (Control::named("gamepad.dpad.left"), [2.25, 4.35, 0.7, 0.7], 0.12, ""),
    (Control::named("gamepad.dpad.right"), [3.65, 4.35, 0.7, 0.7], 0.12, ""),
    (Control::named("gamepad.dpad.down"), [2.95, 5.05, 0.7, 0.7], 0.12, ""),
];
const TRIGGERS: [(Control, f32, &str); 2] =
    [(Control::named("gamepad.leftTrigger"), 0.6, "LT"), (Control::named("gamepad.rightTrigger"), 6.7, "RT")];
#[rustfmt::skip]
const STICKS: [([Control; 3], [f32; 2]); 2] = [
    ([Control::named("gamepad.leftStick.x"), Control::named("gamepad.leftStick.y"), Control::named("gamepad.leftStickButton")], [1.8, 2.7]),
    ([Control::named("gamepad.rightStick.x"), Control::named("gamepad.rightStick.y"), Control::named("gamepad.rightStickButton")], [5.75, 4.7]),
];

pub(super) fn paint(pen: &Pen<'_>) {
    pen.body([0.0, 1.1, WIDTH, 5.05], 1.5);
    BUTTONS.into_iter().for_each(|(control, place, round, label)| pen.button(control, place, round, label));
    for (control, x, label) in TRIGGERS {
        let whole = pen.rect([x, 0.2, 1.7, 0.7]);
        let pull = pen.value(control).clamp(0.0, 1.0);
        let state = ButtonState { read: pen.read.contains(control), ..ButtonState::READ };
        pen.cap(whole, 0.25 * pen.unit, state, label);
        if pull > 0.0 {
            let pulled = pen.painter.with_clip_rect(whole.split_left_right_at_fraction(pull).0);
            Pen { painter: &pulled, ..*pen }.cap(
                whole,
                0.25 * pen.unit,
                ButtonState { pressed: true, ..state },
                label,
            );
        }
    }
    for ([x, y, click], [left, top]) in STICKS {
        pen.button(click, [left - 0.55, top - 0.55, 1.1, 1.1], 0.55, "");
        pen.well(pen.at(left, top), 1.0, vec2(pen.value(x), pen.value(y)), pen.read.contains(x));
    }
}
