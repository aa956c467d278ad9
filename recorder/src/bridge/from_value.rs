//! A named tree as a value of a game's own type.

use netinput_formats::Value;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserialize, Deserializer, IntoDeserializer, Visitor};

use super::error::ValueError;
use super::marks::{Mark, as_pair, looks_like_none, spelt_key};

/// A tree as a game's own type: the reverse of [`to_value`](super::to_value).
///
/// # Errors
///
/// If the tree does not fit the type, or the type borrows from it. The error gives the path of the
/// part at fault.
pub fn from_value<'de, T: Deserialize<'de>>(value: &Value) -> Result<T, ValueError> {
    T::deserialize(Part::new(value, Step::Root))
}

/// A part of the tree, which adds its place to any error from inside it.
#[derive(Clone, Copy)]
struct Part<'a> {
    node: Node<'a>,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    /// A key of a `Map`. It is text, unless the type asks for a number or a bool.
    Key(&'a str),
    /// A key of an `OrderedMap`. It is the number or the bool that it spells, unless the type asks for text.
    SpeltKey(&'a str),
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Field(&'a str),
    Index(usize),
}

type Entries<'a> = Vec<(Part<'a>, Part<'a>)>;

impl<'a> Part<'a> {
    fn new(value: &'a Value, step: Step<'a>) -> Self {
        Self { node: Node::Value(value), step }
    }

    fn text(self) -> Option<&'a str> {
        match self.node {
            Node::Key(text) | Node::SpeltKey(text) => Some(text),
            Node::Value(Value::Text(text)) => Some(text),
            Node::Value(_) => None,
        }
    }

    fn mark(self) -> Option<Mark<'a>> {
        match self.node {
            Node::Value(value) => Mark::of(value),
            Node::Key(_) | Node::SpeltKey(_) => None,
        }
    }

    /// The form for a type that says what it expects.
    fn compact(self) -> Self {
        match self.mark() {
            Some(Mark::Forms { compact, .. }) => Self::new(compact, self.step),
            _ => self,
        }
    }

    /// The keys and values of a map, however it is spelt.
    fn entries(self) -> Option<Entries<'a>> {
        let (entries, key_node): (_, fn(&'a str) -> Node<'a>) = match (self.mark(), self.node) {
            (Some(Mark::Pairs(pairs)), _) => return entries_of_pairs(pairs),
            (_, Node::Value(Value::Map(entries))) => (entries, Node::Key),
            (_, Node::Value(Value::OrderedMap(entries))) => (entries, Node::SpeltKey),
            _ => return None,
        };
        let key = |name| Self { node: key_node(name), step: Step::Root };
        Some(entries.iter().map(|(name, value)| (key(name), Self::new(value, Step::Field(name)))).collect())
    }

    /// The same part, for a call whose caller adds the place.
    fn unplaced(self) -> Self {
        Self { step: Step::Root, ..self }
    }

    fn place<T>(self, result: Result<T, ValueError>) -> Result<T, ValueError> {
        result.map_err(|error| match self.step {
            Step::Root => error,
            Step::Field(name) => error.inside(format_args!(".{name}")),
            Step::Index(index) => error.inside(format_args!("[{index}]")),
        })
    }

    fn visit_value<'de, V: Visitor<'de>>(self, value: &'a Value, visitor: V) -> Result<V::Value, ValueError> {
        match (self.mark(), value) {
            // Serde's buffer is the one that does not say what it expects, and it is human-readable.
            (Some(Mark::Forms { readable, .. }), _) => {
                Self::new(readable, Step::Root).deserialize_any(visitor)
            }
            (Some(Mark::Some(inner)), _) => visitor.visit_some(Self::new(inner, Step::Root)),
            (Some(Mark::Bytes(list)), _) => visitor.visit_byte_buf(from_value(list)?),
            (_, Value::List(items)) => {
                let items = items.iter().enumerate().map(|(index, item)| Self::new(item, Step::Index(index)));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            _ => match self.entries() {
                Some(entries) => visit_entries(entries, visitor),
                None => visit_leaf(value, visitor),
            },
        }
    }
}

fn entries_of_pairs(pairs: &[Value]) -> Option<Entries<'_>> {
    let entry = |(index, item)| {
        let [key, value] = as_pair(item)?;
        Some((Part::new(key, Step::Index(index)), Part::new(value, Step::Index(index))))
    };
    pairs.iter().enumerate().map(entry).collect()
}

