//! When the next frame may be drawn.
//!
//! Keys are read on the thread that draws, so that thread must not wait for vsync. Frames are
//! spaced out here instead, and it waits for events in between.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::Window;

/// The longest that a slow frame puts off the next.
const LONGEST_REST: Duration = Duration::from_millis(50);

pub(super) struct Pace {
    window: Weak<Window>,
    interval: Duration,
    next: Instant,
    frame_is_owed: bool,
}

impl Pace {
    pub fn new(window: Option<&Arc<Window>>) -> Self {
        let millihertz = window.and_then(|window| window.current_monitor()?.refresh_rate_millihertz());
        Self {
            window: window.map_or_else(Weak::new, Arc::downgrade),
            interval: Duration::from_secs(1000) / millihertz.unwrap_or(60_000).clamp(30_000, 144_000),
            next: Instant::now(),
            frame_is_owed: false,
        }
    }

    /// Whether a frame that is asked for may be drawn now. If not, it is asked for again in time.
    pub fn admits_frame(&mut self) -> bool {
        self.frame_is_owed = Instant::now() < self.next;
        !self.frame_is_owed
    }

    /// Where drawing is slow, as in software, it gets no more than about half of the thread's time.
    pub fn drew_frame(&mut self, began: Instant) {
        let cost = began.elapsed();
        self.next = began + self.interval.max(cost + cost.min(LONGEST_REST));
    }

    pub fn before_waiting(&mut self, event_loop: &ActiveEventLoop) {
        if !self.frame_is_owed {
            return;
        }
        if Instant::now() >= self.next {
            self.frame_is_owed = false;
            self.window.upgrade().inspect(|window| window.request_redraw());
        } else if !matches!(event_loop.control_flow(), ControlFlow::WaitUntil(due) if due < self.next) {
            event_loop.set_control_flow(ControlFlow::WaitUntil(self.next));
        }
    }
}
