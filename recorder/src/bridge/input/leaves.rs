//! The words that one value of an input type has, each with its path.

use netinput_formats::input::{Kind, Word};
use netinput_formats::state::StateRules;
use serde::Serialize;

use super::error::InputError;
use crate::bridge::snapshot::Snapshot;
use crate::bridge::tokens::Token;

/// The name of an input that is not a struct.
pub(super) const WHOLE_INPUT: &str = "input";

/// One word of a value.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub path: String,
    pub kind: LeafKind,
    pub word: Word,
    /// How many of the leaves after it belong to its case's data.
    pub data_length: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum LeafKind {
    Scalar(Kind),
    /// An `Option`, with the name of its case. The names are those of a part's forms in a log.
    Option(String),
    /// A field that was left out. It counts as `None` if the type reads an `Option` there.
    Skipped,
    /// An enum's member that has no data.
    Member(&'static str),
    /// An enum's member that has data.
    Variant(&'static str),
}

impl Leaf {
    pub fn is_option(&self) -> bool {
        matches!(self.kind, LeafKind::Option(_) | LeafKind::Skipped)
    }

    /// The name of the `Option`'s case or of the enum's member.
    pub fn case_name(&self) -> Option<&str> {
        match &self.kind {
            LeafKind::Scalar(_) => None,
            LeafKind::Option(name) => Some(name),
            LeafKind::Skipped => Some(NONE),
            LeafKind::Member(name) | LeafKind::Variant(name) => Some(name),
        }
    }
}

const NONE: &str = "null";

/// One value of an input type, flattened.
#[derive(Default)]
pub(super) struct Sample {
    pub leaves: Vec<Leaf>,
    /// The path of each leaf and of each unit, in order, to say where reading stopped.
    pub places: Vec<String>,
}

impl Sample {
    pub fn of(input: &impl Serialize) -> Result<Self, InputError> {
        let snapshot = Snapshot::of(input, StateRules::CURRENT)?;
        let tokens: Vec<_> = snapshot.tokens().map(|(token, data, _)| (token, data)).collect();
        let mut sample = Self::default();
        sample.add_value(&mut &tokens[..], "", 1)?;
        Ok(sample)
    }

    /// Adds the value that `tokens` start with, and returns the name of its form. An `Option` here
    /// gets `question_marks` after its name, which is one more for each `Option` directly around it.
    fn add_value(
        &mut self,
        tokens: &mut &[(Token, u128)],
        path: &str,
        question_marks: usize,
    ) -> Result<String, InputError> {
        let name = if path.is_empty() { WHOLE_INPUT } else { path };
        let refuse = |why| Err(InputError::unsupported(name, why));
        let Some(&(token, data)) = tokens.split_off_first() else { return refuse("it writes nothing") };
        let first = self.leaves.len();
        match token {
            Token::Bool => self.add(name, LeafKind::Scalar(Kind::Bool), data),
            Token::Int(16) | Token::UInt(16) => {
                let high = if token == Token::Int(16) { Kind::Int(64) } else { Kind::UInt(64) };
                self.add(&format!("{name}.low"), LeafKind::Scalar(Kind::UInt(64)), data);
                self.add(&format!("{name}.high"), LeafKind::Scalar(high), data >> 64);
            }
            Token::Int(bytes) => self.add(name, LeafKind::Scalar(Kind::Int(8 * bytes)), data),
            Token::UInt(bytes) => self.add(name, LeafKind::Scalar(Kind::UInt(8 * bytes)), data),
            Token::F32 => self.add(name, LeafKind::Scalar(Kind::F32), data),
            Token::F64 => self.add(name, LeafKind::Scalar(Kind::F64), data),
            Token::Char => self.add(name, LeafKind::Scalar(Kind::UInt(21)), data),
            Token::Unit => self.places.push(name.into()),
            Token::Member(member) => self.add(name, LeafKind::Member(member), data),
            Token::Variant(member) => {
                self.add(name, LeafKind::Variant(member), data);
                self.add_value(tokens, &format!("{name}.{member}"), 1)?;
                self.leaves[first].data_length = self.leaves.len() - first - 1;
            }
            Token::None | Token::Some => {
                self.add(
                    &format!("{name}{}", "?".repeat(question_marks)),
                    LeafKind::Option(NONE.into()),
                    data,
                );
                if token == Token::Some {
                    let form = self.add_value(tokens, name, question_marks + 1)?;
                    self.leaves[first].kind = LeafKind::Option(form);
                    self.leaves[first].data_length = self.leaves.len() - first - 1;
                }
            }
            Token::Struct => return self.add_fields(tokens, path).map(|()| "object".into()),
            Token::Tuple => return self.add_items(tokens, name).map(|length| format!("list of {length}")),
            Token::Text => return refuse("it is text, or the tag of an internally tagged enum"),
            Token::Map | Token::OrderedMap => return refuse("it is a map, or has a flattened field"),
            _ => return refuse("its length is not fixed"),
        }
        Ok("present".into())
    }

    fn add_fields(&mut self, tokens: &mut &[(Token, u128)], parent: &str) -> Result<(), InputError> {
        let path = |key: &str| if parent.is_empty() { key.into() } else { format!("{parent}.{key}") };
        loop {
            match tokens.split_off_first() {
                Some((Token::Key(key), _)) => drop(self.add_value(tokens, &path(key), 1)?),
                Some((Token::Skipped(key), _)) => self.add(&format!("{}?", path(key)), LeafKind::Skipped, 0),
                _ => return Ok(()),
            }
        }
    }

    /// Adds the items of a tuple or an array, and returns how many it has.
    fn add_items(&mut self, tokens: &mut &[(Token, u128)], parent: &str) -> Result<usize, InputError> {
        let mut length = 0;
        while tokens.first().is_some_and(|(token, _)| *token != Token::Close) {
            self.add_value(tokens, &format!("{parent}[{length}]"), 1)?;
            length += 1;
        }
        tokens.split_off_first();
        Ok(length)
    }

    fn add(&mut self, path: &str, kind: LeafKind, data: u128) {
        self.places.push(path.trim_end_matches('?').into());
        self.leaves.push(Leaf { path: path.into(), kind, word: Word(data as u64), data_length: 0 });
    }
}
