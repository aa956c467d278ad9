//! Taking a player over: the match runs on this machine's devices for as long as it has the keys.

use std::ops::Range;
use std::time::Instant;

use netinput_analysis::edit::TakeOver;
use netinput_capture::PlayClock;
use netinput_formats::game::Shape;
use netinput_formats::{Micros, PlayerId, Tick};
use netinput_runner::game::GameError;

use super::Session;
use crate::model::{Devices, Model, viewer};

pub struct Take {
    pub player: PlayerId,
    pub picture: Vec<Shape>,
    /// None until the worker has reached the cursor.
    live: Option<TakeOver>,
    /// None until the game is given the keys.
    clock: Option<PlayClock>,
}

impl Take {
    pub(super) fn waiting(player: PlayerId) -> Self {
        Self { player, picture: Vec::new(), live: None, clock: None }
    }

    /// The ticks played so far, once it is ready to play.
    pub fn ticks(&self) -> Option<Range<Tick>> {
        self.live.as_ref().map(TakeOver::ticks)
    }

    /// Returns whether it goes on.
    fn play(&mut self, devices: &mut Devices) -> Result<bool, GameError> {
        let Some(live) = &mut self.live else { return Ok(true) };
        let (now, has_keys) = (Instant::now(), devices.game_has_keys());
        if has_keys && self.clock.is_none() {
            self.clock = Some(PlayClock::starting(now));
            devices.restate(now);
        }
        if let Some(clock) = &mut self.clock {
            let first = live.ticks().start;
            let offset = live.session().header().tick_rate.start_of(first);
            let mut time_of = |at| Micros(offset.0 + clock.time_of(at).0);
            devices.events().iter().for_each(|(_, event)| live.push_event(event.timed(time_of(event.at))));
            live.advance_to(time_of(if has_keys { devices.read_until() } else { now }))?;
        }
        let session = live.session();
        let viewer = viewer(Some(self.player), session.devices(self.player), devices.picture_size());
        self.picture.clear();
        session.game().draw(&viewer, &mut self.picture)?;
        Ok(has_keys || self.clock.is_none())
    }
}

impl Session {
    pub(super) fn run_take(&mut self, model: &mut Model) {
        let Some(take) = &mut self.take else { return };
        if let (Some(resumed), Ok(game)) = (self.replay.take_resumed(), self.replay.game()) {
            let start = |(tick, resume)| {
                TakeOver::new(&**game, self.editor.trace().clone(), take.player, tick, resume)
                    .map_err(|error| error.to_string())
            };
            take.live = model.messages.or_report(resumed.and_then(start).map_err(anyhow::Error::msg));
            if take.live.is_none() {
                return self.take = None;
            }
        }
        let goes_on = model.messages.or_report(take.play(&mut model.devices));
        if let Some((ticks, document)) =
            take.ticks().filter(|_| take.clock.is_some()).zip(model.document.as_mut())
        {
            document.seek(ticks.end - 1);
            document.unsaved = true;
            self.ctx.request_repaint();
        }
        if goes_on != Some(true) {
            self.end_take(model);
        }
    }

    /// Keeps what was played, as one step that can be undone.
    pub(super) fn end_take(&mut self, model: &mut Model) {
        let Some(Take { live, player, .. }) = self.take.take() else { return };
        model.devices.give_keys_to_interface();
        let ticks = live.as_ref().map(TakeOver::ticks).unwrap_or_default();
        let changed = live.and_then(TakeOver::finish).and_then(|played| self.editor.keep(&played));
        self.publish(changed, model);
        let Some(document) = &mut model.document else { return };
        document.unsaved = self.editor.is_unsaved();
        if !ticks.is_empty() {
            document.seek(ticks.end - 1);
            model.messages.info(format!(
                "Kept ticks {} to {} as player {}'s input.",
                ticks.start,
                ticks.end - 1,
                self.trace().header.player_ids.show(player)
            ));
        }
    }
}
