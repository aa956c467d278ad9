//! The states that a trace stores: each as its changes from the last, with a whole one now and then.

mod apply;
mod changes;
mod record;
mod segment;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use changes::Changes;
#[cfg(feature = "read")]
pub(super) use record::Opening;
use segment::{Segment, SegmentReader};

use super::page::Pager;
use crate::{Tick, Value, limits, ron_text, text};

/// The most states in a segment that netinput writes.
const SEGMENT_STATES: usize = 1024;
/// A whole state is stored again once the changes are this long, and twice as long as it is.
const SEGMENT_CHANGES_BYTES: usize = 512 << 10;
/// A state whose text is longer than this is not kept in memory to find the next one's changes.
const LARGEST_BASE_BYTES: usize = 8 << 20;

/// States after some of a trace's ticks, in tick order. One is decoded only when it is looked at.
#[derive(Clone, Default)]
pub struct States {
    index: Vec<Entry>,
    segments: Vec<Arc<Segment>>,
    /// The last segment's last state and its tick, where the next can be stored as changes from it.
    base: Option<(Tick, Arc<Value>)>,
    /// How many segments have been offered to a pager, and the memory that the sealed ones take.
    offered: usize,
    sealed_memory: usize,
}

/// Where one state is.
#[derive(Clone, Copy)]
struct Entry {
    tick: Tick,
    segment: u32,
    position: u32,
}

/// The state after a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredState {
    /// The tick.
    pub tick: Tick,
    /// The state.
    pub value: Arc<Value>,
}

/// A state that cannot be stored, or whose stored text is not valid, as after a slip in editing it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the state after tick {tick} is not valid: {}", text::printable(fault))]
pub struct StateError {
    /// The tick that it comes after.
    pub tick: Tick,
    /// What is wrong.
    pub fault: String,
}

