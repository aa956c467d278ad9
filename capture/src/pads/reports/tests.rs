//! Reports that are written from each pad's known layout. None was captured from a real pad.

use super::{MODELS, Model, PadState, xbox};

/// The controls that are not at rest, with a value where that is not 1.
fn in_use(state: PadState) -> String {
    let used = state.values().filter(|(_, value)| value.to_bits() != 0).map(|(control, value)| {
        let name = control.name().trim_start_matches("gamepad.");
        if value == 1.0 { name.into() } else { format!("{name}={value}") }
    });
    used.collect::<Vec<_>>().join(" ")
}

/// What a report means once it has been padded, as Windows pads it.
fn read(product: u16, start: &[u8], length: usize) -> Option<String> {
    let mut report = start.to_vec();
    report.resize(length, 0);
    let model = MODELS.iter().find(|model| model.products.contains(&product)).unwrap();
    (model.read)(&report).map(in_use)
}

/// What each bit of one byte of a report at rest means, from the lowest. A dash means nothing.
fn meanings(product: u16, at_rest: &[u8], byte: usize) -> String {
    let meaning = |bit: u8| {
        let mut report = at_rest.to_vec();
        report[byte] |= 1 << bit;
        Some(read(product, &report, 64).unwrap()).filter(|used| !used.is_empty()).unwrap_or("-".into())
    };
    (0..8).map(meaning).collect::<Vec<_>>().join(" ")
}

const DUALSHOCK_4: u16 = 0x09cc;
const DUALSENSE: u16 = 0x0ce6;
const SWITCH_PRO: u16 = 0x2009;

#[test]
fn an_xbox_pad_has_the_names_and_directions_of_every_other() {
    let buttons = (0..16).map(|bit| in_use(xbox(1 << bit, [0; 4], [0; 2]))).collect::<Vec<_>>().join(",");
    assert_eq!(
        buttons,
        "dpad.up,dpad.down,dpad.left,dpad.right,start,select,leftStickButton,rightStickButton,\
         leftShoulder,rightShoulder,,,buttonSouth,buttonEast,buttonWest,buttonNorth"
    );
    let moved = xbox(0, [i16::MIN, 0, 0, i16::MAX], [51, 255]);
    assert_eq!(in_use(moved), "leftStick.x=-1 rightStick.y leftTrigger=0.2 rightTrigger");
}

#[test]
fn a_playstation_pad_means_the_same_over_usb_and_in_both_bluetooth_modes() {
    // Cross, the d-pad up and left, the left stick up, the right one left, and a fifth of R2.
    let buttons_first = [128, 0, 0, 128, 0x27, 0, 0, 0, 51];
    let triggers_first = [128, 0, 0, 128, 0, 51, 0, 0x27, 0];
    let cases: [(u16, &[u8], _, usize); 6] = [
        (DUALSHOCK_4, &[0x01], buttons_first, 64),
        (DUALSHOCK_4, &[0x01], buttons_first, 128),
        (DUALSHOCK_4, &[0x11, 0xc0, 0], buttons_first, 128),
        (DUALSENSE, &[0x01], triggers_first, 64),
        (DUALSENSE, &[0x01], buttons_first, 78),
        (DUALSENSE, &[0x31, 0], triggers_first, 78),
    ];
    for (product, header, state, length) in cases {
        assert_eq!(
            read(product, &[header, &state].concat(), length).unwrap(),
            "buttonSouth dpad.up dpad.left leftStick.y rightStick.x=-1 rightTrigger=0.2",
            "{product:x} {header:x?} {length}"
        );
    }
}

#[test]
fn a_playstation_pads_buttons_go_by_position() {
    let at_rest = [0x01, 128, 128, 128, 128, 8, 0];
    assert_eq!(meanings(DUALSHOCK_4, &at_rest, 5), "- - - - buttonWest buttonSouth buttonEast buttonNorth");
    assert_eq!(
        meanings(DUALSHOCK_4, &at_rest, 6),
        "leftShoulder rightShoulder - - select start leftStickButton rightStickButton"
    );
}

#[test]
fn a_switch_pads_plain_report_goes_by_position() {
    let at_rest = [0x3f, 0, 0, 8, 0, 0x80, 0, 0x80, 0, 0x80, 0, 0x80];
    assert_eq!(
        meanings(SWITCH_PRO, &at_rest, 1),
        "buttonSouth buttonEast buttonWest buttonNorth leftShoulder rightShoulder leftTrigger rightTrigger"
    );
    assert_eq!(meanings(SWITCH_PRO, &at_rest, 2), "select start leftStickButton rightStickButton - - - -");
    let moved = [0x3f, 0, 0, 3, 0, 0xc0, 0, 0x80, 0, 0x80, 0, 0];
    assert_eq!(read(SWITCH_PRO, &moved, 64).unwrap(), "dpad.right dpad.down leftStick.x=0.5 rightStick.y");
}

#[test]
fn a_switch_pads_full_report_goes_by_position() {
    let at_rest = [0x30, 0, 0, 0, 0, 0, 0, 0x08, 0x80, 0, 0x08, 0x80];
    assert_eq!(
        [3, 4, 5].map(|byte| meanings(SWITCH_PRO, &at_rest, byte)),
        [
            "buttonWest buttonNorth buttonSouth buttonEast - - rightShoulder rightTrigger",
            "select start rightStickButton leftStickButton - - - -",
            "dpad.down dpad.up dpad.right dpad.left - - leftShoulder leftTrigger",
        ]
    );
    // The left stick's y is 0xfff, and the right one's x is 0x512, which is 750 under the centre.
    let moved = [0x30, 0, 0, 0, 0, 0, 0, 0xf8, 0xff, 0x12, 0x05, 0x80];
    assert_eq!(read(SWITCH_PRO, &moved, 64).unwrap(), "leftStick.y rightStick.x=-0.5");
}

#[test]
fn a_report_that_is_cut_short_or_about_something_else_moves_nothing() {
    assert_eq!(read(DUALSHOCK_4, &[0x11, 0x40], 128), None);
    assert_eq!(read(SWITCH_PRO, &[0x81, 0x01], 64), None);
    for model in &MODELS {
        for (kind, length) in (0..=255).flat_map(|kind| (0..10).map(move |length| (kind, length))) {
            assert_eq!(read(model.products[0], &[kind, 0xff], length), None, "{}", model.name);
        }
    }
}

#[test]
fn a_pad_is_known_by_its_maker_and_its_product_together() {
    let name = |ids| Model::with_ids(ids).map(|model| model.name);
    assert_eq!(name([0x054c, 0x0ce6]), Some("DualSense"));
    assert_eq!(name([0x057e, 0x2009]), Some("Switch Pro Controller"));
    assert_eq!(name([0x057e, 0x0ce6]), None);
}
