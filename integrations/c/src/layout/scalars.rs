//! An input or a set-up as a flat list of named numbers, which can be put back into memory.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use netinput_formats::Value;
use netinput_formats::input::{Field, Kind, Word};
use serde::ser::{Serialize, SerializeTuple, Serializer};

use super::shape::{Form, Shape, read_word, write_uint};
use crate::memory::Memory;

/// Every number of a type, by its path.
#[derive(Default)]
pub struct Scalars {
    /// The type's size in bytes.
    pub size: usize,
    pub fields: Vec<Field>,
    /// Where each field is in the type.
    places: Vec<Range<usize>>,
}

impl Scalars {
    /// Flattens a type of up to `most` numbers. One that is not a struct goes by `name`.
    pub fn new(shape: &Shape, name: &str, most: usize) -> Result<Self> {
        let mut scalars = Self { size: shape.size, ..Self::default() };
        let path = if matches!(shape.form, Form::Struct(_)) { "" } else { name };
        scalars.add(shape, path, 0, most)?;
        Ok(scalars)
    }

    /// The words that some memory holds, in the form that the recorder takes.
    #[inline]
    pub fn words<'a>(&'a self, memory: Memory<'a>) -> impl Serialize + 'a {
        Words { scalars: self, memory }
    }

    /// Puts each field's word in its place.
    pub fn write(&self, words: &[Word], memory: &mut [u8]) {
        for (place, word) in self.places.iter().zip(words) {
            write_uint(&mut memory[place.clone()], word.0);
        }
    }

    /// What some memory holds, as a flat map from each path to its number.
    pub fn to_value(&self, memory: Memory<'_>) -> Value {
        let entry = |(field, word): (&Field, Word)| (field.name.as_str().into(), field.kind.value(word));
        match self.fields.is_empty() {
            true => Value::Null,
            false => Value::Map(self.fields.iter().zip(self.read(memory)).map(entry).collect()),
        }
    }

    /// The words of a map, flat or nested. A field that it lacks is zero, as a new field is in an old trace.
    pub fn words_of(&self, value: &Value) -> Result<Vec<Word>> {
        ensure!(value.is_map() || value.is_null(), "it is not a map from each field's name to its number");
        let flat = value.flatten();
        let named: HashMap<&str, &Value> =
            flat.entries().iter().map(|(name, part)| (&**name, part)).collect();
        let word = |field: &Field| named.get(&*field.name).map_or(Ok(Word(0)), |part| field.word(part));
        self.fields.iter().map(word).collect::<Result<_, _>>().context("it does not fit the game's type")
    }

    #[inline]
    fn read(&self, memory: Memory<'_>) -> impl Iterator<Item = Word> {
        let fields = self.fields.iter().zip(&self.places);
        fields.map(move |(field, place)| read_word(&field.kind, memory.read(place.clone())))
    }

    fn add(&mut self, shape: &Shape, path: &str, offset: usize, most: usize) -> Result<()> {
        let field = match &shape.form {
            Form::Scalar(kind) => Field::new(path, kind.clone()),
            // All of the integer is kept, so a bit with no name still reaches the replay.
            Form::Bits(bits) => {
                let buttons = bits.iter().filter(|bit| bit.width == 1);
                let bits = buttons.map(|bit| (bit.name.to_string(), bit.lowest)).collect();
                Field { bits, ..Field::new(path, Kind::UInt(8 * shape.size as u8)) }
            }
            Form::Struct(members) => {
                let dot = if path.is_empty() { "" } else { "." };
                return members.iter().try_for_each(|member| {
                    self.add(
                        &member.shape,
                        &format!("{path}{dot}{}", member.name),
                        offset + member.offset,
                        most,
                    )
                });
            }
            Form::Array(item) => return self.add_items(item, shape.size / item.size, path, offset, most),
            Form::Bytes => {
                let byte = Shape { size: 1, form: Form::Scalar(Kind::UInt(8)) };
                return self.add_items(&byte, shape.size, path, offset, most);
            }
        };
        ensure!(self.fields.len() < most, "it has more than the limit of {most} numbers");
        self.fields.push(field);
        self.places.push(offset..offset + shape.size);
        Ok(())
    }

    fn add_items(
        &mut self,
        item: &Shape,
        count: usize,
        path: &str,
        offset: usize,
        most: usize,
    ) -> Result<()> {
        (0..count).try_for_each(|at| self.add(item, &format!("{path}[{at}]"), offset + at * item.size, most))
    }
}

struct Words<'a> {
    scalars: &'a Scalars,
    memory: Memory<'a>,
}

impl Serialize for Words<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut tuple = out.serialize_tuple(self.scalars.fields.len())?;
        for word in self.scalars.read(self.memory) {
            tuple.serialize_element(&word.0)?;
        }
        tuple.end()
    }
}
