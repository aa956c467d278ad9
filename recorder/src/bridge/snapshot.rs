//! A value as its data and its outline.
//!
//! The bytes are the data alone, with no names or types. Those are in the outline, its list of tokens.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::Value;
use netinput_formats::state::StateRules;
use serde::Serialize;

use super::error::ValueError;
use super::packed::PackedLayout;
use super::tokens::{Sink, Token};
use super::walk::walk;

/// A state as it was at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    pub(super) bytes: Vec<u8>,
    pub(super) outline: Vec<Token>,
    /// What stands in for the outline of a state that came as bytes.
    pub(super) layout: Option<Arc<dyn PackedLayout>>,
}

impl Snapshot {
    /// The state as a tree, if it came as bytes.
    pub(super) fn unpacked(&self) -> Option<Value> {
        self.layout.as_ref().map(|layout| layout.value(&self.bytes))
    }

    /// A snapshot of one value, with no checksum.
    pub(super) fn of(value: &(impl Serialize + ?Sized), rules: StateRules) -> Result<Self, ValueError> {
        Collector { rules, ..Collector::default() }.collect(value)
    }

    /// A snapshot of the form that a value has in a human-readable format.
    pub(super) fn human_readable(value: &(impl Serialize + ?Sized)) -> Result<Self, ValueError> {
        Collector { rules: StateRules::CURRENT, is_human_readable: true, ..Collector::default() }
            .collect(value)
    }

    /// About how many numbers, names and letters it takes to show.
    pub fn size(&self) -> usize {
        self.layout.as_ref().map_or(self.outline.len(), |layout| layout.parts()) + self.bytes.len() / 4
    }

    /// Each token with its data, and with the bytes that follow it. A signed integer is sign-extended.
    pub(super) fn tokens(&self) -> impl Iterator<Item = (Token, u128, &[u8])> {
        let mut rest = &self.bytes[..];
        self.outline.iter().map_while(move |&token| {
            let mut data = [0; 16];
            data[..token.width()].copy_from_slice(rest.split_off(..token.width())?);
            let mut data = u128::from_le_bytes(data);
            if let Token::Int(width) = token {
                let spare = 128 - 8 * u32::from(width);
                data = (data.cast_signed() << spare >> spare).cast_unsigned();
            }
            let length = if matches!(token, Token::Text | Token::Bytes) { data as usize } else { 0 };
            Some((token, data, rest.split_off(..length)?))
        })
    }
}

/// The sink that keeps every token and its data as they come.
#[derive(Clone, Default)]
struct Collector {
    tokens: Vec<Token>,
    bytes: Vec<u8>,
    rules: StateRules,
    is_human_readable: bool,
}

impl Collector {
    fn collect(mut self, value: &(impl Serialize + ?Sized)) -> Result<Snapshot, ValueError> {
        walk(value, &mut self)?;
        Ok(Snapshot { bytes: self.bytes, outline: self.tokens, layout: None })
    }
}

impl Sink for Collector {
    fn put(&mut self, token: Token, data: u128) {
        self.tokens.push(token);
        self.put_bytes(&data.to_le_bytes()[..token.width()]);
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn rules(&self) -> StateRules {
        self.rules
    }

    fn is_human_readable(&self) -> bool {
        self.is_human_readable
    }
}

/// Snapshots of many small values, end to end, so that adding one allocates nothing.
#[derive(Clone, Default)]
pub(crate) struct SnapshotList(Collector);

/// Where a value is in a [`SnapshotList`].
#[derive(Clone)]
pub(crate) struct SnapshotPlace {
    tokens: Range<usize>,
    bytes: Range<usize>,
}

impl SnapshotList {
    pub fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<SnapshotPlace, ValueError> {
        let all = &mut self.0;
        all.rules = StateRules::CURRENT;
        let first_token = all.tokens.len();
        let first_byte = all.bytes.len();
        walk(value, all)?;
        Ok(SnapshotPlace { tokens: first_token..all.tokens.len(), bytes: first_byte..all.bytes.len() })
    }

    pub fn get(&self, place: &SnapshotPlace) -> Snapshot {
        let outline = self.0.tokens[place.tokens.clone()].to_vec();
        Snapshot { bytes: self.0.bytes[place.bytes.clone()].to_vec(), outline, layout: None }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.tokens.clear();
        self.0.bytes.clear();
    }
}

impl SnapshotPlace {
    /// As [`Snapshot::size`].
    pub fn size(&self) -> usize {
        self.tokens.len() + self.bytes.len() / 4
    }
}
