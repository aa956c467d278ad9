//! Replays netinput traces, simulates late inputs and finds desyncs.

pub mod game;
