//! The way through an input's fields, which passes over the cases that the input is not.

use netinput_formats::input::Word;

/// Which field comes after this one.
#[derive(Clone, Debug)]
pub(super) enum Step {
    /// A scalar, or an enum without data.
    Scalar(usize),
    /// The next field for `None`, and for `Some`.
    Option([usize; 2]),
    /// The next field for each member of an enum with data.
    Enum(Vec<usize>),
}

impl Step {
    /// The next field, when this one holds `word`. None if the word is none of its cases.
    #[inline]
    pub fn next(&self, word: Word) -> Option<usize> {
        let case = usize::try_from(word.0).unwrap_or(usize::MAX);
        match self {
            Self::Scalar(next) => Some(*next),
            Self::Option(cases) => cases.get(case).copied(),
            Self::Enum(cases) => cases.get(case).copied(),
        }
    }

    /// Makes every way to the field `from` lead to the field `to`.
    pub fn redirect(&mut self, from: usize, to: usize) {
        let targets = match self {
            Self::Scalar(next) => std::slice::from_mut(next),
            Self::Option(cases) => cases,
            Self::Enum(cases) => &mut cases[..],
        };
        targets.iter_mut().filter(|target| **target == from).for_each(|target| *target = to);
    }
}
