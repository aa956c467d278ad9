//! A state's data as bytes, and their checksum.

use netinput_formats::Checksum;
use netinput_formats::state::StateRules;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::error::ValueError;
use super::tokens::{Sink, Token};
use super::walk::walk;

/// Bytes are gathered in an array whose index is taken modulo this, which needs no bounds check.
/// A struct's fields are then written with no branch between them.
const STAGE: usize = 1 << 14;
/// The array is emptied at the first pause after it holds this many.
const FULL: usize = STAGE / 4;

type Stage = [u8; STAGE + u8::MAX as usize + size_of::<u128>()];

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

/// Works out checksums, keeping its buffers from one to the next.
#[derive(Debug)]
pub struct StateHasher {
    stage: Box<Stage>,
    data: Hashing,
}

impl Default for StateHasher {
    fn default() -> Self {
        Self::new(StateRules::CURRENT)
    }
}

impl StateHasher {
    /// A hasher for a trace with these rules. The default one has those of a new trace.
    pub fn new(rules: StateRules) -> Self {
        Self { stage: Box::new([0; _]), data: Hashing { rules, ..Hashing::default() } }
    }

    /// The checksum of a state.
    #[inline]
    pub fn checksum(&mut self, state: &(impl Serialize + ?Sized)) -> Result<Checksum, ValueError> {
        self.run(state, (), false)
    }

    /// The checksum of a state, whose data goes to `bytes` and whose tokens go to `notes`.
    #[inline]
    pub(super) fn write<N: Notes>(
        &mut self,
        state: &(impl Serialize + ?Sized),
        bytes: &mut Vec<u8>,
        notes: N,
    ) -> Result<Checksum, ValueError> {
        std::mem::swap(bytes, &mut self.data.bytes);
        let written = self.run(state, notes, true);
        std::mem::swap(bytes, &mut self.data.bytes);
        written
    }

    #[inline(always)]
    fn run<N: Notes>(
        &mut self,
        state: &(impl Serialize + ?Sized),
        notes: N,
        keep: bool,
    ) -> Result<Checksum, ValueError> {
        let Self { stage, data } = self;
        data.bytes.clear();
        data.open.clear();
        data.hashed = 0;
        data.before = None;
        data.overrun = false;
        let mut writer = Writer { stage, staged: 0, run: 0, data, notes };
        walk(state, &mut writer)?;
        let staged = writer.take_staged();
        writer.notes.finish();
        let hash = match stage.get(..staged).filter(|_| data.bytes.is_empty() && data.before.is_none()) {
            // A small state is hashed where it is.
            Some(all) if staged <= STAGE => {
                data.bytes.extend_from_slice(if keep { all } else { &[] });
                xxh3_64(all)
            }
            _ => data.take(stage, staged),
        };
        match data.overrun {
            false => Ok(Checksum(hash)),
            true => Err(ValueError::new("its structs are nested too deep")),
        }
    }
}

/// What is kept of the tokens themselves.
pub(super) trait Notes {
    fn note(&mut self, token: Token);

    /// Marks the place between two items of a list or a table.
    fn cut(&mut self);

    /// Follows the last token.
    fn finish(self);
}

impl Notes for () {
    #[inline(always)]
    fn note(&mut self, _: Token) {}

    #[inline(always)]
    fn cut(&mut self) {}

    #[inline(always)]
    fn finish(self) {}
}

/// The bytes so far, and their hash. Each entry of a hash table is hashed apart, and those
/// hashes are added, so their order does not count.
#[derive(Debug, Default)]
struct Hashing {
    rules: StateRules,
    bytes: Vec<u8>,
    /// How many of the bytes are hashed.
    hashed: usize,
    /// The hash of everything at this level up to the end of its last hash table.
    before: Option<u64>,
    /// For each hash table that is open: the hash of what came before it, and its entries' sum.
    open: Vec<(u64, u64)>,
    /// Whether the stage was ever filled with no pause, which takes dozens of wide nested structs.
    overrun: bool,
}

impl Hashing {
    #[cold]
    fn add(&mut self, stage: &Stage, staged: usize) {
        self.overrun |= staged > STAGE;
        self.bytes.extend_from_slice(&stage[..staged.min(STAGE)]);
    }

    /// The hash of everything since the start of this level or entry.
    fn take(&mut self, stage: &Stage, staged: usize) -> u64 {
        self.add(stage, staged);
        let hash = xxh3_64(&self.bytes[std::mem::replace(&mut self.hashed, self.bytes.len())..]);
        self.before.take().map_or(hash, |before| chain(before, hash))
    }

    fn open(&mut self, stage: &Stage, staged: usize) {
        let before = self.take(stage, staged);
        self.open.push((before, 0));
    }

    fn entry(&mut self, stage: &Stage, staged: usize) {
        let hash = self.take(stage, staged);
        if let Some((_, sum)) = self.open.last_mut() {
            *sum = sum.wrapping_add(hash);
        }
    }

    fn close(&mut self) {
        self.before = self.open.pop().map(|(before, sum)| chain(before, sum));
    }
}

/// The sink that gathers a state's data.
struct Writer<'a, N> {
    stage: &'a mut Stage,
    /// How many bytes the stage held at the last pause or the start of the last struct.
    staged: usize,
    /// How many bytes have been staged since. The compiler knows it for each field, and so writes
    /// neighbouring fields together.
    run: u8,
    data: &'a mut Hashing,
    notes: N,
}

impl<N> Writer<'_, N> {
    #[inline(always)]
    fn end_run(&mut self) {
        self.staged += usize::from(std::mem::take(&mut self.run));
    }

    #[inline(always)]
    fn take_staged(&mut self) -> usize {
        self.end_run();
        std::mem::take(&mut self.staged)
    }
}

impl<N: Notes> Sink for Writer<'_, N> {
    #[inline(always)]
    fn put(&mut self, token: Token, mut data: u128) {
        self.notes.note(token);
        match token {
            // Every NaN becomes the same one. Testing the bits keeps them out of the float registers.
            Token::F32 if (data as u32) << 1 > 0xff00_0000 => data = 0x7fc0_0000,
            Token::F64 if (data as u64) << 1 > 0xffe0 << 48 => data = 0x7ff8 << 48,
            Token::Set | Token::Map | Token::Entry => {
                let staged = self.take_staged();
                let hash = if token == Token::Entry { Hashing::entry } else { Hashing::open };
                hash(self.data, self.stage, staged);
                self.notes.cut();
            }
            Token::Struct | Token::Tuple => self.end_run(),
            Token::CloseUnordered => self.data.close(),
            Token::Close | Token::Some | Token::Variant(_) => self.pause(),
            _ => {}
        }
        let width = token.width();
        let start = self.staged % STAGE + usize::from(self.run);
        self.stage[start..start + width].copy_from_slice(&data.to_le_bytes()[..width]);
        self.run += width as u8;
    }

    #[inline(always)]
    fn rules(&self) -> StateRules {
        self.data.rules
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        let staged = self.take_staged();
        self.data.add(self.stage, staged);
        self.data.bytes.extend_from_slice(bytes);
    }

    #[inline(always)]
    fn item(&mut self) {
        self.pause();
        self.notes.cut();
    }

    #[inline(always)]
    fn pause(&mut self) {
        self.end_run();
        if self.staged >= FULL {
            self.data.add(self.stage, std::mem::take(&mut self.staged));
        }
    }
}
