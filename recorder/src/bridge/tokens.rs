//! Any `Serialize` value as a flat run of tokens, which every bridge out of a game's types reads.

use netinput_formats::state::StateRules;

/// The length of a list or an ordered map that could not tell its own.
pub(super) const UNCOUNTED: u128 = u32::MAX as u128;

/// One step of a walk through a value. Each comes with [`Token::width`] bytes of data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// A length, followed by a key and a value for each entry, and `Close`.
    OrderedMap,
    /// Whether an item follows, in a list or an ordered map that could not tell its length.
    More,
    /// The end of a struct, a tuple, a list or an ordered map.
    Close,
    /// A hash set. Followed by a value and `Entry` for each item, and `CloseUnordered`.
    Set,
    /// A hash map. Followed by a key, a value and `Entry` for each item, and `CloseUnordered`.
    Map,
    /// The end of one item of a hash set or a hash map.
    Entry,
    /// The end of a hash set or a hash map.
    CloseUnordered,
}

impl Token {
    /// How many bytes of data it has. Two values of one type never have the same data.
    #[inline(always)]
    pub fn width(self) -> usize {
        match self {
            Self::Int(bytes) | Self::UInt(bytes) => bytes.into(),
            Self::Unit | Self::Bool | Self::None | Self::Some | Self::Skipped(_) | Self::More => 1,
            Self::F32 | Self::Char | Self::Text | Self::Bytes | Self::List | Self::OrderedMap => 4,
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

    /// Called before each item of a list.
    #[inline(always)]
    fn item(&mut self) {}

    /// Called before every eighth field of a struct or a tuple.
    #[inline(always)]
    fn pause(&mut self) {}

    /// The rules that say which containers are unordered.
    #[inline(always)]
    fn rules(&self) -> StateRules {
        StateRules::CURRENT
    }

    /// Whether types give their human-readable form. In the compact one, flags come as integers and
    /// ids as bytes, which need no formatting.
    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }
}
