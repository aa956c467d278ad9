//! The games that are built into the binaries.

/// Each bundled game's name and source. The first is the one that the window opens with.
pub const GAMES: &[(&str, &str)] = &[];

/// The source of the bundled game with this name.
pub fn source(name: &str) -> Option<&'static str> {
    GAMES.iter().find(|game| game.0 == name).map(|game| game.1)
}
