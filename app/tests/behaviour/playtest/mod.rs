//! `netinput record` and `netinput play`, with real windows, rdev and gilrs.

mod controls;
mod defaults;
mod failures;
mod gamepad;
mod panels;
mod pictures;
mod play;
mod privacy;
mod restarts;
mod stage;
mod watching;