impl States {
    /// How many states there are.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.index.is_empty()
    }

    /// Stores the state after a tick.
    ///
    /// # Errors
    ///
    /// If the state is past the [`limits`] of nesting or size. Nothing is stored then.
    pub fn push(&mut self, tick: Tick, state: Value) -> Result<(), StateError> {
        self.push_for_spare(tick, state).map(drop)
    }

    /// [`push`](Self::push), which gives back an earlier state that is no longer needed, for its memory.
    pub fn push_for_spare(&mut self, tick: Tick, state: Value) -> Result<Value, StateError> {
        let last = self.base.clone();
        self.push_unsorted(tick, state)?;
        let earlier = self.index[..self.len() - 1].partition_point(|entry| entry.tick <= tick);
        self.index[earlier..].rotate_right(1);
        Ok(last.and_then(|last| Arc::into_inner(last.1)).unwrap_or_default())
    }

    /// The ticks that have a state, in order.
    pub fn ticks(&self) -> impl DoubleEndedIterator<Item = Tick> + Clone {
        self.index.iter().map(|entry| entry.tick)
    }

    /// The ticks of a range that have a state, in order.
    pub fn ticks_in(&self, ticks: &Range<Tick>) -> impl DoubleEndedIterator<Item = Tick> + Clone + use<'_> {
        self.entries_in(ticks).iter().map(|entry| entry.tick)
    }

    /// Whether the state after this tick is stored.
    pub fn has(&self, tick: Tick) -> bool {
        self.index.binary_search_by_key(&tick, |entry| entry.tick).is_ok()
    }

    /// The state after one tick. To look at several, use a [`States::reader`].
    pub fn get(&self, tick: Tick) -> Result<Option<Arc<Value>>, StateError> {
        self.reader().get(tick)
    }

    /// Something to look at states with, one at a time. It is quickest in tick order.
    pub fn reader(&self) -> StateReader<'_> {
        StateReader { states: self, open: Vec::new() }
    }

    /// Each state in turn.
    pub fn iter(&self) -> impl Iterator<Item = Result<StoredState, StateError>> {
        self.decode(&self.index)
    }

    /// Each state of some ticks in turn. Going on to the next costs only its changes, as long as
    /// the last has been dropped.
    pub fn between(
        &self,
        ticks: &Range<Tick>,
    ) -> impl Iterator<Item = Result<StoredState, StateError>> + use<'_> {
        self.decode(self.entries_in(ticks))
    }

    fn decode(&self, entries: &[Entry]) -> impl Iterator<Item = Result<StoredState, StateError>> {
        let mut reader = self.reader();
        entries.iter().map(move |&entry| Ok(StoredState { tick: entry.tick, value: reader.read(entry)? }))
    }

    /// The states after some ticks. They share their memory with these.
    pub fn slice(&self, ticks: &Range<Tick>) -> Self {
        let index = self.entries_in(ticks).to_vec();
        let segments = if index.is_empty() { Vec::new() } else { self.segments.clone() };
        Self { index, segments, ..Self::default() }
    }

    /// Adds other states, of any ticks.
    pub fn append(&mut self, other: Self) {
        let Some(earliest) = other.ticks().next() else { return };
        self.seal();
        let settled = self.index.partition_point(|entry| entry.tick <= earliest);
        let shift = self.segments.len() as u32;
        self.index.extend(other.index.iter().map(|&entry| Entry { segment: entry.segment + shift, ..entry }));
        self.index[settled..].sort_by_key(|entry| entry.tick);
        self.segments.extend(other.segments);
        self.sealed_memory += other.sealed_memory;
        self.base = other.base;
    }

    /// About how much memory they take.
    pub(super) fn memory(&self) -> usize {
        self.sealed_memory + size_of_val(&self.index[..]) + self.segments.len() * 2 * size_of::<Segment>()
    }

    /// Moves all but the newest states' text to the pager's file.
    pub(super) fn page_out(&mut self, pager: &mut Pager) {
        let older = self.segments.len().saturating_sub(1);
        for segment in &mut self.segments[std::mem::replace(&mut self.offered, older)..older] {
            self.sealed_memory = self.sealed_memory.saturating_sub(segment.sealed_memory());
            Arc::make_mut(segment).page_out(pager);
            self.sealed_memory += segment.sealed_memory();
        }
    }

    /// The same states in a form that [`States::texts`] can copy out: with no segment that starts
    /// with a state which a [`States::slice`] has left out. Two states of one tick are stored afresh
    /// too, as copying their segments out by first tick could swap them.
    pub(super) fn self_contained(&self) -> Result<std::borrow::Cow<'_, Self>, StateError> {
        let mut kept = vec![(0, 0); self.segments.len()];
        for entry in &self.index {
            let (count, end) = &mut kept[entry.segment as usize];
            *count += 1;
            *end = (entry.position + 1).max(*end);
        }
        if kept.iter().all(|(count, end)| count == end) && self.ticks().is_sorted_by(|a, b| a < b) {
            return Ok(std::borrow::Cow::Borrowed(self));
        }
        let mut again = Self::default();
        for stored in self.iter() {
            let StoredState { tick, value } = stored?;
            again.push(tick, Arc::unwrap_or_clone(value))?;
        }
        Ok(std::borrow::Cow::Owned(again))
    }

    /// For [self-contained](States::self_contained) states: each segment's first tick, and a
    /// function that gives its text, in the order of those ticks.
    pub(super) fn texts(&self) -> impl Iterator<Item = (Tick, impl FnOnce() -> Vec<u8>)> {
        let mut counts = vec![0; self.segments.len()];
        self.index.iter().for_each(|entry| counts[entry.segment as usize] += 1);
        self.index.iter().filter(|entry| entry.position == 0).map(move |first| {
            let segment = &self.segments[first.segment as usize];
            let length = segment.text_length(counts[first.segment as usize]);
            let text = move || {
                let mut text = segment.text().into_owned();
                text.truncate(length);
                text
            };
            (first.tick, text)
        })
    }

    /// Stores a state, and leaves putting it in tick order to the caller.
    pub(super) fn push_unsorted(&mut self, tick: Tick, state: Value) -> Result<(), StateError> {
        let invalid = |error| StateError { tick, fault: ron_text::fault(&error) };
        let base = self.base.as_ref().filter(|base| base.0 < tick);
        let changes = base.and_then(|base| Changes::between(&base.1, &state));
        let changes = changes.map(|changes| record::spell_changes(tick, changes)).transpose();
        let fits = |changes: &String| {
            self.segments.last().is_some_and(|last| {
                let worthwhile = SEGMENT_CHANGES_BYTES.max(2 * last.text_length(1));
                let is_short = last.changes_length_with(changes.len()) <= worthwhile;
                is_short && last.len() < SEGMENT_STATES && last.has_room_for(changes.len())
            })
        };
        let (record, is_whole) = match changes.map_err(invalid)?.filter(fits) {
            Some(changes) => (changes, false),
            None => (record::spell_whole(tick, &state).map_err(invalid)?, true),
        };
        if record.len() > limits::CHUNK_BYTES {
            let fault = format!("it is over the limit of {} MiB as text", limits::CHUNK_BYTES >> 20);
            return Err(StateError { tick, fault });
        }
        self.add(tick, &record, is_whole);
        self.base = (record.len() <= LARGEST_BASE_BYTES).then(|| (tick, Arc::new(state)));
        Ok(())
    }

    /// Stores a record from a file, unread, and leaves putting it in tick order to the caller.
    #[cfg(feature = "read")]
    pub(super) fn push_record(&mut self, opening: Opening, record: &str) -> Result<(), &'static str> {
        if !opening.is_whole {
            let last = self.segments.last().ok_or("changes come before any whole state")?;
            if !last.has_room_for(record.len()) {
                return Err("more changes follow one whole state than the limit");
            }
        }
        self.add(opening.tick, record, opening.is_whole);
        Ok(())
    }

    /// Puts the states from a file in tick order, once there are no more.
    #[cfg(feature = "read")]
    pub(super) fn sort(&mut self) {
        self.seal();
        self.index.sort_by_key(|entry| entry.tick);
    }

    fn add(&mut self, tick: Tick, record: &str, is_whole: bool) {
        if is_whole {
            self.seal();
            self.segments.push(Arc::default());
        }
        let number = self.segments.len() - 1;
        let segment = Arc::make_mut(&mut self.segments[number]);
        self.index.push(Entry { tick, segment: number as u32, position: segment.len() as u32 });
        segment.push(record);
    }

    fn seal(&mut self) {
        self.base = None;
        if let Some(last) = self.segments.last_mut().filter(|last| last.sealed_memory() == 0) {
            Arc::make_mut(last).seal();
            self.sealed_memory += last.sealed_memory();
        }
    }

    fn entries_in(&self, ticks: &Range<Tick>) -> &[Entry] {
        let rest = &self.index[self.index.partition_point(|entry| entry.tick < ticks.start)..];
        &rest[..rest.partition_point(|entry| entry.tick < ticks.end)]
    }
}

