//! How the examples behave, seen from outside.

mod ggrs_session;
mod plain_game;
mod rust_game;
mod served;
mod zoo;
