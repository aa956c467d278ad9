//! The last value of each control, which tells a change from a repeat and knows what to release.

use netinput_formats::devices::{Control, ControlKind};

#[derive(Clone, Debug)]
pub(super) struct ControlState([f32; Control::COUNT]);

impl Default for ControlState {
    fn default() -> Self {
        Self([0.0; Control::COUNT])
    }
}

impl ControlState {
    /// Sets a control and says whether that changed it. A key's repeat does not, nor a release with no press.
    pub fn change(&mut self, control: Control, value: f32) -> bool {
        match control.kind() {
            ControlKind::Motion => value != 0.0,
            _ => std::mem::replace(&mut self.0[control.index()], value) != value,
        }
    }

    pub fn value(&self, control: Control) -> f32 {
        self.0[control.index()]
    }

    /// The buttons, sticks and triggers that would move if the player let go.
    pub fn held(&self) -> Vec<Control> {
        use ControlKind::{Button, Stick, Trigger};
        let springs_back = |control: &Control| matches!(control.kind(), Button | Stick | Trigger);
        Control::all().filter(springs_back).filter(|&control| self.value(control) != 0.0).collect()
    }

    /// Everything but the buttons, where it is not zero.
    pub fn levels(&self) -> Vec<(Control, f32)> {
        let axes = Control::all().take(Control::AXES);
        axes.map(|control| (control, self.value(control))).filter(|&(_, value)| value != 0.0).collect()
    }
}
