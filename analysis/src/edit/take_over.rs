//! Playing one player live from some tick, while everyone else does what they did.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::devices::DeviceEvent;
use netinput_formats::trace::{Header, InputCursor, Resume, Start, Trace, in_ticks};
use netinput_formats::{Micros, PlayerId, Slot, SlotSet, Tick};
use netinput_runner::Match;
use netinput_runner::game::{GameError, GameSource};
use netinput_runner::live::{Driver, Session};
use netinput_runner::playback::InputMap;

/// A live match in which one player is on this machine's devices, and the rest follow a trace.
/// Past the trace's end they keep their last inputs.
pub struct TakeOver {
    session: Session,
    trace: Arc<Trace>,
    player: PlayerId,
    /// The slots that go on taking their inputs from the trace.
    others: SlotSet,
    first: Tick,
    cursor: InputCursor,
    map: InputMap,
}

/// What a player did during a [`TakeOver`], for [`Editor::keep`](super::Editor::keep).
#[derive(Clone, Debug)]
pub struct Take {
    pub(super) player: PlayerId,
    pub(super) played: Trace,
}

impl TakeOver {
    /// Starts on the tick `first`, from the match as [`Match::export`] gave it before that tick.
    pub fn new(
        source: &dyn GameSource,
        trace: Arc<Trace>,
        player: PlayerId,
        first: Tick,
        resume: Resume,
    ) -> Result<Self, GameError> {
        let game = source.open()?;
        let recorded = &trace.header;
        let start = Start {
            first_tick: first,
            setup: recorded.start.setup.clone(),
            resume: Some(resume),
            ..Start::default()
        };
        let header = Header {
            player_ids: recorded.player_ids.clone(),
            host: recorded.host,
            start,
            ..Header::for_game(source.identity(), game.interface(), recorded.tick_rate)
        };
        let map = InputMap::new(&recorded.input, &header.input);
        let mut session = Session::continuing(Match::new(game, &header)?, header);
        session.record_in_memory();
        session.seat(player, Driver::Devices);
        for setting in trace.body.settings.iter().take_while(|setting| setting.tick <= first) {
            // A setting that the game has lost cannot matter to it.
            let _ = session.game().set_setting(&setting.path, &setting.value);
        }
        let cursor = InputCursor::new(&trace.body.inputs, &recorded.input.defaults());
        let others = trace.slots() - Slot::from(player).into();
        Ok(Self { session, trace, player, others, first, cursor, map })
    }

    /// Who is being played.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// The ticks played so far.
    pub fn ticks(&self) -> Range<Tick> {
        self.first..self.session.next_tick()
    }

    /// The live match, to draw.
    pub fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Adds an event from the player's devices, timed from the start of the trace's tick 0.
    pub fn push_event(&mut self, event: DeviceEvent) {
        self.session.push_event(self.player, event);
    }

    /// Runs every tick whose window has closed by this time.
    pub fn advance_to(&mut self, now: Micros) -> Result<(), GameError> {
        let Self { session, trace, player, others, cursor, map, .. } = self;
        while session.is_due(now) {
            let tick = session.next_tick()..session.next_tick() + 1;
            cursor.seek(&trace.body.inputs, tick.start);
            for slot in others.iter() {
                session.set_input(slot, map.convert(&cursor.inputs()[slot]));
            }
            for change in in_ticks(&trace.body.presence, &tick, |change| change.tick) {
                session.set_present(change.player, change.joined);
            }
            let commands = in_ticks(&trace.body.commands, &tick, |command| command.tick);
            for command in commands.iter().filter(|command| command.player != *player) {
                session.send_command(command.player, &command.name, command.value.clone());
            }
            session.step()?;
        }
        Ok(())
    }

    /// Ends the take-over. Returns None if no tick was played.
    pub fn finish(mut self) -> Option<Take> {
        let played = self.session.stop_recording().ok()??;
        (played.body.tick_count() > 0).then_some(Take { player: self.player, played })
    }
}
