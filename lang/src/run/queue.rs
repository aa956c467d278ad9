//! The end of a tick: events go to their handlers, and entities come, change and go.

use super::entities::{Id, Location};
use super::fault::Ran;
use super::generators;
use super::host::Queued;
use super::tables::copy;
use super::words::{Words, charge};
use super::world::Live;
use crate::model::{Action, Blueprint, Change, builtin, memory};

impl Live {
    /// Applies the queue in order until it is empty.
    #[inline]
    pub fn settle(&mut self, game: &Blueprint) -> Ran {
        let mut next = 0;
        while let Some(&queued) = self.sandbox.host().queue.get(next) {
            let (span, Action::Queue(change, words)) = &game.actions[queued.action] else {
                unreachable!("only changes are queued");
            };
            self.apply(game, queued, change, *words)
                .map_err(|stop| stop.blame(queued.by, Some(span.start)))?;
            next += 1;
        }
        Ok(())
    }

    fn find(&self, id: Id) -> Option<Location> {
        self.sandbox.host().entities.find(id)
    }

    fn apply(&mut self, game: &Blueprint, queued: Queued, change: &Change, words: usize) -> Ran {
        let id = queued.target;
        let location = self.find(queued.target);
        match (change, location) {
            (Change::Spawn(set), _) => {
                self.tell_change(game, queued, change, |live| {
                    let table = live.tables.find(game, &mut live.sandbox, set)?;
                    let row = live.tables.push(&mut live.sandbox, table, id)?;
                    live.unload(queued.payload, row, 4 * words as u32);
                    live.seed_generators(game, id, set);
                    Ok(())
                })?;
                self.deliver(game, builtin::SPAWNED, id)
            }
            (&Change::Send(event), Some(_)) | (&Change::Broadcast(event), _) => {
                self.unload(queued.payload, memory::SUBJECT, 4 * words as u32);
                self.deliver(game, event, id)
            }
            (_, None) => Ok(()),
            (Change::Add(added), Some(from)) => self.tell_change(game, queued, change, |live| {
                let mut set = [&live.tables[from.table].set, &added[..]].concat();
                set.sort_unstable();
                set.dedup();
                let to = live.migrate(game, id, from, &set)?;
                let mut payload = queued.payload;
                for &component in added {
                    let table = &live.tables[to.table];
                    let size = 4 * game.component(component).scalars.len();
                    let offset = table.offset(component).expect("the new set has it");
                    live.unload(payload, table.row(to.row) + offset, size as u32);
                    payload += size;
                }
                live.seed_generators(game, id, added);
                Ok(())
            }),
            (Change::Remove(removed), Some(from)) => self.tell_change(game, queued, change, |live| {
                let mut set = live.tables[from.table].set.to_vec();
                set.retain(|component| removed.binary_search(component).is_err());
                live.migrate(game, id, from, &set).map(drop)
            }),
            (Change::Destroy, Some(location)) => {
                // Handlers only queue, so the entity stays where it is while they run.
                self.deliver(game, builtin::DESTROYED, id)?;
                self.tell_change(game, queued, change, |live| {
                    live.tables.remove(&mut live.sandbox, location)?;
                    live.sandbox.host_mut().entities.release(id);
                    Ok(())
                })
            }
        }
    }

    /// Seeds the generators in components that an entity has just been given.
    #[inline]
    fn seed_generators(&mut self, game: &Blueprint, id: Id, components: &[usize]) {
        let Some(at) = game.features.generators.then(|| self.find(id)).flatten() else { return };
        let table = &self.tables[at.table];
        for (component, offset, _) in table.components().filter(|it| components.binary_search(&it.0).is_ok())
        {
            generators::seed_record(
                self.sandbox.parts().0,
                game.component(component),
                table.row(at.row) + offset,
                id,
            );
        }
    }

    fn unload(&mut self, payload: usize, address: u32, size: u32) {
        let (bytes, host) = self.sandbox.parts();
        bytes.span_mut(address, size).copy_from_slice(&host.payloads[payload..][..size as usize]);
    }

    /// Moves an entity to the table for `set`, with the components that both tables have.
    fn migrate(&mut self, game: &Blueprint, id: Id, from: Location, set: &[usize]) -> Ran<Location> {
        charge(self.sandbox.parts().0, 20 * set.len() + self.tables[from.table].stride as usize / 4)?;
        let table = self.tables.find(game, &mut self.sandbox, set)?;
        if table == from.table {
            return Ok(from);
        }
        let to = Location { table, row: self.tables[table].count };
        let row = self.tables.push(&mut self.sandbox, table, id)?;
        let old = &self.tables[from.table];
        let new = &self.tables[table];
        let bytes = self.sandbox.parts().0;
        for (component, offset, size) in old.components() {
            if let Some(new_offset) = new.offset(component) {
                copy(bytes, old.row(from.row) + offset, row + new_offset, size);
            }
        }
        self.tables.remove(&mut self.sandbox, from)?;
        Ok(to)
    }

    /// Runs the handlers of the event at `SUBJECT`, for an entity or, if that is null, for the world.
    pub fn deliver(&mut self, game: &Blueprint, event: usize, id: Id) -> Ran {
        let handlers = &game.handlers[event];
        if handlers.is_empty() {
            return Ok(());
        }
        let location = self.find(id);
        for &handler in handlers {
            let table = location.map(|at| (&self.tables[at.table], at.row));
            let bytes = self.sandbox.parts().0;
            let query = game.routines[handler].query.map(|query| &game.queries[query]);
            charge(bytes, 20 + query.map_or(0, |query| 4 * (query.with.len() + query.without.len())))?;
            if query.is_some_and(|query| !table.is_some_and(|(table, _)| table.matches(query))) {
                continue;
            }
            // The owner is read afresh, as an earlier handler may have handed the entity over.
            let [header, row, owner] =
                table.map_or([0; 3], |(table, row)| [table.header, table.row(row), table.owner(bytes, row)]);
            bytes.set_words(memory::TARGET, [header, row, id.index, id.generation, owner]);
            self.run_handler(game, handler, event, id, owner)?;
        }
        Ok(())
    }
}
