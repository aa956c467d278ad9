//! Lists, maps and grids: their literals, their elements and their members.

use super::body::Body;
use super::places::{Element, Holder, Place, Value};
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::{Op, Operand};
use crate::limits;
use crate::model::{Action, CollectionKind, CollectionOp, Type, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Name};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Add,
    Insert,
    RemoveAt,
    Resize,
    Clear,
    Contains,
    IndexOf,
    Remove,
}

const LIST_METHODS: [(&str, Method); 8] = [
    ("Add", Method::Add),
    ("Insert", Method::Insert),
    ("RemoveAt", Method::RemoveAt),
    ("Resize", Method::Resize),
    ("Clear", Method::Clear),
    ("Contains", Method::Contains),
    ("IndexOf", Method::IndexOf),
    ("Remove", Method::Remove),
];
const MAP_METHODS: [(&str, Method); 3] =
    [("Has", Method::Contains), ("Remove", Method::Remove), ("Clear", Method::Clear)];
const GRID_METHODS: [(&str, Method); 1] = [("Clear", Method::Clear)];

/// The bytes of words that are all constants.
fn constant_bytes(words: &[Operand]) -> Option<Vec<u8>> {
    let words: Option<Vec<_>> = words.iter().map(|word| word.bits().map(u32::to_le_bytes)).collect();
    words.map(Vec::into_flattened)
}

impl Body<'_, '_> {
    /// `[a, b]`, where a `ty` is wanted.
    pub(super) fn list_literal(&mut self, ty: Type, items: &[Expr], span: Span) -> Checked<Value> {
        let is_list = |index: usize| self.types().collections[index].kind == CollectionKind::List;
        let index = match ty {
            Type::Collection(index) if is_list(index) || items.is_empty() => index,
            _ => {
                return self
                    .fail(Problem::new(span, format!("expected {}, found a list", self.types().name(ty))));
            }
        };
        let item = self.types().collections[index].item;
        self.check_values(index, items.len() as u64, span)?;
        let values = all(items.iter().map(|expr| self.value_as(expr, item)))?;
        let words: Vec<_> = values.into_iter().flat_map(|value| value.words).collect();
        if let Some(mut contents) = constant_bytes(&words) {
            // An item that has no words still takes room.
            contents.resize(items.len() * self.types().collections[index].stride, 0);
            return Ok(self.literal(ty, contents));
        }
        let size = self.types().size(item);
        let mut list = Value::one(ty, 0);
        for batch in words.chunks((memory::STAGING_WORDS - 1) / size * size) {
            let action = Action::Collection(index, CollectionOp::Add(batch.len() / size));
            list = self.act(action, &[&list.words, batch].concat(), ty, span)?;
        }
        Ok(list)
    }

    /// `Grid2(width, height)`, where a grid of this type is wanted.
    pub(super) fn new_grid(&mut self, index: usize, arguments: &[Expr], span: Span) -> Checked<Value> {
        let size = self.position("`Grid2`", arguments, span)?.words;
        let ty = Type::Collection(index);
        let Some(contents) = constant_bytes(&size) else {
            return self.act(
                Action::Collection(index, CollectionOp::NewGrid),
                &[0.into(), size[0], size[1]],
                ty,
                span,
            );
        };
        let [width, height] =
            [0, 1].map(|axis| size[axis].bits().map_or(0, |bits| bits.cast_signed().max(0)) as u64);
        if width * height == 0 {
            return self.fail(
                Problem::outside(span, "grids with no size").help("give a width and a height of 1 or more"),
            );
        }
        self.check_values(index, width * height, span)?;
        Ok(self.literal(ty, contents))
    }

    fn check_values(&mut self, index: usize, entries: u64, span: Span) -> Checked<()> {
        if entries.saturating_mul(self.types().collections[index].values as u64)
            <= limits::COLLECTION_VALUES as u64
        {
            return Ok(());
        }
        self.fail(Problem::new(
            span,
            format!("this holds more than the limit of {} values", limits::COLLECTION_VALUES),
        ))
    }

    /// Two ints, or one `int2`.
    fn position(&mut self, name: &str, arguments: &[Expr], span: Span) -> Checked<Value> {
        if let [only] = arguments {
            let value = self.value(only)?;
            if value.ty != Type::Int(2) {
                return self.fail(self.types().wrong_kind(value.ty, "an `int2`, or two ints", only.span));
            }
            return Ok(value);
        }
        let axes = self.arguments(name, &[Type::INT; 2], arguments, span)?;
        Ok(Value { ty: Type::Int(2), words: axes.into_iter().flat_map(|axis| axis.words).collect() })
    }

