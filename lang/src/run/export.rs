//! The match as a named tree: to show and compare, and to carry on from in another process.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::{TickRate, Value, text};

use super::entities::{Id, Location};
use super::fault::Fault;
use super::values::{self, Detail, Reader, Writer};
use super::words::Words;
use super::world::{Live, World};
use crate::limits;
use crate::model::{Blueprint, Type, memory};
use crate::syntax::ast::Keyword;

type Entries = Vec<(Arc<str>, Value)>;

impl Live {
    fn reader<'a>(&'a self, game: &'a Blueprint, detail: Detail) -> Reader<'a> {
        Reader::new(&game.types, &self.sandbox.host().heap, detail)
    }

    fn singleton_values(&self, game: &Blueprint, reader: &mut Reader<'_>) -> Entries {
        let bytes = self.sandbox.bytes();
        let singletons = game.singletons(Keyword::Singleton);
        singletons
            .map(|(ty, record)| (record.name.clone(), reader.value(ty, &bytes[record.home as usize..])))
            .collect()
    }

    fn entity_value(&self, game: &Blueprint, at: Location, reader: &mut Reader<'_>) -> Value {
        let table = &self.tables[at.table];
        let entry = |(component, offset, size): (usize, u32, u32)| {
            let bytes = self.sandbox.bytes().span(table.row(at.row) + offset, size);
            (
                game.component(component).name.clone(),
                reader.value(Type::Record(game.components[component]), bytes),
            )
        };
        Value::Map(table.components().map(entry).collect())
    }
}

fn id_text(id: Id) -> String {
    format!("#{}:{}", id.index, id.generation)
}

impl World {
    /// The singletons by name, then each entity as `#index` with its components by name.
    ///
    /// An enum is its member's name, an `Entity` is text such as `#3`, and a `PlayerID` is a number.
    /// A map is a list of `key` and `value` pairs, and a grid is a list of rows.
    pub fn state(&self) -> Value {
        let game = &*self.program.0.game;
        let live = &self.live;
        let mut reader = live.reader(game, Detail::Index);
        let mut entries = live.singleton_values(game, &mut reader);
        for (id, location) in live.sandbox.host().entities.iter() {
            entries.push((format!("#{}", id.index).into(), live.entity_value(game, location, &mut reader)));
        }
        Value::Map(entries)
    }

    /// All that [`World::resume`] needs: the state, and the generations, row order and free list.
    pub fn export(&self) -> Value {
        let game = &*self.program.0.game;
        let live = &self.live;
        let mut reader = live.reader(game, Detail::Generation);
        let singletons = live.singleton_values(game, &mut reader);
        let bytes = live.sandbox.bytes();
        let entities = &live.sandbox.host().entities;
        let ids = live.tables.iter().flat_map(|table| (0..table.count).map(|row| table.id(bytes, row)));
        let rows = ids.filter_map(|id| {
            let components = live.entity_value(game, entities.find(id)?, &mut reader);
            Some(Value::Map(vec![("id".into(), id_text(id).into()), ("components".into(), components)]))
        });
        let mut entries = vec![
            ("tick".into(), bytes.word(memory::TICK).cast_signed().into()),
            ("singletons".into(), Value::Map(singletons)),
            ("entities".into(), Value::List(rows.collect())),
            (
                "free".into(),
                Value::List(entities.free.iter().map(|id| id_text(Id::read(id, 0)).into()).collect()),
            ),
        ];
        let seed = bytes.word(memory::SEED).cast_signed();
        entries.extend((seed != 0).then(|| ("seed".into(), seed.into())));
        Value::Map(entries)
    }

    /// Begins a match from what [`World::export`] gave, with no set-up run.
    ///
    /// Names are matched, so the game may have changed: what is new takes its default, and what is
    /// gone is dropped. Anything else that does not fit is an error.
    pub fn resume(&mut self, rate: TickRate, exported: &Value) -> Result<(), Fault> {
        let refuse = |cause| Fault::new(format!("the match cannot be resumed: {cause}"));
        let seed = exported.get("seed").unwrap_or(&Value::Int(0));
        self.set_seed(
            values::scalar(&self.program.0.game.types, Type::INT, seed, "seed").map_err(refuse)?[0],
        );
        self.drive(|live, game| live.reset(game, rate))?;
        let game = &self.program.0.game;
        let imported = self.live.import(game, exported);
        let sealed = self.live.seal(game, Ok(())).map_err(|stop| format!("it {}", stop.reason));
        imported.and(sealed).map_err(refuse)
    }
}

