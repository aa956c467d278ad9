//! The serializer that gives any value's tokens to a sink.
//!
//! It is all inlined, so that the compiler knows each token and a sink's `match` costs nothing.

use serde::{Serialize, Serializer, ser};

use super::error::ValueError;
use super::hash_tables::{is_unordered_list, is_unordered_map};
use super::tokens::{Sink, Token, UNCOUNTED};

/// Gives a value's tokens to a sink.
#[inline(always)]
pub(super) fn walk<T: Serialize + ?Sized>(value: &T, sink: &mut impl Sink) -> Result<(), ValueError> {
    value.serialize(Walk(sink))
}

/// The serializer that turns each of serde's calls into tokens.
struct Walk<'a, S>(&'a mut S);

/// A list, which is `counted` if its length went before it.
struct List<'a, S> {
    sink: &'a mut S,
    counted: bool,
}

enum Map<'a, S> {
    /// A list of keys, each followed by its value.
    Ordered(List<'a, S>),
    Unordered(&'a mut S),
}

/// A struct or a tuple, and how many fields it has had.
struct Fields<'a, S> {
    sink: &'a mut S,
    count: usize,
}

impl<'a, S: Sink> Fields<'a, S> {
    #[inline(always)]
    fn new(sink: &'a mut S) -> Self {
        Self { sink, count: 0 }
    }

    #[inline(always)]
    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.count += 1;
        if self.count.is_multiple_of(8) {
            self.sink.pause();
        }
        walk(value, self.sink)
    }
}

type Done = Result<(), ValueError>;

/// How many items an iterator has, if it knows.
#[inline(always)]
fn exact_length(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|&most| most == least)
}

impl<'a, S: Sink> Walk<'a, S> {
    #[inline(always)]
    fn list(self, token: Token, length: Option<usize>) -> List<'a, S> {
        let sink = self.with(token, length.map_or(UNCOUNTED, |length| length as u128)).0;
        List { sink, counted: length.is_some() }
    }

    #[inline(always)]
    fn map(self, is_unordered: bool, length: Option<usize>) -> Map<'a, S> {
        match is_unordered {
            true => Map::Unordered(self.with(Token::Map, 0).0),
            false => Map::Ordered(self.list(Token::OrderedMap, length)),
        }
    }

    #[inline(always)]
    fn with(self, token: Token, data: u128) -> Self {
        self.0.put(token, data);
        self
    }

    #[inline(always)]
    fn last(self, token: Token, data: u128) -> Done {
        self.0.put(token, data);
        Ok(())
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) => $token:expr, $data:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, value: $type) -> Done {
            self.last($token, $data(value) as u128)
        }
    )*};
}

impl<'a, S: Sink> Serializer for Walk<'a, S> {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = List<'a, S>;
    type SerializeTuple = Fields<'a, S>;
    type SerializeTupleStruct = Fields<'a, S>;
    type SerializeTupleVariant = Fields<'a, S>;
    type SerializeMap = Map<'a, S>;
    type SerializeStruct = Fields<'a, S>;
    type SerializeStructVariant = Fields<'a, S>;

    scalars! {
        serialize_bool(bool) => Token::Bool, u8::from;
        serialize_i8(i8) => Token::Int(1), i128::from;
        serialize_i16(i16) => Token::Int(2), i128::from;
        serialize_i32(i32) => Token::Int(4), i128::from;
        serialize_i64(i64) => Token::Int(8), i128::from;
        serialize_i128(i128) => Token::Int(16), i128::from;
        serialize_u8(u8) => Token::UInt(1), u128::from;
        serialize_u16(u16) => Token::UInt(2), u128::from;
        serialize_u32(u32) => Token::UInt(4), u128::from;
        serialize_u64(u64) => Token::UInt(8), u128::from;
        serialize_u128(u128) => Token::UInt(16), u128::from;
        serialize_f32(f32) => Token::F32, f32::to_bits;
        serialize_f64(f64) => Token::F64, f64::to_bits;
        serialize_char(char) => Token::Char, u32::from;
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Done {
        self.with(Token::Text, text.len() as u128).0.put_bytes(text.as_bytes());
        Ok(())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.with(Token::Bytes, bytes.len() as u128).0.put_bytes(bytes);
        Ok(())
    }

    #[inline(always)]
    fn serialize_none(self) -> Done {
        self.last(Token::None, 0)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.with(Token::Some, 1))
    }

