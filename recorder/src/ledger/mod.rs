//! Sorting what a game did into the match as it was confirmed, and the history that led to it.
//!
//! This is the core of every recording, whatever language the game is in. It is given its schema
//! at run time, and has no thread and no file. The [`Recorder`](crate::Recorder) feeds it from a Rust
//! game's calls, and the importer from a log's lines.

mod given;
mod history;

use std::collections::VecDeque;
use std::sync::Arc;

use given::{Events, Given, row_of};
use history::{Extent, HistoryLog};
use netinput_formats::game::Probe;
use netinput_formats::input::{Field, Word};
use netinput_formats::trace::{Body, Header, Marker, TickProbes, TraceBuilder};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Slot, SlotSet, Tick, Value, limits};

/// The marker on a tick for which the game reported a desync.
pub const DESYNC_NOTE: &str = "the game reported a desync";

/// A call that tells of no match that could be replayed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("at tick {tick}, {fault}")]
pub struct BadCall {
    /// The tick that the call was about.
    pub tick: Tick,
    /// What is wrong.
    pub fault: &'static str,
}

/// What is known of a match's rollbacks before its first tick.
#[derive(Clone, Copy, Debug)]
pub enum Rollbacks {
    /// Nothing, as the match is being played. Even a confirmed tick may run again.
    Unknown,
    /// None goes back to a confirmed tick, or more than this many ticks from the furthest that has run.
    Within(u64),
}

/// The latest run of one tick.
struct Run {
    given: Given,
    /// Who was in the match after it.
    players: PlayerSet,
    checksum: Option<Checksum>,
    has_state: bool,
    has_probes: bool,
}

/// Takes a game's saves, loads and steps in order, and builds its trace. `S` is a state in whatever
/// form is cheap to hold until its tick is certain.
///
/// Inputs, joins, leaves and commands are for the next [`step`](Self::step). A checksum is for the last.
pub struct Ledger<S> {
    builder: TraceBuilder,
    rollbacks: Rollbacks,
    /// The fewest ticks that are held back in a match that saves, if its rollbacks are unknown.
    margin: u64,
    defaults: Vec<Word>,
    /// The inputs for the next step, with a row for every slot.
    words: Vec<Word>,
    /// How many players have an input on the next step.
    seats: usize,
    /// The inputs of the last step. None once one has changed.
    shared_words: Option<Arc<[Word]>>,
    events: Events,
    players: PlayerSet,
    /// The runs from `oldest` on. Those that are written stay for as long as a load can reach them.
    runs: VecDeque<Run>,
    oldest: Tick,
    /// Who was in the match before `oldest`.
    first_players: PlayerSet,
    /// The tick that runs next.
    position: Tick,
    confirmed: Tick,
    /// The inputs of the last tick that was written.
    written_words: Option<Arc<[Word]>>,
    own_checksums: bool,
    wrote_checksums: bool,
    /// The float fields that a replay repairs, with their indexes. Emptied once one has been marked.
    repaired: Vec<(usize, Field)>,
    history: HistoryLog,
    /// In tick order.
    states: VecDeque<(Tick, S)>,
    /// In tick order.
    probes: VecDeque<TickProbes>,
    markers: Vec<Marker>,
}

impl<S> Ledger<S> {
    /// A ledger for the match that has this header.
    pub fn new(header: &Header, rollbacks: Rollbacks) -> Self {
        let first = header.start.first_tick;
        let defaults = header.input.defaults();
        let is_repaired = |field: &Field| field.kind.is_float() && field.spelling.non_finite.is_none();
        Self {
            builder: TraceBuilder::new(header),
            rollbacks,
            margin: u64::from(header.tick_rate.rounded()).div_ceil(4),
            words: defaults.repeat(Slot::COUNT),
            seats: 0,
            shared_words: None,
            events: Events::default(),
            players: header.start.players(),
            runs: VecDeque::new(),
            oldest: first,
            first_players: header.start.players(),
            position: first,
            confirmed: first,
            written_words: None,
            own_checksums: false,
            wrote_checksums: false,
            repaired: header
                .input
                .fields()
                .iter()
                .cloned()
                .enumerate()
                .filter(|field| is_repaired(&field.1))
                .collect(),
            history: HistoryLog::new(&defaults),
            defaults,
            states: VecDeque::new(),
            probes: VecDeque::new(),
            markers: Vec::new(),
        }
    }