fn list<'a>(exported: &'a Value, name: &str) -> Result<&'a [Value], String> {
    match exported.get(name) {
        Some(Value::List(items)) => Ok(items),
        _ => Err(format!("it has no list `{name}`")),
    }
}

fn map<'a>(value: &'a Value, name: &str) -> Result<&'a Entries, String> {
    match value.get(name) {
        Some(Value::Map(entries)) => Ok(entries),
        _ => Err(format!("it has no map `{name}`")),
    }
}

impl Live {
    fn import(&mut self, game: &Blueprint, exported: &Value) -> Result<(), String> {
        let rows = list(exported, "entities")?;
        let free = list(exported, "free")?;
        let mut taken = vec![false; rows.len() + free.len()];
        if taken.len() > limits::ENTITIES {
            return Err(format!("it has more than the limit of {} entities", limits::ENTITIES));
        }
        self.sandbox.host_mut().entities.slots.resize(taken.len(), None);
        let mut claim = |value: Option<&Value>| {
            let words = values::scalar(&game.types, Type::Entity, value.unwrap_or(&Value::Null), "id")?;
            let id = Id { index: words[0], generation: words[1] };
            let fresh = id.generation > 0
                && taken.get_mut(id.index as usize).is_some_and(|taken| !std::mem::replace(taken, true));
            if fresh {
                Ok(id)
            } else {
                Err(format!("the id `{}` is null, repeated or out of range", id_text(id)))
            }
        };
        let records: HashMap<_, _> =
            game.types.records.iter().zip(0..).map(|(record, index)| (&*record.name, index)).collect();
        let find = |name: &str, keyword| {
            records.get(name).copied().filter(|&record: &usize| game.types.records[record].keyword == keyword)
        };
        for (name, value) in map(exported, "singletons")? {
            if let Some(record) = find(name, Keyword::Singleton) {
                self.write_record(game, record, value, game.types.records[record].home, name)?;
            }
        }
        for row in rows {
            let id = claim(row.get("id"))?;
            let known = map(row, "components")?
                .iter()
                .filter_map(|(name, value)| Some((find(name, Keyword::Component)?, value)));
            let mut components: Vec<_> = known.collect();
            components.sort_by_key(|component| component.0);
            components.dedup_by_key(|component| component.0);
            let set: Vec<_> =
                components.iter().map(|component| game.types.records[component.0].home as usize).collect();
            let table = self
                .tables
                .find(game, &mut self.sandbox, &set)
                .map_err(|stop| format!("it {}", stop.reason))?;
            let mut address = self
                .tables
                .push(&mut self.sandbox, table, id)
                .map_err(|stop| format!("it {}", stop.reason))?;
            // A new row holds anything, and an error below must not leave that to be read as handles.
            self.sandbox.parts().0.span_mut(address, self.tables[table].stride).fill(0);
            for (record, value) in components {
                let described = &game.types.records[record];
                self.write_record(
                    game,
                    record,
                    value,
                    address,
                    &format!("#{}.{}", id.index, described.name),
                )?;
                address += 4 * described.scalars.len() as u32;
            }
        }
        for id in free {
            self.sandbox.host_mut().entities.push_free(claim(Some(id))?);
        }
        let [tick, _] =
            values::scalar(&game.types, Type::INT, exported.get("tick").unwrap_or(&Value::Int(0)), "tick")?;
        self.sandbox.parts().0.set_word(memory::TICK, tick);
        Ok(())
    }

    fn write_record(
        &mut self,
        game: &Blueprint,
        record: usize,
        value: &Value,
        address: u32,
        path: &str,
    ) -> Result<(), String> {
        let (bytes, host) = self.sandbox.parts();
        bytes.set_words(address, game.types.records[record].defaults.iter().copied());
        let mut writer = Writer { types: &game.types, heap: &mut host.heap };
        writer.write(Type::Record(record), value, &mut bytes[address as usize..], &text::printable(path))
    }
}