    /// `base[indexes]`.
    pub(super) fn index(&mut self, base: &Expr, indexes: &[Expr], span: Span) -> Checked<Place> {
        let holder = self.valued_place(base)?;
        let Type::Collection(index) = holder.ty else {
            let problem = self.types().wrong_kind(holder.ty, "a list, a map or a grid before `[`", base.span);
            return self.fail(Problem { outside: holder.ty == Type::Text, ..problem });
        };
        self.refuse_in_constant(span)?;
        let collection = &self.types().collections[index];
        let item = collection.item;
        let key = match collection.kind {
            CollectionKind::Grid => self.position("a grid's `[...]`", indexes, span)?,
            _ => self.arguments("`[...]`", &[collection.index()], indexes, span)?.remove(0),
        };
        let element =
            Element { holder: Holder::Collection(index, holder.cells[0]), ty: item, key: key.words, span };
        Ok(self.element(element).locked(holder.lock))
    }

    /// The number of entries, or a grid's width and height.
    pub(super) fn collection_size(&mut self, index: usize, collection: &Value, span: Span) -> Checked<Value> {
        let is_grid = self.types().collections[index].kind == CollectionKind::Grid;
        let ty = if is_grid { Type::Int(2) } else { Type::INT };
        self.act(Action::Collection(index, CollectionOp::Size), &collection.words, ty, span)
    }

    pub(super) fn collection_member(
        &mut self,
        index: usize,
        collection: &Value,
        name: &Name,
    ) -> Checked<Value> {
        let is_grid = self.types().collections[index].kind == CollectionKind::Grid;
        let names: &[_] = if is_grid { &[("size", ())] } else { &[("count", ()), ("Count", ())] };
        self.look_up(self.types().name(collection.ty).trim_matches('`'), names, name)?;
        self.collection_size(index, collection, name.span)
    }

    pub(super) fn collection_method(
        &mut self,
        index: usize,
        receiver: &Place,
        base: &Expr,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let collection = &self.types().collections[index];
        let item = collection.item;
        let sought = if let CollectionKind::Map(key) = collection.kind { key } else { item };
        let methods: &[_] = match collection.kind {
            CollectionKind::List => &LIST_METHODS,
            CollectionKind::Map(_) => &MAP_METHODS,
            CollectionKind::Grid => &GRID_METHODS,
        };
        let method = self.look_up(self.types().name(receiver.ty).trim_matches('`'), methods, name)?;
        let (op, parameters) = match method {
            Method::Add => (CollectionOp::Add(1), vec![item]),
            Method::Insert => (CollectionOp::Insert, vec![Type::INT, item]),
            Method::RemoveAt => (CollectionOp::RemoveAt, vec![Type::INT]),
            Method::Resize => (CollectionOp::Resize, vec![Type::INT]),
            Method::Clear => (CollectionOp::Clear, Vec::new()),
            Method::Contains | Method::IndexOf | Method::Remove => (CollectionOp::Find, vec![sought]),
        };
        let searches = matches!(op, CollectionOp::Find);
        if searches
            && matches!(sought, Type::Record(_) | Type::Collection(_) | Type::Float(2..) | Type::Color)
        {
            let message = format!("`{}` cannot compare {}", name.text, self.types().name(sought));
            return self.fail(Problem::new(name.span, message).help("look for it with `for`"));
        }
        let values = self.arguments(&format!("`{}`", name.text), &parameters, arguments, span)?;
        let words: Vec<_> = values.into_iter().flat_map(|value| value.words).collect();
        if !matches!(method, Method::Contains | Method::IndexOf) {
            self.writable(receiver, base)?;
        }
        if !searches {
            self.edit(index, receiver.cells[0], op, &words, span);
            return Ok(Value::VOID);
        }
        let words = [self.read(receiver).words, words].concat();
        let position = self.act(Action::Collection(index, op), &words, Type::INT, span)?;
        match method {
            Method::IndexOf => return Ok(position),
            Method::Remove => {
                self.edit(index, receiver.cells[0], CollectionOp::RemoveAt, &position.words, span)
            }
            _ => {}
        }
        Ok(Value::one(Type::Bool, self.code.op(Op::LessEqual, 0, position.words[0])))
    }
}
