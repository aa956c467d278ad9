//! Whether keys go to one window, worked out from its focus and crossing events.

use x11rb::protocol::xproto::{EnterNotifyEvent, FocusInEvent, NotifyDetail, NotifyMode};

/// In a crossing event: the window is the focus, or is inside it.
const FOCUS_FLAG: u8 = 1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KeyboardFocus {
    /// It is the focus window, even if a screen lock or a password prompt has grabbed the keyboard.
    named: bool,
    /// Keys go to it as the focus window, or because it has grabbed them.
    direct: bool,
    /// Keys go to it because they follow the pointer.
    by_pointer: bool,
}

impl KeyboardFocus {
    pub fn held(by_pointer: bool) -> Self {
        Self { named: !by_pointer, direct: !by_pointer, by_pointer }
    }

    pub fn has_keys(self) -> bool {
        self.direct || self.by_pointer
    }

    /// Whether keys go to it wherever the pointer is.
    pub fn has_keys_directly(self) -> bool {
        self.direct
    }

    pub fn focus(&mut self, event: &FocusInEvent, gained: bool) {
        let FocusInEvent { mode, detail, .. } = *event;
        if detail == NotifyDetail::POINTER {
            self.by_pointer = gained && (mode == NotifyMode::NORMAL || mode == NotifyMode::UNGRAB);
        } else if detail != NotifyDetail::INFERIOR {
            if mode == NotifyMode::NORMAL || mode == NotifyMode::WHILE_GRABBED {
                self.named = gained;
            }
            // Getting the focus while another program has a grab brings no keys until the grab ends.
            self.direct = gained && mode != NotifyMode::WHILE_GRABBED;
            self.by_pointer = false;
        }
    }

    pub fn cross(&mut self, event: &EnterNotifyEvent, entered: bool) {
        if event.detail != NotifyDetail::INFERIOR {
            self.by_pointer = entered && !self.named && event.same_screen_focus & FOCUS_FLAG != 0;
        }
    }
}