    /// The tick that the next step runs.
    pub fn next_tick(&self) -> Tick {
        self.position
    }

    /// Who is in the match, with the joins and leaves for the next step counted.
    pub fn players(&self) -> PlayerSet {
        self.players
    }

    /// Says that the players below this number have inputs, from the next step on.
    pub fn set_seats(&mut self, seats: usize) {
        self.seats = seats.min(PlayerId::COUNT);
    }

    /// Gives a slot its input, which it keeps until the next, even across a load.
    pub fn set_input(&mut self, slot: Slot, input: &[Word]) {
        let held = &mut self.words[row_of(slot) * self.defaults.len()..][..self.defaults.len()];
        if held != input {
            held.copy_from_slice(input);
            self.shared_words = None;
        }
    }

    /// Changes one of the players' words, which are counted from player 0's first.
    #[inline]
    pub fn set_player_word(&mut self, index: usize, word: Word) {
        self.words[self.defaults.len() + index] = word;
        self.shared_words = None;
    }

    /// Gives every slot the input that it had on the tick before the next, as after a load.
    pub fn repeat_inputs(&mut self) {
        let before = self.run_before(self.position).map(|run| Arc::clone(&run.given.words));
        let words = before.unwrap_or_else(|| self.defaults.repeat(self.seats + 1).into());
        self.words[..words.len()].copy_from_slice(&words);
        self.shared_words = Some(words);
    }

    /// Has a player join or leave.
    pub fn presence(&mut self, player: PlayerId, joined: bool) {
        self.players.set(player, joined);
        self.events.presence.push((player, joined));
    }

    /// Has players join and leave so that these are in the match.
    pub fn set_players(&mut self, players: PlayerSet) {
        for player in ((players - self.players) | (self.players - players)).iter() {
            self.presence(player, players.contains(player));
        }
    }

    /// Adds a player's one-off order.
    pub fn command(&mut self, player: PlayerId, value: Value) {
        self.events.commands.push((player, value));
    }

    /// The game ran the next tick, and knew that these players' inputs were guesses.
    pub fn step(&mut self, guessed: PlayerSet) -> Result<(), BadCall> {
        let tick = self.position;
        let words = &self.words[..(self.seats + 1) * self.defaults.len()];
        let shared = self.shared_words.take().filter(|shared| shared.len() == words.len());
        let words = Arc::clone(self.shared_words.insert(shared.unwrap_or_else(|| words.into())));
        let events = (self.events != Events::default()).then(|| std::mem::take(&mut self.events).into());
        let given = Given { words, events };
        let is_written = tick < self.written();
        if is_written {
            let same = self.run(tick).is_some_and(|run| run.given == given);
            self.require(same, "it ran again with other inputs after it had been confirmed")?;
        }
        self.history.step(tick, &given, guessed);
        if !is_written {
            let players = self.players;
            self.runs.push_back(Run { given, players, checksum: None, has_state: false, has_probes: false });
        }
        self.position += 1;
        Ok(())
    }

    /// Gives the last step the game's own checksum.
    pub fn own_checksum(&mut self, checksum: Checksum) -> Result<(), BadCall> {
        self.expect_own_checksums()?;
        self.set_checksum(checksum);
        Ok(())
    }

    /// Gives the last step a checksum that was worked out from its state, unless the game has its own.
    pub fn state_checksum(&mut self, checksum: Checksum) {
        if !self.own_checksums {
            self.set_checksum(checksum);
        }
    }

