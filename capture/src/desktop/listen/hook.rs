//! Listening with rdev, on X11 and macOS.

use netinput_formats::devices::Control;
use rdev::{Button, EventType, Key as Named};
use winit::event::MouseButton;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;

use super::Heard;
use crate::desktop::Key;
use crate::names::{PIXELS_PER_NOTCH, controls};
use crate::winit_controls;

pub(super) fn listen(mut hear: impl FnMut(Heard) + 'static) -> Result<(), String> {
    // rdev also works out the text that a key types. That goes no further than this closure.
    let listening = rdev::listen(move |event| translate(event.event_type).into_iter().for_each(&mut hear));
    listening.map_err(|error| format!("the system refused a listener ({error:?})"))
}

fn translate(event: EventType) -> Option<Heard> {
    Some(match event {
        EventType::KeyPress(named) => Heard::Key(key(named)?, true),
        EventType::KeyRelease(named) => Heard::Key(key(named)?, false),
        EventType::ButtonPress(pressed) => Heard::Button(button(pressed)?, true),
        EventType::ButtonRelease(released) => Heard::Button(button(released)?, false),
        EventType::MouseMove { x, y } => Heard::Pointer([x as f32, y as f32]),
        // macOS scrolls in points, with x positive to the left.
        EventType::Wheel { delta_x, delta_y } if cfg!(target_os = "macos") => {
            Heard::Scroll([-delta_x, delta_y].map(|points| points as f32 / PIXELS_PER_NOTCH))
        }
        EventType::Wheel { delta_x, delta_y } => Heard::Scroll([delta_x as f32, delta_y as f32]),
    })
}

fn button(button: Button) -> Option<Control> {
    winit_controls::button(match button {
        Button::Left => MouseButton::Left,
        Button::Right => MouseButton::Right,
        Button::Middle => MouseButton::Middle,
        Button::Unknown(8) => MouseButton::Back,
        Button::Unknown(9) => MouseButton::Forward,
        Button::Unknown(_) => return None,
    })
}

fn key(named: Named) -> Option<Key> {
    match named {
        Named::Pause => Some(Key::Pause),
        Named::ScrollLock => Some(Key::ScrollLock),
        // rdev has no names for a Mac's numpad, right Control and editing keys.
        Named::Unknown(code) if cfg!(target_os = "macos") => Key::at(PhysicalKey::from_scancode(code)),
        _ => control(named).map(Key::Control),
    }
}

fn control(named: Named) -> Option<Control> {
    controls! { named, Named, "keyboard.":
        KeyA => "a", KeyB => "b", KeyC => "c", KeyD => "d", KeyE => "e", KeyF => "f", KeyG => "g",
        KeyH => "h", KeyI => "i", KeyJ => "j", KeyK => "k", KeyL => "l", KeyM => "m", KeyN => "n",
        KeyO => "o", KeyP => "p", KeyQ => "q", KeyR => "r", KeyS => "s", KeyT => "t", KeyU => "u",
        KeyV => "v", KeyW => "w", KeyX => "x", KeyY => "y", KeyZ => "z", Num0 => "digit0",
        Num1 => "digit1", Num2 => "digit2", Num3 => "digit3", Num4 => "digit4", Num5 => "digit5",
        Num6 => "digit6", Num7 => "digit7", Num8 => "digit8", Num9 => "digit9", F1 => "f1", F2 => "f2",
        F3 => "f3", F4 => "f4", F5 => "f5", F6 => "f6", F7 => "f7", F8 => "f8", F9 => "f9", F10 => "f10",
        F11 => "f11", F12 => "f12", Kp0 => "numpad0", Kp1 => "numpad1", Kp2 => "numpad2",
        Kp3 => "numpad3", Kp4 => "numpad4", Kp5 => "numpad5", Kp6 => "numpad6", Kp7 => "numpad7",
        Kp8 => "numpad8", Kp9 => "numpad9", Space => "space", Escape => "escape", Tab => "tab",
        Backspace => "backspace", Insert => "insert", Delete => "delete", Home => "home",
        End => "end", PageUp => "pageUp", PageDown => "pageDown", CapsLock => "capsLock",
        Minus => "minus", Quote => "quote", Comma => "comma", Slash => "slash", UpArrow => "upArrow",
        DownArrow => "downArrow", LeftArrow => "leftArrow", RightArrow => "rightArrow",
        LeftBracket => "leftBracket", RightBracket => "rightBracket", Return => "enter",
        BackSlash => "backslash", SemiColon => "semicolon", Dot => "period",
        BackQuote => "backquote", KpReturn => "numpadEnter", KpMultiply => "numpadMultiply",
        KpDivide => "numpadDivide", ShiftLeft => "leftShift", ShiftRight => "rightShift",
        ControlLeft => "leftCtrl", ControlRight => "rightCtrl", Alt => "leftAlt",
        AltGr => "rightAlt", Equal => "equals", KpPlus => "numpadPlus", KpMinus => "numpadMinus",
        KpDelete => "numpadPeriod",
    }
}
