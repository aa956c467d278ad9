//! A whole state and the changes that follow it, as the text that a file has for them.

use std::borrow::Cow;
use std::sync::Arc;

use super::record;
use crate::trace::page::{Page, Pager};
use crate::{Value, limits};

/// What the file has between two records.
const SEPARATOR: &[u8] = b",\n";

#[derive(Clone, Default)]
pub(super) struct Segment {
    /// The text, until it is sealed into the page.
    open: Vec<u8>,
    sealed: Option<Page>,
    /// Where each record ends in the text, its separator included.
    ends: Vec<u32>,
}

impl Segment {
    /// How many states it holds.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of the text of its first `states` states.
    pub fn text_length(&self, states: usize) -> usize {
        states.checked_sub(1).map_or(0, |last| self.ends[last] as usize)
    }

    /// The length of the text of its changes, with one more record of this length.
    pub fn changes_length_with(&self, record: usize) -> usize {
        self.text_length(self.len()) - self.text_length(1) + record + SEPARATOR.len()
    }

    /// Whether, with one more record of changes, its last state is still quick to get to.
    pub fn has_room_for(&self, record: usize) -> bool {
        let changes = self.changes_length_with(record);
        let work = (self.text_length(1) + changes) as u64 * self.len() as u64;
        self.sealed.is_none() && changes <= limits::STATE_CHANGES_BYTES && work <= limits::STATE_CHANGES_WORK
    }

    pub fn push(&mut self, record: &str) {
        self.open.extend_from_slice(record.as_bytes());
        self.open.extend_from_slice(SEPARATOR);
        self.ends.push(self.open.len() as u32);
    }

    /// Compresses the text. Nothing can be added afterwards.
    pub fn seal(&mut self) {
        self.sealed.get_or_insert_with(|| Page::new(&std::mem::take(&mut self.open)));
    }

    /// Moves the text to the pager's file, if it is sealed.
    pub fn page_out(&mut self, pager: &mut Pager) {
        self.sealed.iter_mut().for_each(|page| pager.store(page));
    }

    /// How much memory its sealed text takes.
    pub fn sealed_memory(&self) -> usize {
        self.sealed.as_ref().map_or(0, Page::memory)
    }

    pub fn text(&self) -> Cow<'_, [u8]> {
        self.sealed.as_ref().map_or(Cow::Borrowed(&self.open), |page| page.read().into())
    }
}

/// Goes through one segment's states.
pub(super) struct SegmentReader<'a> {
    segment: &'a Segment,
    text: Cow<'a, [u8]>,
    /// How many records have been applied to `state`.
    applied: usize,
    /// It is changed in place, unless whoever was given the last state still has it.
    pub state: Arc<Value>,
}

impl<'a> SegmentReader<'a> {
    pub fn new(segment: &'a Segment) -> Self {
        Self { segment, text: segment.text(), applied: 0, state: Arc::default() }
    }

    pub fn reads(&self, segment: &Segment) -> bool {
        std::ptr::eq(self.segment, segment)
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    /// Makes `state` the segment's state with this position.
    pub fn seek(&mut self, position: usize) -> Result<(), String> {
        let applied = std::mem::take(&mut self.applied);
        for next in if applied > position + 1 { 0 } else { applied }..=position {
            let end = self.segment.text_length(next + 1) - SEPARATOR.len();
            record::apply(&self.text[self.segment.text_length(next)..end], Arc::make_mut(&mut self.state))?;
        }
        self.applied = position + 1;
        Ok(())
    }
}
