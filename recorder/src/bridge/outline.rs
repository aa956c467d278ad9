//! A state's outline in a few numbers, however many items its lists have.
//!
//! The tokens are cut into pieces, one for each item of a list or a table. A piece goes by a hash of
//! its tokens, and like items in a row make one run. The tokens themselves are gathered only when a
//! piece is met for the first time.

use nohash_hasher::{IntMap, IntSet};

use super::hasher::Notes;
use super::tokens::Token;

/// Unused pieces are forgotten once all have this many tokens, and twice as many as were last kept.
const MOST_TOKENS: usize = 1 << 18;

/// One piece, some times over.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    piece: u64,
    count: usize,
}

/// The tokens of each piece that has been met.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    by_hash: IntMap<u64, Box<[Token]>>,
    tokens: usize,
    last_kept: usize,
}

impl Pieces {
    /// How many tokens an outline has, unless one of its pieces is new.
    #[inline]
    pub fn length_of(&self, outline: &[Run]) -> Option<usize> {
        outline.iter().map(|run| Some(self.by_hash.get(&run.piece)?.len() * run.count)).sum()
    }

    /// Every token of an outline.
    pub fn spell_out(&self, outline: &[Run]) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(self.length_of(outline).unwrap_or_default());
        for run in outline {
            (0..run.count).for_each(|_| tokens.extend_from_slice(&self.by_hash[&run.piece]));
        }
        tokens
    }

    /// Whether it is time to [`keep_only`](Self::keep_only) some.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.tokens > MOST_TOKENS.max(2 * self.last_kept)
    }

    /// Forgets every piece that none of these runs has.
    pub fn keep_only<'a>(&mut self, runs: impl Iterator<Item = &'a Run>) {
        let used: IntSet<u64> = runs.map(|run| run.piece).collect();
        self.by_hash.retain(|piece, _| used.contains(piece));
        self.tokens = self.by_hash.values().map(|tokens| tokens.len()).sum();
        self.last_kept = self.tokens;
    }
}

/// Writes an outline.
pub(super) struct Outliner<'a> {
    /// The hash of the piece so far. It is linear, so the compiler folds a whole struct's into one step.
    piece: u64,
    last: Run,
    outline: &'a mut Vec<Run>,
}

impl<'a> Outliner<'a> {
    #[inline(always)]
    pub fn new(outline: &'a mut Vec<Run>) -> Self {
        outline.clear();
        Self { piece: 0, last: Run::default(), outline }
    }
}

impl Notes for Outliner<'_> {
    #[inline(always)]
    fn note(&mut self, token: Token) {
        self.piece = self.piece.wrapping_mul(ODD).wrapping_add(code_of(token));
    }

    #[inline(always)]
    fn cut(&mut self) {
        let piece = std::mem::take(&mut self.piece);
        if piece == self.last.piece {
            self.last.count += 1;
        } else {
            end_run(self.outline, std::mem::replace(&mut self.last, Run { piece, count: 1 }));
        }
    }

    #[inline(always)]
    fn finish(mut self) {
        self.cut();
        end_run(self.outline, self.last);
    }
}

#[inline(never)]
fn end_run(outline: &mut Vec<Run>, run: Run) {
    if run.count > 0 {
        outline.push(run);
    }
}

/// Writes an outline, and adds its new pieces to those that are known.
pub(super) struct Learner<'a> {
    outliner: Outliner<'a>,
    tokens: Vec<Token>,
    pieces: &'a mut Pieces,
}

impl<'a> Learner<'a> {
    pub fn new(outline: &'a mut Vec<Run>, pieces: &'a mut Pieces) -> Self {
        Self { outliner: Outliner::new(outline), tokens: Vec::new(), pieces }
    }

    fn learn(&mut self) {
        self.pieces.by_hash.entry(self.outliner.piece).or_insert_with(|| {
            self.pieces.tokens += self.tokens.len();
            self.tokens.as_slice().into()
        });
        self.tokens.clear();
    }
}

impl Notes for Learner<'_> {
    #[inline(always)]
    fn note(&mut self, token: Token) {
        self.outliner.note(token);
        self.tokens.push(token);
    }

    fn cut(&mut self) {
        self.learn();
        self.outliner.cut();
    }

    fn finish(mut self) {
        self.learn();
        self.outliner.finish();
    }
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn code_of(token: Token) -> u64 {
    let mix = |code: u64, next: u64| (code ^ next).wrapping_mul(ODD).rotate_left(29);
    // An optimiser works out a name's hash as it compiles. Without one, the name's address is far quicker.
    let named = |kind: u64, name: &'static str| match cfg!(debug_assertions) {
        true => mix(mix(kind, name.as_ptr().addr() as u64), name.len() as u64),
        false => name.bytes().fold(kind, |code, byte| mix(code, byte.into())),
    };
    match token {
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
    }
}
