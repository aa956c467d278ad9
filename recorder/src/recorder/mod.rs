//! Recording from a game's own loop.
//!
//! The game's thread only hashes the state and notes what changed. The rest is the writer's work.

mod black_box;
mod chunker;
mod error;
mod event;
mod options;
mod probe_box;

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;

use black_box::BlackBox;
use chunker::CallChunker;
pub use error::RecordError;
use event::{Calls, Event};
use netinput_formats::input::Word;
use netinput_formats::trace::{Ending, Header, Marker, TraceWriter};
use netinput_formats::{Checksum, PlayerId, PlayerSet, Tick, limits};
pub use options::Recording;
use probe_box::ProbeBox;
use serde::{Deserialize, Serialize};

use crate::bridge::packed::PackedLayout;
use crate::bridge::{self, InputLayout, InputType, KeptState, StateKeeper, ValueError};
use crate::ledger::DESYNC_NOTE;

/// Events that wake the writer early, when a game runs much faster than real time.
const BATCH: usize = 1 << 13;

/// What a game knew of one player's input when it ran a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is what the player sent.
    Confirmed,
    /// It had not arrived, and this stood in for it.
    Guessed,
    /// The player is not in the match: not yet, or not any more.
    Absent,
}

/// Writes a trace of a match as the game plays it. `I` is the game's input type.
///
/// A loop that never rolls back calls [`tick`](Self::tick). One that does tells of each thing that
/// it did, in order: [`saved`](Self::saved), [`loaded`](Self::loaded), [`advanced`](Self::advanced)
/// and [`confirmed`](Self::confirmed), with a [`state`](Self::state) or a
/// [`checksum`](Self::checksum) after each advance that it has one for.
///
/// No call waits for the disk, and none fails or panics: a fault is kept for
/// [`error`](Self::error) and [`finish`](Self::finish) to give. Dropping it finishes the file.
///
/// ```
/// use netinput_recorder::Recording;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("hop.ron.zst");
/// let mut heights = [0, 0];
/// let mut recorder = Recording::new("hop", 60).start_state(&heights).create(path)?;
/// for jumps in [[true, false], [false, false], [true, true]] {
///     heights = [0, 1].map(|player| heights[player] + i32::from(jumps[player]));
///     recorder.tick(&jumps, &heights);
/// }
/// recorder.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder<I> {
    writer: TraceWriter<CallChunker>,
    calls: Calls,
    /// The ticks in an eighth of a second, and how many of them have passed since `calls` was sent.
    stride: u32,
    passed: u32,
    black_box: BlackBox,
    pub(crate) probes: ProbeBox,
    layout: InputLayout,
    /// Every player's last input.
    words: Vec<Word>,
    width: usize,
    next_tick: Tick,
    confirmed_end: Tick,
    /// Whether the game's state is the one that a step left, and not one that was loaded.
    stepped: bool,
    has_state: bool,
    absent: PlayerSet,
    /// For each recent change to `absent`: its tick, and the set before it, for a load to restore.
    absences: VecDeque<(Tick, PlayerSet)>,
    /// Reports of a desync before this tick are taken to be of the last one.
    same_desync_until: Tick,
    minute: u64,
    input: PhantomData<fn(&I)>,
}

impl<I: InputType> Recorder<I> {
    /// Records a tick that has just run and will never run again: the players' inputs in order,
    /// and the state after it.
    #[inline]
    pub fn tick(&mut self, inputs: &[I], state: &(impl Serialize + ?Sized)) {
        self.advanced(inputs.iter().map(|input| (input, Status::Confirmed)));
        self.state(state);
        self.confirmed(self.next_tick - 1);
    }

    /// The game ran a tick with these inputs, which are the players' in order.
    ///
    /// A player joins on the first tick that has their input, and leaves on the first on which
    /// they are absent or left out. The tick's [probes](crate::probe) are those since the last
    /// advance, save or load, and any more up to its state or checksum.
    #[inline]
    pub fn advanced<'a>(&mut self, inputs: impl IntoIterator<Item = (&'a I, Status)>)
    where
        I: 'a,
    {
        self.advanced_with(inputs);
    }
}

/// The calls for a game in another language, whose input and state are described at run time.
#[doc(hidden)]
impl Recorder<Word> {
    /// As [`advanced`](Self::advanced). Each input serializes as a tuple of its schema's words.
    #[inline]
    pub fn advanced_words(&mut self, inputs: impl IntoIterator<Item = (impl Serialize, Status)>) {
        self.advanced_with(inputs);
    }

    /// As [`state`](Self::state), for a state whose bytes `pack` appends.
    #[inline]
    pub fn packed_state(&mut self, layout: &Arc<dyn PackedLayout>, pack: impl FnOnce(&mut Vec<u8>)) {
        self.keep_state(|_, kept| Ok(kept.pack(layout, pack)));
    }

