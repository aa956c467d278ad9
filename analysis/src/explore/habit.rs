//! A way of changing the players' inputs. One that has led somewhere new is tried again from there.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub(super) struct Habit {
    pub who: Who,
    /// Picks the player who acts alone, or whom the others copy.
    pub player: usize,
    pub change: Change,
    /// Picks the lane, where only one changes.
    pub lane: usize,
}

/// Whose input changes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Who {
    One,
    /// Everyone's, each in its own way.
    Each,
    /// Everyone's, to the same.
    AllAlike,
}

/// How an input changes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    LetGo,
    /// To one that a given trace has.
    Quote,
    /// Each lane takes any value with this chance, and is otherwise let go.
    Many(f32),
    /// One lane takes another value, and the rest are let go.
    OneAlone,
    /// One lane takes another value, and the rest are held.
    OneMore,
}

impl Habit {
    /// Any habit of the `player`.
    pub fn any(player: usize, rng: &mut Rng) -> Self {
        let who = [Who::One, Who::One, Who::Each, Who::AllAlike][rng.usize(..4)];
        let change = match rng.u8(..16) {
            0 => Change::LetGo,
            1 => Change::Quote,
            2..=3 => Change::Many(0.5),
            4..=7 => Change::Many(1.0),
            8..=11 => Change::OneAlone,
            _ => Change::OneMore,
        };
        Self { who, player, change, lane: rng.u16(..).into() }
    }
}
