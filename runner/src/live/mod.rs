//! A match that is being played: device events and inputs in, ticks and a trace out.
//!
//! The window, `netinput record` and scripts all drive a [`Session`].

mod bot;
mod script;
mod seat;
mod sink;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use netinput_formats::devices::{Control, DeviceEvent, DeviceFrame, LatchedEvent};
use netinput_formats::input::{Command, Inputs, Presence, Word};
use netinput_formats::output::{Existing, WriteError};
use netinput_formats::trace::{
    Focus, FocusChange, Header, Marker, Setting, Span, Start, Trace, TraceBuilder, TraceWriter, in_ticks,
};
use netinput_formats::{Micros, PlayerId, PlayerSet, Slot, SlotSet, Tick, TickRate, Value};
pub use script::{PlayError, Played, play_script};
pub use seat::Driver;
use seat::Seat;
use sink::Sink;

use crate::game::{Game, GameError, GameSource};
use crate::pipeline::Stages;
use crate::{Match, TickEvents};

/// How a session is set up.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// The player on this machine.
    pub local_player: Option<PlayerId>,
    /// The player whose input is the server's too.
    pub host: Option<PlayerId>,
    /// Choices to store more than the controls that the game reads.
    pub capture: netinput_formats::trace::Capture,
    /// What the game starts from.
    pub setup: Value,
}

impl Options {
    /// Live play, where player 0 is on this machine and hosts.
    pub fn hosted(tick_rate: TickRate) -> Self {
        Self {
            tick_rate,
            local_player: Some(PlayerId::FIRST),
            host: Some(PlayerId::FIRST),
            ..Self::default()
        }
    }
}

/// A match being played. Whatever it is told takes effect on the next tick.
///
/// A trace starts with its match, so to record, start a new session and call
/// [`Session::record_to`] or [`Session::record_in_memory`] before its first tick.
pub struct Session {
    running: Match,
    header: Header,
    seats: BTreeMap<PlayerId, Box<Seat>>,
    /// What each slot will send on the next tick.
    sending: Inputs,
    /// What has happened since the sink was last given anything.
    builder: TraceBuilder,
    sink: Sink,
    last_presence: Vec<Presence>,
    last_commands: Vec<Command>,
    failure: Option<GameError>,
}

impl Session {
    /// Starts a match with nobody in it.
    pub fn new(source: &dyn GameSource, options: Options) -> Result<Self, GameError> {
        let game = source.open()?;
        let mut header = Header::for_game(source.identity(), game.interface(), options.tick_rate);
        header.local_player = options.local_player;
        header.host = options.host;
        header.capture = options.capture;
        header.start.setup = options.setup;
        if options.capture.all_controls {
            header.controls = Control::all().collect();
        }
        Ok(Self::continuing(Match::new(game, &header)?, header))
    }

    /// Plays on from wherever a match is, with each slot holding its input. `header` describes
    /// that match's game. What is recorded starts at the match's next tick, and has only changes.
    pub fn continuing(running: Match, header: Header) -> Self {
        Self {
            sending: running.sent().clone(),
            builder: TraceBuilder::continuing(running.next_tick(), running.sent().clone()),
            running,
            header,
            seats: Default::default(),
            sink: Sink::Nowhere,
            last_presence: Vec::new(),
            last_commands: Vec::new(),
            failure: None,
        }
    }

    /// Writes the trace to a file as play goes on, more often than once a second.
    /// Ticks that were recorded in memory are in the file from the moment that it exists.
    pub fn record_to(&mut self, path: &Path, existing: Existing) -> Result<(), WriteError> {
        let body = self.builder.body();
        debug_assert_eq!(body.ticks.start, self.header.start.first_tick, "a trace starts with its match");
        debug_assert!(self.is_recording() || body.tick_count() == 0, "a trace starts with its match");
        let first = (body.tick_count() > 0).then(|| {
            // As on stopping, a game that has failed still has its inputs kept.
            let _ = self.flush();
            self.builder.take()
        });
        self.sink = Sink::File(TraceWriter::holding(path, self.header.clone(), first, existing)?);
        Ok(())
    }

    /// Keeps the trace in memory, for [`Session::stop_recording`] to return.
    pub fn record_in_memory(&mut self) {
        self.sink = Sink::Memory;
    }

    /// Whether a trace is being made.
    fn is_recording(&self) -> bool {
        !matches!(self.sink, Sink::Nowhere)
    }

    /// Why the file has stopped growing, if it has. What was written before that can be read.
    pub fn recording_failure(&self) -> Option<Arc<WriteError>> {
        self.sink.failure()
    }

