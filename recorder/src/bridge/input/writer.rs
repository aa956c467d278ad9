//! Taking an input's words from its tokens.

use netinput_formats::input::{Field, Word};
use serde::Serialize;

use super::steps::Step;
use crate::bridge::error::ValueError;
use crate::bridge::tokens::{Sink, Token};
use crate::bridge::walk::walk;

/// Visits each word of an input that has no cases, with its index and its place in `words`.
#[inline]
pub(super) fn visit_all_words(
    input: &impl Serialize,
    words: &mut [Word],
    visit: impl FnMut(usize, &mut Word, Word),
) -> Result<(), ValueError> {
    let mut sink = EveryField { words, count: 0, fits: true, visit };
    walk(input, &mut sink)?;
    if sink.fits && sink.count == sink.words.len() { Ok(()) } else { Err(other_fields()) }
}

/// Writes an input that has cases. The fields of the cases that it is not get their defaults.
pub(super) fn write_chosen_words(
    input: &impl Serialize,
    fields: &[Field],
    steps: &[Step],
    words: &mut [Word],
) -> Result<(), ValueError> {
    for (word, field) in words.iter_mut().zip(fields) {
        *word = field.default;
    }
    let mut sink = ChosenFields { words, steps, next: Some(0) };
    walk(input, &mut sink)?;
    if sink.next == Some(steps.len()) { Ok(()) } else { Err(other_fields()) }
}

#[cold]
fn other_fields() -> ValueError {
    ValueError::new("it does not have the fields that its type had when the recording began")
}

/// Gives the words of a scalar or of an enum's member without data. False for any token that an
/// input without cases cannot have.
#[inline(always)]
fn scalar_words(token: Token, data: u128, mut put: impl FnMut(Word)) -> bool {
    match token {
        Token::Int(16) | Token::UInt(16) => {
            put(Word(data as u64));
            put(Word((data >> 64) as u64));
        }
        Token::Bool | Token::Int(_) | Token::UInt(_) | Token::F32 | Token::F64 => put(Word(data as u64)),
        Token::Char | Token::Member(_) => put(Word(data as u64)),
        Token::Unit | Token::Struct | Token::Key(_) | Token::Tuple | Token::Close => {}
        _ => return false,
    }
    true
}

struct EveryField<'a, F> {
    words: &'a mut [Word],
    count: usize,
    /// Whether every token so far is one that such an input can have.
    fits: bool,
    visit: F,
}

impl<F: FnMut(usize, &mut Word, Word)> Sink for EveryField<'_, F> {
    #[inline(always)]
    fn put(&mut self, token: Token, data: u128) {
        self.fits &= scalar_words(
            token,
            data,
            #[inline(always)]
            |word| {
                if let Some(place) = self.words.get_mut(self.count) {
                    (self.visit)(self.count, place, word);
                }
                self.count += 1;
            },
        );
    }

    fn put_bytes(&mut self, _: &[u8]) {}
}

struct ChosenFields<'a> {
    words: &'a mut [Word],
    steps: &'a [Step],
    /// The field that the next word is for. None once a token has not fitted.
    next: Option<usize>,
}

impl ChosenFields<'_> {
    #[inline]
    fn word(&mut self, word: Word, fits: impl Fn(&Step) -> bool) {
        self.next = self.next.and_then(|field| {
            *self.words.get_mut(field)? = word;
            self.steps.get(field).filter(|step| fits(step))?.next(word)
        });
    }
}

impl Sink for ChosenFields<'_> {
    #[inline(always)]
    fn put(&mut self, token: Token, data: u128) {
        let word = Word(data as u64);
        match token {
            Token::None | Token::Some | Token::Skipped(_) => {
                self.word(word, |step| matches!(step, Step::Option(_)));
            }
            Token::Member(_) | Token::Variant(_) => self.word(word, |step| !matches!(step, Step::Option(_))),
            _ => {
                if !scalar_words(token, data, |word| self.word(word, |step| matches!(step, Step::Scalar(_))))
                {
                    self.next = None;
                }
            }
        }
    }

    fn put_bytes(&mut self, _: &[u8]) {}
}