    #[inline(always)]
    fn serialize_unit(self) -> Done {
        self.last(Token::Unit, 0)
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_unit()
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, index: u32, name: &'static str) -> Done {
        self.last(Token::Member(name), index.into())
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        name: &'static str,
        value: &T,
    ) -> Done {
        value.serialize(self.with(Token::Variant(name), index.into()))
    }

    #[inline(always)]
    fn serialize_seq(self, length: Option<usize>) -> Result<List<'a, S>, ValueError> {
        Ok(self.list(Token::List, length))
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        let items = items.into_iter();
        if is_unordered_list::<I::IntoIter>(self.0.rules()) {
            self.0.put(Token::Set, 0);
            for item in items {
                walk(&item, self.0)?;
                self.0.put(Token::Entry, 0);
            }
            return self.last(Token::CloseUnordered, 0);
        }
        let mut list = self.list(Token::List, exact_length(&items));
        for item in items {
            ser::SerializeSeq::serialize_element(&mut list, &item)?;
        }
        ser::SerializeSeq::end(list)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields::new(self.with(Token::Tuple, 0).0))
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields::new(self.with(Token::Tuple, 0).0))
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields::new(self.with(Token::Variant(name), index.into()).with(Token::Tuple, 0).0))
    }

    /// A map that comes one entry at a time shows no iterator, and so is not known to be a hash table.
    #[inline(always)]
    fn serialize_map(self, length: Option<usize>) -> Result<Map<'a, S>, ValueError> {
        let is_unordered = is_unordered_map::<()>(self.0.rules());
        Ok(self.map(is_unordered, length))
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, entries: I) -> Done {
        let entries = entries.into_iter();
        let is_unordered = is_unordered_map::<I::IntoIter>(self.0.rules());
        let mut map = self.map(is_unordered, exact_length(&entries));
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut map, &key, &value)?;
        }
        ser::SerializeMap::end(map)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields::new(self.with(Token::Struct, 0).0))
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields::new(self.with(Token::Variant(name), index.into()).with(Token::Struct, 0).0))
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

impl<S: Sink> ser::SerializeSeq for List<'_, S> {
    type Ok = ();
    type Error = ValueError;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Done {
        self.sink.item();
        if !self.counted {
            self.sink.put(Token::More, 1);
        }
        walk(item, self.sink)
    }

    #[inline(always)]
    fn end(self) -> Done {
        if !self.counted {
            self.sink.put(Token::More, 0);
        }
        Walk(self.sink).last(Token::Close, 0)
    }
}

impl<S: Sink> ser::SerializeMap for Map<'_, S> {
    type Ok = ();
    type Error = ValueError;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        match self {
            Self::Ordered(list) => ser::SerializeSeq::serialize_element(list, key),
            Self::Unordered(sink) => walk(key, *sink),
        }
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        match self {
            Self::Ordered(list) => walk(value, list.sink),
            Self::Unordered(sink) => {
                walk(value, *sink)?;
                Walk(*sink).last(Token::Entry, 0)
            }
        }
    }

    #[inline(always)]
    fn end(self) -> Done {
        match self {
            Self::Ordered(list) => ser::SerializeSeq::end(list),
            Self::Unordered(sink) => Walk(sink).last(Token::CloseUnordered, 0),
        }
    }
}

macro_rules! tuples {
    ($($kind:ident::$method:ident),*) => {$(
        impl<S: Sink> ser::$kind for Fields<'_, S> {
            type Ok = ();
            type Error = ValueError;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
                self.value(value)
            }

            #[inline(always)]
            fn end(self) -> Done {
                Walk(self.sink).last(Token::Close, 0)
            }
        }
    )*};
}
tuples!(
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

macro_rules! structs {
    ($($kind:ident),*) => {$(
        impl<S: Sink> ser::$kind for Fields<'_, S> {
            type Ok = ();
            type Error = ValueError;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Done {
                self.sink.put(Token::Key(key), 0);
                self.value(value)
            }

            #[inline(always)]
            fn skip_field(&mut self, key: &'static str) -> Done {
                Walk(&mut *self.sink).last(Token::Skipped(key), 0)
            }

            #[inline(always)]
            fn end(self) -> Done {
                Walk(self.sink).last(Token::Close, 0)
            }
        }
    )*};
}
structs!(SerializeStruct, SerializeStructVariant);
