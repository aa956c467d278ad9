//! Questions to the X server. A window can close at any moment, so no answer is not an error.

use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::connection::{Connection, RequestConnection, SequenceNumber};
use x11rb::errors::ConnectionError;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask, InputFocus, MapState,
    StackMode, Window,
};
use x11rb::rust_connection::RustConnection;

use crate::Viewport;
use crate::desktop::{DesktopError, Key, OpenWindow};

/// The focus's value while keys go to whatever the pointer is over, as with no window manager.
const POINTER_ROOT: Window = 1;
/// X11's key codes are the kernel's, plus this.
const KEY_CODE_OFFSET: u32 = 8;

x11rb::atom_manager! {
    Atoms: AtomsCookie { _NET_WM_NAME, _NET_CLIENT_LIST, _NET_WM_PID, _NET_ACTIVE_WINDOW, }
}

pub(super) struct Display {
    pub server: RustConnection,
    pub root: Window,
    atoms: Atoms,
}

/// The window that the X server sends keys to.
pub(super) struct KeyRoute {
    /// The window that gets them, then each of its ancestors.
    pub windows: Vec<Window>,
    /// Whether it gets them only because the pointer is over it.
    pub by_pointer: bool,
    /// Events from this number on are newer than this answer.
    pub as_of: SequenceNumber,
}

pub(super) fn lost(error: impl std::fmt::Display) -> DesktopError {
    DesktopError::NoDisplay(error.to_string())
}

pub(super) fn key_of(code: u32) -> Option<Key> {
    Key::at(PhysicalKey::from_scancode(code.checked_sub(KEY_CODE_OFFSET)?))
}

pub(super) fn keys_and_motion() -> XIEventMask {
    XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_KEY_RELEASE | XIEventMask::RAW_MOTION
}

/// The name of a process's executable. The kernel marks one that a new build has replaced.
fn program_file(process: u32) -> Option<String> {
    let path = std::fs::read_link(format!("/proc/{process}/exe")).ok()?;
    Some(path.file_name()?.to_string_lossy().trim_end_matches(" (deleted)").into())
}

impl Display {
    pub fn open() -> Result<Self, DesktopError> {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        if !variable("WAYLAND_DISPLAY").is_empty() || variable("XDG_SESSION_TYPE") == "wayland" {
            return Err(DesktopError::Wayland);
        }
        let (server, screen) = RustConnection::connect(None).map_err(lost)?;
        if server.extension_information("XWAYLAND").map_err(lost)?.is_some() {
            return Err(DesktopError::Wayland);
        }
        let atoms = Atoms::new(&server).map_err(lost)?.reply().map_err(lost)?;
        Ok(Self { root: server.setup().roots[screen].root, server, atoms })
    }

    /// Asks for raw events, which come whichever window has the focus or a grab.
    pub fn select_raw(&self, events: XIEventMask) -> Result<(), DesktopError> {
        let missing = |error: &dyn std::fmt::Display| DesktopError::Listener(format!("XInput 2.2: {error}"));
        let version = self.server.xinput_xi_query_version(2, 2).map_err(|error| missing(&error))?;
        version.reply().map_err(|error| missing(&error))?;
        let masks = [xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask: vec![events] }];
        self.server.xinput_xi_select_events(self.root, &masks).map_err(lost)?.check().map_err(lost)
    }

    /// The window manager's list, or without one the top windows that are showing.
    pub fn windows(&self) -> Vec<OpenWindow> {
        let listed = self.property(self.root, self.atoms._NET_CLIENT_LIST).and_then(|list| {
            let windows = list.value32()?;
            Some(windows.collect())
        });
        let ids: Vec<Window> = listed.or_else(|| self.showing_children(self.root)).unwrap_or_default();
        ids.into_iter().filter_map(|id| self.describe(id)).collect()
    }

    pub fn describe(&self, id: Window) -> Option<OpenWindow> {
        let names = [self.atoms._NET_WM_NAME, AtomEnum::WM_NAME.into()];
        let title = names.into_iter().find_map(|name| self.property(id, name))?;
        let process = self.property(id, self.atoms._NET_WM_PID).and_then(|pid| pid.value32()?.next());
        let class = self.property(id, AtomEnum::WM_CLASS.into()).map(|class| class.value).unwrap_or_default();
        let program = format!(
            "{} {}",
            process.and_then(program_file).unwrap_or_default(),
            String::from_utf8_lossy(&class)
        );
        Some(OpenWindow { id, title: String::from_utf8_lossy(&title.value).into(), process, program })
    }

    /// Asks the window manager to raise a window and give it the focus, or without one does so itself.
    pub fn activate(&self, window: Window) -> Result<(), ConnectionError> {
        /// The request is the user's own, as one from a task bar is.
        const FROM_USER: u32 = 2;
        if self.property(self.root, self.atoms._NET_CLIENT_LIST).is_some() {
            let request =
                ClientMessageEvent::new(32, window, self.atoms._NET_ACTIVE_WINDOW, [FROM_USER, 0, 0, 0, 0]);
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            self.server.send_event(false, self.root, to_manager, request)?;
        } else {
            self.server.configure_window(window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
            self.server.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?;
        }
        self.server.flush()
    }

    pub fn is_title(&self, property: Atom) -> bool {
        property == self.atoms._NET_WM_NAME || property == Atom::from(AtomEnum::WM_NAME)
    }

    pub fn area(&self, window: Window) -> Option<Viewport> {
        let size = self.server.get_geometry(window).ok()?.reply().ok()?;
        let corner = self.server.translate_coordinates(window, self.root, 0, 0).ok()?.reply().ok()?;
        let left = corner.dst_x.into();
        let top = corner.dst_y.into();
        Some(Viewport { left, top, width: size.width.into(), height: size.height.into(), scale: 1.0 })
    }

    pub fn key_route(&self) -> Option<KeyRoute> {
        let question = self.server.get_input_focus().ok()?;
        let as_of = question.sequence_number();
        let focus = question.reply().ok()?.focus;
        let by_pointer = focus == POINTER_ROOT || focus == self.root;
        let some = |window| Some(window).filter(|&window| window != x11rb::NONE);
        let windows = if by_pointer {
            let under = |&window: &Window| some(self.server.query_pointer(window).ok()?.reply().ok()?.child);
            let downwards: Vec<_> = std::iter::successors(Some(self.root), under).collect();
            downwards.into_iter().rev().collect()
        } else {
            let parent = |&window: &Window| some(self.server.query_tree(window).ok()?.reply().ok()?.parent);
            std::iter::successors(some(focus), parent).collect()
        };
        Some(KeyRoute { windows, by_pointer, as_of })
    }

    fn showing_children(&self, window: Window) -> Option<Vec<Window>> {
        let state = |child| Some(self.server.get_window_attributes(child).ok()?.reply().ok()?.map_state);
        let mut children = self.server.query_tree(window).ok()?.reply().ok()?.children;
        children.retain(|&child| state(child) == Some(MapState::VIEWABLE));
        Some(children)
    }

    fn property(&self, window: Window, name: Atom) -> Option<x11rb::protocol::xproto::GetPropertyReply> {
        let question = self.server.get_property(false, window, name, AtomEnum::ANY, 0, 4096).ok()?;
        question.reply().ok().filter(|property| !property.value.is_empty())
    }
}
