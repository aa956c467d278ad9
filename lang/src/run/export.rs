//! The match as a named tree: to show and compare, and to carry on from in another process.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::{TickRate, Value, text};

use super::entities::{Id, Location};
use super::fault::Fault;
use super::words::Words;
use super::world::{Live, World};
use crate::limits;
use crate::model::{Blueprint, Detail, Type, memory};
use crate::syntax::ast::Keyword;

type Entries = Vec<(Arc<str>, Value)>;

impl Live {
    fn record_value(
        &self,
        game: &Blueprint,
        ty: Type,
        address: u32,
        detail: Detail,
        words: &mut Vec<u32>,
    ) -> Value {
        words.clear();
        words.extend(self.sandbox.bytes().words(address, game.types.size(ty)));
        game.types.value(ty, words, detail)
    }

    pub fn singleton_values(&self, game: &Blueprint, keyword: Keyword, detail: Detail) -> Entries {
        let mut words = Vec::new();
        let singletons = game.singletons(keyword);
        singletons
            .map(|(ty, record)| {
                (record.name.clone(), self.record_value(game, ty, record.home, detail, &mut words))
            })
            .collect()
    }

    fn entity_value(&self, game: &Blueprint, at: Location, detail: Detail, words: &mut Vec<u32>) -> Value {
        let table = &self.tables[at.table];
        let entry = |(component, offset, _)| {
            let value = self.record_value(
                game,
                Type::Record(game.components[component]),
                table.row(at.row) + offset,
                detail,
                words,
            );
            (game.component(component).name.clone(), value)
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
    pub fn state(&self) -> Value {
        let game = &*self.program.0.game;
        let live = &self.live;
        let mut words = Vec::new();
        let mut entries = live.singleton_values(game, Keyword::Singleton, Detail::Index);
        for (id, location) in live.sandbox.host().entities.iter() {
            entries.push((
                format!("#{}", id.index).into(),
                live.entity_value(game, location, Detail::Index, &mut words),
            ));
        }
        Value::Map(entries)
    }

    /// All that [`World::resume`] needs: the state, and the generations, row order and free list.
    pub fn export(&self) -> Value {
        let game = &*self.program.0.game;
        let live = &self.live;
        let mut words = Vec::new();
        let bytes = live.sandbox.bytes();
        let entities = &live.sandbox.host().entities;
        let ids = live.tables.iter().flat_map(|table| (0..table.count).map(|row| table.id(bytes, row)));
        let rows = ids.filter_map(|id| {
            let components = live.entity_value(game, entities.find(id)?, Detail::Generation, &mut words);
            Some(Value::Map(vec![("id".into(), id_text(id).into()), ("components".into(), components)]))
        });
        Value::Map(vec![
            ("tick".into(), bytes.word(memory::TICK).cast_signed().into()),
            (
                "singletons".into(),
                Value::Map(live.singleton_values(game, Keyword::Singleton, Detail::Generation)),
            ),
            ("entities".into(), Value::List(rows.collect())),
            (
                "free".into(),
                Value::List(entities.free.iter().map(|id| id_text(Id::read(id, 0)).into()).collect()),
            ),
        ])
    }

    /// Begins a match from what [`World::export`] gave, with no set-up run.
    ///
    /// Names are matched, so the game may have changed: what is new takes its default, and what is
    /// gone is dropped. Anything else that does not fit is an error.
    pub fn resume(&mut self, rate: TickRate, exported: &Value) -> Result<(), Fault> {
        self.drive(|live, game| live.reset(game, rate))?;
        self.live
            .import(&self.program.0.game, exported)
            .map_err(|cause| Fault::new(format!("the match cannot be resumed: {cause}")))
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
        self.sandbox.parts().1.entities.slots.resize(taken.len(), None);
        let mut claim = |value: Option<&Value>| {
            let mut words = [0; 2];
            game.types.write(Type::Entity, value.unwrap_or(&Value::Null), &mut words, "id")?;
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
            self.sandbox.parts().1.entities.push_free(claim(Some(id))?);
        }
        let mut tick = [0];
        game.types.write(Type::INT, exported.get("tick").unwrap_or(&Value::Int(0)), &mut tick, "tick")?;
        self.sandbox.parts().0.set_words(memory::TICK, tick);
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
        let mut words = game.types.records[record].defaults.clone();
        game.types.write(Type::Record(record), value, &mut words, &text::printable(path))?;
        self.sandbox.parts().0.set_words(address, words);
        Ok(())
    }
}
