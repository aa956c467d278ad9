//! The presses that some system takes for itself, whatever the one at hand does with them.

use netinput_formats::devices::{Control, ControlSet, Device};

const ALT: [Control; 2] = [Control::named("keyboard.leftAlt"), Control::named("keyboard.rightAlt")];
const CTRL: [Control; 2] = [Control::named("keyboard.leftCtrl"), Control::named("keyboard.rightCtrl")];
const SHIFT: [Control; 2] = [Control::named("keyboard.leftShift"), Control::named("keyboard.rightShift")];

pub(super) fn is_modifier(control: Control) -> bool {
    [ALT, CTRL, SHIFT].as_flattened().contains(&control)
}

/// Whether pressing a control, with these others down, could reach the system and not the window.
pub(super) fn is_system_shortcut(control: Control, held: &ControlSet) -> bool {
    let is_down = |pair: [Control; 2]| pair.iter().any(|&key| key == control || held.contains(key));
    let name = control.short_name();
    let is_function_key = name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
    let is_taken_with_either = is_function_key || name == "escape";
    let is_taken_with_alt = matches!(name, "tab" | "space") || control.device() == Device::Mouse;
    // Ctrl+Alt switches consoles and workspaces, Alt+Shift the layout, and Caps Lock outlasts the playback.
    name == "capsLock"
        || is_down(ALT) && (is_down(CTRL) || is_down(SHIFT) || is_taken_with_alt || is_taken_with_either)
        || is_down(CTRL) && is_taken_with_either
}
