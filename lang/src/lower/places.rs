//! Values, and the places that hold them, a word at a time.

use crate::check::Lock;
use crate::ir::{Address, Local, Operand, Scalar};
use crate::model::Type;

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
}

/// What an expression names. Taking a field of it costs nothing, since nothing is read yet.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub ty: Type,
    pub cells: Vec<Cell>,
    /// For the input and its parts: the same words on the last tick.
    pub before: Option<Vec<Cell>>,
    pub lock: Option<Lock>,
}

impl From<Value> for Place {
    fn from(Value { ty, words }: Value) -> Self {
        Self {
            ty,
            cells: words.into_iter().map(Cell::Fixed).collect(),
            before: None,
            lock: Some(Lock::Temporary),
        }
    }
}

impl Place {
    pub fn locked(self, lock: Option<Lock>) -> Self {
        Self { lock, ..self }
    }

    pub fn variables(ty: Type, locals: impl IntoIterator<Item = Local>) -> Self {
        Self { ty, cells: locals.into_iter().map(Cell::Variable).collect(), before: None, lock: None }
    }

    /// The words at these indexes, as another type.
    pub fn pick(&self, ty: Type, indexes: impl Iterator<Item = usize> + Clone) -> Self {
        let pick = |cells: &Vec<Cell>| indexes.clone().map(|index| cells[index]).collect();
        Self { ty, cells: pick(&self.cells), before: self.before.as_ref().map(pick), lock: self.lock }
    }
}