    /// Says that the game has its own checksums, so that those of its states are not kept.
    pub fn expect_own_checksums(&mut self) -> Result<(), BadCall> {
        if std::mem::replace(&mut self.own_checksums, true) {
            return Ok(());
        }
        self.runs.iter_mut().for_each(|run| run.checksum = None);
        let fault = "the game gave its first own checksum after others had been worked out from its \
                     states: call `own_checksums` before the recording starts";
        self.require(!self.wrote_checksums, fault)
    }

    /// Gives the state after a tick's latest run. It is dropped if the tick runs again.
    pub fn state(&mut self, tick: Tick, state: S) {
        if self.run(tick).is_some_and(|run| !std::mem::replace(&mut run.has_state, true)) {
            self.states.insert(self.states.partition_point(|earlier| earlier.0 < tick), (tick, state));
        }
    }

    /// Gives the probes of a tick's latest run. They are dropped if the tick runs again.
    pub fn probes(&mut self, tick: Tick, probes: Vec<Probe>) {
        if self.run(tick).is_some_and(|run| !std::mem::replace(&mut run.has_probes, true)) {
            let place = self.probes.partition_point(|earlier| earlier.tick < tick);
            self.probes.insert(place, TickProbes { tick, probes });
        }
    }

    /// The game saved its state, as it is before the next tick.
    pub fn save(&mut self) {
        self.history.save(self.position);
    }

    /// The game loaded the state that it had saved before this tick. That undoes later joins, leaves
    /// and commands.
    pub fn load(&mut self, next: Tick) -> Result<(), BadCall> {
        self.require(next <= self.position, "a load went forward, to a tick that has not run")?;
        let back = u32::try_from(self.position - next).unwrap_or(u32::MAX);
        self.require(back <= limits::ROLLBACK && next >= self.oldest, "a load went back too far")?;
        let saved = self.history.load(next, back);
        self.require(saved, "a state was loaded that `saved` had not told of")?;
        self.position = next;
        self.players = self.run_before(next).map_or(self.first_players, |run| run.players);
        self.events = Events::default();
        let undone = next.max(self.written());
        self.runs.truncate((undone - self.oldest) as usize);
        while self.states.pop_back_if(|state| state.0 >= undone).is_some() {}
        while self.probes.pop_back_if(|kept| kept.tick >= undone).is_some() {}
        Ok(())
    }

    /// The inputs of every tick before `end` are final.
    pub fn confirm(&mut self, end: Tick) {
        self.confirmed = self.confirmed.max(end.min(self.position));
    }

    /// Marks a tick with a note.
    pub fn mark(&mut self, marker: Marker) {
        self.markers.push(marker);
    }

    /// Fails if ticks have run and none is confirmed, so that the trace would be empty.
    pub fn check_confirmed(&self) -> Result<(), BadCall> {
        let empty = self.confirmed == self.oldest && self.position > self.oldest;
        self.require(!empty, "ticks ran and `confirmed` told of none, so none is kept")
    }

    /// How many ticks [`settle`](Self::settle) would add.
    pub fn ticks_ready(&self) -> u64 {
        self.ready(false) - self.written()
    }

    /// Whether something was marked, as a desync is just before the game may stop.
    pub fn is_urgent(&self) -> bool {
        !self.markers.is_empty()
    }

    /// How many runs and other calls are held in memory.
    pub fn calls_held(&self) -> usize {
        self.runs.len() + self.history.waiting()
    }

