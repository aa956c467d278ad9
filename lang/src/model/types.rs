//! The language's types, and how each is laid out as words.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::diagnostics::Problem;
use crate::ir::Scalar;
use crate::source::Span;
use crate::syntax::ast::Keyword;

/// `Int(1)` and `Float(1)` are the scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    /// The type of `null` until it becomes an `Entity` or a `PlayerID`.
    Null,
    Bool,
    Int(u8),
    Float(u8),
    Color,
    /// An index and a generation. Null has generation 0.
    Entity,
    /// The player's number plus one, so that null is 0.
    Player,
    /// The number that the host gave a piece of text in this drawing.
    Text,
    Enum(usize),
    Record(usize),
    /// The address of a block of devices, and the start of the names of the controls in this part.
    Device(&'static str),
    /// The `PRESSED`, `DOWN` and `UP` bits.
    Button,
}

impl Type {
    pub const INT: Self = Self::Int(1);
    pub const FLOAT: Self = Self::Float(1);
    pub const DEVICES: Self = Self::Device("");

    /// The types that are there without being declared.
    pub const NAMED: [(&str, Self); 19] = [
        ("void", Self::Void),
        ("bool", Self::Bool),
        ("int", Self::INT),
        ("int2", Self::Int(2)),
        ("int3", Self::Int(3)),
        ("int4", Self::Int(4)),
        ("float", Self::FLOAT),
        ("float2", Self::Float(2)),
        ("float3", Self::Float(3)),
        ("float4", Self::Float(4)),
        ("Color", Self::Color),
        ("Entity", Self::Entity),
        ("PlayerID", Self::Player),
        ("Devices", Self::DEVICES),
        ("Keyboard", Self::Device("keyboard.")),
        ("Mouse", Self::Device("mouse.")),
        ("Gamepad", Self::Device("gamepad.")),
        ("Dpad", Self::Device("gamepad.dpad.")),
        ("Button", Self::Button),
    ];

    /// What a number, vector or colour is made of, and how many.
    pub fn numeric(self) -> Option<(Scalar, usize)> {
        match self {
            Self::Int(width) => Some((Scalar::Int, width.into())),
            Self::Float(width) => Some((Scalar::Float, width.into())),
            Self::Color => Some((Scalar::Float, 4)),
            _ => None,
        }
    }

    pub fn vector(scalar: Scalar, width: usize) -> Self {
        if scalar == Scalar::Int { Self::Int(width as u8) } else { Self::Float(width as u8) }
    }
}

/// The records that every game has, by their index. They are declared in `check/prelude.purr`.
pub(crate) mod builtin {
    /// It is the first component too.
    pub const OWNER: usize = 0;
    pub const SPAWNED: usize = 1;
    pub const DESTROYED: usize = 2;
    pub const PLAYER_JOINED: usize = 3;
    pub const PLAYER_LEFT: usize = 4;
    pub const TIME: usize = 5;
    pub const SESSION: usize = 6;
}

/// A field of a record, or a component of a vector or a colour.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: Arc<str>,
    pub ty: Type,
    /// In words.
    pub offset: usize,
}

/// A declared type with fields.
#[derive(Debug)]
pub(crate) struct Record {
    pub name: Arc<str>,
    pub keyword: Keyword,
    /// A command's last is `player`.
    pub fields: Vec<Part>,
    pub scalars: Vec<Scalar>,
    pub defaults: Vec<u32>,
    /// The nodes in its state tree, which an empty struct adds to although it has no words.
    pub values: usize,
    /// A component's index among the components, or a singleton's address.
    pub home: u32,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub name: String,
    pub members: Vec<(String, i32)>,
}

#[derive(Debug, Default)]
pub(crate) struct Types {
    pub records: Vec<Record>,
    pub enums: Vec<Enum>,
}

impl Types {
    pub fn scalars(&self, ty: Type) -> &[Scalar] {
        match ty {
            Type::Void | Type::Null => &[],
            Type::Int(width) => &[Scalar::Int; 4][..width.into()],
            Type::Float(width) => &[Scalar::Float; 4][..width.into()],
            Type::Color => &[Scalar::Float; 4],
            Type::Entity => &[Scalar::Int; 2],
            Type::Record(record) => &self.records[record].scalars,
            _ => &[Scalar::Int],
        }
    }

    /// In words.
    pub fn size(&self, ty: Type) -> usize {
        self.scalars(ty).len()
    }

    /// The named parts of a record, a vector or a colour.
    pub fn parts(&self, ty: Type) -> Option<&[Part]> {
        static LANES: LazyLock<[Vec<Part>; 3]> = LazyLock::new(|| {
            [("xyzw", Type::INT), ("xyzw", Type::FLOAT), ("rgba", Type::FLOAT)].map(|(names, ty)| {
                (0..4).map(|offset| Part { name: names[offset..=offset].into(), ty, offset }).collect()
            })
        });
        match ty {
            Type::Int(width @ 2..) => Some(&LANES[0][..width.into()]),
            Type::Float(width @ 2..) => Some(&LANES[1][..width.into()]),
            Type::Color => Some(&LANES[2]),
            Type::Record(record) => Some(&self.records[record].fields),
            _ => None,
        }
    }

    pub fn part(&self, ty: Type, name: &str) -> Option<&Part> {
        self.parts(ty)?.iter().find(|part| *part.name == *name)
    }

    pub fn keyword(&self, ty: Type) -> Option<Keyword> {
        match ty {
            Type::Record(record) => Some(self.records[record].keyword),
            _ => None,
        }
    }

    /// The error for a value of this type where another kind of thing is wanted.
    pub fn wrong_kind(&self, ty: Type, wanted: &str, span: Span) -> Problem {
        let noun = self.keyword(ty).map_or(String::new(), |keyword| format!("the {} ", keyword.noun()));
        Problem::new(span, format!("expected {wanted}, found {noun}{}", self.name(ty)))
    }

    /// The name for a message, in backticks.
    pub fn name(&self, ty: Type) -> Cow<'static, str> {
        let name = match ty {
            Type::Text => return "text".into(),
            Type::Void => return "no value".into(),
            Type::Enum(index) => &self.enums[index].name,
            Type::Record(record) => &*self.records[record].name,
            _ => Type::NAMED.iter().find(|named| named.1 == ty).map_or("null", |named| named.0),
        };
        format!("`{name}`").into()
    }
}
