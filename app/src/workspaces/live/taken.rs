//! The band that says when a bound or `Sanitize` has taken one of the followed player's presses.

use std::collections::VecDeque;

use egui::{Label, Rect, RichText, Ui, UiBuilder};
use netinput_analysis::findings::{Finding, TakenPresses};
use netinput_formats::Tick;

use crate::model::{Model, Revision};
use crate::theme::{Icon, Palette};
use crate::widgets::notice;

/// How long a press stays in the band once it has ended, in seconds of the match.
const SHOWN_SECONDS: u64 = 10;
const MOST_SHOWN: usize = 2;

#[derive(Default)]
pub(super) struct TakenBand {
    /// The match that is being watched, and the next of its ticks to look at.
    watched: Option<Revision>,
    next_tick: Tick,
    presses: TakenPresses,
    /// The presses that have lately ended, oldest first.
    ended: VecDeque<Finding>,
}

impl TakenBand {
    /// Looks at the ticks that have run since the last frame.
    pub fn update(&mut self, model: &Model) {
        let live = &model.live;
        if self.watched != Some(live.id()) {
            *self = Self { watched: Some(live.id()), ..Self::default() };
        }
        let Some(session) = live.session() else { return };
        let schema = &session.header().input;
        let at_rest = schema.defaults();
        let unseen = live.history().partition_point(|played| played.tick < self.next_tick);
        for played in live.history().range(unseen..) {
            for player in live.seats().iter() {
                let stages = match played.players.contains(player) {
                    true => [&played.sent[player], &played.sanitized[player]],
                    false => [&at_rest[..]; 2],
                };
                self.presses
                    .watch(schema, player.into(), played.tick, stages, |taken| self.ended.push_back(taken));
            }
            self.next_tick = played.tick + 1;
        }
        let oldest = self.next_tick - SHOWN_SECONDS * u64::from(live.rate().rounded());
        while self.ended.pop_front_if(|taken| taken.ticks().end < oldest).is_some() {}
    }

    /// Lays the band over the top of a panel if there is anything to say, with the latest press first.
    /// It takes no room, so the picture under it stays as it is.
    pub fn show(&self, ui: &mut Ui, panel: Rect, model: &Model) {
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(panel.shrink(8.0)));
        let Some(session) = model.live.session() else { return };
        let held = self.presses.still_held(&session.header().input, self.next_tick);
        let all = held.chain(self.ended.iter().rev().cloned());
        for taken in all.filter(|taken| taken.player == Some(model.player)).take(MOST_SHOWN) {
            notice(ui, Icon::Warning, Palette::of(ui).warning, |ui| {
                ui.spacing_mut().interact_size.y = 16.0;
                ui.add(Label::new(RichText::new(format!("Tick {}: {taken}.", taken.tick)).size(12.0)).wrap());
            });
        }
    }
}
