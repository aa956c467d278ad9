//! A mouse with five buttons, its wheel and its movement.

use egui::vec2;
use netinput_formats::devices::Control;

use super::{Pen, paint_edge};

pub(super) const WIDTH: f32 = 3.5;

const BUTTONS: [(Control, [f32; 4], f32, &str); 5] = [
    (Control::named("mouse.left"), [0.65, 0.7, 0.95, 1.9], 0.35, "L"),
    (Control::named("mouse.middle"), [1.7, 1.15, 0.5, 1.0], 0.25, ""),
    (Control::named("mouse.right"), [2.3, 0.7, 0.95, 1.9], 0.35, "R"),
    (Control::named("mouse.forward"), [0.0, 2.3, 0.32, 0.85], 0.15, ""),
    (Control::named("mouse.back"), [0.0, 3.25, 0.32, 0.85], 0.15, ""),
];
const DELTA: [Control; 2] = [Control::named("mouse.delta.x"), Control::named("mouse.delta.y")];
const POSITION: Control = Control::named("mouse.position.x");
const SCROLL: Control = Control::named("mouse.scroll.y");

/// The movement in one tick that reaches halfway to the rim.
const HALFWAY: f32 = 8.0;

pub(super) fn paint(pen: &Pen<'_>) {
    pen.body([0.4, 0.4, 3.1, 5.5], 1.0);
    BUTTONS.into_iter().for_each(|(control, place, round, label)| pen.button(control, place, round, label));
    let scroll = pen.value(SCROLL);
    if scroll != 0.0 {
        let place = pen.at(1.95, if scroll > 0.0 { 0.85 } else { 2.45 });
        paint_edge(pen.painter, place, pen.unit * 0.2, scroll < 0.0, pen.color);
    }
    let delta = vec2(pen.value(DELTA[0]), pen.value(DELTA[1]));
    let read = [DELTA[0], POSITION].into_iter().any(|control| pen.read.contains(control));
    pen.well(pen.at(1.95, 4.2), 1.0, delta / (delta.length() + HALFWAY), read);
}
