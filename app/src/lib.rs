//! A window for debugging controls, recording playtests and finding desyncs.
