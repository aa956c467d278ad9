//! One tick, told system by system. The same code runs; the host looks at the state between the parts.

use std::collections::{BTreeMap, HashMap};

use netinput_formats::game::{FieldChange, InputRead, SystemRun};
use netinput_formats::input::Frame;
use netinput_formats::{PlayerId, Slot, Value};

use super::entities::Id;
use super::fault::{Fault, Ran};
use super::host::Queued;
use super::values::{Detail, Reader};
use super::words::Words;
use super::world::{Live, Telling, World};
use crate::model::{Blueprint, Change, NODE_BYTES, Type, memory};
use crate::syntax::ast::Keyword;

impl Telling {
    /// About the bytes that it takes as a [`SystemRun`].
    fn bytes(&self, game: &Blueprint) -> u64 {
        let names = game.routines[self.routine].name.len() + self.trigger.as_ref().map_or(0, String::len);
        let changes = self.changes.iter().map(|change| 2 * NODE_BYTES + change.path.len() as u64);
        4 * NODE_BYTES + (names + size_of_val(&*self.reads)) as u64 + changes.sum::<u64>()
    }
}

/// The bytes of some records, by their entity (None for a singleton) and their record. An entity
/// with no components is there with no record.
type Seen = BTreeMap<(Option<u32>, Option<usize>), Vec<u8>>;

fn slot_of(owner: u32) -> Slot {
    let player = PlayerId::new(owner.wrapping_sub(1) as usize).ok();
    player.map(Slot::Player).filter(|&slot| memory::SLOTS.contains(slot)).unwrap_or(Slot::Server)
}

impl World {
    /// Runs one tick exactly as [`World::step`] does, and tells what each system, each handler and
    /// each queued change did, in order.
    pub fn step_by_system(&mut self, frame: &Frame<'_>) -> Result<Vec<SystemRun>, Fault> {
        self.live.telling = Some(Vec::new());
        self.live.told_bytes = 0;
        let ran = self.drive(|live, game| {
            live.tick(game, frame, |live| {
                game.systems.iter().try_for_each(|&system| live.tell_system(game, system))
            })
        });
        let told = self.live.telling.take().unwrap_or_default();
        ran?;
        let mut places = HashMap::new();
        let name = |Telling { routine, trigger, changes, reads }| {
            let described = &self.program.0.game.routines[routine];
            let place =
                places.entry(routine).or_insert_with(|| self.program.0.sources.place(described.span.start));
            SystemRun { name: described.name.clone(), place: Some(place.clone()), trigger, changes, reads }
        };
        Ok(told.into_iter().map(name).collect())
    }
}

impl Live {
    fn tell_system(&mut self, game: &Blueprint, system: usize) -> Ran {
        let routine = &game.routines[system];
        let bytes = self.sandbox.bytes();
        let tables = routine.query.into_iter().flat_map(|query| self.tables.matching(query));
        let rows = tables.flat_map(|table| {
            (0..table.count).map(move |row| (table.id(bytes, row), table.owner(bytes, row)))
        });
        let (ids, owners): (Vec<_>, Vec<_>) = rows.unzip();
        let reads = match routine.query {
            _ if !routine.reads_input => Vec::new(),
            None => vec![InputRead { entity: None, slot: Slot::Server }],
            Some(_) => ids
                .iter()
                .zip(owners)
                .map(|(id, owner)| InputRead { entity: Some(id.index), slot: slot_of(owner) })
                .collect(),
        };
        let telling = Telling { routine: system, trigger: None, changes: Vec::new(), reads };
        self.tell(game, telling, &ids, |live| live.sandbox.run(system as u32))
    }

    #[inline]
    pub fn run_handler(&mut self, game: &Blueprint, handler: usize, event: usize, id: Id, owner: u32) -> Ran {
        if self.telling.is_none() {
            return self.sandbox.run(handler as u32);
        }
        let read = InputRead { entity: (id.generation != 0).then_some(id.index), slot: slot_of(owner) };
        let reads = Vec::from_iter(game.routines[handler].reads_input.then_some(read));
        let trigger = Some(game.types.records[event].name.to_string());
        let telling = Telling { routine: handler, trigger, changes: Vec::new(), reads };
        self.tell(game, telling, &[id], |live| live.sandbox.run(handler as u32))
    }

