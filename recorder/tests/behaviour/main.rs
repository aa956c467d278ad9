//! How the recorder behaves, seen from outside.

mod device_checks;
mod game_loop;
mod input_bridge;
mod latch;
mod pairing;
mod play_clock;
mod state_bridge;
#[cfg(feature = "devices")]
mod window_capture;
