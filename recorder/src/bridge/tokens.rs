//! Any `Serialize` value as a flat run of tokens, which every bridge out of a game's types reads.
//!
//! It is all inlined, so that the compiler knows each token and a sink's `match` costs nothing.

use serde::{Serialize, Serializer, ser};

use super::ValueError;

/// One step of a walk through a value. Each comes with [`Token::width`] bytes of data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// `()`, or a struct with no fields.
    Unit,
    Bool,
    /// A signed integer of this many bytes.
    Int(u8),
    /// An unsigned integer of this many bytes.
    UInt(u8),
    F32,
    F64,
    Char,
    /// A length, with that many bytes after it.
    Text,
    /// As `Text`.
    Bytes,
    None,
    /// Followed by one value.
    Some,
    /// An enum's member that has no data, with its index.
    Member(&'static str),
    /// An enum's member, with its index. Followed by one value.
    Variant(&'static str),
    /// Followed by a `Key` and a value for each field, and `Close`.
    Struct,
    Key(&'static str),
    /// A field that was left out.
    Skipped(&'static str),
    /// Followed by a fixed number of values, and `Close`.
    Tuple,
    /// A length, followed by values and `Close`.
    List,
    /// Whether an item follows, in a list that could not tell its length.
    More,
    Close,
    /// Followed by a value and `Entry` for each item, and `CloseUnordered`.
    Set,
    /// Followed by a key, a value and `Entry` for each item, and `CloseUnordered`.
    Map,
    Entry,
    CloseUnordered,
}

impl Token {
    /// How many bytes of data it has. Two values of one type never have the same data.
    #[inline(always)]
    pub fn width(self) -> usize {
        match self {
            Self::Int(bytes) | Self::UInt(bytes) => bytes.into(),
            Self::Unit | Self::Bool | Self::None | Self::Some | Self::Skipped(_) | Self::More => 1,
            Self::F32 | Self::Char | Self::Text | Self::Bytes | Self::List => 4,
            Self::Member(_) | Self::Variant(_) => 4,
            Self::F64 => 8,
            Self::Struct | Self::Key(_) | Self::Tuple | Self::Close => 0,
            Self::Set | Self::Map | Self::Entry | Self::CloseUnordered => 0,
        }
    }
}

/// Takes the tokens of a walk.
pub(super) trait Sink {
    /// A token and its data. A signed integer is sign-extended, and a float is its bits.
    fn put(&mut self, token: Token, data: u128);

    /// The bytes that follow `Text` or `Bytes`.
    fn put_bytes(&mut self, bytes: &[u8]);

    /// Called before each item of a list, and before every eighth field of a struct or a tuple.
    #[inline(always)]
    fn pause(&mut self) {}
}

/// Gives a value's tokens to a sink.
#[inline(always)]
pub(super) fn walk<T: Serialize + ?Sized>(value: &T, sink: &mut impl Sink) -> Result<(), ValueError> {
    value.serialize(Walk(sink))
}

/// Whether an iterator is over a set or a hash table. Serde shows those as it shows any list, so
/// the name of the iterator's type is all there is to go by.
#[inline(always)]
fn is_unordered<I>() -> bool {
    fn by_name(name: &str) -> bool {
        let mut paths = name.split('<');
        let source = paths.find(|path| !path.starts_with("core::iter::adapters::")).unwrap_or_default();
        source.split("::").any(|module| matches!(module, "hash" | "hashbrown" | "set"))
    }
    let name = std::any::type_name::<I>();
    !name.starts_with("core::slice::") && by_name(name)
}

struct Walk<'a, S>(&'a mut S);

/// A list, which is `counted` if its length went before it.
struct List<'a, S> {
    sink: &'a mut S,
    counted: bool,
}

/// A struct or a tuple, and how many fields it has had.
struct Fields<'a, S>(&'a mut S, usize);

impl<S: Sink> Fields<'_, S> {
    #[inline(always)]
    fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.1 += 1;
        if self.1.is_multiple_of(8) {
            self.0.pause();
        }
        walk(value, self.0)
    }
}

type Done = Result<(), ValueError>;

impl<S: Sink> Walk<'_, S> {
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
    type SerializeMap = Self;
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
        let sink = self.with(Token::List, length.unwrap_or(usize::MAX) as u128).0;
        Ok(List { sink, counted: length.is_some() })
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        let items = items.into_iter();
        if is_unordered::<I::IntoIter>() {
            self.0.put(Token::Set, 0);
            for item in items {
                walk(&item, self.0)?;
                self.0.put(Token::Entry, 0);
            }
            return self.last(Token::CloseUnordered, 0);
        }
        let (least, most) = items.size_hint();
        let mut list = self.serialize_seq(most.filter(|&most| most == least))?;
        for item in items {
            ser::SerializeSeq::serialize_element(&mut list, &item)?;
        }
        ser::SerializeSeq::end(list)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields(self.with(Token::Tuple, 0).0, 0))
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields(self.with(Token::Tuple, 0).0, 0))
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields(self.with(Token::Variant(name), index.into()).with(Token::Tuple, 0).0, 0))
    }

    #[inline(always)]
    fn serialize_map(self, _: Option<usize>) -> Result<Self, ValueError> {
        Ok(self.with(Token::Map, 0))
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields(self.with(Token::Struct, 0).0, 0))
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Fields<'a, S>, ValueError> {
        Ok(Fields(self.with(Token::Variant(name), index.into()).with(Token::Struct, 0).0, 0))
    }

    /// Flags then come as integers, and ids as bytes, which need no formatting.
    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<S: Sink> ser::SerializeSeq for List<'_, S> {
    type Ok = ();
    type Error = ValueError;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Done {
        self.sink.pause();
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

impl<S: Sink> ser::SerializeMap for Walk<'_, S> {
    type Ok = ();
    type Error = ValueError;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        walk(key, self.0)
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        walk(value, self.0)?;
        Walk(&mut *self.0).last(Token::Entry, 0)
    }

    #[inline(always)]
    fn end(self) -> Done {
        self.last(Token::CloseUnordered, 0)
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
                Walk(self.0).last(Token::Close, 0)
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
                self.0.put(Token::Key(key), 0);
                self.value(value)
            }

            #[inline(always)]
            fn skip_field(&mut self, key: &'static str) -> Done {
                Walk(&mut *self.0).last(Token::Skipped(key), 0)
            }

            #[inline(always)]
            fn end(self) -> Done {
                Walk(self.0).last(Token::Close, 0)
            }
        }
    )*};
}
structs!(SerializeStruct, SerializeStructVariant);
