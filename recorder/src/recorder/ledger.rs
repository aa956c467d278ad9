//! Sorting a game's calls into the match as it was confirmed, and the history that led to it.

use std::collections::VecDeque;
use std::sync::Arc;

use netinput_formats::input::{Command, Presence, Schema, Word};
use netinput_formats::trace::{Body, Header, Marker};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Tick, limits};

use super::RecordError;
use super::event::{Change, Event};
use super::history::{Given, HistoryLog};
use crate::bridge::Snapshot;

/// Ticks that make a chunk by themselves, however little time they took.
const FULL: u64 = 1024;
/// The largest state that is written, by [`Snapshot::size`]. Its text must fit in one chunk.
const LARGEST_STATE: usize = limits::CHUNK_BYTES / 64;

/// The latest run of one tick.
struct Run {
    given: Given,
    checksum: Option<Checksum>,
    has_state: bool,
}

pub(super) struct Ledger {
    schema: Schema,
    defaults: Vec<Word>,
    /// Every player's words, as the next step has them.
    words: Vec<Word>,
    /// The same, as the last step had them. None once one has changed.
    shared_words: Option<Arc<[Word]>>,
    commands: Vec<Command>,
    /// The runs from `oldest` on. Those that are written stay for as long as a load can reach them.
    runs: VecDeque<Run>,
    oldest: Tick,
    /// Who was in the match before `oldest`.
    first_players: PlayerSet,
    /// The tick that runs next.
    position: Tick,
    confirmed: Tick,
    /// The first tick that is not written.
    written: Tick,
    written_words: Vec<Word>,
    /// The fewest ticks that are held back in a match that saves.
    margin: u64,
    own_checksums: bool,
    wrote_checksums: bool,
    met_non_finite: bool,
    history: HistoryLog,
    states: Vec<(Tick, Snapshot)>,
    markers: Vec<Marker>,
}

impl Ledger {
    pub fn new(header: &Header, own_checksums: bool) -> Self {
        let (first, defaults) = (header.start.first_tick, header.input.defaults());
        let words = defaults.repeat(PlayerId::COUNT);
        Self {
            schema: header.input.clone(),
            history: HistoryLog::new(&defaults),
            defaults,
            written_words: words.clone(),
            words,
            shared_words: None,
            commands: Vec::new(),
            runs: VecDeque::new(),
            oldest: first,
            first_players: header.start.players(),
            position: first,
            confirmed: first,
            written: first,
            margin: u64::from(header.tick_rate.rounded()).div_ceil(4),
            own_checksums,
            wrote_checksums: false,
            met_non_finite: false,
            states: Vec::new(),
            markers: Vec::new(),
        }
    }

    pub fn take(&mut self, event: Event, changes: &[Change]) -> Result<(), RecordError> {
        match event {
            Event::Command(command) => self.commands.push(*command),
            Event::Step { seats, present, guessed, .. } => {
                for &(index, word) in changes {
                    (self.words[index as usize], self.shared_words) = (word, None);
                }
                self.step(seats.into(), present, guessed)?;
            }
            Event::Checksum(_) if self.own_checksums => {}
            Event::Checksum(checksum) => self.set_checksum(checksum),
            Event::OwnChecksum(checksum) => {
                if !std::mem::replace(&mut self.own_checksums, true) {
                    self.runs.iter_mut().for_each(|run| run.checksum = None);
                    let fault = "the game gave its first own checksum after others had been worked out \
                                 from its states: call `own_checksums` before the recording starts";
                    self.require(!self.wrote_checksums, fault)?;
                }
                self.set_checksum(checksum);
            }
            Event::Save => self.history.save(self.position),
            Event::Load(next) => self.load(next)?,
            Event::Confirm(end) => self.confirmed = self.confirmed.max(end),
            Event::State(state) => {
                if self.run(state.0).is_some_and(|run| !std::mem::replace(&mut run.has_state, true)) {
                    self.states.push(*state);
                }
            }
            Event::Marker(marker) => self.markers.push(*marker),
            Event::End { complete } => {
                let empty = self.confirmed == self.oldest && self.position > self.oldest;
                self.require(
                    !(complete && empty),
                    "ticks ran and `confirmed` told of none, so none is kept",
                )?;
            }
        }
        Ok(())
    }

    /// Whether enough ticks are ready to make a chunk.
    pub fn is_full(&self) -> bool {
        self.ready(false) - self.written >= FULL
    }

    /// Whether something was marked, as a desync is just before the game may stop.
    pub fn is_urgent(&self) -> bool {
        !self.markers.is_empty()
    }

