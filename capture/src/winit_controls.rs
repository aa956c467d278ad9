//! The controls that winit's keys and buttons are.

use netinput_formats::devices::Control;
use winit::event::{MouseButton, MouseScrollDelta};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::names::{PIXELS_PER_NOTCH, controls};

pub(super) fn key(key: PhysicalKey) -> Option<Control> {
    let PhysicalKey::Code(code) = key else { return None };
    controls! { code, KeyCode, "keyboard.":
        KeyA => "a", KeyB => "b", KeyC => "c", KeyD => "d", KeyE => "e", KeyF => "f", KeyG => "g",
        KeyH => "h", KeyI => "i", KeyJ => "j", KeyK => "k", KeyL => "l", KeyM => "m", KeyN => "n",
        KeyO => "o", KeyP => "p", KeyQ => "q", KeyR => "r", KeyS => "s", KeyT => "t", KeyU => "u",
        KeyV => "v", KeyW => "w", KeyX => "x", KeyY => "y", KeyZ => "z", Digit0 => "digit0",
        Digit1 => "digit1", Digit2 => "digit2", Digit3 => "digit3", Digit4 => "digit4",
        Digit5 => "digit5", Digit6 => "digit6", Digit7 => "digit7", Digit8 => "digit8",
        Digit9 => "digit9", F1 => "f1", F2 => "f2", F3 => "f3", F4 => "f4", F5 => "f5", F6 => "f6",
        F7 => "f7", F8 => "f8", F9 => "f9", F10 => "f10", F11 => "f11", F12 => "f12",
        Numpad0 => "numpad0", Numpad1 => "numpad1", Numpad2 => "numpad2", Numpad3 => "numpad3",
        Numpad4 => "numpad4", Numpad5 => "numpad5", Numpad6 => "numpad6", Numpad7 => "numpad7",
        Numpad8 => "numpad8", Numpad9 => "numpad9", Space => "space", Enter => "enter",
        Escape => "escape", Tab => "tab", Backspace => "backspace", Insert => "insert",
        Delete => "delete", Home => "home", End => "end", PageUp => "pageUp", PageDown => "pageDown",
        CapsLock => "capsLock", Minus => "minus", Backslash => "backslash",
        Semicolon => "semicolon", Quote => "quote", Comma => "comma", Period => "period",
        Slash => "slash", Backquote => "backquote", NumpadEnter => "numpadEnter",
        NumpadMultiply => "numpadMultiply", NumpadDivide => "numpadDivide", ArrowUp => "upArrow",
        ArrowDown => "downArrow", ArrowLeft => "leftArrow", ArrowRight => "rightArrow",
        ShiftLeft => "leftShift", ShiftRight => "rightShift", ControlLeft => "leftCtrl",
        ControlRight => "rightCtrl", AltLeft => "leftAlt", AltRight => "rightAlt",
        Equal => "equals", BracketLeft => "leftBracket", BracketRight => "rightBracket",
        NumpadAdd => "numpadPlus", NumpadSubtract => "numpadMinus",
        NumpadDecimal => "numpadPeriod",
    }
}

pub(super) fn button(button: MouseButton) -> Option<Control> {
    controls! { button, MouseButton, "mouse.":
        Left => "left", Right => "right", Middle => "middle", Back => "back", Forward => "forward",
    }
}

/// Notches to the right and away from the user. winit's x is positive to the left.
pub(super) fn notches(delta: MouseScrollDelta) -> [f32; 2] {
    match delta {
        MouseScrollDelta::LineDelta(x, y) => [-x, y],
        MouseScrollDelta::PixelDelta(by) => [-by.x, by.y].map(|by| by as f32 / PIXELS_PER_NOTCH),
    }
}
