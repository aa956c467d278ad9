//! An input as words, and back.

use netinput_formats::input::{Field, Word};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::discover::discover;
use super::error::InputError;
use super::reader::{AllWords, ChosenWords, Reader};
use super::steps::Step;
use super::writer::{visit_all_words, write_chosen_words};
use crate::bridge::error::ValueError;

/// What one player sends for one tick. Its `Default` gives each field's default.
///
/// It is made of bools, integers, floats, arrays, tuples, structs, `Option`s and enums.
pub trait InputType: Serialize + DeserializeOwned + Default {}

impl<T: Serialize + DeserializeOwned + Default> InputType for T {}

/// Where each part of an input type lies among the words of its [schema](super::InputRules::schema).
#[derive(Clone, Debug)]
pub struct InputLayout {
    pub(super) fields: Vec<Field>,
    steps: Vec<Step>,
    /// Whether the type has an `Option` or an enum with data. Without, every input has every field.
    has_cases: bool,
    /// Room for the words of an input that has cases.
    scratch: Vec<Word>,
}

impl InputLayout {
    /// Lays out an input type.
    ///
    /// # Errors
    ///
    /// If a field has no fixed size, or is not read as it is written. The error names the field.
    pub fn of<I: InputType>() -> Result<Self, InputError> {
        let (fields, steps) = discover::<I>()?;
        let has_cases = steps.iter().any(|step| !matches!(step, Step::Scalar(_)));
        Ok(Self { scratch: vec![Word(0); fields.len()], fields, steps, has_cases })
    }

    /// The layout of an input that serializes as a tuple of one word for each of these fields.
    pub(crate) fn of_words(fields: &[Field]) -> Self {
        Self { fields: fields.into(), steps: Vec::new(), has_cases: false, scratch: Vec::new() }
    }

    /// Writes an input into one word for each field.
    #[inline]
    pub fn write(&self, input: &impl Serialize, words: &mut [Word]) -> Result<(), ValueError> {
        match self.has_cases {
            true => write_chosen_words(input, &self.fields, &self.steps, words),
            false => visit_all_words(input, words, |_, place, word| *place = word),
        }
    }

    /// The input that [`write`](Self::write) made these words of.
    #[inline]
    pub fn read<I: DeserializeOwned>(&self, words: &[Word]) -> Result<I, ValueError> {
        match self.has_cases {
            true => I::deserialize(&mut Reader(ChosenWords::new(words, &self.steps))),
            false => I::deserialize(&mut Reader(AllWords::new(words))),
        }
    }

    /// Visits each of an input's words in order, with its index and its place in `words`.
    #[inline]
    pub(crate) fn for_each_word(
        &mut self,
        input: &impl Serialize,
        words: &mut [Word],
        mut visit: impl FnMut(usize, &mut Word, Word),
    ) -> Result<(), ValueError> {
        if !self.has_cases {
            return visit_all_words(input, words, visit);
        }
        write_chosen_words(input, &self.fields, &self.steps, &mut self.scratch)?;
        for (index, (place, &word)) in words.iter_mut().zip(&self.scratch).enumerate() {
            visit(index, place, word);
        }
        Ok(())
    }

    /// Whether a field says which case an `Option` or an enum with data is.
    pub(super) fn picks_case(&self, field: usize) -> bool {
        !matches!(self.steps[field], Step::Scalar(_))
    }
}
