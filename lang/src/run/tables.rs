//! A table for each set of components, with a row for each entity that has exactly that set.

use std::sync::{Arc, Weak};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::entities::{Id, Location};
use super::fault::{Ran, Stop};
use super::sandbox::Sandbox;
use super::words::Words;
use crate::limits;
use crate::model::{Blueprint, Query, builtin, memory};

pub(super) struct Table {
    /// Component indexes, in order.
    pub set: Arc<[usize]>,
    /// Where each of them starts in a row, and last the row's size.
    offsets: Vec<u32>,
    /// A hash of their names, which declaring another component does not change.
    pub key: u64,
    /// What a row counts as, towards [`limits::STATE_VALUES`].
    values: usize,
    pub header: u32,
    pub count: u32,
    capacity: u32,
    pub stride: u32,
    pub rows: u32,
    pub ids: u32,
}

impl Table {
    /// Each component's index, offset and size in bytes.
    pub fn components(&self) -> impl Iterator<Item = (usize, u32, u32)> {
        self.set.iter().zip(self.offsets.windows(2)).map(|(&component, at)| (component, at[0], at[1] - at[0]))
    }

    pub fn offset(&self, component: usize) -> Option<u32> {
        self.set.binary_search(&component).ok().map(|at| self.offsets[at])
    }

    pub fn matches(&self, query: &Query) -> bool {
        let has = |&component: &usize| self.offset(component).is_some();
        query.with.iter().all(has) && !query.without.iter().any(has)
    }

    pub fn row(&self, row: u32) -> u32 {
        self.rows + row * self.stride
    }

    pub fn id(&self, bytes: &[u8], row: u32) -> Id {
        Id::read(bytes, self.ids + row * Id::SIZE)
    }

    /// The word of the `PlayerID` that owns a row. `Owner` comes first in any set.
    pub fn owner(&self, bytes: &[u8], row: u32) -> u32 {
        if self.set.first() == Some(&builtin::OWNER) { bytes.word(self.row(row)) } else { 0 }
    }

    pub fn row_bytes<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        bytes.span(self.rows, self.count * self.stride)
    }

    pub fn id_bytes<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        bytes.span(self.ids, self.count * Id::SIZE)
    }
}

/// Which entity is where. Snapshots share one for as long as no entity comes, goes or moves.
pub(super) struct Roster {
    pub game: Weak<Blueprint>,
    /// The set and the number of rows of each table that has any.
    pub tables: Vec<(Arc<[usize]>, u32)>,
    pub ids: Vec<u8>,
    pub free: Vec<[u8; Id::SIZE as usize]>,
    pub slots: usize,
}

#[derive(Default)]
pub(super) struct Tables {
    tables: Vec<Table>,
    /// Indexes of `tables`, sorted by their sets: the order in which entities are visited.
    order: Vec<u32>,
    /// For each query, the tables that match it, in that order.
    matches: Vec<Vec<u32>>,
    values: usize,
    /// The hash and the copy of which entity is where, kept until a row is added or removed.
    pub roster_hash: Option<u64>,
    pub roster: Option<Arc<Roster>>,
}

impl std::ops::Index<u32> for Tables {
    type Output = Table;
    fn index(&self, table: u32) -> &Table {
        &self.tables[table as usize]
    }
}

impl Tables {
    /// No tables, in place of any that the sandbox had.
    pub fn new(game: &Blueprint, sandbox: &mut Sandbox) -> Ran<Self> {
        let size = game.layout.link_of(game.queries.len());
        sandbox.top = game.layout.heap;
        sandbox.allocate(size.into())?;
        sandbox.parts().0.span_mut(game.layout.heap, size).fill(0);
        Ok(Self { matches: vec![Vec::new(); game.queries.len()], ..Self::default() })
    }