    /// What is ready to be written, if anything is. After the `last` call nothing will run again.
    pub fn settle(&mut self, last: bool) -> Option<Body> {
        let end = self.ready(last);
        let mut body = Body { ticks: self.written..end, ..Body::default() };
        Tick::each(body.ticks.clone()).for_each(|tick| self.write_tick(tick, &mut body));
        self.wrote_checksums |= !body.checksums.is_empty();
        let latest = |tick: Tick| self.runs.get((tick - self.oldest) as usize).map(|run| &run.given);
        body.history = self.history.settle(end, last, latest);
        // A confirmed tick's state need not wait: running it again ought to give the same.
        let sure = self.confirmed.min(self.position).max(end);
        let wait_until = if self.markers.is_empty() { end } else { sure };
        for (tick, snapshot) in self.states.extract_if(.., |state| state.0 < wait_until) {
            let value = match snapshot.size() {
                ..=LARGEST_STATE => snapshot.to_value().map_err(|error| error.to_string()),
                _ => Err("it is too large".into()),
            };
            if let Err(why) =
                value.and_then(|value| body.states.push(tick, value).map_err(|error| error.fault))
            {
                self.markers.push(Marker { tick, note: format!("no state is stored: {why}") });
            }
        }
        body.markers = std::mem::take(&mut self.markers);
        self.written = end;
        while end - self.oldest > limits::ROLLBACK.into()
            && let Some(run) = self.runs.pop_front()
        {
            (self.oldest, self.first_players) = (self.oldest + 1, run.given.present);
        }
        (body != Body::starting_at(end)).then_some(body)
    }

    /// The end of the ticks that can be written.
    ///
    /// Confirmed ticks still run again, with sparse saving or in a sync test, and the last run's
    /// checksum is the one that counts. So a match that saves is written a little behind.
    fn ready(&self, last: bool) -> Tick {
        let behind = if last { 0 } else { self.history.reach().map_or(0, |reach| reach.max(self.margin)) };
        self.confirmed.min(self.position - behind).max(self.written)
    }

    fn run(&mut self, tick: Tick) -> Option<&mut Run> {
        self.runs.get_mut(tick.0.checked_sub(self.oldest.0)? as usize)
    }

    fn require(&self, holds: bool, fault: &'static str) -> Result<(), RecordError> {
        if holds { Ok(()) } else { Err(RecordError::Calls { tick: self.position, fault }) }
    }

    fn set_checksum(&mut self, checksum: Checksum) {
        if let Some(run) = self.run(self.position - 1) {
            run.checksum = Some(checksum);
        }
    }

    fn step(&mut self, seats: usize, present: PlayerSet, guessed: PlayerSet) -> Result<(), RecordError> {
        let tick = self.position;
        let words = &self.words[..seats * self.defaults.len()];
        let shared = self.shared_words.take().filter(|shared| shared.len() == words.len());
        let words = Arc::clone(self.shared_words.insert(shared.unwrap_or_else(|| words.into())));
        let before = (tick - self.oldest).checked_sub(1).map(|index| self.runs[index as usize].given.present);
        let moved = PlayerSet(before.unwrap_or(self.first_players).0 ^ present.0);
        let given = Given { words, present, moved, commands: std::mem::take(&mut self.commands) };
        if tick < self.written {
            let same = self.run(tick).is_some_and(|run| run.given == given);
            self.require(same, "it ran again with other inputs after it had been confirmed")?;
        } else {
            self.runs.push_back(Run { given: given.clone(), checksum: None, has_state: false });
        }
        self.history.step(tick, given, guessed);
        self.position += 1;
        Ok(())
    }

    fn load(&mut self, next: Tick) -> Result<(), RecordError> {
        self.require(next <= self.position, "a load went forward, to a tick that has not run")?;
        let back = u32::try_from(self.position - next).unwrap_or(u32::MAX);
        self.require(back <= limits::ROLLBACK && next >= self.oldest, "a load went back too far")?;
        let saved = self.history.load(next, back);
        self.require(saved, "a state was loaded that `saved` had not told of")?;
        self.position = next;
        self.commands.clear();
        self.runs.truncate((next.max(self.written) - self.oldest) as usize);
        self.states.retain(|state| state.0 < next.max(self.written));
        Ok(())
    }

    fn write_tick(&mut self, tick: Tick, body: &mut Body) {
        let Run { given, checksum, .. } = &self.runs[(tick - self.oldest) as usize];
        let width = self.defaults.len().max(1);
        let inputs = given.words.chunks(width).zip(self.written_words.chunks_mut(width));
        for (player, (input, before)) in PlayerId::all().zip(inputs).filter(|(_, (new, old))| new != old) {
            body.inputs.push(tick, player.into(), before, input);
            before.copy_from_slice(input);
            let mut fields = self.schema.fields().iter().zip(input);
            if let Some((field, _)) = fields.find(|(field, word)| !field.kind.number(**word).is_finite())
                && !std::mem::replace(&mut self.met_non_finite, true)
            {
                let note = format!(
                    "player {player}'s `{}` is not finite: a replay uses its default, and so must the game",
                    field.name
                );
                self.markers.push(Marker { tick, note });
            }
        }
        let presence = |player| Presence { tick, player, joined: given.present.contains(player) };
        body.presence.extend(given.moved.iter().map(presence));
        body.commands.extend_from_slice(&given.commands);
        checksum.iter().for_each(|&checksum| body.checksums.push(tick, checksum));
    }
}
