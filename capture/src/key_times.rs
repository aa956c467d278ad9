//! When a window's keys really moved, from the X server.
//!
//! winit drops the server's timestamps, and reads no events while a frame is drawn. After a slow
//! frame several taps would get one time, and so be one press. A second connection to the same
//! window is sent the same key events, with their times.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use winit::event::KeyEvent;
use winit::platform::scancode::PhysicalKeyExtScancode as _;
use x11rb::connection::Connection as _;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Timestamp,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// X11 numbers a key this much higher than Linux does.
const KEYCODE_OFFSET: u32 = 8;
/// How long an event may be on its way from the server.
const IN_FLIGHT: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(super) struct KeyTimes {
    server: RustConnection,
    /// A hidden window. Touching it makes the server say what time it is.
    clock: Window,
    /// Key codes going down or up, oldest first.
    heard: VecDeque<((u32, bool), Instant)>,
    /// The starts of the event loop's last two turns. Each delivers all that came before it.
    turns: [Instant; 2],
    /// One moment, by the server's clock and by this process's.
    last_answer: Option<(Instant, Timestamp)>,
}

impl KeyTimes {
    pub fn of(window: Window) -> Option<Self> {
        let (server, screen) = RustConnection::connect(None).ok()?;
        let root = server.setup().roots[screen].root;
        let clock = server.generate_id().ok()?;
        let changes = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        server
            .create_window(0, clock, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &changes)
            .ok()?
            .check()
            .ok()?;
        let keys = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
        server.change_window_attributes(window, &keys).ok()?.check().ok()?;
        Some(Self { server, clock, heard: VecDeque::new(), turns: [Instant::now(); 2], last_answer: None })
    }

    /// The time of an event that winit has just delivered.
    pub fn time_of(&mut self, key: &KeyEvent) -> Option<Instant> {
        let wanted = (key.physical_key.to_scancode()? + KEYCODE_OFFSET, key.state.is_pressed());
        if self.heard.iter().all(|heard| heard.0 != wanted) {
            self.listen()?;
        }
        // An input method keeps some keys from winit. Their times must not go to later presses.
        self.heard.retain(|heard| heard.1 + IN_FLIGHT >= self.turns[0]);
        let place = self.heard.iter().position(|heard| heard.0 == wanted)?;
        self.heard.drain(..=place).next_back().map(|heard| heard.1)
    }

    pub fn begin_turn(&mut self) {
        self.turns = [self.turns[1], Instant::now()];
    }

    /// Places the server's answer between the question and its reading. A busy machine leaves a
    /// wide gap there, so the place that earlier answers gave is kept for as long as it fits.
    fn instant_of(&mut self, time: Timestamp, asked: Instant, read: Instant) -> Instant {
        let since =
            |(at, then): (Instant, Timestamp)| at + Duration::from_millis(time.wrapping_sub(then).into());
        let at = self.last_answer.map_or(read, since).clamp(asked - Duration::from_millis(1), read);
        self.last_answer = Some((at, time));
        at
    }

    /// Takes in every key event that the server has sent so far.
    fn listen(&mut self) -> Option<()> {
        let asked = Instant::now();
        self.server
            .change_property8(PropMode::APPEND, self.clock, AtomEnum::WM_NAME, AtomEnum::STRING, &[])
            .ok()?;
        self.server.flush().ok()?;
        let mut keys = Vec::new();
        let server_now = loop {
            match self.server.wait_for_event().ok()? {
                Event::KeyPress(key) => {
                    // The server makes up a release at the same time before a repeat, and, for a
                    // window's second listener, before a first press too. winit is sent neither.
                    keys.pop_if(|last| *last == (key.detail, false, key.time));
                    keys.push((key.detail, true, key.time));
                }
                Event::KeyRelease(key) => keys.push((key.detail, false, key.time)),
                Event::PropertyNotify(touched) => break touched.time,
                Event::Error(_) => return None,
                _ => {}
            }
        };
        let now = self.instant_of(server_now, asked, Instant::now());
        self.heard.extend(keys.into_iter().filter_map(|(code, pressed, time)| {
            let age = Duration::from_millis(server_now.wrapping_sub(time).into());
            Some(((code.into(), pressed), now.checked_sub(age)?))
        }));
        Some(())
    }
}
