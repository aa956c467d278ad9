//! How the examples behave, seen from outside.

mod exploring;
mod fixtures;
mod ggrs_session;
mod market;
mod order;
mod plain_game;
mod played;
mod probes;
mod rust_game;
mod served;
mod two_builds;
mod whole_hash;
mod zoo;
mod zoo_repeats;
