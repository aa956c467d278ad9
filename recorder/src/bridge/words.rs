//! A game's input as one word for each field of its schema, and back.

use netinput_formats::input::Word;
use serde::Serialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::ValueError;
use super::tokens::{Sink, Token, walk};

/// Writes an input into as many words as its [schema](super::InputRules::schema) has fields.
#[inline]
pub fn to_words(input: &impl Serialize, words: &mut [Word]) -> Result<(), ValueError> {
    for_each_word(input, words, |_, place, word| *place = word)
}

/// The input that [`to_words`] made these words of.
#[inline]
pub fn from_words<I: DeserializeOwned>(words: &[Word]) -> Result<I, ValueError> {
    I::deserialize(&mut Reader::new(words))
}

/// Visits each of an input's words, with its index and its place in `words`.
#[inline]
pub(crate) fn for_each_word(
    input: &impl Serialize,
    words: &mut [Word],
    visit: impl FnMut(usize, &mut Word, Word),
) -> Result<(), ValueError> {
    let mut sink = Words { words, count: 0, fixed: true, visit };
    walk(input, &mut sink)?;
    match sink.fixed && sink.count == sink.words.len() {
        true => Ok(()),
        false => Err(ValueError::new("it does not have the same fields as its type's default")),
    }
}

struct Words<'a, F> {
    words: &'a mut [Word],
    count: usize,
    /// Whether every token so far is one that an input can have.
    fixed: bool,
    visit: F,
}

impl<F: FnMut(usize, &mut Word, Word)> Words<'_, F> {
    #[inline(always)]
    fn word(&mut self, data: u128) {
        if let Some(place) = self.words.get_mut(self.count) {
            (self.visit)(self.count, place, Word(data as u64));
        }
        self.count += 1;
    }
}

impl<F: FnMut(usize, &mut Word, Word)> Sink for Words<'_, F> {
    #[inline(always)]
    fn put(&mut self, token: Token, data: u128) {
        match token {
            Token::Int(16) | Token::UInt(16) => {
                self.word(data);
                self.word(data >> 64);
            }
            Token::Bool | Token::Int(_) | Token::UInt(_) | Token::F32 | Token::F64 => self.word(data),
            Token::Char | Token::Member(_) => self.word(data),
            Token::Unit | Token::Struct | Token::Key(_) | Token::Tuple | Token::Close => {}
            _ => self.fixed = false,
        }
    }

    fn put_bytes(&mut self, _: &[u8]) {}
}

/// Hands a type the words in turn.
pub(super) struct Reader<'a> {
    words: &'a [Word],
    /// How many have been read.
    pub count: usize,
    /// How many values that have no word have been read.
    pub units: usize,
    /// Whether the last one picked a member of an enum that has data.
    pub met_data: bool,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(words: &'a [Word]) -> Self {
        Self { words, count: 0, units: 0, met_data: false }
    }

    #[inline]
    fn word(&mut self) -> Result<Word, ValueError> {
        let word =
            self.words.get(self.count).ok_or_else(|| ValueError::new("it reads more than it writes"))?;
        self.count += 1;
        Ok(*word)
    }

    fn wide(&mut self) -> Result<u128, ValueError> {
        Ok(u128::from(self.word()?.0) | u128::from(self.word()?.0) << 64)
    }

    fn data<T>(&mut self) -> Result<T, ValueError> {
        self.met_data = true;
        Err(ValueError::new("it is an enum with data"))
    }
}

macro_rules! scalars {
    ($($method:ident => $visit:ident($read:expr)),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            visitor.$visit($read(self.word()?) as _)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ValueError> {
        Err(ValueError::new("it is read as something with no fixed fields, such as an untagged enum"))
    }

    scalars! {
        deserialize_bool => visit_bool(Word::bool),
        deserialize_i8 => visit_i8(Word::int), deserialize_i16 => visit_i16(Word::int),
        deserialize_i32 => visit_i32(Word::int), deserialize_i64 => visit_i64(Word::int),
        deserialize_u8 => visit_u8(Word::int), deserialize_u16 => visit_u16(Word::int),
        deserialize_u32 => visit_u32(Word::int), deserialize_u64 => visit_u64(Word::int),
        deserialize_f32 => visit_f32(Word::f32), deserialize_f64 => visit_f64(Word::f64)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_i128(self.wide()?.cast_signed())
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_u128(self.wide()?)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_char(char::from_u32(self.word()?.0 as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.units += 1;
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_unit(visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_seq(Fields { reader: self, left: length })
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(length, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_enum(self)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any!(str string bytes byte_buf option seq map identifier ignored_any);
}

struct Fields<'r, 'a> {
    reader: &'r mut Reader<'a>,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Fields<'_, '_> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, ValueError> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'_> {
    type Error = ValueError;
    type Variant = Self;

    #[inline]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), ValueError> {
        let index = IntoDeserializer::<ValueError>::into_deserializer(self.word()?.0);
        Ok((seed.deserialize(index)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_> {
    type Error = ValueError;

    #[inline]
    fn unit_variant(self) -> Result<(), ValueError> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, _: T) -> Result<T::Value, ValueError> {
        self.data()
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value, ValueError> {
        self.data()
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], _: V) -> Result<V::Value, ValueError> {
        self.data()
    }
}