    /// Adds what is certain to the body, and has `store` add each state. After the `last` call
    /// nothing will run again.
    pub fn settle(&mut self, last: bool, mut store: impl FnMut(Tick, S, &mut Body)) {
        let end = self.ready(last);
        Tick::each(self.written()..end).for_each(|tick| self.write_tick(tick));
        let extent = match self.rollbacks {
            _ if last => Extent::All,
            Rollbacks::Unknown => Extent::WrittenTicks,
            Rollbacks::Within(_) => Extent::Certain,
        };
        let body = self.builder.body_mut();
        let latest = |tick: Tick| self.runs.get((tick - self.oldest) as usize).map(|run| &run.given);
        self.history.settle(end, extent, latest, &mut body.history);
        // A confirmed tick's state need not wait: running it again ought to give the same.
        let sure = self.confirmed.min(self.position).max(end);
        let wait_until = if self.markers.is_empty() { end } else { sure };
        body.markers.append(&mut self.markers);
        while let Some((tick, state)) = self.states.pop_front_if(|state| state.0 < wait_until) {
            store(tick, state, body);
        }
        body.probes.extend(std::iter::from_fn(|| self.probes.pop_front_if(|kept| kept.tick < wait_until)));
        let reach = match self.rollbacks {
            Rollbacks::Unknown => limits::ROLLBACK.into(),
            Rollbacks::Within(reach) => reach + 1,
        };
        while let Some(run) = self.runs.pop_front_if(|_| end - self.oldest > reach) {
            self.oldest += 1;
            self.first_players = run.players;
        }
    }

    /// What has been settled and not taken.
    pub fn body_mut(&mut self) -> &mut Body {
        self.builder.body_mut()
    }

    /// Takes what has been settled, with its markers in tick order.
    pub fn take(&mut self) -> Body {
        let mut body = self.builder.take();
        body.markers.sort_by_key(|marker| marker.tick);
        body
    }

    /// The first tick that is not written.
    fn written(&self) -> Tick {
        self.builder.next_tick()
    }

    /// The end of the ticks that can be written.
    ///
    /// Confirmed ticks still run again, with sparse saving or in a sync test, and the last run's
    /// checksum is the one that counts. So a match that saves is written a little behind.
    fn ready(&self, last: bool) -> Tick {
        let behind = match (self.rollbacks, self.history.reach()) {
            (Rollbacks::Unknown, Some(reach)) if !last => reach.max(self.margin),
            _ => 0,
        };
        self.confirmed.min(self.position - behind).max(self.written())
    }

    fn run(&mut self, tick: Tick) -> Option<&mut Run> {
        self.runs.get_mut(tick.0.checked_sub(self.oldest.0)? as usize)
    }

    fn run_before(&self, tick: Tick) -> Option<&Run> {
        self.runs.get((tick - self.oldest).checked_sub(1)? as usize)
    }

    fn require(&self, holds: bool, fault: &'static str) -> Result<(), BadCall> {
        if holds { Ok(()) } else { Err(BadCall { tick: self.position, fault }) }
    }

    fn set_checksum(&mut self, checksum: Checksum) {
        if let Some(run) = self.run(self.position - 1) {
            run.checksum = Some(checksum);
        }
    }

    fn write_tick(&mut self, tick: Tick) {
        let Run { given, checksum, .. } = &self.runs[(tick - self.oldest) as usize];
        let width = self.defaults.len();
        if !self
            .written_words
            .replace(Arc::clone(&given.words))
            .is_some_and(|last| Arc::ptr_eq(&last, &given.words))
        {
            for slot in (SlotSet { players: given.seated(width), server: true }).iter() {
                let input = given.input(slot, width).unwrap_or(&self.defaults);
                let not_finite =
                    |(index, field): &&(usize, Field)| !field.kind.number(input[*index]).is_finite();
                if self.builder.input(slot, input)
                    && let Some((_, Field { name, .. })) = self.repaired.iter().find(not_finite)
                {
                    let note = format!(
                        "{slot}'s `{name}` is not finite: a replay uses its default, and so must the game"
                    );
                    self.markers.push(Marker { tick, note });
                    self.repaired.clear();
                }
            }
        }
        if let Some(events) = &given.events {
            events.presence.iter().for_each(|&(player, joined)| self.builder.presence(player, joined));
            events
                .commands
                .iter()
                .for_each(|(player, value)| self.builder.command(*player, "", value.clone()));
        }
        if let Some(checksum) = *checksum {
            self.builder.checksum(checksum);
            self.wrote_checksums = true;
        }
        self.builder.end_tick();
    }
}
