//! Making a value of an input type with one `Option` or enum in a chosen case.
//!
//! Serde cannot list a type's cases, nor say what data they have. So the type is asked to read
//! itself from words that pick the case, and is given zeros for as long as it reads that case's data.

use netinput_formats::input::Word;
use serde::de::DeserializeOwned;

use super::reader::{Read, Reader, WordSource};
use crate::bridge::error::ValueError;

/// `Option`s and enums inside one another. Only a type that contains itself has more.
const MOST_NESTED_CASES: usize = 32;

/// Words for a type to read, and a record of how it read them.
#[derive(Default)]
pub(super) struct Probe {
    /// The words before the case's data. The last of them picks the case.
    before: Vec<Word>,
    /// What is made up for the case's data.
    data: Vec<Word>,
    /// The words after the case's data.
    after: Vec<Word>,
    pub progress: Progress,
}

/// How far one attempt to read has come.
#[derive(Default)]
pub(super) struct Progress {
    /// What each word was read as.
    pub reads: Vec<Read>,
    /// How many units were read.
    pub units: usize,
    /// The position after the case's data, once that has been read.
    data_end: Option<usize>,
    case_exists: bool,
    depth: usize,
}

impl Probe {
    pub fn new(before: Vec<Word>, after: Vec<Word>) -> Self {
        Self { before, after, ..Self::default() }
    }

    /// Reads a value from the words as they are, with no case chosen.
    pub fn read_whole<I: DeserializeOwned>(&mut self) -> Result<I, ValueError> {
        self.progress.data_end = Some(self.before.len());
        I::deserialize(&mut Reader(self))
    }

    /// Reads a value in the chosen case. None if the type has no such case.
    pub fn read_case<I: DeserializeOwned>(&mut self) -> Result<Option<I>, ValueError> {
        loop {
            self.progress = Progress::default();
            let error = match I::deserialize(&mut Reader(&mut *self)) {
                Ok(input) => return Ok(Some(input)),
                Err(error) => error,
            };
            let Progress { reads, case_exists, .. } = &self.progress;
            if reads.len() == self.before.len() && !case_exists {
                return Ok(None);
            }
            // A type such as `NonZeroU8` refuses a zero, and is given a one.
            let last =
                reads.len().checked_sub(self.before.len() + 1).and_then(|last| self.data.get_mut(last));
            match last {
                Some(word @ Word(0)) if reads.last() == Some(&Read::Scalar) => *word = Word(1),
                _ => return Err(error),
            }
        }
    }
}

impl WordSource for &mut Probe {
    fn word(&mut self, read: Read) -> Result<Word, ValueError> {
        let position = self.progress.reads.len();
        let word = match (position.checked_sub(self.before.len()), self.progress.data_end) {
            (None, _) => self.before[position],
            (Some(index), None) => {
                self.data.resize(self.data.len().max(index + 1), Word(0));
                self.data[index]
            }
            (Some(_), Some(end)) => *self.after.get(position - end).ok_or_else(ValueError::reads_too_much)?,
        };
        self.progress.reads.push(read);
        // An enum that is read as a number has no data.
        if read == Read::Scalar && position + 1 == self.before.len() {
            self.progress.data_end.get_or_insert(position + 1);
        }
        Ok(word)
    }

    fn unit(&mut self) {
        self.progress.units += 1;
    }

    fn open_case(&mut self) -> Result<usize, ValueError> {
        let start = self.progress.reads.len();
        self.progress.case_exists |= start == self.before.len();
        self.progress.depth += 1;
        if self.progress.depth > MOST_NESTED_CASES {
            Err(ValueError::new("it contains itself"))
        } else {
            Ok(start)
        }
    }

    fn close_case(&mut self, start: usize) {
        self.progress.depth -= 1;
        if start == self.before.len() {
            self.progress.data_end.get_or_insert(self.progress.reads.len());
        }
    }
}