    /// Hands every tick so far to the file now. Call it on pausing, when no tick will do it.
    pub fn flush(&mut self) -> Result<(), GameError> {
        let checksums = &mut self.builder.body_mut().checksums;
        let collected =
            self.running.take_checksums().map(|all| all.for_each(|(tick, sum)| checksums.push(tick, sum)));
        match &self.sink {
            Sink::Memory => {}
            sink => sink.append(self.builder.take()),
        }
        collected
    }

    /// Finishes the file, or returns the trace that was kept in memory. Play can go on.
    pub fn stop_recording(&mut self) -> Result<Option<Trace>, Arc<WriteError>> {
        // A game that has failed owes checksums that will never come. Its inputs are still kept.
        let _ = self.flush();
        match std::mem::replace(&mut self.sink, Sink::Nowhere) {
            Sink::Nowhere => Ok(None),
            Sink::Memory => {
                Ok(Some(Trace { header: self.header.clone(), body: self.builder.take(), complete: true }))
            }
            Sink::File(writer) => writer.finish().map(|()| None),
        }
    }

    /// Says where a player's input comes from. It does not make them join.
    pub fn seat(&mut self, player: PlayerId, driver: Driver) {
        let rate = self.header.tick_rate;
        let tick = self.next_tick();
        let earlier = self.seats.remove(&player);
        self.seats.insert(player, Seat::new(player, driver, earlier, self.running.interface(), rate, tick));
    }

    /// Where a player's input comes from.
    pub fn driver(&self, player: PlayerId) -> Driver {
        self.seats.get(&player).map_or(Driver::Given, |seat| seat.driver)
    }

    /// Seats a player and has them join.
    pub fn add_player(&mut self, player: PlayerId, driver: Driver) {
        self.seat(player, driver);
        self.set_present(player, true);
    }

    /// Has a player join or leave, unless they have. Their slot keeps its last input either way.
    pub fn set_present(&mut self, player: PlayerId, joined: bool) {
        if self.players().contains(player) != joined {
            self.builder.presence(player, joined);
        }
    }

    /// Who is in the match, counting those who join or leave on the next tick.
    pub fn players(&self) -> PlayerSet {
        let mut players = self.running.players();
        for change in
            in_ticks(&self.builder.body().presence, &(self.next_tick()..Tick(u64::MAX)), |change| change.tick)
        {
            players.set(change.player, change.joined);
        }
        players
    }

