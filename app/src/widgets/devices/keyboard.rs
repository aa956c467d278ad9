//! A US keyboard, since keys are named for their place on one.

use std::sync::LazyLock;

use netinput_formats::devices::Control;

use super::Pen;

pub(super) const WIDTH: f32 = 22.5;

/// Each run of keys starts at a place, and lists `name`, `name:label` or `name:label:width`.
#[rustfmt::skip]
const RUNS: [(f32, f32, &str); 18] = [
    (0.0, 0.0, "escape:esc"),
    (2.0, 0.0, "f1 f2 f3 f4"),
    (6.5, 0.0, "f5 f6 f7 f8"),
    (11.0, 0.0, "f9 f10 f11 f12"),
    (0.0, 1.25, "backquote:` digit1:1 digit2:2 digit3:3 digit4:4 digit5:5 digit6:6 digit7:7 digit8:8 digit9:9 \
                 digit0:0 minus:- equals:= backspace:back:2"),
    (0.0, 2.25, "tab:tab:1.5 q w e r t y u i o p leftBracket:[ rightBracket:] backslash:\\:1.5"),
    (0.0, 3.25, "capsLock:caps:1.75 a s d f g h j k l semicolon:; quote:' enter:enter:2.25"),
    (0.0, 4.25, "leftShift:shift:2.25 z x c v b n m comma:, period:. slash:/ rightShift:shift:2.75"),
    (0.0, 5.25, "leftCtrl:ctrl:2 leftAlt:alt:1.75 space:space:7.5 rightAlt:alt:1.75 rightCtrl:ctrl:2"),
    (15.25, 1.25, "insert:ins home:hm pageUp:pu"),
    (15.25, 2.25, "delete:del end:end pageDown:pd"),
    (16.25, 4.25, "upArrow:↑"),
    (15.25, 5.25, "leftArrow:← downArrow:↓ rightArrow:→"),
    (18.5, 1.25, "numpadDivide:/:1.5 numpadMultiply:*:1.5 numpadMinus:-"),
    (18.5, 2.25, "numpad7:7 numpad8:8 numpad9:9 numpadPlus:+"),
    (18.5, 3.25, "numpad4:4 numpad5:5 numpad6:6"),
    (18.5, 4.25, "numpad1:1 numpad2:2 numpad3:3 numpadEnter:↵"),
    (18.5, 5.25, "numpad0:0:2 numpadPeriod:."),
];

struct Key {
    control: Control,
    label: String,
    place: [f32; 4],
}

static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let mut keys = Vec::new();
    for (mut x, y, run) in RUNS {
        for mut parts in run.split_whitespace().map(|key| key.split(':')) {
            let name = parts.next().unwrap_or_default();
            let label = parts.next().map_or_else(|| name.to_uppercase(), str::to_owned);
            let width = parts.next().and_then(|width| width.parse().ok()).unwrap_or(1.0);
            let height = if matches!(name, "numpadPlus" | "numpadEnter") { 2.0 } else { 1.0 };
            let control = Control::named(&format!("keyboard.{name}"));
            keys.push(Key { control, label, place: [x, y, width - 0.1, height - 0.1] });
            x += width;
        }
    }
    keys
});

pub(super) fn paint(pen: &Pen<'_>) {
    KEYS.iter().for_each(|key| pen.button(key.control, key.place, 0.16, &key.label));
}

#[cfg(test)]
mod tests {
    use netinput_formats::devices::Device;

    use super::*;

    #[test]
    fn every_key_is_drawn_once() {
        let mut drawn: Vec<_> = KEYS.iter().map(|key| key.control).collect();
        drawn.sort();
        assert_eq!(
            drawn,
            Control::all().filter(|control| control.device() == Device::Keyboard).collect::<Vec<_>>()
        );
    }
}
