//! The fields of components, singletons, structs, events, commands and the input.

use std::collections::HashMap;

use super::checker::{Checked, Checker, Phase, Reported, all};
use crate::diagnostics::Problem;
use crate::limits;
use crate::model::memory::{self, Layout};
use crate::model::{Part, Type};
use crate::source::Span;
use crate::syntax::ast::{Field, Item, Keyword, Name};

impl<'a> Checker<'a> {
    pub fn fields(&self, record: usize) -> &'a [Field] {
        match &self.declared[self.records[record].declaration].syntax.item {
            Some(Item::Record { fields, .. }) => fields,
            _ => &[],
        }
    }

    /// Resolves the types of a record's fields.
    pub fn shape(&mut self, record: usize, span: Span) -> Checked<()> {
        self.once(self.records[record].declaration, Phase::Shape, span, |checker| {
            let command = checker.game.types.records[record].keyword == Keyword::Command;
            let mut seen = HashMap::new();
            all(checker.fields(record).iter().map(|field| {
                let name = &field.name;
                if let Some(first) = seen.insert(&name.text, name.span) {
                    let problem =
                        Problem::new(name.span, format!("the field `{}` is declared twice", name.text));
                    return Err(checker.report(problem.related(first, "first declared here")));
                }
                if command && name.text == "player" {
                    let problem = Problem::new(name.span, "a command already has `player`, its sender");
                    return Err(checker.report(problem.help("remove this field")));
                }
                let ty = checker.field_type(record, field)?;
                checker.add_field(record, &name.text, ty, name.span)
            }))?;
            if command { checker.add_field(record, "player", Type::Player, span) } else { Ok(()) }
        })
    }

    /// The first type in a value that an input or a command cannot carry.
    fn unsendable(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Record(inner) => self.records[inner].unsendable,
            Type::Entity | Type::Player | Type::Long | Type::Text | Type::Collection(_) => Some(ty),
            _ => None,
        }
    }

    /// The type of a field, or of what a collection holds.
    pub(super) fn resolve_stored_type(&mut self, name: &Name) -> Checked<Type> {
        let ty = self.resolve_value_type(name)?;
        let types = &self.game.types;
        let problem = if matches!(ty, Type::Device(_) | Type::Button) {
            Problem::new(name.span, format!("a field cannot hold {}", types.name(ty)))
                .help("keep what you read from it, such as a `bool` or a `float2`")
        } else if types.keyword(ty) == Some(Keyword::LocalSingleton) {
            Problem::new(name.span, "a field cannot hold a local singleton")
                .help("declare a `struct` for both to hold")
        } else {
            return Ok(ty);
        };
        Err(self.report(problem))
    }

    fn field_type(&mut self, record: usize, field: &Field) -> Checked<Type> {
        let ty = self.resolve_stored_type(&field.ty)?;
        let keyword = self.game.types.records[record].keyword;
        let what = match self.unsendable(ty).filter(|_| matches!(keyword, Keyword::Input | Keyword::Command))
        {
            None => return Ok(ty),
            Some(Type::Entity | Type::Player) => "an `Entity` or a `PlayerID`".into(),
            Some(other) => self.game.types.name(other),
        };
        let problem =
            Problem::new(field.ty.span, format!("{what} cannot be sent in this {}", keyword.noun()));
        Err(self.report(problem.help("it holds ints, floats, bools, enums, vectors and structs of those")))
    }

    fn add_field(&mut self, record: usize, name: &str, ty: Type, span: Span) -> Checked<()> {
        let scalars = self.game.types.scalars(ty).to_vec();
        self.spend(scalars.len(), span)?;
        let types = &self.game.types;
        let values = types.values(ty);
        let offset = types.records[record].scalars.len();
        let objects = types.objects(ty, offset);
        let generators = match ty {
            Type::RANDOM => vec![offset],
            Type::Record(inner) => types.records[inner].generators.iter().map(|at| offset + at).collect(),
            _ => Vec::new(),
        };
        let depth = self.depth_of(ty) + 1;
        let unsendable = self.unsendable(ty);
        let outer = &mut self.game.types.records[record];
        let details = &mut self.records[record];
        if outer.values > limits::TYPE_VALUES {
            return Err(Reported);
        }
        outer.values += values;
        let excess = if outer.values > limits::TYPE_VALUES {
            format!("holds more than the limit of {} values", limits::TYPE_VALUES)
        } else if depth > limits::STRUCT_DEPTH {
            format!("has structs nested deeper than the limit of {}", limits::STRUCT_DEPTH)
        } else {
            outer.fields.push(Part { name: name.into(), ty, offset });
            outer.objects.extend(objects);
            outer.generators.extend(generators);
            outer.scalars.extend(scalars);
            details.depth = details.depth.max(depth);
            details.unsendable = details.unsendable.or(unsendable);
            return Ok(());
        };
        let problem = Problem::new(span, format!("with this field `{}` {excess}", outer.name));
        Err(self.report(problem))
    }

    /// Finds the input, and gives each singleton its address.
    pub(super) fn lay_out(&mut self) {
        let records = &mut self.game.types.records;
        let mut next = memory::SINGLETONS;
        let [locals, slots] = [Keyword::Singleton, Keyword::LocalSingleton].map(|keyword| {
            for singleton in records.iter_mut().filter(|record| record.keyword == keyword) {
                singleton.home = next;
                next += 4 * singleton.scalars.len() as u32;
            }
            next
        });
        for record in records.iter() {
            let features = &mut self.game.features;
            let component = record.keyword == Keyword::Component;
            features.objects |=
                !record.objects.is_empty() && (component || record.keyword == Keyword::Singleton);
            features.generators |= !record.generators.is_empty() && component;
            features.local_state |= record.keyword == Keyword::LocalFields;
        }
        let mut inputs = (0..records.len()).filter(|&record| records[record].keyword == Keyword::Input);
        self.game.input = inputs.next();
        if let Some((first, second)) = self.game.input.zip(inputs.next()) {
            let [first, second] =
                [first, second].map(|record| self.declared[self.records[record].declaration].syntax);
            let problem = Problem::new(second.name.span, "a game has only one input");
            self.errors.push(
                problem.related(first.name.span, "the first is here").help("move its fields into the first"),
            );
        }
        let input_size = self.game.input.map_or(0, |input| 4 * records[input].scalars.len() as u32);
        self.game.layout = Layout::new(locals, slots, input_size, self.game.components.len() as u32);
    }
}
