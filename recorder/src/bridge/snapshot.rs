//! A state kept as the bytes that were hashed for its checksum, so that it can be shown later.
//!
//! The bytes are the data alone, with no names or types. Those are in the state's outline, its
//! list of tokens, which snapshots share for as long as only the data changes.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::state::StateRules;
use netinput_formats::{Checksum, Value};
use serde::Serialize;

use super::error::ValueError;
use super::hasher::{Notes, StateHasher};
use super::packed::{self, PackedLayout};
use super::tokens::{Sink, Token};
use super::walk::walk;

/// A state as it was at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    bytes: Vec<u8>,
    outline: Arc<Vec<Token>>,
    /// What stands in for the outline of a state that came as bytes.
    layout: Option<Arc<dyn PackedLayout>>,
}

impl Snapshot {
    /// Overwrites it with a state that `pack` gives as bytes, and gives the state's checksum.
    #[inline]
    pub fn pack(&mut self, layout: &Arc<dyn PackedLayout>, pack: impl FnOnce(&mut Vec<u8>)) -> Checksum {
        if !self.layout.as_ref().is_some_and(|held| Arc::ptr_eq(held, layout)) {
            self.layout = Some(Arc::clone(layout));
        }
        self.bytes.clear();
        pack(&mut self.bytes);
        packed::checksum(&self.bytes)
    }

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
        Ok(Snapshot { bytes: self.bytes, outline: Arc::new(self.tokens), layout: None })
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
        let outline = self.0.tokens[place.tokens.clone()].to_vec().into();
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

/// Takes snapshots of one state after another.
#[derive(Debug, Default)]
pub(crate) struct Snapshotter {
    hasher: StateHasher,
    outline: Arc<Vec<Token>>,
    fingerprint: Option<Fingerprint>,
    /// Whether the last outline was new. The next then probably is too, and is taken at once.
    changing: bool,
}

impl Snapshotter {
    /// Overwrites a snapshot with a state, and gives the state's checksum.
    #[inline]
    pub fn take(
        &mut self,
        state: &(impl Serialize + ?Sized),
        snapshot: &mut Snapshot,
    ) -> Result<Checksum, ValueError> {
        if !self.changing {
            let (checksum, fingerprint) =
                self.hasher.write(state, &mut snapshot.bytes, Fingerprint::default())?;
            if Some(fingerprint) == self.fingerprint {
                if !Arc::ptr_eq(&snapshot.outline, &self.outline) {
                    snapshot.outline = Arc::clone(&self.outline);
                }
                return Ok(checksum);
            }
        }
        self.take_with_outline(state, snapshot)
    }

    #[inline(never)]
    fn take_with_outline(
        &mut self,
        state: &(impl Serialize + ?Sized),
        snapshot: &mut Snapshot,
    ) -> Result<Checksum, ValueError> {
        let mut tokens = Arc::get_mut(&mut snapshot.outline).map(std::mem::take).unwrap_or_default();
        tokens.clear();
        tokens.reserve(self.outline.len());
        let notes = (Fingerprint::default(), tokens);
        let (checksum, (fingerprint, tokens)) = self.hasher.write(state, &mut snapshot.bytes, notes)?;
        self.changing = self.fingerprint.replace(fingerprint) != Some(fingerprint);
        self.outline = Arc::new(tokens);
        snapshot.outline = Arc::clone(&self.outline);
        Ok(checksum)
    }
}

/// A hash of an outline. It is linear, so the compiler folds a whole struct's into one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Fingerprint(u64);

impl Notes for Fingerprint {
    #[inline(always)]
    fn note(&mut self, token: Token) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let named = |kind: u64, name: &str| {
            name.bytes().fold(kind, |code, byte| (code ^ u64::from(byte)).wrapping_mul(ODD).rotate_left(29))
        };
        let code = match token {
            Token::Unit => 1,
            Token::Bool => 2,
            Token::F32 => 3,
            Token::F64 => 4,
            Token::Char => 5,
            Token::Text => 6,
            Token::Bytes => 7,
            Token::None => 8,
            Token::Some => 9,
            Token::Struct => 10,
            Token::Tuple => 11,
            Token::List => 12,
            Token::More => 13,
            Token::Close => 14,
            Token::Set => 15,
            Token::Map => 16,
            Token::Entry => 17,
            Token::CloseUnordered => 18,
            Token::OrderedMap => 19,
            Token::Int(bytes) => 32 + u64::from(bytes),
            Token::UInt(bytes) => 64 + u64::from(bytes),
            Token::Member(name) => named(1 << 8, name),
            Token::Variant(name) => named(2 << 8, name),
            Token::Key(name) => named(3 << 8, name),
            Token::Skipped(name) => named(4 << 8, name),
        };
        self.0 = self.0.wrapping_mul(ODD).wrapping_add(code);
    }
}

impl Notes for (Fingerprint, Vec<Token>) {
    #[inline(always)]
    fn note(&mut self, token: Token) {
        self.0.note(token);
        self.1.push(token);
    }
}
