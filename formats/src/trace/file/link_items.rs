//! A history's requests and a link's late inputs, as items of a quoted list: words with spaces between.

use std::fmt::{self, Write};
use std::str::SplitAsciiWhitespace;

use super::list::Item;
use crate::input::Word;
use crate::trace::body::Arrival;
use crate::trace::history::Entry;
use crate::{PlayerId, PlayerSet, Tick, limits};

/// Its name and its numbers, as in `Play 3 1 2` for `Play(3, [1, 2])`.
impl Item for Entry {
    const NAME: &str = "request";

    fn spell(&self, out: &mut String) -> fmt::Result {
        let players =
            |out: &mut String, all: &PlayerSet| all.iter().try_for_each(|one| write!(out, " {one}"));
        match self {
            Self::Save => out.write_str("Save"),
            Self::Load(back) => write!(out, "Load {back}"),
            Self::Step(guessed) => out.write_str("Step").and(players(out, guessed)),
            Self::Play(times, guessed) => write!(out, "Play {times}").and(players(out, guessed)),
            Self::Assume(player, input) => {
                write!(out, "Assume {player}")?;
                input.iter().try_for_each(|word| write!(out, " {}", word.0))
            }
        }
    }

    fn parse(item: &str) -> Option<Self> {
        let mut words = item.split_ascii_whitespace();
        let players = |words: &mut SplitAsciiWhitespace<'_>| words.map(player).collect::<Option<PlayerSet>>();
        let entry = match words.next()? {
            "Save" => Self::Save,
            "Load" => Self::Load(words.next()?.parse().ok()?),
            "Step" => Self::Step(players(&mut words)?),
            "Play" => Self::Play(words.next()?.parse().ok()?, players(&mut words)?),
            "Assume" => Self::Assume(
                player(words.next()?)?,
                words
                    .by_ref()
                    .take(limits::FIELDS)
                    .map(|word| word.parse().ok().map(Word))
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        };
        words.next().is_none().then_some(entry)
    }
}

/// Its tick, its player, and how late it was if it came at all.
impl Item for Arrival {
    const NAME: &str = "arrival";

    fn spell(&self, out: &mut String) -> fmt::Result {
        write!(out, "{} {}", self.tick.0, self.player)?;
        self.late_by.map_or(Ok(()), |by| write!(out, " {by}"))
    }

    fn parse(item: &str) -> Option<Self> {
        let mut words = item.split_ascii_whitespace();
        let arrival = Self {
            tick: Tick(words.next()?.parse().ok()?),
            player: player(words.next()?)?,
            late_by: words.next().map(str::parse).transpose().ok()?,
        };
        words.next().is_none().then_some(arrival)
    }
}

fn player(word: &str) -> Option<PlayerId> {
    PlayerId::new(word.parse().ok()?).ok()
}
