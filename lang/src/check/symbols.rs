//! What the checker knows about names, records, functions and bodies.

use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::Function;

/// What a name outside any body stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol {
    Type(Type),
    /// With its declaration.
    Constant(usize),
    /// With its declaration, since its name is known before its signature.
    Function(usize),
    Module(&'static str),
}

/// What the checker knows of a record and the runtime need not.
pub(crate) struct Details {
    pub declaration: usize,
    /// The lowest and highest value of each word.
    pub bounds: Vec<[Option<u32>; 2]>,
    pub depth: usize,
    /// The first type in it that an input cannot carry.
    pub unsendable: Option<Type>,
    /// The record of a component's `local` fields.
    pub local_fields: Option<usize>,
}

impl Details {
    pub fn new(declaration: usize) -> Self {
        Self { declaration, bounds: Vec::new(), depth: 1, unsendable: None, local_fields: None }
    }
}

/// A function, a method or an operator, as its callers see it.
#[derive(Clone)]
pub(crate) struct Signature<'a> {
    pub syntax: &'a Function,
    pub declaration: usize,
    /// The record that it is a method of. That is then its first parameter.
    pub receiver: Option<usize>,
    /// Each parameter's type, and whether it is `mut`.
    pub parameters: Vec<(Type, bool)>,
    pub returns: Type,
    /// Whether it is handed its caller's entity, for `this` in a component's methods.
    pub takes_entity: bool,
}

/// Something that only some code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// This machine's `Devices`, as opposed to a parameter.
    Devices,
    MousePosition,
    Screen,
    Draw,
    /// Placing the camera, and turning points into pixels or back through it.
    SetCamera,
    ReadCamera,
    Frame,
    /// Rolling with no generator of its own, or reading the match's seed.
    Random,
    /// Sending a command from a view.
    Command,
    /// Spawning, changing entities and sending events.
    Queue,
}

/// What one body uses itself.
#[derive(Debug, Default)]
pub(crate) struct Uses {
    pub needs: Vec<(Need, Span)>,
    pub calls: Vec<(usize, Span)>,
    /// The records of the local singletons and local fields that it takes, and whether as `mut`.
    pub local_state: Vec<(usize, bool)>,
}

/// Why a place cannot be written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lock {
    Temporary,
    /// A local or a parameter, declared here without `mut`.
    Declared(Span),
    /// A field of the method declared here without `mut`.
    Method(Span),
    /// Something that is never written, with what to do instead.
    Always(&'static str),
}
