//! Tables from a back end's names to controls.

use netinput_formats::devices::Control;

pub(super) const POSITION: [Control; 2] = pair("mouse.position.x", "mouse.position.y");
pub(super) const DELTA: [Control; 2] = pair("mouse.delta.x", "mouse.delta.y");
pub(super) const SCROLL: [Control; 2] = pair("mouse.scroll.x", "mouse.scroll.y");
pub(super) const SCREEN: [Control; 2] = pair("screen.width", "screen.height");

/// A touchpad scrolls in pixels, and a game counts notches of a wheel.
pub(super) const PIXELS_PER_NOTCH: f32 = 40.0;

const fn pair(x: &str, y: &str) -> [Control; 2] {
    [Control::named(x), Control::named(y)]
}

/// Matches the variants of an enum to controls. A name that no control has does not compile.
macro_rules! controls {
    ($value:expr, $enum:ident, $prefix:literal: $($variant:ident => $name:literal,)*) => {
        match $value {
            $($enum::$variant => Some(const { Control::named(concat!($prefix, $name)) }),)*
            _ => None,
        }
    };
}
pub(super) use controls;
