//! `foreach`, over a query or a collection.

use super::body::Body;
use super::places::{Meaning, Place, QueryParameter, Value};
use crate::check::{Checked, Lock, Reported};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Label, Op, Operand};
use crate::model::{Action, CollectionKind, CollectionOp, Type, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Name, Statement};

const COPY: Option<Lock> = Some(Lock::Always("`foreach` gives a copy; write through `[...]`"));

/// The parts of a `foreach`, but for what it goes through.
#[derive(Clone, Copy)]
pub(super) struct Each<'s> {
    pub ty: Option<&'s Name>,
    pub name: &'s Name,
    pub body: &'s Statement,
}

impl Body<'_, '_> {
    pub(super) fn each(&mut self, each: Each<'_>, source: &Expr) {
        let lowered = match self.meaning(source) {
            Ok(Meaning::Query(query)) => {
                self.each_row(each, &query);
                Ok(())
            }
            meaning => meaning.and_then(|meaning| self.as_place(meaning, source)).and_then(|place| {
                let Type::Collection(index) = place.ty else {
                    return self.fail(self.types().wrong_kind(
                        place.ty,
                        "a list, a map, a grid or a query",
                        source.span,
                    ));
                };
                let collection = self.read(&place);
                self.each_entry(each, index, &collection, source.span)
            }),
        };
        if lowered.is_err() {
            // The body's own errors are still worth having.
            let end = self.code.begin_block();
            let unknown = self.code.variable(0);
            self.code.jump_if(unknown, true, end);
            self.each_step(each, Err(Reported), end);
            self.code.end();
        }
    }

    fn each_step(&mut self, each: Each<'_>, item: Checked<Meaning>, end: Label) {
        let item = item.and_then(|item| match (each.ty, item) {
            (None, item) => Ok(item),
            (Some(name), Meaning::Place(place)) => {
                let ty = self.checker.resolve_value_type(name)?;
                let value = self.read(&place);
                Ok(Meaning::Place(Place::from(self.convert(value, ty, each.name.span)?).locked(COPY)))
            }
            (Some(name), _) => {
                self.fail(Problem::new(name.span, "a row or an entry has no type").help("write `var`"))
            }
        });
        self.scoped(|body| {
            body.bind_meaning(each.name, item);
            body.breaks = Some(end);
            body.continues = Some(body.code.begin_block());
            body.block(std::slice::from_ref(each.body));
            body.code.end();
        });
    }

    fn each_row(&mut self, each: Each<'_>, query: &QueryParameter) {
        let components: Vec<_> = query.columns.iter().map(|column| column.component).collect();
        let _ = self
            .checker
            .spend(query.columns.iter().map(|it| 1 + self.types().size(it.ty)).sum(), each.name.span);
        self.for_each_row(query.query, &components, Some(each.name.span), |body, row, end| {
            let entity = row.entity.clone().unwrap_or_else(Value::null_entity);
            let mut parts = vec![("entity".to_owned(), entity.into())];
            for column in &query.columns {
                let place = body.column(column, &row);
                parts.extend(column.name.clone().map(|name| (name, place)));
            }
            body.each_step(each, Ok(Meaning::Row(parts.into())), end);
        });
    }

    /// Goes through the collection as it is now, whatever the body does to it.
    fn each_entry(&mut self, each: Each<'_>, index: usize, collection: &Value, span: Span) -> Checked<()> {
        let size = self.collection_size(index, collection, span)?.words;
        let count = size.get(1).map_or(size[0], |&height| self.code.op(Op::Multiply, size[0], height));
        let next = self.code.variable(0);
        let end = self.code.begin_block();
        let again = self.code.begin_loop();
        self.code.push(Inst::Charge(each.name.span, 1.into()));
        let position: Operand = self.code.variable(next).into();
        let more = self.code.op(Op::Less, position, count);
        self.code.jump_if(more, false, end);
        let following = self.code.op(Op::Add, position, 1);
        self.code.set(next, following);

        let kind = self.types().collections[index].kind;
        let item = self.types().collections[index].item;
        if kind != CollectionKind::Grid {
            self.perform(
                Action::Collection(index, CollectionOp::Entry),
                &[collection.words[0], position],
                span,
            );
        }
        let result = |body: &mut Self, ty: Type, first: usize| {
            let place = body.in_memory(ty, Address::fixed(memory::RESULT).word(first));
            Place::from(body.read(&place)).locked(COPY)
        };
        let meaning = match kind {
            CollectionKind::List => Meaning::Place(result(self, item, 0)),
            CollectionKind::Map(key) => {
                let key = result(self, key, 0);
                let value = result(self, item, key.cells.len());
                Meaning::Row([("key".into(), key), ("value".into(), value)].into())
            }
            CollectionKind::Grid => {
                let words = vec![self.code.remainder(position, size[0]), self.code.divide(position, size[0])];
                Meaning::Place(Place::from(Value { ty: Type::Int(2), words }).locked(COPY))
            }
        };
        self.each_step(each, Ok(meaning), end);
        self.code.jump(again);
        self.code.end();
        self.code.end();
        Ok(())
    }
}
