//! The code that finds an entity's components in the tables.

use std::collections::HashMap;

use super::body::{Body, Context};
use super::places::{Column, Place, Value};
use crate::ir::{Address, Inst, Label, Op, Operand};
use crate::model::{Role, Type, builtin, memory};
use crate::source::Span;

/// What the code needs to know of the entity that it runs for.
pub(super) struct Row {
    pub entity: Option<Value>,
    /// The word of the owner's `PlayerID`.
    pub owner: Operand,
    /// The address of each component that is taken.
    pub components: HashMap<usize, Operand>,
}

impl Body<'_, '_> {
    fn entity_at(&mut self, address: Address) -> Option<Value> {
        let place = self.in_memory(Type::Entity, address);
        Some(self.read(&place))
    }

    fn component_at(&mut self, table: Operand, row: Operand, component: usize) -> Operand {
        let offset = self.code.load_int(table, self.checker.game.layout.offset_of(component));
        self.code.op(Op::Add, row, offset)
    }

    /// One of a row's components.
    pub(super) fn column(&mut self, column: &Column, row: &Row) -> Place {
        let place = self.in_memory(column.ty, Address::at(row.components[&column.component], 0));
        let in_view = self.context == Context::Routine(Role::View);
        let entity = row.entity.as_ref().filter(|_| in_view);
        Place {
            lock: column.lock,
            local_fields: entity.map(|entity| (entity.pair(), column.local_lock)),
            ..place
        }
    }

    /// The entity of the event being handled, which the host has looked up.
    pub(super) fn target_row(&mut self, components: &[usize]) -> Row {
        let [table, row, owner] = [0, 4, 16].map(|offset| self.code.load_int(0, memory::TARGET + offset));
        let components = components.iter().map(|&it| (it, self.component_at(table, row, it))).collect();
        Row { entity: self.entity_at(Address::fixed(memory::TARGET + 8)), owner, components }
    }

    /// Walks the query's list of tables, and each one's rows. Nothing moves while systems run, so
    /// every address is worked out once a table and then stepped. Those left unused are pruned.
    ///
    /// `within` is the place of a `foreach`. `run` is given the label that ends the walk.
    pub(super) fn for_each_row(
        &mut self,
        query: usize,
        components: &[usize],
        within: Option<Span>,
        run: impl FnOnce(&mut Self, Row, Label),
    ) {
        let layout = self.checker.game.layout;
        let table = self.code.variable(layout.heap);
        let done = self.code.begin_block();
        let next_table = self.code.begin_loop();
        if let Some(span) = within {
            // Inside another loop, even passing over empty tables can add up without end.
            self.code.begin_block();
            self.code.push(Inst::Charge(span, 10.into()));
            self.code.end();
        }
        let link = self.code.load_int(table, layout.link_of(query));
        self.code.set(table, link);
        self.code.jump_if(link, false, done);
        let [count, rows, stride, ids, owner_offset] =
            [memory::COUNT, memory::ROWS, memory::STRIDE, memory::IDS, layout.offset_of(builtin::OWNER)]
                .map(|field| self.code.load_int(link, field));
        self.code.jump_if(count, false, next_table);
        self.code.push(Inst::Charge(within.unwrap_or(self.code.code.span), count));

        let owned = self.code.op(Op::NotEqual, owner_offset, memory::ABSENT);
        let first_owner = self.code.op(Op::Add, rows, owner_offset);
        let owner = self.code.select(owned, first_owner, memory::NOBODY);
        let owner_step = self.code.select(owned, stride, 0);
        let mut cursors = vec![(count, (-1).into()), (ids, 8.into()), (owner, owner_step)];
        cursors
            .extend(components.iter().map(|&component| (self.component_at(link, rows, component), stride)));
        let cursors: Vec<_> =
            cursors.into_iter().map(|(first, step)| (self.code.variable(first), step)).collect();

        let next_row = self.code.begin_loop();
        let row = Row {
            entity: self.entity_at(Address::at(cursors[1].0, 0)),
            owner: self.code.load_int(cursors[2].0, 0),
            components: components
                .iter()
                .zip(&cursors[3..])
                .map(|(&it, cursor)| (it, cursor.0.into()))
                .collect(),
        };
        run(self, row, done);
        for &(cursor, step) in &cursors {
            let next = self.code.op(Op::Add, cursor, step);
            self.code.set(cursor, next);
        }
        self.code.jump_if(cursors[0].0, true, next_row);
        self.code.end();
        self.code.jump(next_table);
        self.code.end();
        self.code.end();
    }
}
