//! What the generated code asks of the host. An action's words are at `STAGING`, and what it gives
//! back is at `RESULT`.

use super::types::Type;
use crate::syntax::ast::Piece;

#[derive(Debug)]
pub(crate) enum Action {
    /// Takes the target entity, then this many words.
    Queue(Change, usize),
    /// Sends the command with this record from local code. Takes the target entity, then its words.
    Command(usize),
    Draw(Figure),
    /// Makes a string of the words of each hole.
    Format(Vec<Piece<Type>>),
    Text(TextOp),
    /// With the collection's type.
    Collection(usize, CollectionOp),
    /// Takes an entity, and gives its local fields that have this record.
    GetLocalFields(usize),
    /// Takes an entity, and the words to write.
    PutLocalFields(usize, WordRange),
}

/// Some of the words of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WordRange {
    pub first: usize,
    pub count: usize,
}

/// What can wait in the queue. Components are in the order of their indexes, as their words are.
#[derive(Debug)]
pub(crate) enum Change {
    Spawn(Vec<usize>),
    Add(Vec<usize>),
    Remove(Vec<usize>),
    Destroy,
    /// Sends the event with this record to an entity.
    Send(usize),
    /// Sends it to the world.
    Broadcast(usize),
}

/// Each takes a handle first. One that changes the collection gives the handle of the result, and
/// the old handle goes on meaning the old contents.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CollectionOp {
    /// Takes a width and a height, and ignores the handle.
    NewGrid,
    /// Gives the number of entries, or a grid's width and height.
    Size,
    /// Takes an index or a key, and gives the item.
    Get,
    /// Takes an index or a key, and those words of the item.
    Put(WordRange),
    /// Takes a position in a list or a map, and gives the whole entry.
    Entry,
    /// Takes a list's item or a map's key, and gives its position or -1.
    Find,
    /// Takes this many items.
    Add(usize),
    /// Takes a position and an item.
    Insert,
    RemoveAt,
    Resize,
    Clear,
}

/// Each takes a string first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextOp {
    Length,
    Equals,
    Contains,
    StartsWith,
    EndsWith,
    IndexOf,
    /// Takes a start and a length.
    Substring,
    ToUpper,
    ToLower,
    Trim,
    Replace,
}

/// A call of `Draw`. Its words are its arguments in order, with zeros for those left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Clear,
    Circle {
        filled: bool,
    },
    Ellipse {
        filled: bool,
    },
    Rect {
        filled: bool,
    },
    RoundRect {
        filled: bool,
    },
    Shape,
    Line,
    Arc,
    Mesh,
    Text,
    MeasureText,
    ScreenToWorld,
    WorldToScreen,
    Camera,
    Pixels,
    Transform,
    Tint,
    /// Clipping and blending, which a picture does not have.
    Ignored,
    /// Remembers the camera, the transform and the tint, and gives a number to restore them by.
    Save,
    Restore,
}
