//! Reading and writing places.

use super::body::Body;
use super::places::{Cell, Element, Holder, Place, Value};
use crate::check::{Checked, Lock};
use crate::diagnostics::Problem;
use crate::ir::{Address, Operand};
use crate::model::{Action, CollectionOp, Type, WordRange, memory};
use crate::source::Span;
use crate::syntax::ast::Expr;

impl Body<'_, '_> {
    pub(super) fn in_memory(&self, ty: Type, address: Address) -> Place {
        let scalars = self.types().scalars(ty).iter().enumerate();
        Place::new(ty, scalars.map(|(index, &scalar)| Cell::Memory(address.word(index), scalar)))
    }

    pub(super) fn element(&mut self, element: Element) -> Place {
        let ty = element.ty;
        self.elements.push(element);
        let element = self.elements.len() - 1;
        Place::new(ty, (0..self.types().size(ty)).map(|word| Cell::Element { element, word }))
    }

    pub(super) fn read_cells(&mut self, cells: &[Cell]) -> Vec<Operand> {
        // The element whose words are at `RESULT`.
        let mut fetched = None;
        let read = |&cell: &Cell| match cell {
            Cell::Fixed(operand) => operand,
            Cell::Variable(local) => self.code.variable(local).into(),
            Cell::Memory(address, scalar) => self.code.load(scalar, address),
            Cell::Element { element, word } => {
                if fetched.replace(element) != Some(element) {
                    self.fetch(element);
                }
                let scalar = self.types().scalars(self.elements[element].ty)[word];
                self.code.load(scalar, Address::fixed(memory::RESULT).word(word))
            }
        };
        cells.iter().map(read).collect()
    }

    fn fetch(&mut self, element: usize) {
        let Element { holder, key, span, .. } = self.elements[element].clone();
        match holder {
            Holder::Collection(collection, handle) => {
                let words = [self.read_cells(&[handle]), key].concat();
                self.perform(Action::Collection(collection, CollectionOp::Get), &words, span);
            }
            Holder::LocalFields(record) => self.perform(Action::GetLocalFields(record), &key, span),
        }
    }

    fn put(&mut self, element: usize, first: usize, words: &[Operand]) {
        let Element { holder, key, span, .. } = self.elements[element].clone();
        let range = WordRange { first, count: words.len() };
        match holder {
            Holder::Collection(collection, handle) => {
                self.edit(collection, handle, CollectionOp::Put(range), &[&key, words].concat(), span);
            }
            Holder::LocalFields(record) => {
                self.perform(Action::PutLocalFields(record, range), &[&key, words].concat(), span);
            }
        }
    }

    /// Changes the collection whose handle is in this cell, and puts the new handle there.
    pub(super) fn edit(
        &mut self,
        collection: usize,
        handle: Cell,
        op: CollectionOp,
        words: &[Operand],
        span: Span,
    ) {
        let words = [&self.read_cells(&[handle]), words].concat();
        self.perform(Action::Collection(collection, op), &words, span);
        let changed = self.code.load_int(0, memory::RESULT);
        self.write_cells(&[handle], &[changed]);
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        Value { ty: place.ty, words: self.read_cells(&place.cells) }
    }

    /// The place has passed [`Body::writable`], so none of its cells is fixed.
    pub(super) fn write(&mut self, place: &Place, words: impl IntoIterator<Item = Operand>) {
        self.write_cells(&place.cells, &Vec::from_iter(words));
    }

    fn write_cells(&mut self, cells: &[Cell], mut words: &[Operand]) {
        let adjoin = |&one: &Cell, &next: &Cell| matches!(one, Cell::Element { element, word } if next == Cell::Element { element, word: word + 1 });
        for run in cells.chunk_by(adjoin) {
            let Some(written) = words.split_off(..run.len()) else { return };
            match run[0] {
                Cell::Variable(local) => self.code.set(local, written[0]),
                Cell::Memory(address, _) => self.code.store(address, written[0]),
                Cell::Element { element, word } => self.put(element, word, written),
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