    /// Ends the recording early, after a call that was wrong.
    pub fn abandon(&mut self, fault: &'static str) {
        self.stop(RecordError::Calls { tick: self.next_tick, fault });
    }
}

impl<I> Recorder<I> {
    /// As [`advanced`](Self::advanced), for inputs of any type that has the layout's words.
    #[inline]
    fn advanced_with(&mut self, inputs: impl IntoIterator<Item = (impl Serialize, Status)>) {
        let mut seats = 0;
        let mut present = PlayerSet::EMPTY;
        let mut guessed = PlayerSet::EMPTY;
        let changed_before = self.calls.changed;
        for (input, status) in inputs {
            let player = match PlayerId::new(seats) {
                Ok(player) => player,
                Err(error) => return self.stop(RecordError::range(error)),
            };
            let first = seats * self.width;
            let room = self.calls.room(self.width);
            let mut kept = 0;
            // Whether a stick has moved cannot be predicted, so each word is written and then kept or not.
            let read = self.layout.for_each_word(
                &input,
                &mut self.words[first..][..self.width],
                |field, held, word| {
                    if let Some(change) = room.get_mut(kept) {
                        *change = ((first + field) as u32, word);
                    }
                    kept += usize::from(std::mem::replace(held, word) != word);
                },
            );
            self.calls.changed += kept;
            if let Err(cause) = read {
                return self.stop(RecordError::value("an input")(cause));
            }
            present.set(player, status != Status::Absent && !self.absent.contains(player));
            guessed.set(player, status == Status::Guessed);
            seats += 1;
        }
        let changes = (self.calls.changed - changed_before) as u32;
        self.calls.push(Event::Step { changes, seats: seats as u8, present, guessed });
        self.probes.keep(self.next_tick);
        self.next_tick += 1;
        self.stepped = true;
        self.has_state = false;
    }

    fn new(
        header: &Header,
        layout: InputLayout,
        writer: TraceWriter<CallChunker>,
        black_box: BlackBox,
        probes: ProbeBox,
    ) -> Self {
        Self {
            writer,
            calls: Calls::default(),
            stride: header.tick_rate.rounded() / 8,
            passed: 0,
            black_box,
            probes,
            layout,
            words: header.input.defaults().repeat(PlayerId::COUNT),
            width: header.input.fields().len(),
            next_tick: header.start.first_tick,
            confirmed_end: header.start.first_tick,
            stepped: false,
            has_state: false,
            absent: PlayerSet::EMPTY,
            absences: VecDeque::new(),
            same_desync_until: Tick(0),
            minute: 60 * u64::from(header.tick_rate.rounded()),
            input: PhantomData,
        }
    }

    /// The tick that the next advance runs.
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    /// The state after the last advance. It goes into the black box, and gives the tick its
    /// checksum unless the game has its own.
    ///
    /// After a load, or a second time for one advance, it does nothing.
    #[inline]
    pub fn state(&mut self, state: &(impl Serialize + ?Sized)) {
        self.keep_state(|keeper, kept| keeper.keep(state, kept));
    }

    #[inline]
    fn keep_state(
        &mut self,
        take: impl FnOnce(&mut StateKeeper, &mut KeptState) -> Result<Checksum, ValueError>,
    ) {
        if !self.stepped || std::mem::replace(&mut self.has_state, true) {
            return;
        }
        let tick = self.next_tick - 1;
        self.probes.keep(tick);
        match self.black_box.keep(tick, take) {
            Ok(checksum) => self.calls.push(Event::Checksum(checksum)),
            Err(cause) => return self.writer.report(RecordError::value("a state")(cause)),
        }
        if let Some(snapshot) = self.black_box.take_due() {
            self.calls.push(Event::State(Box::new((tick, snapshot))));
        }
    }

    /// The game's own checksum of the state after the last advance, of up to 128 bits. Its replay
    /// must give its own too. After a load it does nothing.
    #[inline]
    pub fn checksum(&mut self, checksum: impl Into<u128>) {
        if self.stepped {
            self.probes.keep(self.next_tick - 1);
            self.calls.push(Event::OwnChecksum(bridge::own_checksum(checksum.into())));
        }
    }

    /// The game saved its state, as it is before [`next_tick`](Self::next_tick).
    #[inline]
    pub fn saved(&mut self) {
        self.calls.push(Event::Save);
        self.probes.discard();
    }

    /// The game loaded the state that it had saved before `next_tick`, which so runs next.
    ///
    /// That undoes the later ticks' joins, leaves and commands: tell of them again as they run.
    pub fn loaded(&mut self, next_tick: Tick) {
        self.calls.push(Event::Load(next_tick));
        self.black_box.undo(next_tick);
        self.probes.undo(next_tick);
        while let Some((_, before)) = self.absences.pop_back_if(|change| change.0 >= next_tick) {
            self.absent = before;
        }
        self.next_tick = next_tick;
        self.stepped = false;
    }