fn visit_entries<'de, V: Visitor<'de>>(entries: Entries<'_>, visitor: V) -> Result<V::Value, ValueError> {
    MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
}

fn visit_leaf<'de, V: Visitor<'de>>(leaf: &Value, visitor: V) -> Result<V::Value, ValueError> {
    match leaf {
        Value::Null => visitor.visit_unit(),
        &Value::Bool(held) => visitor.visit_bool(held),
        &Value::Int(int) => visitor.visit_i64(int),
        &Value::UInt(int) => visitor.visit_u64(int),
        Value::BigInt(digits) => match (digits.parse(), digits.parse()) {
            (Ok(int), _) => visitor.visit_u128(int),
            (_, Ok(int)) => visitor.visit_i128(int),
            _ => Err(ValueError::new("it is an integer that does not fit 128 bits")),
        },
        &Value::F32(float) => visitor.visit_f32(float),
        &Value::F64(float) => visitor.visit_f64(float),
        Value::Text(text) => visitor.visit_str(text),
        Value::List(_) | Value::Map(_) | Value::OrderedMap(_) => {
            Err(ValueError::new("it is not a list of keys with their values"))
        }
    }
}

impl IntoDeserializer<'_, ValueError> for Part<'_> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

/// Keys are text, and so were the integers past 64 bits in format 1.
macro_rules! parsed_from_text {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            match self.compact().text().and_then(|text| text.parse().ok()) {
                Some(parsed) => self.place(visitor.$visit(parsed)),
                None => self.compact().deserialize_any(visitor),
            }
        }
    )*};
}

macro_rules! forward {
    ($target:ident: $($method:ident($($ignored:ty),*)),*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value, ValueError> {
            self.compact().$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Part<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.place(match self.node {
            Node::SpeltKey(name) if let Some(key) = spelt_key(name) => visit_leaf(&key, visitor),
            Node::Key(name) | Node::SpeltKey(name) => visitor.visit_str(name),
            Node::Value(value) => self.visit_value(value, visitor),
        })
    }

    parsed_from_text! {
        deserialize_bool => visit_bool,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128
    }

    forward! {
        deserialize_any: deserialize_f32(), deserialize_f64(), deserialize_bytes(), deserialize_byte_buf(),
        deserialize_unit(), deserialize_unit_struct(&str)
    }
    forward!(deserialize_str: deserialize_char(), deserialize_string());
    forward!(deserialize_seq: deserialize_tuple(usize), deserialize_tuple_struct(&str, usize));

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.compact().text() {
            Some(text) => self.place(visitor.visit_str(text)),
            None => self.compact().deserialize_any(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.compact().mark() {
            Some(Mark::Bytes(list)) => Self::new(list, self.step).deserialize_any(visitor),
            _ => self.compact().deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.place(match self.compact().node {
            Node::Value(Value::Null) => visitor.visit_none(),
            Node::Value(some) if looks_like_none(some) => {
                visitor.visit_some(Self::new(&some.entries()[0].1, Step::Root))
            }
            _ => visitor.visit_some(self.unplaced()),
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        self.place(visitor.visit_newtype_struct(self.unplaced()))
    }

    /// Format 1 stored a map whose keys are not names as a bare list of pairs.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if let Node::Value(Value::List(items)) = self.node
            && let Some(entries) = entries_of_pairs(items)
        {
            return self.place(visit_entries(entries, visitor));
        }
        self.compact().deserialize_any(visitor)
    }

    /// A trace with no set-up serves a struct whose fields all have defaults.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.node {
            Node::Value(Value::Null) => self.place(visit_entries(Vec::new(), visitor)),
            _ => self.compact().deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        let part = self.compact();
        match (part.text(), part.entries()) {
            (Some(member), _) => self.place(visitor.visit_enum(member.into_deserializer())),
            (_, Some(entry)) if entry.len() == 1 => self.place(
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry.into_iter()))),
            ),
            _ => part.deserialize_any(visitor),
        }
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'de>>
        identifier ignored_any
    }
}