/// Looks at stored states one at a time. Going on to the next costs only its changes.
pub struct StateReader<'a> {
    states: &'a States,
    /// The segment that was read last, and before it at most one other. A black box's states lie
    /// between those that were stored anyway, so reading in order goes to and fro between two.
    open: Vec<SegmentReader<'a>>,
}

impl StateReader<'_> {
    /// The state after a tick, if it is stored.
    pub fn get(&mut self, tick: Tick) -> Result<Option<Arc<Value>>, StateError> {
        let entry = self.states.entries_in(&(tick..tick + 1)).first();
        entry.map(|&entry| self.read(entry)).transpose()
    }

    fn read(&mut self, entry: Entry) -> Result<Arc<Value>, StateError> {
        let segment = &*self.states.segments[entry.segment as usize];
        let found = self.open.extract_if(.., |reader| reader.reads(segment)).next();
        let other = self.open.pop().filter(|reader| reader.text_length() <= LARGEST_BASE_BYTES);
        self.open.clear();
        self.open.extend(other);
        let reader = self.open.push_mut(found.unwrap_or_else(|| SegmentReader::new(segment)));
        reader.seek(entry.position as usize).map_err(|fault| StateError { tick: entry.tick, fault })?;
        Ok(Arc::clone(&reader.state))
    }
}

impl PartialEq for States {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(Result::ok).eq(other.iter().map(Result::ok))
    }
}

impl fmt::Debug for States {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
