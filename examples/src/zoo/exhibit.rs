//! What the zoo's games have in common, and how netinput replays any of them.

use netinput_formats::game::{Shape, Viewer};
use netinput_replay::{RustGame, Saves, Turn};
use serde::{Deserialize, Serialize};

/// What one player sends for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pad {
    pub stick: f32,
    pub fire: bool,
}

/// A two-player game that rolls back. Each leaves alone the parts that its bug is not in.
pub trait Exhibit: Clone + Default + Serialize + Send + 'static {
    const NAME: &str;
    const BUILD: &str;
    /// The environment variables in which the guest's machine differs from the host's.
    const GUEST_VARIABLES: &[(&str, &str)] = &[];
    /// How many ticks after it is read a pad is played.
    const INPUT_DELAY: usize = 0;
    /// Whether a peer keeps the checksum of a tick's first run when a rollback runs it again.
    const KEEPS_FIRST_CHECKSUM: bool = false;

    /// The seed that a peer starts the match with.
    fn seed(_local_player: usize) -> u32 {
        7
    }

    fn start(_seed: u32) -> Self {
        Self::default()
    }

    /// Tells the game whose machine it is on.
    fn seat(&mut self, _local_player: usize) {}

    fn step(&mut self, pads: [Pad; 2]);

    fn load(&mut self, saved: &Self) {
        self.clone_from(saved);
    }

    /// None leaves it to netinput to hash the state.
    fn checksum(&self) -> Option<u64> {
        None
    }

    /// What a peer does with its own player's pad: the input that it plays, and the one that it sends.
    fn share(pad: Pad) -> (Pad, Pad) {
        (pad, pad)
    }

    /// Which of its own player's pads a peer records for a tick.
    fn pad_to_record(played: Pad, _just_read: Pad) -> Pad {
        played
    }

    fn draw(&self, _shapes: &mut Vec<Shape>) {}

    /// Whatever else a frame does on one machine, outside the match.
    fn present(&mut self, _local: Pad) {}
}

/// An exhibit as netinput replays it.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Replayed<E>(E);

impl<E: Exhibit> RustGame for Replayed<E> {
    const NAME: &str = E::NAME;
    const BUILD: &str = E::BUILD;
    type Input = Pad;
    type Setup = u32;

    fn start(seed: u32) -> Self {
        Self(E::start(seed))
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        self.0.seat(turn.local_player().unwrap_or_default());
        self.0.step([*turn.input(0), *turn.input(1)]);
    }

    fn saves() -> Saves<Self> {
        Saves::with(|game: &Self| game.0.clone(), |game, saved| game.0.load(saved))
    }

    fn checksum(&self) -> Option<u128> {
        self.0.checksum().map(u128::from)
    }

    fn draw(&self, _: &Viewer, shapes: &mut Vec<Shape>) {
        self.0.draw(shapes);
    }
}

/// The build id of a game with its bug, or of its mended twin.
pub const fn build(mended: bool) -> &'static str {
    if mended { "mended" } else { "faulty" }
}

/// A disc on the line that the games are played along.
pub fn disc(x: f32, y: f32, radius: f32) -> Shape {
    Shape::Circle { center: [x, y], radius, color: [0.9, 0.8, 0.4, 1.0], filled: true }
}