    /// Every tick up to and including this one has run with its final inputs. Only such ticks are
    /// written, so call it after the rollback that corrects them.
    #[inline]
    pub fn confirmed(&mut self, tick: Tick) {
        let end = self.next_tick.min(tick + 1);
        self.confirmed_end = self.confirmed_end.max(end);
        self.calls.push(Event::Confirm(end));
        // Memory that another core has read is slow to write, so the calls go only every few ticks.
        self.passed += 1;
        if self.passed >= self.stride {
            self.send();
        }
    }

    /// A player who had [`left`](Self::left) is back in the match from the next tick on.
    pub fn joined(&mut self, player: usize) {
        self.set_absent(player, false);
    }

    /// A player is out of the match from the next tick on, though the game still has an input for
    /// them. Before the first tick, it marks a seat as empty.
    pub fn left(&mut self, player: usize) {
        self.set_absent(player, true);
    }

    /// A player's one-off order, which the next tick handles. It can be any serde value that its
    /// type reads back unchanged. Any other stops the recording, which could not be replayed past it.
    pub fn command<'de>(&mut self, player: usize, command: &(impl Serialize + Deserialize<'de>)) {
        let value = bridge::replayable_value(command).map_err(RecordError::value("a command"));
        match value.and_then(|value| Ok((PlayerId::new(player).map_err(RecordError::range)?, value))) {
            Ok(command) => self.calls.push(Event::Command(Box::new(command))),
            Err(error) => self.stop(error),
        }
    }

    /// Marks the last tick with a note.
    pub fn mark(&mut self, note: &str) {
        self.mark_at(self.next_tick - 1, note);
    }

    /// The game found that it disagrees with a peer about the state after a tick. This writes the
    /// black box, so that two peers' files show the field and the probe that differ.
    ///
    /// A desync is usually reported again and again. Only a report that comes after a minute
    /// without any is taken as a new one.
    pub fn desync(&mut self, tick: Tick) {
        if self.next_tick >= std::mem::replace(&mut self.same_desync_until, self.next_tick + self.minute) {
            self.write_black_box();
            self.mark_at(tick, DESYNC_NOTE);
        }
    }

    /// What has gone wrong, if anything has, such as a full disk. It is cheap enough for every frame.
    pub fn error(&self) -> Option<&RecordError> {
        self.writer.failure()
    }

    /// Writes the last confirmed ticks and closes the file. This call does wait for the disk.
    pub fn finish(mut self) -> Result<(), RecordError> {
        self.close();
        self.error().cloned().map_or(Ok(()), Err)
    }

    fn set_absent(&mut self, player: usize, absent: bool) {
        match PlayerId::new(player) {
            Ok(player) if self.absent.contains(player) == absent => {}
            Ok(player) => {
                let reach = self.next_tick - u64::from(limits::ROLLBACK);
                self.absences.retain(|change| change.0 >= reach);
                self.absences.push_back((self.next_tick, self.absent));
                self.absent.set(player, absent);
            }
            Err(error) => self.stop(RecordError::range(error)),
        }
    }

    fn mark_at(&mut self, tick: Tick, note: &str) {
        self.calls.push(Event::Marker(Box::new(Marker { tick, note: note.into() })));
        self.send();
        self.writer.wake();
    }

    /// Hands the calls so far to the writer.
    fn send(&mut self) {
        self.passed = 0;
        let filled = self.writer.send(|waiting| {
            let had_room = waiting.events.len() < BATCH;
            waiting.append(&mut self.calls);
            had_room && waiting.events.len() >= BATCH
        });
        match filled {
            Some(true) => self.writer.wake(),
            Some(false) => {}
            None => self.calls = Calls::default(),
        }
    }

    fn write_black_box(&mut self) {
        self.calls.events.extend(self.black_box.states().map(|state| Event::State(Box::new(state))));
        self.write_probes();
    }

    fn write_probes(&mut self) {
        self.calls.events.extend(self.probes.before(self.next_tick).map(|noted| Event::Probes(noted.into())));
    }

    /// Ends the recording early, because what followed could not be replayed.
    #[cold]
    pub(crate) fn stop(&mut self, error: RecordError) {
        self.writer.report(error);
        self.send();
        self.writer.end(Ending::CutShort);
    }

    fn close(&mut self) {
        if std::thread::panicking() {
            self.write_black_box();
        } else if self.black_box.writes_states() {
            let last = self.black_box.last_before(self.confirmed_end);
            self.calls.events.extend(last.map(|state| Event::State(Box::new(state))));
            self.write_probes();
        }
        self.send();
        self.writer.close();
    }
}

/// After a panic the file is left marked as cut short, with the black box in it.
impl<I> Drop for Recorder<I> {
    fn drop(&mut self) {
        self.close();
    }
}
