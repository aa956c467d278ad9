//! The games that are built into the binaries.

/// Each bundled game's name and source. The first is the one that the window opens with.
pub const GAMES: &[(&str, &str)] = &[
    ("arena", include_str!("games/arena.purr")),
    ("controls", include_str!("games/controls.purr")),
    ("desires", include_str!("games/desires.purr")),
    ("latches", include_str!("games/latches.purr")),
    ("possession", include_str!("games/possession.purr")),
];

/// The source of the bundled game with this name.
pub fn source(name: &str) -> Option<&'static str> {
    GAMES.iter().find(|game| game.0 == name).map(|game| game.1)
}
