//! The second pass over a log, which tells the ledger what the game did.

use std::ops::Range;

use netinput_formats::game::ProbeSites;
use netinput_formats::input::Word;
use netinput_formats::log::{
    Id, JsonError, JsonReader, Line, LogError, Play, ValueReader, read_probes, state_checksum,
};
use netinput_formats::text::printable;
use netinput_formats::trace::{Body, Marker, Pager};
use netinput_formats::{PerPlayer, PlayerId, PlayerSet, Slot, SlotSet, Tick, Value, limits};
use netinput_recorder::ledger::{DESYNC_NOTE, Ledger, Rollbacks};

use super::kept_probes::ProbeKeeper;
use super::outline::Outline;
use super::reading::{LineText, Pass};

/// Work, in bytes of text, after which the trace is offered to the pager again.
const PAGING_WORK: u64 = 1 << 20;
/// About how much memory a JSON value, a join or a held call takes, at most.
const ITEM_BYTES: u64 = 96;

pub(super) struct SecondPass<'a> {
    outline: &'a Outline,
    /// A state waits as its JSON, so that one from a run that is undone is never built.
    ledger: Ledger<Box<str>>,
    values: ValueReader,
    /// An earlier state, which the next is read over.
    spare_state: Value,
    sites: ProbeSites,
    pub probes: ProbeKeeper,
    defaults: Vec<Word>,
    /// The slots that the line has an input for, and those inputs one after another.
    senders: Vec<Slot>,
    inputs: Vec<Word>,
    /// The furthest that the ledger's next tick has been.
    furthest: Tick,
    /// The tick after the last that the log ran, which can be past any that the ledger is told of.
    position: Tick,
    /// The tick of each player's first join or leave.
    entered: PerPlayer<Option<Tick>>,
    /// The first input of a player who had left and not joined again.
    stray_input: Option<(PlayerId, Tick)>,
    /// Reports of a desync before this tick are taken to be of the last one.
    same_desync_until: Tick,
    /// Words in every slot's input together.
    tick_words: u64,
    /// The memory that may be taken, what commands and markers have taken, and the largest state and probes.
    memory_limit: u64,
    kept_bytes: u64,
    longest_state: u64,
    largest_probes: u64,
    pager: Pager,
    unpaged_work: u64,
}

impl Pass for SecondPass<'_> {
    fn take(&mut self, line: LineText<'_, '_>) -> Result<u64, JsonError> {
        let length = line.text.len() as u64;
        self.senders.clear();
        self.inputs.clear();
        let Line::Play(play) = line.read(&mut |id, json| self.add_input(id, json))? else { return Ok(0) };
        let mut work = 0;
        if let Some(tick) = play.tick {
            self.position = tick + 1;
            // Ticks that are never confirmed matter only for as long as they can roll back to one that is.
            if self.furthest - self.outline.ticks.end <= limits::ROLLBACK.into() {
                work = self.run(tick, &play)?;
            }
        }
        self.add_markers(&play);
        self.ledger.confirm(self.outline.ticks.end.min(self.furthest - self.outline.reach));
        self.settle(false)?;
        self.check_memory()?;
        self.unpaged_work += length + work;
        if self.unpaged_work >= PAGING_WORK {
            self.unpaged_work = 0;
            let Range { start, end } = self.outline.ticks;
            self.pager.has_seen((self.furthest - start) as f32 / (end - start).max(1) as f32);
            self.ledger.body_mut().page_out(&mut self.pager);
        }
        Ok(work)
    }
}

