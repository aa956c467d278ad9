//! Recording a [GGRS](https://docs.rs/ggrs) session, with the `ggrs` feature.
//!
//! GGRS numbers a state before its input, so its frame `n + 1` holds the state after tick `n`.
//!
//! ```
//! use ggrs::{Config, GgrsError, GgrsRequest, P2PSession};
//! use netinput_recorder::Recorder;
//!
//! fn frame<C: Config, G: serde::Serialize>(
//!     session: &mut P2PSession<C>,
//!     recorder: &mut Recorder<C::Input>,
//!     game: &mut G,
//!     handle: fn(&mut G, GgrsRequest<C>),
//! ) -> Result<(), GgrsError> {
//!     session.events().for_each(|event| recorder.event(&event));
//!     recorder.advance_frame(session, |request, recorder| {
//!         handle(game, request);
//!         recorder.state(game);
//!     })
//! }
//! ```

use ggrs::{Config, Frame, GgrsError, GgrsEvent, GgrsRequest, InputStatus};
use ggrs::{P2PSession, SpectatorSession, SyncTestSession};
use netinput_formats::Tick;

use crate::{InputType, Recorder, Status};

/// Any of GGRS's three kinds of session.
pub trait Session<C: Config> {
    /// The session's own `advance_frame`.
    fn requests(&mut self) -> Result<Vec<GgrsRequest<C>>, GgrsError>;

    /// The last frame that has everyone's input. A session that never guesses has them all.
    fn confirmed(&self) -> Frame {
        Frame::MAX
    }
}

impl<C: Config> Session<C> for P2PSession<C> {
    fn requests(&mut self) -> Result<Vec<GgrsRequest<C>>, GgrsError> {
        self.advance_frame()
    }

    fn confirmed(&self) -> Frame {
        self.confirmed_frame()
    }
}

impl<C: Config> Session<C> for SpectatorSession<C> {
    fn requests(&mut self) -> Result<Vec<GgrsRequest<C>>, GgrsError> {
        self.advance_frame()
    }
}

impl<C: Config> Session<C> for SyncTestSession<C> {
    fn requests(&mut self) -> Result<Vec<GgrsRequest<C>>, GgrsError> {
        self.advance_frame()
    }
}

impl From<InputStatus> for Status {
    fn from(status: InputStatus) -> Self {
        match status {
            InputStatus::Confirmed => Self::Confirmed,
            InputStatus::Predicted => Self::Guessed,
            InputStatus::Disconnected => Self::Absent,
        }
    }
}

/// For a replay to call a game's step function that takes GGRS's own pairs of input and status.
impl From<Status> for InputStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Confirmed => Self::Confirmed,
            Status::Guessed => Self::Predicted,
            Status::Absent => Self::Disconnected,
        }
    }
}

impl<I: InputType> Recorder<I> {
    /// Takes the place of `session.advance_frame()` and the loop over its requests.
    ///
    /// `handle` fulfils one request, and then gives the recorder the game's
    /// [`state`](Self::state), its [`checksum`](Self::checksum) or both.
    pub fn advance_frame<C: Config<Input = I>>(
        &mut self,
        session: &mut impl Session<C>,
        handle: impl FnMut(GgrsRequest<C>, &mut Self),
    ) -> Result<(), GgrsError> {
        let requests = session.requests()?;
        self.handle_requests(session, requests, handle);
        Ok(())
    }

    /// As [`advance_frame`](Self::advance_frame), for requests that the game fetched itself.
    ///
    /// The session must not have been polled since. Polling confirms frames before the rollback
    /// that corrects them has been asked for, so a wrong guess would be taken for the real input.
    pub fn handle_requests<C: Config<Input = I>>(
        &mut self,
        session: &impl Session<C>,
        requests: Vec<GgrsRequest<C>>,
        mut handle: impl FnMut(GgrsRequest<C>, &mut Self),
    ) {
        for request in requests {
            // What was probed between requests, as while drawing, is of no tick.
            self.probes.discard();
            let advances = matches!(request, GgrsRequest::AdvanceFrame { .. });
            match &request {
                GgrsRequest::SaveGameState { frame, .. } => self.saved_before(before(*frame)),
                GgrsRequest::LoadGameState { frame, .. } => self.loaded(before(*frame)),
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.advanced(inputs.iter().map(|(input, status)| (input, Status::from(*status))));
                }
            }
            handle(request, self);
            if advances {
                self.probes.keep(self.next_tick() - 1);
            }
        }
        // A right guess stays `Predicted` and never runs again, so only the session knows it is final.
        if let Ok(frame) = session.confirmed().try_into() {
            self.confirmed(Tick(frame));
        }
    }

    /// Takes one of the session's events. `DesyncDetected` writes the black box.
    pub fn event<C: Config<Input = I>>(&mut self, event: &GgrsEvent<C>) {
        if let GgrsEvent::DesyncDetected { frame, .. } = event {
            self.desync(before(*frame) - 1);
        }
    }

    /// A save is the one request that shows whether the recorder has seen every frame.
    fn saved_before(&mut self, tick: Tick) {
        match tick == self.next_tick() {
            true => self.saved(),
            false => self.stop(crate::RecordError::Calls {
                tick: self.next_tick(),
                fault: "the session is on another frame: every request must pass through the recorder",
            }),
        }
    }
}

/// The tick that a frame's state comes before.
fn before(frame: Frame) -> Tick {
    Tick(frame.try_into().unwrap_or(0))
}
