//! Taking a player over: the match runs on this machine's devices for as long as it has the keys.

use std::ops::Range;
use std::time::Instant;

use netinput_analysis::edit::TakeOver;
use netinput_capture::PlayClock;
use netinput_formats::game::Shape;
use netinput_formats::{Micros, PlayerId, Tick};
use netinput_runner::game::GameError;

use crate::model::{Devices, viewer};

pub struct Take {
    pub player: PlayerId,
    pub picture: Vec<Shape>,
    /// The match being played. It is None until the worker has reached the cursor.
    pub(super) live: Option<TakeOver>,
    /// The take's clock. It is None until the game is given the keys.
    pub(super) clock: Option<PlayClock>,
}

impl Take {
    pub(super) fn waiting(player: PlayerId) -> Self {
        Self { player, picture: Vec::new(), live: None, clock: None }
    }

    /// The ticks played so far, once it is ready to play.
    pub fn ticks(&self) -> Option<Range<Tick>> {
        self.live.as_ref().map(TakeOver::ticks)
    }

    /// Runs the ticks that are due. Returns whether the take goes on.
    pub(super) fn play(&mut self, devices: &mut Devices) -> Result<bool, GameError> {
        let Some(live) = &mut self.live else { return Ok(true) };
        let now = Instant::now();
        let has_keys = devices.game_has_keys();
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
