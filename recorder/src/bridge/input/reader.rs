//! Reading an input from its words.

use netinput_formats::input::Word;
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::steps::Step;
use crate::bridge::error::ValueError;

/// What a word is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Read {
    Scalar,
    Option,
    Enum,
}

/// Gives a [`Reader`] one word after another.
pub(super) trait WordSource {
    fn word(&mut self, read: Read) -> Result<Word, ValueError>;

    /// A value that has no word was read.
    #[inline]
    fn unit(&mut self) {}

    /// The last word picked a case, whose data is read next. The result goes to `close_case`.
    #[inline]
    fn open_case(&mut self) -> Result<usize, ValueError> {
        Ok(0)
    }

    /// A case's data has been read.
    #[inline]
    fn close_case(&mut self, _opened: usize) {}
}

/// The words of an input that has no cases.
pub(super) struct AllWords<'a>(std::slice::Iter<'a, Word>);

impl<'a> AllWords<'a> {
    #[inline]
    pub fn new(words: &'a [Word]) -> Self {
        Self(words.iter())
    }
}

impl WordSource for AllWords<'_> {
    #[inline]
    fn word(&mut self, _: Read) -> Result<Word, ValueError> {
        self.0.next().copied().ok_or_else(ValueError::reads_too_much)
    }
}

/// The words of an input, without those of the cases that it is not.
pub(super) struct ChosenWords<'a> {
    words: &'a [Word],
    steps: &'a [Step],
    next: usize,
}

impl<'a> ChosenWords<'a> {
    #[inline]
    pub fn new(words: &'a [Word], steps: &'a [Step]) -> Self {
        Self { words, steps, next: 0 }
    }
}

impl WordSource for ChosenWords<'_> {
    #[inline]
    fn word(&mut self, _: Read) -> Result<Word, ValueError> {
        let field = self.words.get(self.next).zip(self.steps.get(self.next));
        let (&word, step) = field.ok_or_else(ValueError::reads_too_much)?;
        self.next =
            step.next(word).ok_or_else(|| ValueError::new(format_args!("it has no case {}", word.0)))?;
        Ok(word)
    }
}

/// Hands a type its words in turn.
pub(super) struct Reader<S>(pub S);

impl<S: WordSource> Reader<S> {
    fn wide(&mut self) -> Result<u128, ValueError> {
        let low = self.0.word(Read::Scalar)?;
        let high = self.0.word(Read::Scalar)?;
        Ok(u128::from(low.0) | u128::from(high.0) << 64)
    }

    /// Reads the data of the case that the last word picked.
    #[inline]
    fn case<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, ValueError>) -> Result<T, ValueError> {
        let opened = self.0.open_case()?;
        let data = read(self)?;
        self.0.close_case(opened);
        Ok(data)
    }
}

macro_rules! scalars {
    ($($method:ident => $visit:ident($read:expr)),*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            visitor.$visit($read(self.0.word(Read::Scalar)?) as _)
        }
    )*};
}

impl<'de, S: WordSource> Deserializer<'de> for &mut Reader<S> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ValueError> {
        Err(ValueError::new(
            "it is read as something with no fixed fields, such as a tagged or untagged enum",
        ))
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
        let code = self.0.word(Read::Scalar)?;
        visitor.visit_char(char::from_u32(code.0 as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.0.unit();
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

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        let is_some = self.0.word(Read::Option)?.bool();
        self.case(|reader| if is_some { visitor.visit_some(reader) } else { visitor.visit_none() })
    }

    // No input holds these four. Given an empty one, a type can be written and then refused by the
    // field's own name.
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_str("")
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_str("")
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any!(bytes byte_buf identifier ignored_any);
}

/// The fields of a struct or a tuple that are still to be read.
struct Fields<'a, S> {
    reader: &'a mut Reader<S>,
    left: usize,
}

impl<'de, S: WordSource> de::SeqAccess<'de> for Fields<'_, S> {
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

impl<'de, S: WordSource> de::EnumAccess<'de> for &mut Reader<S> {
    type Error = ValueError;
    type Variant = Self;

    #[inline]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), ValueError> {
        let index = IntoDeserializer::<ValueError>::into_deserializer(self.0.word(Read::Enum)?.0);
        Ok((seed.deserialize(index)?, self))
    }
}

impl<'de, S: WordSource> de::VariantAccess<'de> for &mut Reader<S> {
    type Error = ValueError;

    #[inline]
    fn unit_variant(self) -> Result<(), ValueError> {
        self.case(|_| Ok(()))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, ValueError> {
        self.case(|reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, ValueError> {
        self.case(|reader| reader.deserialize_tuple(length, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &[&str], visitor: V) -> Result<V::Value, ValueError> {
        self.tuple_variant(fields.len(), visitor)
    }
}
