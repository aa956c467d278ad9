//! Telling a key that an engine added from one of ours that is misspelt.

use std::borrow::Cow;
use std::collections::HashMap;

use super::JsonError;
use crate::text;

/// How many different extra keys are checked for a misspelling.
const MOST_EXTRA_KEYS: usize = 1024;
/// The length past which a key is not remembered whole. No misspelling of ours is so long.
const LONGEST_KEY: usize = 64;

/// How many extra keys are told of.
const NOTED_KEYS: usize = 16;

/// The keys of one line.
pub(super) struct KeySet<'a> {
    known: &'static [&'static str],
    /// A bit for each of `known` that the line has.
    given: u32,
    extra: Vec<Cow<'a, str>>,
}

impl<'a> KeySet<'a> {
    pub fn new(known: &'static [&'static str]) -> Self {
        Self { known, given: 0, extra: Vec::new() }
    }

    /// Adds a key, and gives it back if it is known.
    #[inline]
    pub fn add(&mut self, key: Cow<'a, str>) -> Result<Option<&'static str>, JsonError> {
        let Some(index) = self.known.iter().position(|known| *known == key) else {
            self.extra.push(key);
            return Ok(None);
        };
        if self.given >> index & 1 == 1 {
            return Err(JsonError::unfit(format_args!("it has `{key}` twice")));
        }
        self.given |= 1 << index;
        Ok(Some(self.known[index]))
    }

    pub fn has(&self, key: &str) -> bool {
        self.known.iter().position(|known| *known == key).is_some_and(|index| self.given >> index & 1 == 1)
    }

    pub fn has_extra(&self, key: &str) -> bool {
        self.extra.iter().any(|extra| extra == key)
    }

    pub fn has_none_known(&self) -> bool {
        self.given == 0
    }

    pub fn count(&self) -> usize {
        self.given.count_ones() as usize + self.extra.len()
    }
}

/// The keys of a log that are none of ours.
#[derive(Default)]
pub(super) struct ExtraKeys {
    /// For the header's keys and for those of later lines, the known key that each looks like.
    nearest: HashMap<&'static str, HashMap<String, Option<&'static str>>>,
    passed_over: Vec<String>,
}

impl ExtraKeys {
    pub fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    /// Whether a line has keys, and each looks like a known one.
    pub fn are_all_misspelt(&mut self, keys: &KeySet<'_>) -> bool {
        !keys.extra.is_empty() && keys.extra.iter().all(|key| self.nearest(key, keys.known).is_some())
    }

    /// Refuses an extra key that looks like a known one which the line lacks, and notes the others.
    pub fn check(&mut self, keys: &KeySet<'_>) -> Result<(), JsonError> {
        for key in &keys.extra {
            if let Some(meant) = self.nearest(key, keys.known).filter(|meant| !keys.has(meant)) {
                return Err(JsonError::unfit(format_args!(
                    "there is no key `{key}` (did you mean `{meant}`?)"
                )));
            }
        }
        for key in keys.extra.iter().map(|key| &key[..key.floor_char_boundary(LONGEST_KEY)]) {
            if self.passed_over.len() < NOTED_KEYS && !self.passed_over.iter().any(|known| known == key) {
                self.passed_over.push(key.into());
            }
        }
        Ok(())
    }

    fn nearest(&mut self, key: &str, known: &'static [&'static str]) -> Option<&'static str> {
        let remembered = self.nearest.entry(known[0]).or_default();
        if let Some(&nearest) = remembered.get(key) {
            return nearest;
        } else if key.len() > LONGEST_KEY || remembered.len() >= MOST_EXTRA_KEYS {
            return None;
        }
        // Every key of two letters is one slip from `os`.
        let candidates =
            known.iter().copied().filter(|known| known.len() > 2 || known.eq_ignore_ascii_case(key));
        let nearest = text::nearest(key, candidates);
        remembered.insert(key.into(), nearest);
        nearest
    }
}
