//! A checked game: its routines, and what they ask of the host.

use netinput_formats::devices::Control;
use netinput_formats::game::Interface;

use super::memory;
use super::types::{Record, Type, Types};
use crate::ir::Code;
use crate::source::Span;
use crate::syntax::ast::{Keyword, Piece};

/// A checked game, ready to be encoded and run.
#[derive(Debug, Default)]
pub(crate) struct Blueprint {
    pub types: Types,
    pub layout: memory::Layout,
    pub interface: Interface,
    /// The record of each component, in the order of declaration.
    pub components: Vec<usize>,
    /// The record of `Main`.
    pub main: usize,
    /// The record of the input.
    pub input: Option<usize>,
    /// The record of each of the interface's commands.
    pub commands: Vec<usize>,
    pub routines: Vec<Routine>,
    pub routine_code: Vec<Code>,
    pub function_code: Vec<Code>,
    /// Routines, in the order in which they run.
    pub systems: Vec<usize>,
    pub views: Vec<usize>,
    /// For each record, the routines that handle it, in order.
    pub handlers: Vec<Vec<usize>>,
    pub sample: Option<usize>,
    pub sanitize: Option<usize>,
    pub queries: Vec<Query>,
    pub actions: Vec<(Span, Action)>,
    /// What `Sample` and the views read of this machine's devices.
    pub sample_controls: Vec<Control>,
    pub view_controls: Vec<Control>,
}

impl Blueprint {
    /// The record of the component with this index.
    pub fn component(&self, index: usize) -> &Record {
        &self.types.records[self.components[index]]
    }

    /// The match's singletons or the local ones, each with its type.
    pub fn singletons(&self, keyword: Keyword) -> impl Iterator<Item = (Type, &Record)> {
        let records = self.types.records.iter().enumerate();
        records
            .filter(move |(_, record)| record.keyword == keyword)
            .map(|(index, record)| (Type::Record(index), record))
    }
}

/// A body that the host starts.
#[derive(Debug)]
pub(crate) struct Routine {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// The entities that it runs for. None if it runs once.
    pub query: Option<usize>,
    /// Whether it takes the input or `Devices`.
    pub reads_input: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    System,
    /// Handles the event or command with this record.
    Handler(usize),
    View,
    Sample,
    Sanitize,
}

/// Components that an entity must have and must not have, by their index among the components.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub with: Vec<usize>,
    pub without: Vec<usize>,
}

/// Something that the generated code asks of the host.
#[derive(Debug)]
pub(crate) enum Action {
    /// Takes the target entity, then this many words.
    Queue(Change, usize),
    /// Sends the command with this record from `Sample`.
    Command(usize),
    Draw(Figure),
    Text(Vec<Piece<Type>>),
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure {
    Clear,
    Camera,
    Circle { filled: bool },
    Rect { filled: bool },
    Line,
    Text,
}
