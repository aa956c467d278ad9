//! A state as bytes: hashed for its checksum, and kept so that it can be shown later.
//!
//! The bytes are the data alone, with no names or types. Those are in the state's outline, its
//! list of tokens, which snapshots share for as long as only the data changes.

use std::sync::Arc;

use netinput_formats::Checksum;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::ValueError;
use super::tokens::{Sink, Token, walk};

/// The most bytes of data in a state.
const LARGEST: usize = 1 << 30;

/// The checksum of any state. A run of states is faster with a [`StateHasher`].
pub fn checksum(state: &(impl Serialize + ?Sized)) -> Result<Checksum, ValueError> {
    StateHasher::default().checksum(state)
}

/// A checksum that a game worked out itself, as a trace keeps it. One of 64 bits stays as it is.
#[inline]
pub fn own_checksum(checksum: u128) -> Checksum {
    match (checksum >> 64) as u64 {
        0 => Checksum(checksum as u64),
        high => Checksum(chain(high, checksum as u64)),
    }
}

fn chain(before: u64, next: u64) -> u64 {
    xxh3_64(&(u128::from(before) << 64 | u128::from(next)).to_le_bytes())
}

/// Works out checksums, keeping its buffer from one to the next.
#[derive(Debug, Default)]
pub struct StateHasher {
    bytes: Vec<u8>,
    hash: Hash,
}

impl StateHasher {
    /// The checksum of a state.
    #[inline]
    pub fn checksum(&mut self, state: &(impl Serialize + ?Sized)) -> Result<Checksum, ValueError> {
        Ok(write(state, &mut self.bytes, &mut self.hash, || ())?.checksum)
    }
}

/// A state as it was at one moment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Snapshot {
    /// The data, and then room to spare.
    bytes: Vec<u8>,
    length: usize,
    outline: Arc<Vec<Token>>,
}

impl Snapshot {
    /// About how many numbers, names and letters it takes to show.
    pub fn size(&self) -> usize {
        self.outline.len() + self.length / 4
    }

    /// Each token with its data, and with the bytes that follow it.
    pub(super) fn tokens(&self) -> impl Iterator<Item = (Token, u128, &[u8])> {
        let mut rest = &self.bytes[..self.length];
        self.outline.iter().map_while(move |&token| {
            let mut data = [0; 16];
            data[..token.width()].copy_from_slice(rest.split_off(..token.width())?);
            let data = u128::from_le_bytes(data);
            let length = if matches!(token, Token::Text | Token::Bytes) { data as usize } else { 0 };
            Some((token, data, rest.split_off(..length)?))
        })
    }
}

/// Takes snapshots of one state after another.
#[derive(Debug, Default)]
pub(crate) struct Camera {
    hash: Hash,
    outline: Arc<Vec<Token>>,
    fingerprint: Option<Fingerprint>,
    /// Whether the last outline was new. The next then probably is too, and is taken at once.
    changing: bool,
}

impl Camera {
    /// A snapshot on its own.
    pub fn once(state: &(impl Serialize + ?Sized)) -> Result<Snapshot, ValueError> {
        let mut snapshot = Snapshot::default();
        Self::default().outline(state, &mut snapshot)?;
        Ok(snapshot)
    }

    /// Overwrites a snapshot with a state, and gives the state's checksum.
    #[inline]
    pub fn take(
        &mut self,
        state: &(impl Serialize + ?Sized),
        snapshot: &mut Snapshot,
    ) -> Result<Checksum, ValueError> {
        if !self.changing {
            let written = write(state, &mut snapshot.bytes, &mut self.hash, Fingerprint::default)?;
            if Some(written.notes) == self.fingerprint {
                snapshot.length = written.length;
                if !Arc::ptr_eq(&snapshot.outline, &self.outline) {
                    snapshot.outline = Arc::clone(&self.outline);
                }
                return Ok(written.checksum);
            }
        }
        self.outline(state, snapshot)
    }

