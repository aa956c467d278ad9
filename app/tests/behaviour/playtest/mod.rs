//! `netinput record`, with real windows, rdev and gilrs.

mod controls;
mod failures;
mod gamepad;
mod panels;
mod privacy;
mod restarts;
mod stage;
