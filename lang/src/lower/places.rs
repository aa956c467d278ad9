//! Values, and the places that they are read from and written to, a word at a time.

use super::Body;
use crate::check::Checked;
use crate::diagnostics::Problem;
use crate::ir::{Address, Local, Operand, Scalar};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::Expr;

/// Words that have been read, and that nothing can change any more.
#[derive(Clone, Debug)]
pub(crate) struct Value {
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

/// Why a place cannot be written.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lock {
    Temporary,
    /// A local or a parameter, declared here without `mut`.
    Declared(Span),
    /// A field of the method declared here without `mut`.
    Method(Span),
    /// Something that is never written, with what to do instead.
    Always(&'static str),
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

impl Body<'_, '_> {
    pub(super) fn in_memory(&self, ty: Type, address: Address) -> Place {
        let scalars = self.types().scalars(ty).iter().enumerate();
        let cells = scalars.map(|(index, &scalar)| Cell::Memory(address.word(index), scalar)).collect();
        Place { ty, cells, before: None, lock: None }
    }

    pub(super) fn read_cells(&mut self, cells: &[Cell]) -> Vec<Operand> {
        let read = |&cell: &Cell| match cell {
            Cell::Fixed(operand) => operand,
            Cell::Variable(local) => self.code.variable(local).into(),
            Cell::Memory(address, scalar) => self.code.load(scalar, address),
        };
        cells.iter().map(read).collect()
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        Value { ty: place.ty, words: self.read_cells(&place.cells) }
    }

    /// The place has passed [`Body::writable`], so none of its cells is fixed.
    pub(super) fn write(&mut self, place: &Place, words: impl IntoIterator<Item = Operand>) {
        for (&cell, word) in place.cells.iter().zip(words) {
            match cell {
                Cell::Variable(local) => self.code.set(local, word),
                Cell::Memory(address, _) => self.code.store(address, word),
                Cell::Fixed(_) => {}
            }
        }
    }

    pub(super) fn writable(&mut self, place: &Place, expr: &Expr) -> Checked<()> {
        let Some(lock) = place.lock else { return Ok(()) };
        let what = expr.path().map_or("this".into(), |path| format!("`{}`", path.text));
        let problem = Problem::new(expr.span, format!("cannot change {what}, which is read-only"));
        self.fail(match lock {
            Lock::Temporary => problem.help("only locals, parameters and their fields can be changed"),
            Lock::Declared(span) => problem.related(span, "declared here").help("add `mut` before its type"),
            Lock::Method(span) => problem.related(span, "in this method").help("add `mut` before the method"),
            Lock::Always(help) => problem.help(help),
        })
    }

    pub(super) fn default_value(&mut self, ty: Type, span: Span) -> Checked<Value> {
        let mut bits = vec![0; self.types().size(ty)];
        match ty {
            Type::Record(record) => {
                self.checker.defaults(record, span)?;
                bits.clone_from(&self.types().records[record].defaults);
            }
            Type::Void => return self.fail(Problem::new(span, "`void` is not a value")),
            Type::Device(_) | Type::Button => {
                let problem = Problem::new(span, format!("{} has no default value", self.types().name(ty)));
                return self.fail(problem.help("read it from `Devices`"));
            }
            _ => {}
        }
        self.checker.spend(bits.len(), span)?;
        let words = bits
            .into_iter()
            .zip(self.types().scalars(ty))
            .map(|(bits, &scalar)| Operand::Const(bits, scalar));
        Ok(Value { ty, words: words.collect() })
    }
}
