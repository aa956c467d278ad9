//! Keyboard, mouse and gamepad events, from the device to a tick.
//!
//! A back end yields [`Captured`] events, each timed as early as it can be. [`Pairing`] says whose
//! they are, and [`PlayClock`] turns their instants into the match's time. A [`Latch`] bins them
//! into ticks without losing a tap.
//!
//! The back ends need the `devices` feature, which needs udev and X11 on Linux.

mod clock;
#[cfg(feature = "devices")]
pub mod desktop;
mod event;
#[cfg(all(feature = "devices", target_os = "linux"))]
mod key_times;
mod latch;
#[cfg(feature = "devices")]
mod names;
#[cfg(feature = "devices")]
mod pads;
mod pairing;
#[cfg(feature = "devices")]
pub mod pictures;
#[cfg(feature = "devices")]
pub mod play_script;
mod state;
#[cfg(feature = "devices")]
mod window;
#[cfg(feature = "devices")]
mod winit_controls;

pub use clock::PlayClock;
pub use event::{Captured, EventSource, PadId};
pub use latch::{DeviceState, Latch};
#[cfg(feature = "devices")]
pub use pads::{Pad, Pads, PadsError};
pub use pairing::Pairing;
#[cfg(feature = "devices")]
pub use window::{Viewport, WindowCapture};

/// A back end's state stays usable after another thread's panic, so that the recording can be finished.
#[cfg(feature = "devices")]
fn lock<T>(shared: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
