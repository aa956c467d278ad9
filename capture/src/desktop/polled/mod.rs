//! The focus on Windows and macOS. Only `system` calls them, so the rest is tested everywhere.

mod desk;
mod focus;
#[cfg(not(target_os = "linux"))]
mod refused;
#[cfg(not(target_os = "linux"))]
mod system;
#[cfg(test)]
mod tests;

#[cfg(not(target_os = "linux"))]
pub(super) use refused::WindowPixels;
#[cfg(not(target_os = "linux"))]
pub use refused::play;
#[cfg(not(target_os = "linux"))]
pub(super) use system::{open_windows, watch_focus};