    #[inline(never)]
    fn outline(
        &mut self,
        state: &(impl Serialize + ?Sized),
        snapshot: &mut Snapshot,
    ) -> Result<Checksum, ValueError> {
        let mut spare = Arc::get_mut(&mut snapshot.outline).map(std::mem::take);
        let written = write(state, &mut snapshot.bytes, &mut self.hash, || {
            let mut tokens = spare.take().unwrap_or_default();
            tokens.clear();
            tokens.reserve(self.outline.len());
            (Fingerprint::default(), tokens)
        })?;
        let (fingerprint, tokens) = written.notes;
        self.changing = self.fingerprint.replace(fingerprint) != Some(fingerprint);
        self.outline = Arc::new(tokens);
        (snapshot.length, snapshot.outline) = (written.length, Arc::clone(&self.outline));
        Ok(written.checksum)
    }
}

/// What is kept of the tokens themselves.
trait Notes {
    fn note(&mut self, token: Token);
}

impl Notes for () {
    #[inline(always)]
    fn note(&mut self, _: Token) {}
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

/// A checksum in the making. Each entry of a map or a set is hashed apart, and the hashes are added.
#[derive(Debug, Default)]
struct Hash {
    /// How many bytes are in it so far.
    taken: usize,
    /// The hash of what came before the last map or set at this level.
    before: Option<u64>,
    /// For each map or set that is open: the hash of what came before it, and its entries' sum.
    open: Vec<(u64, u64)>,
}

impl Hash {
    #[inline]
    fn take(&mut self, bytes: &[u8], end: usize) -> u64 {
        let hash = xxh3_64(bytes.get(std::mem::replace(&mut self.taken, end)..end).unwrap_or_default());
        self.before.take().map_or(hash, |before| chain(before, hash))
    }

    fn open(&mut self, bytes: &[u8], end: usize) {
        let before = self.take(bytes, end);
        self.open.push((before, 0));
    }

    fn entry(&mut self, bytes: &[u8], end: usize) {
        let hash = self.take(bytes, end);
        if let Some((_, sum)) = self.open.last_mut() {
            *sum = sum.wrapping_add(hash);
        }
    }

    fn close(&mut self) {
        self.before = self.open.pop().map(|(before, sum)| chain(before, sum));
    }
}

/// Counts on past the end of its buffer and never grows it, which keeps calls out of the loop.
struct Writer<'a, N> {
    bytes: &'a mut [u8],
    end: usize,
    hash: &'a mut Hash,
    notes: N,
}

impl<N: Notes> Sink for Writer<'_, N> {
    #[inline(always)]
    fn put(&mut self, token: Token, mut data: u128) {
        self.notes.note(token);
        match token {
            Token::F32 if (data as u32) << 1 > 0xff00_0000 => data = 0x7fc0_0000,
            Token::F64 if (data as u64) << 1 > 0xffe0 << 48 => data = 0x7ff8 << 48,
            Token::Set | Token::Map => self.hash.open(self.bytes, self.end),
            Token::Entry => self.hash.entry(self.bytes, self.end),
            Token::CloseUnordered => self.hash.close(),
            _ => {}
        }
        self.put_bytes(&data.to_le_bytes()[..token.width()]);
    }

    #[inline(always)]
    fn put_bytes(&mut self, bytes: &[u8]) {
        let start = self.end;
        self.end += bytes.len();
        // In this form the check is one comparison, with a bound that is the same all through a loop.
        if self.bytes.len().checked_sub(bytes.len()).is_some_and(|last| start <= last) {
            self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
        }
    }
}

struct Written<N> {
    checksum: Checksum,
    length: usize,
    notes: N,
}

#[inline]
fn write<N: Notes>(
    state: &(impl Serialize + ?Sized),
    bytes: &mut Vec<u8>,
    hash: &mut Hash,
    mut notes: impl FnMut() -> N,
) -> Result<Written<N>, ValueError> {
    loop {
        (hash.taken, hash.before) = (0, None);
        hash.open.clear();
        let mut writer = Writer { bytes, end: 0, hash, notes: notes() };
        walk(state, &mut writer)?;
        let Writer { end: length, notes, .. } = writer;
        if length <= bytes.len() {
            return Ok(Written { checksum: Checksum(hash.take(bytes, length)), length, notes });
        }
        if length > LARGEST {
            return Err(ValueError::new("it is larger than the limit of 1 GiB"));
        }
        bytes.resize(length + length / 4, 0);
    }
}
