//! Values, and the places that hold them, a word at a time.

use std::rc::Rc;

use crate::check::{Lock, Symbol};
use crate::ir::{Address, Local, Operand, Scalar};
use crate::model::Type;
use crate::source::Span;

/// Words that have been read, and that nothing can change any more.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub ty: Type,
    pub words: Vec<Operand>,
}

impl Value {
    pub const VOID: Self = Self { ty: Type::Void, words: Vec::new() };

    pub fn one(ty: Type, word: impl Into<Operand>) -> Self {
        Self { ty, words: vec![word.into()] }
    }

    /// The two words of a `long`, a `Random` or an `Entity`.
    pub fn pair(&self) -> [Operand; 2] {
        [self.words[0], self.words[1]]
    }

    pub fn null_entity() -> Self {
        Self { ty: Type::Entity, words: vec![0.into(); 2] }
    }
}

/// Where one word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Fixed(Operand),
    Variable(Local),
    Memory(Address, Scalar),
    /// A word of the body's [`Element`] with this index.
    Element {
        element: usize,
        word: usize,
    },
}

/// A value that the host keeps, which is read and written through actions.
#[derive(Clone)]
pub(super) struct Element {
    pub holder: Holder,
    pub ty: Type,
    /// The index, the key or the entity.
    pub key: Vec<Operand>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Holder {
    /// A collection of this type, and where its handle is.
    Collection(usize, Cell),
    /// This machine, which has local fields with this record for each entity.
    LocalFields(usize),
}

/// What a name stands for in a body.
#[derive(Clone)]
pub(super) enum Meaning {
    Place(Place),
    Symbol(Symbol),
    /// As it is written.
    Namespace(String),
    Query(Rc<QueryParameter>),
    /// A query's row or a map's entry, whose parts have names.
    Row(Rc<[(String, Place)]>),
}

pub(super) struct QueryParameter {
    pub query: usize,
    pub columns: Vec<Column>,
}

/// A component that a routine or a query takes.
pub(super) struct Column {
    pub name: Option<String>,
    pub ty: Type,
    pub component: usize,
    pub lock: Option<Lock>,
    /// The lock on its `local` fields.
    pub local_lock: Option<Lock>,
}

/// What an expression names. Taking a field of it costs nothing, since nothing is read yet.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub ty: Type,
    pub cells: Vec<Cell>,
    /// For the input and its parts: the same words on the last tick.
    pub before: Option<Vec<Cell>>,
    pub lock: Option<Lock>,
    /// For a component that a view takes: its entity, and the lock on its `local` fields.
    pub local_fields: Option<([Operand; 2], Option<Lock>)>,
}

impl From<Value> for Place {
    fn from(Value { ty, words }: Value) -> Self {
        Self::new(ty, words.into_iter().map(Cell::Fixed)).locked(Some(Lock::Temporary))
    }
}

impl Place {
    pub fn new(ty: Type, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { ty, cells: cells.into_iter().collect(), before: None, lock: None, local_fields: None }
    }

    pub fn locked(self, lock: Option<Lock>) -> Self {
        Self { lock, ..self }
    }

    pub fn variables(ty: Type, locals: impl IntoIterator<Item = Local>) -> Self {
        Self::new(ty, locals.into_iter().map(Cell::Variable))
    }

    /// The words at these indexes, as another type.
    pub fn pick(&self, ty: Type, indexes: impl Iterator<Item = usize> + Clone) -> Self {
        let pick = |cells: &Vec<Cell>| indexes.clone().map(|index| cells[index]).collect();
        Self { before: self.before.as_ref().map(pick), lock: self.lock, ..Self::new(ty, pick(&self.cells)) }
    }
}