    /// The tables that have rows, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Table> + Clone {
        self.order.iter().map(|&table| &self[table]).filter(|table| table.count > 0)
    }

    pub fn matching(&self, query: usize) -> impl Iterator<Item = &Table> {
        self.matches[query].iter().map(|&table| &self[table])
    }

    pub fn forget_roster(&mut self) {
        self.roster_hash = None;
        self.roster = None;
    }

    /// The table for a set, which is made if there is none.
    pub fn find(&mut self, game: &Blueprint, sandbox: &mut Sandbox, set: &[usize]) -> Ran<u32> {
        match self.order.binary_search_by(|&table| (*self[table].set).cmp(set)) {
            Ok(position) => Ok(self.order[position]),
            Err(position) => {
                let table = self.create(game, sandbox, set)?;
                self.order.insert(position, table);
                Ok(table)
            }
        }
    }

    fn create(&mut self, game: &Blueprint, sandbox: &mut Sandbox, set: &[usize]) -> Ran<u32> {
        if self.tables.len() == limits::COMPONENT_SETS {
            return Err(Stop::new(format!(
                "made more than the limit of {} different sets of components",
                limits::COMPONENT_SETS
            )));
        }
        let mut offsets = vec![0];
        let mut stride = 0;
        let mut key = 0;
        let mut values = 0;
        for record in set.iter().map(|&component| game.component(component)) {
            stride += 4 * record.scalars.len() as u32;
            offsets.push(stride);
            key = xxh3_64_with_seed(record.name.as_bytes(), key);
            values += record.values;
        }
        let layout = game.layout;
        let header = sandbox.allocate(layout.link_of(game.queries.len()).into())?;
        let table = Table {
            set: set.into(),
            offsets,
            key,
            values,
            header,
            count: 0,
            capacity: 0,
            stride,
            rows: 0,
            ids: 0,
        };
        let bytes = sandbox.parts().0;
        let index = self.tables.len() as u32;
        bytes.set_words(header, [0, 0, stride, 0]);
        let offsets =
            (0..game.components.len()).map(|component| table.offset(component).unwrap_or(memory::ABSENT));
        bytes.set_words(header + layout.offset_of(0), offsets);
        for (query, list) in
            self.matches.iter_mut().enumerate().filter(|(query, _)| table.matches(&game.queries[*query]))
        {
            let position = list.partition_point(|&other| self.tables[other as usize].set < table.set);
            let before =
                position.checked_sub(1).map_or(layout.heap, |at| self.tables[list[at] as usize].header);
            let link = layout.link_of(query);
            bytes.set_word(header + link, bytes.word(before + link));
            bytes.set_word(before + link, header);
            list.insert(position, index);
        }
        self.tables.push(table);
        Ok(index)
    }

    /// Sets a table's number of rows. New rows hold anything until they are written.
    pub fn resize(&mut self, sandbox: &mut Sandbox, table: u32, count: u32) -> Ran {
        self.forget_roster();
        let table = &mut self.tables[table as usize];
        let values = self.values + table.values * count as usize - table.values * table.count as usize;
        if values > limits::STATE_VALUES && count > table.count {
            return Err(Stop::new(format!(
                "made entities that hold more than the limit of {} values",
                limits::STATE_VALUES
            )));
        }
        if count > table.capacity {
            let capacity = count.next_power_of_two();
            let rows = sandbox.allocate(u64::from(capacity) * u64::from(table.stride + Id::SIZE))?;
            let ids = rows + capacity * table.stride;
            let bytes = sandbox.parts().0;
            copy(bytes, table.rows, rows, table.count * table.stride);
            copy(bytes, table.ids, ids, table.count * Id::SIZE);
            table.capacity = capacity;
            table.rows = rows;
            table.ids = ids;
            bytes.set_word(table.header + memory::ROWS, rows);
            bytes.set_word(table.header + memory::IDS, ids);
        }
        self.values = values;
        table.count = count;
        sandbox.parts().0.set_word(table.header + memory::COUNT, count);
        Ok(())
    }

    pub fn empty(&mut self, sandbox: &mut Sandbox) -> Ran {
        (0..self.tables.len() as u32).try_for_each(|table| self.resize(sandbox, table, 0))
    }

    /// Gives an entity the last row of a table, and returns the row's address.
    pub fn push(&mut self, sandbox: &mut Sandbox, table: u32, id: Id) -> Ran<u32> {
        let row = self[table].count;
        self.resize(sandbox, table, row + 1)?;
        let (bytes, host) = sandbox.parts();
        id.write(bytes, self[table].ids + row * Id::SIZE);
        host.entities.place(id, Location { table, row });
        Ok(self[table].row(row))
    }

    /// Removes a row by moving the last one into the gap.
    pub fn remove(&mut self, sandbox: &mut Sandbox, gap: Location) -> Ran {
        let (table, (bytes, host)) = (&self[gap.table], sandbox.parts());
        let last = table.count - 1;
        if gap.row != last {
            let moved = table.id(bytes, last);
            copy(bytes, table.row(last), table.row(gap.row), table.stride);
            moved.write(bytes, table.ids + gap.row * Id::SIZE);
            host.entities.place(moved, gap);
        }
        self.resize(sandbox, gap.table, last)
    }
}

pub(super) fn copy(bytes: &mut [u8], from: u32, to: u32, size: u32) {
    bytes.copy_within(from as usize..(from + size) as usize, to as usize);
}
