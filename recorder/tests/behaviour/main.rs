//! How the recorder behaves, seen from outside.

mod device_checks;
mod latch;
mod pairing;
mod play_clock;
#[cfg(feature = "devices")]
mod window_capture;
