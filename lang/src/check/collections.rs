//! The types of lists, maps and grids.

use super::checker::{Checked, Checker, all};
use crate::diagnostics::Problem;
use crate::limits;
use crate::model::{Collection, CollectionKind, Type};
use crate::source::Span;
use crate::syntax::ast::Name;

impl Checker<'_> {
    /// The type of a name that has types in `<...>` after it.
    pub(super) fn resolve_collection(&mut self, name: &Name) -> Checked<Type> {
        let form = match &*name.text {
            "List" => "List<Item>",
            "Map" => "Map<Key, Item>",
            "Grid2" => "Grid2<Cell>",
            other => {
                let problem = Problem::outside(name.span, format_args!("`{other}<...>`"));
                return Err(self.report(problem.help("the collections are `List`, `Map` and `Grid2`")));
            }
        };
        let arguments = all(name.arguments.iter().map(|argument| self.resolve_stored_type(argument)))?;
        let types = &self.game.types;
        let problem = match (&*name.text, &arguments[..]) {
            ("List", &[item]) => return self.collection(CollectionKind::List, item, name.span),
            ("Map", &[key, item]) if is_key(key) => return self.collection(CollectionKind::Map(key), item, name.span),
            ("Map", &[key, _]) => Problem::new(name.arguments[0].span, format!("{} cannot be a key", types.name(key)))
                .help("a key is a whole number, an int vector, a bool, an enum, a string, an `Entity` or a `PlayerID`"),
            ("Grid2", &[cell]) if types.objects(cell, 0).is_empty() => {
                return self.collection(CollectionKind::Grid, cell, name.span);
            }
            ("Grid2", [_]) => Problem::new(name.arguments[0].span, "a cell cannot hold strings or collections")
                .help("keep them in a list, and an index in the cell"),
            _ => Problem::new(name.span, format!("`{}` has the wrong number of types", name.text))
                .help(format!("write `{form}`")),
        };
        Err(self.report(problem))
    }

    /// The one type of collection that is of this kind and has these items.
    pub fn collection(&mut self, kind: CollectionKind, item: Type, span: Span) -> Checked<Type> {
        if let Some(&index) = self.collections.get(&(kind, item)) {
            return Ok(Type::Collection(index));
        }
        let depth = self.depth_of(item) + 1;
        if depth > limits::STRUCT_DEPTH {
            let message = format!("this type nests deeper than the limit of {}", limits::STRUCT_DEPTH);
            return Err(self.report(Problem::new(span, message)));
        }
        self.spend(self.game.types.size(item), span)?;
        let types = &mut self.game.types;
        let key = if let CollectionKind::Map(key) = kind { key } else { Type::Void };
        let key_bytes = 4 * types.size(key);
        let item_bytes = 4 * types.size(item);
        let collection = Collection {
            kind,
            item,
            key_bytes,
            item_bytes,
            stride: (key_bytes + item_bytes).max(4),
            values: types.values(key) + types.values(item),
            objects: [types.objects(key, 0), types.objects(item, types.size(key))].concat(),
            depth,
        };
        self.collections.insert((kind, item), types.collections.len());
        types.collections.push(collection);
        Ok(Type::Collection(types.collections.len() - 1))
    }

    /// The levels of structs and collections in a type.
    pub(super) fn depth_of(&self, ty: Type) -> usize {
        match ty {
            Type::Record(record) => self.records[record].depth,
            Type::Collection(index) => self.game.types.collections[index].depth,
            _ => 0,
        }
    }
}

/// Floats are no keys, since two that are equal can differ in their bits.
fn is_key(ty: Type) -> bool {
    matches!(
        ty,
        Type::Bool | Type::Int(_) | Type::Long | Type::Enum(_) | Type::Text | Type::Entity | Type::Player
    )
}
