//! A checked game: its routines, their order, and the entities that each runs for.

use std::collections::HashSet;

use netinput_formats::TickRate;
use netinput_formats::devices::Control;
use netinput_formats::game::Interface;

use super::actions::Action;
use super::memory;
use super::types::{Record, Type, Types};
use crate::ir::Code;
use crate::source::Span;
use crate::syntax::ast::Keyword;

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
    /// Those of them that can be aimed at an entity. Its index and generation are their last fields.
    pub aimed_commands: HashSet<usize>,
    pub tick_rate: Option<TickRate>,
    pub max_players: Option<usize>,
    /// The contents of each literal string, list and grid.
    pub literals: Vec<Vec<u8>>,
    pub routines: Vec<Routine>,
    pub routine_code: Vec<Code>,
    pub function_code: Vec<Code>,
    /// Routines, in the order in which they run.
    pub systems: Vec<usize>,
    pub views: Vec<usize>,
    /// `system Main()`, which runs once, when the match starts.
    pub start: Vec<usize>,
    /// The views that run before `Sample`, because the input or a command depends on them.
    pub input_views: Vec<usize>,
    /// Whether `Sample` reads anything that changes, besides the devices and the settings.
    pub sample_has_history: bool,
    /// The records of the local singletons that those take.
    pub input_singletons: Vec<usize>,
    /// For each record, the routines that handle it, in order.
    pub handlers: Vec<Vec<usize>>,
    pub sample: Option<usize>,
    pub sanitize: Option<usize>,
    pub queries: Vec<Query>,
    pub actions: Vec<(Span, Action)>,
    /// What `Sample` and the views read of this machine's devices.
    pub sample_controls: Vec<Control>,
    pub view_controls: Vec<Control>,
    pub features: Features,
}

/// What a game uses that takes work on every tick or every spawn, which other games are spared.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    /// A singleton or a component has a string, a list, a map or a grid.
    pub objects: bool,
    /// A component has a `Random`.
    pub generators: bool,
    /// Some code rolls with no generator of its own.
    pub rolls: bool,
    /// A view writes a local singleton, or a component has `local` fields.
    pub local_state: bool,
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
