//! A game's value as a tree that keeps all that serde said of it. Both kinds of `Value` are made
//! from it: a state to show, and a value to give back.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::{Value, limits};

use super::error::ValueError;
use super::tokens::{Token, UNCOUNTED};

pub(super) enum Tree {
    /// A scalar, text, `None`, a unit, or an enum's member that has no data.
    Leaf(Value),
    Bytes(Vec<u8>),
    Some(Box<Tree>),
    /// A struct's fields, or the name of an enum's member with its data.
    Fields(Vec<(Arc<str>, Tree)>),
    List(Vec<Tree>),
    /// The items of a hash set, in no particular order.
    Set(Vec<Tree>),
    Map(MapKind, Vec<(Tree, Tree)>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapKind {
    HashTable,
    Ordered,
    /// An ordered map that did not give its length, which is how serde shows a struct that has a
    /// flattened field.
    Flattened,
}

impl Tree {
    /// The value that a snapshot's tokens spell.
    pub fn read<'a>(tokens: impl Iterator<Item = (Token, u128, &'a [u8])>) -> Result<Self, ValueError> {
        TreeReader { tokens, names: HashMap::new() }.value(0)
    }
}

struct TreeReader<T> {
    tokens: T,
    /// Every field's name so far, which all of its uses share.
    names: HashMap<&'static str, Arc<str>>,
}

impl<'a, T: Iterator<Item = (Token, u128, &'a [u8])>> TreeReader<T> {
    /// The next value, or None where its list or map ends.
    fn next(&mut self, depth: usize) -> Result<Option<Tree>, ValueError> {
        if depth > limits::NESTING {
            return Err(ValueError::too_deep());
        }
        let found = self.tokens.find(|(token, ..)| !matches!(token, Token::Entry | Token::More));
        let Some((token, data, bytes)) = found else { return Ok(None) };
        Ok(Some(match token {
            Token::Unit | Token::None => Tree::Leaf(Value::Null),
            Token::Bool => Tree::Leaf(Value::Bool(data != 0)),
            Token::Int(_) => Tree::Leaf(data.cast_signed().into()),
            Token::UInt(_) => Tree::Leaf(data.into()),
            Token::F32 => Tree::Leaf(f32::from_bits(data as u32).into()),
            Token::F64 => Tree::Leaf(f64::from_bits(data as u64).into()),
            Token::Char => Tree::Leaf(String::from_iter(char::from_u32(data as u32)).into()),
            Token::Text => Tree::Leaf(String::from_utf8_lossy(bytes).into_owned().into()),
            Token::Bytes => Tree::Bytes(bytes.to_vec()),
            Token::Member(name) => Tree::Leaf(name.into()),
            Token::Variant(name) => Tree::Fields(vec![self.field(name, depth)?]),
            Token::Some => Tree::Some(Box::new(self.value(depth + 1)?)),
            Token::Struct => Tree::Fields(self.fields(depth)?),
            Token::Tuple | Token::List => Tree::List(self.items(depth + 1)?),
            Token::Set => Tree::Set(self.items(depth + 1)?),
            Token::Map => self.map(MapKind::HashTable, depth)?,
            Token::OrderedMap if data == UNCOUNTED => self.map(MapKind::Flattened, depth)?,
            Token::OrderedMap => self.map(MapKind::Ordered, depth)?,
            Token::Close | Token::CloseUnordered => return Ok(None),
            Token::Key(_) | Token::Skipped(_) | Token::Entry | Token::More => return Ok(None),
        }))
    }

    fn value(&mut self, depth: usize) -> Result<Tree, ValueError> {
        Ok(self.next(depth)?.unwrap_or(Tree::Leaf(Value::Null)))
    }

    fn field(&mut self, name: &'static str, depth: usize) -> Result<(Arc<str>, Tree), ValueError> {
        let value = self.value(depth + 1)?;
        Ok((Arc::clone(self.names.entry(name).or_insert_with(|| name.into())), value))
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<(Arc<str>, Tree)>, ValueError> {
        let mut fields = Vec::new();
        loop {
            match self.tokens.next() {
                Some((Token::Key(name), ..)) => fields.push(self.field(name, depth)?),
                Some((Token::Skipped(_), ..)) => {}
                _ => return Ok(fields),
            }
        }
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Tree>, ValueError> {
        std::iter::from_fn(|| self.next(depth).transpose()).collect()
    }

    fn map(&mut self, kind: MapKind, depth: usize) -> Result<Tree, ValueError> {
        // A map may be shown as a list of pairs, which is two levels.
        let mut items = self.items(depth + 2)?.into_iter();
        Ok(Tree::Map(kind, std::iter::from_fn(|| items.next().zip(items.next())).collect()))
    }
}
