//! Replays netinput traces, simulates late inputs and finds desyncs.
