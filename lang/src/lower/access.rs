//! Reading and writing places.

use super::body::Body;
use super::places::{Cell, Place, Value};
use crate::check::{Checked, Lock};
use crate::diagnostics::Problem;
use crate::ir::{Address, Operand};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::Expr;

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
