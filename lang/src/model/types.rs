//! The language's types, and how each is laid out as words.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use netinput_formats::input::{Kind, Word};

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
    /// The low word, then the high one.
    Long,
    Float(u8),
    Color,
    /// An index and a generation. Null has generation 0.
    Entity,
    /// The player's number plus one, so that null is 0.
    Player,
    /// The [handle](super::memory::Keeper) of a `string`.
    Text,
    /// The handle of a list, a map or a grid.
    Collection(usize),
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

    pub const RANDOM: Self = Self::Record(builtin::RANDOM);
    pub const QUATERNION: Self = Self::Record(builtin::QUATERNION);

    /// Types that are there unless the game declares something of the same name.
    pub const OPTIONAL: [(&str, Self); 2] = [("long", Self::Long), ("string", Self::Text)];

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
    /// From here on, a game may give the name to something of its own.
    pub const RANDOM: usize = 7;
    pub const QUATERNION: usize = 8;
    pub const RECT: usize = 9;
    pub const SHAPE: usize = 10;
    pub const VERTEX: usize = 11;
    pub const POINTER: usize = 14;
    pub const TOUCHSCREEN: usize = 15;

    // These are enums.
    pub const SESSION_STATE: usize = 0;
    pub const ANCHOR: usize = 1;
    pub const FONT: usize = 2;
    pub const BLEND: usize = 3;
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
    /// The strings, lists, maps and grids in it, each with the offset of its handle in words.
    pub objects: Vec<(usize, Type)>,
    /// The offset of each `Random` in it, in words.
    pub generators: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CollectionKind {
    List,
    /// With the type of its keys.
    Map(Type),
    Grid,
}

/// A type of list, map or grid. Its contents are entries of one size: a map's key, then the item.
/// A grid has its width and its height before them.
#[derive(Debug)]
pub(crate) struct Collection {
    pub kind: CollectionKind,
    pub item: Type,
    /// The bytes of an entry's key, of its item, and of all of it, which are never none.
    pub key_bytes: usize,
    pub item_bytes: usize,
    pub stride: usize,
    /// What an entry counts as, towards the limits.
    pub values: usize,
    /// As in a record, for one entry.
    pub objects: Vec<(usize, Type)>,
    /// The levels of structs and collections in it, itself included.
    pub depth: usize,
}

impl Collection {
    /// The type of what stands between `[` and `]`.
    pub fn index(&self) -> Type {
        match self.kind {
            CollectionKind::List => Type::INT,
            CollectionKind::Map(key) => key,
            CollectionKind::Grid => Type::Int(2),
        }
    }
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
    pub collections: Vec<Collection>,
}

impl Types {
    pub fn scalars(&self, ty: Type) -> &[Scalar] {
        match ty {
            Type::Void | Type::Null => &[],
            Type::Int(width) => &[Scalar::Int; 4][..width.into()],
            Type::Float(width) => &[Scalar::Float; 4][..width.into()],
            Type::Color => &[Scalar::Float; 4],
            Type::Entity | Type::Long => &[Scalar::Int; 2],
            Type::Record(record) => &self.records[record].scalars,
            _ => &[Scalar::Int],
        }
    }

    /// In words.
    pub fn size(&self, ty: Type) -> usize {
        self.scalars(ty).len()
    }

    /// The nodes that a value has in a state tree, besides the contents of its collections.
    pub fn values(&self, ty: Type) -> usize {
        if let Type::Record(record) = ty { self.records[record].values } else { self.size(ty) }
    }

    /// The handles in a value that starts `offset` words into something, with their offsets there.
    pub fn objects(&self, ty: Type, offset: usize) -> Vec<(usize, Type)> {
        match ty {
            Type::Text | Type::Collection(_) => vec![(offset, ty)],
            Type::Record(record) => {
                self.records[record].objects.iter().map(|&(at, ty)| (offset + at, ty)).collect()
            }
            _ => Vec::new(),
        }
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
        if ty == Type::Void { "no value".into() } else { format!("`{}`", self.spelling(ty)).into() }
    }

    fn spelling(&self, ty: Type) -> Cow<'_, str> {
        match ty {
            Type::Enum(index) => self.enums[index].name.as_str().into(),
            Type::Record(record) => (*self.records[record].name).into(),
            Type::Collection(index) => {
                let item = self.spelling(self.collections[index].item);
                match self.collections[index].kind {
                    CollectionKind::List => format!("List<{item}>").into(),
                    CollectionKind::Map(key) => format!("Map<{}, {item}>", self.spelling(key)).into(),
                    CollectionKind::Grid => format!("Grid2<{item}>").into(),
                }
            }
            _ => {
                let mut named = Type::NAMED.iter().chain(&Type::OPTIONAL);
                named.find(|named| named.1 == ty).map_or("null", |named| named.0).into()
            }
        }
    }
}

/// One word of an input or a command, as the rest of netinput holds it.
pub(crate) fn input_word(kind: &Kind, bits: u32) -> Word {
    if matches!(kind, Kind::F32) { Word(bits.into()) } else { bits.cast_signed().into() }
}
