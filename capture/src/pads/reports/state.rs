//! All of a pad's controls at one instant.

use netinput_formats::devices::Control;

/// Gives each name the prefix of a gamepad's controls. A name that no control has does not compile.
macro_rules! gamepad {
    ($($name:literal),*) => { const { [$(Control::named(concat!("gamepad.", $name))),*] } };
}

/// Pairs are left and then right.
#[derive(Clone, Copy, Debug)]
pub struct PadState {
    /// South, east, west and north. They go by position, whatever is printed on them.
    pub face: [bool; 4],
    /// Up, right, down and left.
    pub dpad: [bool; 4],
    pub shoulders: [bool; 2],
    pub stick_buttons: [bool; 2],
    /// Select and start.
    pub menu: [bool; 2],
    /// The left stick's x and y and then the right's, with y up. More than a full tilt counts as one.
    pub sticks: [f32; 4],
    pub triggers: [f32; 2],
}

impl PadState {
    pub fn values(self) -> impl Iterator<Item = (Control, f32)> {
        let buttons =
            (gamepad!["buttonSouth", "buttonEast", "buttonWest", "buttonNorth"].into_iter().zip(self.face))
                .chain(gamepad!["dpad.up", "dpad.right", "dpad.down", "dpad.left"].into_iter().zip(self.dpad))
                .chain(gamepad!["leftShoulder", "rightShoulder"].into_iter().zip(self.shoulders))
                .chain(gamepad!["leftStickButton", "rightStickButton"].into_iter().zip(self.stick_buttons))
                .chain(gamepad!["select", "start"].into_iter().zip(self.menu));
        // Adding zero turns the -0.0 of a centred, inverted axis into 0.0.
        let tilts = self.sticks.map(|tilt| tilt.clamp(-1.0, 1.0) + 0.0);
        (buttons.map(|(control, down)| (control, f32::from(down))))
            .chain(
                gamepad!["leftStick.x", "leftStick.y", "rightStick.x", "rightStick.y"].into_iter().zip(tilts),
            )
            .chain(gamepad!["leftTrigger", "rightTrigger"].into_iter().zip(self.triggers))
    }
}

/// Whether each of these bits is set, counting from the lowest.
pub fn bits<const N: usize>(of: impl Into<u32>, places: [u32; N]) -> [bool; N] {
    let of = of.into();
    places.map(|place| of >> place & 1 == 1)
}

/// A d-pad's directions from a hat, which counts eighths of a turn clockwise from up. 8 is at rest.
pub fn hat(eighths: u8) -> [bool; 4] {
    [[7, 0, 1], [1, 2, 3], [3, 4, 5], [5, 6, 7]].map(|near| near.contains(&eighths))
}

/// A trigger's pull from its byte.
pub fn pull(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}
