//! The window, driven through egui_kittest and, on Linux, for real under Xvfb.

mod choosing_the_game;
mod command_line;
mod desync;
mod live;
mod network;
mod players;
#[cfg(target_os = "linux")]
mod playtest;
mod preferences;
#[cfg(target_os = "linux")]
mod questions;
#[cfg(target_os = "linux")]
mod real_window;
pub mod rig;
mod saving;
mod second_build;
mod shell;
mod timeline;