impl<'a> SecondPass<'a> {
    pub fn new(outline: &'a Outline, stored_bytes: u64) -> Self {
        let defaults = outline.header.input.defaults();
        let seats = outline.seating.seats();
        let mut ledger = Ledger::new(&outline.header, Rollbacks::Within(outline.reach));
        ledger.set_seats(seats);
        Self {
            outline,
            ledger,
            values: ValueReader::default(),
            spare_state: Value::Null,
            sites: ProbeSites::default(),
            probes: ProbeKeeper::new(outline.header.tick_rate),
            tick_words: ((seats + 1) * defaults.len()) as u64,
            defaults,
            senders: Vec::new(),
            inputs: Vec::new(),
            furthest: outline.ticks.start,
            position: outline.ticks.start,
            entered: PerPlayer::default(),
            stray_input: None,
            same_desync_until: Tick(0),
            memory_limit: limits::trace_memory(stored_bytes),
            kept_bytes: 0,
            longest_state: 0,
            largest_probes: 0,
            pager: Pager::default(),
            unpaged_work: 0,
        }
    }

    pub fn finish(mut self, notes: &mut Vec<String>) -> Result<Body, LogError> {
        self.ledger.confirm(self.outline.ticks.end);
        self.settle(true).map_err(|fault| LogError::Whole(fault.to_string()))?;
        if let Some((player, tick)) = self.stray_input {
            let id = printable(&self.outline.header.player_ids.name(player)).into_owned();
            notes.push(format!(
                "player {id} has an input on tick {tick} after leaving, and stays out of the match: \
                 if they came back, list them under `join`."
            ));
        }
        Ok(Body { probes: self.probes.finish(self.outline.ticks.end - 1), ..self.ledger.take() })
    }

    fn add_input(&mut self, id: Option<&str>, json: &mut JsonReader<'_>) -> Result<(), JsonError> {
        let slot = id.map_or(Ok(Slot::Server), |id| self.outline.seating.player(id).map(Slot::Player))?;
        if self.senders.contains(&slot) {
            let who = id.map_or("the server".into(), |id| format!("player {id}"));
            return Err(JsonError::unfit(format_args!("{who} has two inputs")));
        }
        self.senders.push(slot);
        let first = self.inputs.len();
        self.inputs.extend_from_slice(&self.defaults);
        self.outline.layout.read(json, &mut self.inputs[first..])
    }

    /// Runs a tick, and gives the work that this took beyond reading its line.
    fn run(&mut self, tick: Tick, play: &Play<'_>) -> Result<u64, JsonError> {
        let is_quiet = self.senders.is_empty() && play.guessed.is_empty() && tick >= self.furthest;
        if tick < self.ledger.next_tick() {
            self.ledger.load(tick).map_err(JsonError::unfit)?;
            self.ledger.repeat_inputs();
            self.entered.iter_mut().for_each(|entered| *entered = entered.filter(|&first| first < tick));
        } else if self.outline.saves {
            self.ledger.save();
        }
        let width = self.defaults.len();
        for (index, &slot) in self.senders.iter().enumerate() {
            self.ledger.set_input(slot, &self.inputs[index * width..][..width]);
        }
        let mut senders = self.senders.iter().copied().collect::<SlotSet>().players;
        for (id, json) in &play.commands {
            let player = self.outline.seating.player(id)?;
            let mut reader = JsonReader::new(json);
            self.ledger.command(player, self.values.read(&mut reader)?);
            self.kept_bytes += (reader.values_read() as u64 + 1) * ITEM_BYTES + json.len() as u64;
            senders.set(player, true);
        }
        self.add_presence(tick, play, senders)?;
        let guessed = self.players(&play.guessed)?.into_iter().collect();
        self.ledger.step(guessed).map_err(JsonError::unfit)?;
        self.furthest = self.furthest.max(tick + 1);
        play.checksum
            .map_or(Ok(()), |checksum| self.ledger.own_checksum(checksum))
            .map_err(JsonError::unfit)?;
        if let Some(state) = play.state.filter(|_| tick < self.outline.ticks.end) {
            self.longest_state = self.longest_state.max(state.len() as u64);
            self.ledger.state(tick, state.into());
        }
        if (self.outline.has_probes || play.probes.is_some()) && tick < self.outline.ticks.end {
            self.add_probes(tick, play.probes.unwrap_or("[]"))?;
        }
        // A history can hold every word of a run again.
        let word_cost = if self.outline.saves { 4 } else { 1 };
        Ok(if is_quiet { 0 } else { self.tick_words * word_cost })
    }

