//! A named tree as a value of a game's own type.

use netinput_formats::Value;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::ValueError;
use super::to_value::looks_like_none;

/// A tree as a game's own type: the reverse of [`to_value`](super::to_value).
pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, ValueError> {
    T::deserialize(Part { node: Node::Value(value), step: Step::Root })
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
    /// A map's key, which may stand for a number or a bool.
    Key(&'a str),
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Field(&'a str),
    Index(usize),
}

impl<'a> Part<'a> {
    fn new(value: &'a Value, step: Step<'a>) -> Self {
        Self { node: Node::Value(value), step }
    }

    fn text(self) -> Option<&'a str> {
        match self.node {
            Node::Key(text) => Some(text),
            Node::Value(Value::Text(text)) => Some(text),
            Node::Value(_) => None,
        }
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
}

fn fields(map: &Value) -> MapDeserializer<'_, impl Iterator<Item = (Part<'_>, Part<'_>)>, ValueError> {
    MapDeserializer::new(map.entries().iter().map(|(name, value)| {
        (Part { node: Node::Key(name), step: Step::Root }, Part::new(value, Step::Field(name)))
    }))
}

fn pair((index, item): (usize, &Value)) -> Option<(Part<'_>, Part<'_>)> {
    let Value::List(pair) = item else { return None };
    let [key, value] = pair.as_array()?;
    Some((Part::new(key, Step::Index(index)), Part::new(value, Step::Index(index))))
}

impl<'a> IntoDeserializer<'a, ValueError> for Part<'a> {
    type Deserializer = Self;
    fn into_deserializer(self) -> Self {
        self
    }
}

/// Keys, and integers too wide for a `Value`, are text.
macro_rules! parsed {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ValueError> {
            match self.text().and_then(|text| text.parse().ok()) {
                Some(parsed) => self.place(visitor.$visit(parsed)),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Part<'a> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.place(match self.node {
            Node::Key(text) => visitor.visit_str(text),
            Node::Value(Value::Null) => visitor.visit_unit(),
            Node::Value(&Value::Bool(held)) => visitor.visit_bool(held),
            Node::Value(&Value::Int(int)) => visitor.visit_i64(int),
            Node::Value(&Value::UInt(int)) => visitor.visit_u64(int),
            Node::Value(Value::BigInt(digits)) => match (digits.parse(), digits.parse()) {
                (Ok(int), _) => visitor.visit_u128(int),
                (_, Ok(int)) => visitor.visit_i128(int),
                _ => Err(ValueError::new("it is an integer that does not fit 128 bits")),
            },
            Node::Value(&Value::F32(float)) => visitor.visit_f32(float),
            Node::Value(&Value::F64(float)) => visitor.visit_f64(float),
            Node::Value(Value::Text(text)) => visitor.visit_str(text),
            Node::Value(Value::List(items)) => {
                let items = items.iter().enumerate().map(|(index, item)| Part::new(item, Step::Index(index)));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Node::Value(map @ (Value::Map(_) | Value::OrderedMap(_))) => fields(map).deserialize_any(visitor),
        })
    }

    parsed! {
        deserialize_bool => visit_bool,
        deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32,
        deserialize_i64 => visit_i64, deserialize_i128 => visit_i128,
        deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32,
        deserialize_u64 => visit_u64, deserialize_u128 => visit_u128
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ValueError> {
        self.place(match self.node {
            Node::Value(Value::Null) => visitor.visit_none(),
            Node::Value(some) if looks_like_none(some) => {
                visitor.visit_some(Part::new(&some.entries()[0].1, Step::Root))
            }
            _ => visitor.visit_some(self.unplaced()),
        })
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, ValueError> {
        self.place(visitor.visit_newtype_struct(self.unplaced()))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, ValueError> {
        if let Node::Value(Value::List(items)) = self.node
            && let Some(pairs) = items.iter().enumerate().map(pair).collect::<Option<Vec<_>>>()
        {
            return self.place(MapDeserializer::new(pairs.into_iter()).deserialize_any(visitor));
        }
        self.deserialize_any(visitor)
    }

    /// A trace with no set-up serves a struct whose fields all have defaults.
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.node {
            Node::Value(nothing @ Value::Null) => self.place(fields(nothing).deserialize_any(visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match (self.text(), self.node) {
            (Some(member), _) => self.place(visitor.visit_enum(member.into_deserializer())),
            (_, Node::Value(map)) if map.entries().len() == 1 => {
                self.place(visitor.visit_enum(MapAccessDeserializer::new(fields(map))))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct identifier ignored_any
    }
}
