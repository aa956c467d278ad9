//! Everything that the user has chosen which changes a simulation.

use std::ops::Range;

use netinput_analysis::netcode::{Mode, Preset, Settings};
use netinput_formats::input::Word;
use netinput_formats::{PlayerId, PlayerSet, Tick};

#[derive(Clone, PartialEq)]
pub struct Setup {
    pub settings: Settings,
    pub forged: Vec<Forged>,
}

/// A value that a player sends in place of their own. Only the simulation sees it.
#[derive(Clone, PartialEq)]
pub struct Forged {
    pub player: PlayerId,
    pub field: usize,
    pub word: Word,
    pub ticks: Range<Tick>,
}

impl Default for Setup {
    /// A link bad enough that the first screen has something to show.
    fn default() -> Self {
        Self { settings: Settings::new(Mode::Server).with_link(Preset::Mobile.link()), forged: Vec::new() }
    }
}

impl Setup {
    /// Drops what was set for particular ticks, which mean nothing in another match.
    pub fn forget_ticks(&mut self) {
        let Settings { late, outages, away, .. } = &mut self.settings;
        [late, outages, away].into_iter().for_each(Vec::clear);
        self.forged.clear();
    }

    /// The settings, without stretches of players or ticks that a match does not have.
    pub fn settings_for(&self, players: PlayerSet, ticks: Range<Tick>) -> Settings {
        let mut settings = self.settings.clone();
        for stretches in [&mut settings.late, &mut settings.outages, &mut settings.away] {
            stretches
                .retain(|it| players.contains(it.player) && it.first < ticks.end && it.last >= ticks.start);
        }
        settings
    }
}