    /// Adds an event from the devices of a player who is driven by them. Controls that the game
    /// does not read can be seen in [`Session::devices`], and leave no sign in the trace.
    pub fn push_event(&mut self, player: PlayerId, event: DeviceEvent) {
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.push(event);
        }
    }

    /// Releases a player's buttons and centres their sticks.
    pub fn release_all(&mut self, player: PlayerId, time: Micros) {
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.latch.release_all(time);
        }
    }

    /// Gives a slot an input as it would arrive from the network. It is held until the next.
    /// For a player who is sampled or a bot, it stands in for one tick, which is marked as edited.
    pub fn set_input(&mut self, slot: Slot, input: &[Word]) {
        self.sending[slot].copy_from_slice(input);
        if let Some(seat) = slot.player().and_then(|player| self.seats.get_mut(&player)) {
            seat.input_given = true;
        }
    }

    /// Sends a command as a player.
    pub fn send_command(&mut self, player: PlayerId, name: &str, value: Value) {
        self.builder.command(player, name, value);
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.command_given = true;
        }
    }

    /// Changes a field of a local singleton, and records the change.
    pub fn set_setting(&mut self, path: &str, value: Value) -> Result<(), GameError> {
        self.running.game().set_setting(path, &value)?;
        let tick = self.next_tick();
        self.builder.body_mut().settings.push(Setting { tick, path: path.into(), value });
        Ok(())
    }

    /// Drops a marker on the last tick that ran.
    pub fn mark(&mut self, note: &str) {
        let tick = self.next_tick() - 1;
        self.builder.body_mut().markers.push(Marker { tick, note: note.into() });
    }

    /// Notes that the recorded window's input is stored from this time on, or why it is not.
    pub fn mark_focus(&mut self, time: Micros, focus: Focus) {
        let tick = self.header.tick_rate.tick_at(time);
        self.builder.body_mut().focus.push(FocusChange { tick, time, focus });
    }

    /// Whether the next tick's window has closed by this time.
    pub fn is_due(&self, now: Micros) -> bool {
        self.header.tick_rate.tick_at(now) > self.next_tick()
    }

    /// Runs every tick whose window has closed by this time.
    pub fn advance_to(&mut self, now: Micros) -> Result<(), GameError> {
        while self.is_due(now) {
            self.step()?;
        }
        Ok(())
    }

    /// Samples and runs the next tick. After an error the session cannot go on, but a recording
    /// holds the tick that failed, so that replaying it fails in the same way.
    pub fn step(&mut self) -> Result<(), GameError> {
        match &self.failure {
            Some(failure) => Err(failure.clone()),
            None => self.run_tick().inspect_err(|failure| self.failure = Some(failure.clone())),
        }
    }

    /// Asks each seat for its input on the next tick, and gives it to the trace and to the match.
    fn gather_inputs(&mut self) -> Result<(), GameError> {
        let tick = self.next_tick();
        let players = self.players();
        let body = self.builder.body_mut();
        for seat in self.seats.values_mut() {
            let slot = Slot::from(seat.player);
            let joined = players.contains(seat.player);
            let filled = seat.fill(&mut self.running, joined, &mut self.sending[slot], &mut body.commands);
            seat.store_events(&self.header.controls, &mut body.events[slot.index()]);
            let span = Span { slot, first: tick, end: tick + 1 };
            match filled? {
                seat::Filled::Sampled => span.add_to(&mut body.sampled),
                seat::Filled::Overridden => span.add_to(&mut body.edited),
                seat::Filled::Unsampled => {}
            }
        }
        let slots = self.sending.stored().iter();
        let changed: SlotSet = slots.filter(|&slot| self.builder.input(slot, &self.sending[slot])).collect();
        changed.iter().try_for_each(|slot| self.running.set_input(slot, &self.sending[slot]))
    }

    fn run_tick(&mut self) -> Result<(), GameError> {
        let tick = self.next_tick();
        let gathered = self.gather_inputs();
        self.builder.end_tick();
        gathered?;
        in_ticks(&self.builder.body().presence, &(tick..tick + 1), |change| change.tick)
            .clone_into(&mut self.last_presence);
        in_ticks(&self.builder.body().commands, &(tick..tick + 1), |command| command.tick)
            .clone_into(&mut self.last_commands);
        self.running.step(TickEvents {
            presence: &self.last_presence,
            commands: &self.last_commands,
            ..TickEvents::default()
        })?;
        if self.is_recording() {
            self.running.request_checksum()?;
        }
        if (tick.0 + 1).is_multiple_of(self.sink.interval(self.header.tick_rate)) {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// The tick that the next step runs.
    pub fn next_tick(&self) -> Tick {
        self.running.next_tick()
    }

    /// The header that a recording has: the game, its input, the tick rate and the stored controls.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The game, to draw or inspect.
    pub fn game(&mut self) -> &mut dyn Game {
        self.running.game()
    }

    /// The match, for what each slot sent on the last tick and what the game read.
    pub fn running(&self) -> &Match {
        &self.running
    }

    /// A header for another match that carries on from where this one is.
    pub fn header_from_here(&mut self) -> Result<Header, GameError> {
        let first_tick = self.next_tick();
        let setup = self.header.start.setup.clone();
        let start = Start { first_tick, setup, resume: Some(self.running.export()?), ..Start::default() };
        Ok(Header { start, ..self.header.clone() })
    }

    /// The last tick's joins, leaves and commands.
    pub fn last_events(&self) -> TickEvents<'_> {
        TickEvents { presence: &self.last_presence, commands: &self.last_commands, ..TickEvents::default() }
    }

    /// A slot's last input at each stage of the pipeline.
    pub fn stages(&mut self, slot: Slot) -> Result<Stages, GameError> {
        let sent = self.running.sent()[slot].to_vec();
        Stages::of(self.running.game(), &sent)
    }

    /// What the last tick latched of all of a player's controls, whether or not the game reads them.
    pub fn devices(&self, player: PlayerId) -> DeviceFrame {
        self.seats.get(&player).map(|seat| seat.frame).unwrap_or_default()
    }

    /// The events that the last tick latched for a player, whether or not the game reads them.
    pub fn latched(&self, player: PlayerId) -> &[LatchedEvent] {
        self.seats.get(&player).map_or(&[], |seat| &seat.latched)
    }
}

/// A recording is never lost for want of a call to stop it.
impl Drop for Session {
    fn drop(&mut self) {
        if matches!(self.sink, Sink::File(_)) {
            let _ = self.flush();
        }
    }
}
