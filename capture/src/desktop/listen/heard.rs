//! One event of the desktop, as a listener reports it.

use netinput_formats::devices::Control;

use crate::desktop::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heard {
    /// A key going down, repeating or coming up.
    Key(Key, bool),
    Button(Control, bool),
    /// Where the pointer is, from the top left of the desktop.
    Pointer([f32; 2]),
    /// The mouse's own movement, with y up.
    Delta([f32; 2]),
    /// Notches of the wheel, to the right and away from the user.
    Scroll([f32; 2]),
}