    #[inline]
    pub fn tell_change(
        &mut self,
        game: &Blueprint,
        queued: Queued,
        change: &Change,
        apply: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        if self.telling.is_none() {
            return apply(self);
        }
        let names =
            |set: &[usize]| set.iter().map(|&it| &*game.component(it).name).collect::<Vec<_>>().join(", ");
        let index = queued.target.index;
        let trigger = match change {
            Change::Spawn(_) => format!("Spawn #{index}"),
            Change::Add(set) => format!("Add {} to #{index}", names(set)),
            Change::Remove(set) => format!("Remove {} from #{index}", names(set)),
            _ => format!("Destroy #{index}"),
        };
        let telling =
            Telling { routine: queued.by, trigger: Some(trigger), changes: Vec::new(), reads: Vec::new() };
        self.tell(game, telling, &[queued.target], apply)
    }

    /// Runs something that can change the singletons and these entities, and notes what it did change.
    fn tell(
        &mut self,
        game: &Blueprint,
        mut telling: Telling,
        ids: &[Id],
        run: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        let before = self.see(game, ids);
        run(self)?;
        let after = self.see(game, ids);
        let mut keys: Vec<_> =
            before.keys().chain(after.keys()).filter(|key| before.get(key) != after.get(key)).collect();
        keys.sort_unstable();
        keys.dedup();
        let mut reader = Reader::new(&game.types, &self.sandbox.host().heap, Detail::Index);
        reader.allowance = reader.allowance.min((self.sandbox.most_bytes / NODE_BYTES) as usize);
        let allowance = reader.allowance;
        for key in keys {
            let [from, to] = [&before, &after].map(|seen| {
                seen.get(key).map_or(Value::Null, |bytes| leaves(game, &mut reader, *key, bytes))
            });
            telling.changes.extend(changes(&from, &to));
        }
        // Looking takes time and keeps nothing, so it counts for less.
        let looked_at = game.types.records.len()
            + after.values().map(|bytes| 64 + bytes.len() / 4).sum::<usize>()
            + 64 * (allowance - reader.allowance);
        if reader.allowance == 0 {
            self.sandbox.allow(u64::MAX, "to tell what each system did")?;
        }
        self.told_bytes += telling.bytes(game) + looked_at as u64 / 32;
        self.telling.get_or_insert_default().push(telling);
        self.sandbox.allow(self.told_bytes, "to tell what each system did")
    }

    fn see(&self, game: &Blueprint, ids: &[Id]) -> Seen {
        let bytes = self.sandbox.bytes();
        let mut seen = Seen::new();
        for (index, record) in
            game.types.records.iter().enumerate().filter(|(_, it)| it.keyword == Keyword::Singleton)
        {
            seen.insert(
                (None, Some(index)),
                bytes.span(record.home, 4 * record.scalars.len() as u32).to_vec(),
            );
        }
        for (id, at) in ids.iter().filter_map(|&id| Some((id, self.sandbox.host().entities.find(id)?))) {
            let table = &self.tables[at.table];
            seen.extend(table.set.is_empty().then_some(((Some(id.index), None), Vec::new())));
            for (component, offset, size) in table.components() {
                let held = bytes.span(table.row(at.row) + offset, size).to_vec();
                seen.insert((Some(id.index), Some(game.components[component])), held);
            }
        }
        seen
    }
}

/// A flat map of one record's leaves, under the paths that they have in [`World::state`].
fn leaves(
    game: &Blueprint,
    reader: &mut Reader<'_>,
    (entity, record): (Option<u32>, Option<usize>),
    bytes: &[u8],
) -> Value {
    let named = record
        .map(|record| (game.types.records[record].name.clone(), reader.value(Type::Record(record), bytes)));
    let tree = Value::Map(named.into_iter().collect());
    match entity {
        Some(index) => Value::Map(vec![(format!("#{index}").into(), tree)]).flatten(),
        None => tree.flatten(),
    }
}

/// The leaves that differ between two flat maps: those that the first has, then those that are new.
fn changes(from: &Value, to: &Value) -> Vec<FieldChange> {
    let mut new: HashMap<_, _> = to.entries().iter().map(|(path, leaf)| (path, leaf)).collect();
    let change = |path: &str, from: Option<&Value>, to: Option<&Value>| {
        (from != to).then(|| FieldChange { path: path.into(), from: from.cloned(), to: to.cloned() })
    };
    let mut changes: Vec<_> =
        from.entries().iter().filter_map(|(path, leaf)| change(path, Some(leaf), new.remove(path))).collect();
    changes.extend(to.entries().iter().filter_map(|(path, _)| change(path, None, new.get(path).copied())));
    changes
}
