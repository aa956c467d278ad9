//! The match as a peer saw it, beside the match as it was confirmed.

use std::ops::ControlFlow;

use netinput_formats::game::{Shape, Viewer};

use netinput_formats::Tick;
use netinput_formats::trace::{History, Trace};
use netinput_runner::Match;
use netinput_runner::game::GameError;

use crate::rollback::{settled_before, standing_steps};
use crate::seek::Seeker;

/// Two pictures of one match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PeerView {
    /// What a peer had, guesses included.
    pub seen: Picture,
    /// What was confirmed.
    pub confirmed: Picture,
}

/// What a game drew.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The last tick that it had run.
    pub tick: Tick,
    /// The drawing calls.
    pub shapes: Vec<Shape>,
}

impl Picture {
    pub(super) fn draw(&mut self, running: &mut Match, viewer: &Viewer) -> Result<(), GameError> {
        self.tick = running.next_tick() - 1;
        running.game().draw(viewer, &mut self.shapes)
    }
}

impl PeerView {
    /// A tick of a trace as its peer first ran it, by its history, and as it was confirmed.
    pub fn of(seeker: &mut Seeker, tick: Tick, viewer: &Viewer) -> Result<Self, GameError> {
        let mut peer_view = Self::default();
        peer_view.confirmed.draw(seeker.seek(tick + 1)?, viewer)?;
        let Some((from, steps)) = first_run(seeker.trace(), tick) else {
            return Ok(Self { seen: peer_view.confirmed.clone(), ..peer_view });
        };
        let playback = seeker.branch(from)?;
        playback.run_history(&steps, |_, _| Ok(ControlFlow::Continue(())))?;
        peer_view.seen.draw(playback.running(), viewer)?;
        Ok(peer_view)
    }
}

/// The steps that led to a peer's first run of a tick, starting where all earlier guesses were right.
fn first_run(trace: &Trace, tick: Tick) -> Option<(Tick, History)> {
    let from = settled_before(trace, tick);
    let steps = standing_steps(trace, from, |_, next| next > tick);
    let last = steps.requests(from).last()?;
    (last.0 == tick).then_some((from, steps))
}