    fn add_probes(&mut self, tick: Tick, json: &str) -> Result<(), JsonError> {
        let probes = read_probes(&mut JsonReader::new(json), &mut self.values, &mut self.sites)?;
        self.largest_probes = self.largest_probes.max(probes.iter().map(|probe| probe.memory() as u64).sum());
        if self.outline.has_probes {
            self.ledger.probes(tick, probes);
        }
        Ok(())
    }

    fn add_presence(&mut self, tick: Tick, play: &Play<'_>, senders: PlayerSet) -> Result<(), JsonError> {
        let outside = senders - self.ledger.players();
        let joins = self.players(&play.join)?;
        let leaves = self.players(&play.leave)?;
        let joining: PlayerSet = joins.iter().copied().collect();
        for player in (outside - joining).iter() {
            if self.entered[player.index()].is_some() {
                self.stray_input.get_or_insert((player, tick));
            } else if !self.outline.seating.joined_by_log.contains(player) {
                self.presence(tick, player, true);
            }
        }
        // A player who joins and leaves on one tick is reconnecting if they were in the match.
        let reconnecting = joining & self.ledger.players();
        let (early, late): (Vec<_>, Vec<_>) =
            leaves.into_iter().partition(|&player| reconnecting.contains(player));
        for (players, joined) in [(early, false), (joins, true), (late, false)] {
            players.into_iter().for_each(|player| self.presence(tick, player, joined));
        }
        Ok(())
    }

    fn presence(&mut self, tick: Tick, player: PlayerId, joined: bool) {
        self.entered[player.index()].get_or_insert(tick);
        self.ledger.presence(player, joined);
        self.kept_bytes += ITEM_BYTES;
    }

    fn players(&self, ids: &[Id<'_>]) -> Result<Vec<PlayerId>, JsonError> {
        ids.iter().map(|id| self.outline.seating.player(id)).collect()
    }

    fn add_markers(&mut self, play: &Play<'_>) {
        let minute = 60 * u64::from(self.outline.header.tick_rate.rounded());
        if let Some(tick) = play.desync
            && self.position >= std::mem::replace(&mut self.same_desync_until, self.position + minute)
        {
            self.mark(tick, DESYNC_NOTE);
            self.probes.mark(tick);
        }
        if let Some(note) = &play.note {
            self.mark(play.desync.unwrap_or((self.position - 1).max(self.outline.ticks.start)), note);
        }
    }

    fn mark(&mut self, tick: Tick, note: &str) {
        self.kept_bytes += ITEM_BYTES + note.len() as u64;
        self.ledger.mark(Marker { tick, note: note.into() });
    }

    fn settle(&mut self, last: bool) -> Result<(), JsonError> {
        let mut stored = Ok(());
        self.ledger.settle(last, |tick, json, body| {
            let spare = std::mem::take(&mut self.spare_state);
            let pushed = self.values.read_over(&mut JsonReader::new(&json), spare).and_then(|state| {
                if self.outline.header.game.hashed_states {
                    body.checksums.push(tick, state_checksum(&state));
                }
                self.spare_state = body.states.push_for_spare(tick, state).map_err(JsonError::unfit)?;
                Ok(())
            });
            if stored.is_ok() {
                stored = pushed;
            }
        });
        self.ledger.body_mut().probes.drain(..).for_each(|tick| self.probes.add(tick));
        stored
    }

    fn check_memory(&self) -> Result<(), JsonError> {
        let calls =
            self.ledger.calls_held() as u64 * (ITEM_BYTES + self.tick_words * size_of::<Word>() as u64);
        if self.kept_bytes + calls + (self.longest_state + self.largest_probes) * self.outline.reach
            > self.memory_limit
        {
            return Err(JsonError::unfit(format_args!(
                "its commands, notes and unconfirmed ticks take more than the limit of {} MiB of memory: {}",
                self.memory_limit >> 20,
                limits::HOW_TO_RAISE
            )));
        }
        Ok(())
    }
}
