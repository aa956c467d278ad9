//! Each player's local state: the settings, and what views have written.
//!
//! One world stands in for every player's machine. A player has one copy of the local state for
//! `Sample`, which moves on once a tick, and another for drawing, which starts each drawing from
//! what `Sample` has. So drawing, however often it is done, never changes a player's input.

use std::sync::Arc;

use netinput_formats::{Value, text};

use super::fault::{Fault, Ran};
use super::generators;
use super::sandbox::Sandbox;
use super::sealing::Sealer;
use super::values::{self, Detail, Reader};
use super::words::Words;
use super::world::{Live, Machine, World};
use crate::limits;
use crate::model::memory::{self, Keeper};
use crate::model::{Blueprint, Type, Types};
use crate::syntax::ast::Keyword;

/// The longest `Frame.dt` in a drawing, in seconds, unless one tick is longer.
const LONGEST_FRAME: f32 = 0.1;

impl Live {
    /// Runs local code on the machine of the player with this word. `keeper` says what for.
    pub fn on_machine(
        &mut self,
        game: &Blueprint,
        player: u32,
        keeper: Keeper,
        run: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        let bytes = self.sandbox.parts().0;
        Sandbox::refuel(bytes);
        bytes.set_word(memory::SESSION, player);
        bytes.set_word(memory::FRAME_SECONDS, bytes.word(memory::TIME));
        if game.features.rolls {
            generators::seed_shared(
                bytes,
                if keeper == Keeper::Sampling { "sample" } else { "draw" },
                player,
            );
        }
        let has_state =
            game.features.local_state && (keeper == Keeper::Drawing || !game.input_views.is_empty());
        let ran = if has_state { self.with_local_state(game, player, keeper, run) } else { run(self) };
        self.sandbox.host_mut().heap.release();
        ran
    }

    /// After a fault the machine is dropped, and starts again from the settings.
    fn with_local_state(
        &mut self,
        game: &Blueprint,
        player: u32,
        keeper: Keeper,
        run: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        let locals = game.layout.locals as usize..game.layout.slots as usize;
        let (bytes, host) = self.sandbox.parts();
        let settings = bytes[locals.clone()].to_vec();
        let tick = bytes.word(memory::TICK);
        if let Some(machine) = self.machines.remove(&(player, keeper)) {
            bytes[locals.clone()].copy_from_slice(&machine.singletons);
            host.local_fields = machine.fields;
            host.heap.set_pool(keeper, machine.pool);
            if keeper == Keeper::Drawing {
                let dt = f32::from_bits(bytes.word(memory::TIME));
                let passed = (tick.saturating_sub(machine.tick) as f32 * dt).min(LONGEST_FRAME.max(dt));
                bytes.set_word(memory::FRAME_SECONDS, passed.to_bits());
            }
        }
        // While sampling, that machine has just been taken out.
        if let Some(sampling) = self.machines.get(&(player, Keeper::Sampling)) {
            host.heap.set_pool(Keeper::Sampling, Arc::clone(&sampling.pool));
            for record in game.input_singletons.iter().map(|&record| &game.types.records[record]) {
                let size = 4 * record.scalars.len() as u32;
                bytes
                    .span_mut(record.home, size)
                    .copy_from_slice(sampling.singletons.span(record.home - game.layout.locals, size));
            }
        }

        let ran = run(self);

        let (bytes, host) = self.sandbox.parts();
        let mut singletons = bytes[locals.clone()].to_vec();
        bytes[locals].copy_from_slice(&settings);
        let mut fields = std::mem::take(&mut host.local_fields);
        ran?;
        fields.retain(|&(id, record), _| {
            // A record of local fields comes just after its component's.
            let component = game.types.records[record - 1].home as usize;
            host.entities.find(id).is_some_and(|at| self.tables[at.table].offset(component).is_some())
        });
        let mut sealer = Sealer::new(&game.types, &mut host.heap, keeper);
        for (_, record) in game.singletons(Keyword::LocalSingleton) {
            sealer.keep_record(record, &mut singletons[(record.home - game.layout.locals) as usize..])?;
        }
        for (&(_, record), bytes) in &mut fields {
            sealer.count(limits::OBJECT_VALUES + game.types.records[record].values)?;
            sealer.keep_record(&game.types.records[record], bytes)?;
        }
        self.machines.insert((player, keeper), Machine { singletons, fields, pool: sealer.finish(), tick });
        Ok(())
    }
}

/// Whether a part of a local singleton can be set from outside the game.
fn is_setting(ty: Type) -> bool {
    !matches!(ty, Type::Text | Type::Collection(_) | Type::RANDOM)
}

fn setting_value(reader: &mut Reader<'_>, types: &Types, ty: Type, bytes: &[u8]) -> Value {
    let Some(parts) = types.parts(ty) else { return reader.value(ty, bytes) };
    let parts = parts.iter().filter(|part| is_setting(part.ty));
    Value::Map(
        parts
            .map(|part| (part.name.clone(), setting_value(reader, types, part.ty, &bytes[4 * part.offset..])))
            .collect(),
    )
}

impl World {
    /// The local singletons by name, as they are before a view writes them. Their strings,
    /// collections and generators are left out.
    pub fn settings(&self) -> Value {
        let game = &self.program.0.game;
        let sandbox = &self.live.sandbox;
        let mut reader = Reader::new(&game.types, &sandbox.host().heap, Detail::Generation);
        let singletons = game.singletons(Keyword::LocalSingleton).map(|(ty, record)| {
            (
                record.name.clone(),
                setting_value(&mut reader, &game.types, ty, &sandbox.bytes()[record.home as usize..]),
            )
        });
        Value::Map(singletons.collect())
    }

    /// Sets one leaf of [`World::settings`], such as `Settings.deadZone`, for every player.
    pub fn set_setting(&mut self, path: &str, value: &Value) -> Result<(), Fault> {
        let game = &self.program.0.game;
        let leaf = game.singletons(Keyword::LocalSingleton).find_map(|(ty, record)| {
            let mut names = path.strip_prefix(&*record.name)?.strip_prefix('.')?.split('.');
            let descend = |(ty, address), name| {
                game.types
                    .part(ty, name)
                    .filter(|part| is_setting(part.ty))
                    .map(|part| (part.ty, address + 4 * part.offset as u32))
            };
            names.try_fold((ty, record.home), descend).filter(|&(ty, _)| game.types.parts(ty).is_none())
        });
        let Some((ty, address)) = leaf else {
            let known = self.settings().flatten();
            let near = text::suggestion(path, known.entries().iter().map(|entry| &*entry.0));
            return Err(Fault::new(format!("there is no setting `{}`{near}", text::printable(path))));
        };
        let words = values::scalar(&game.types, ty, value, path).map_err(Fault::new)?;
        let words = || words.into_iter().take(game.types.size(ty));
        self.live.sandbox.parts().0.set_words(address, words());
        for machine in self.live.machines.values_mut() {
            machine.singletons.set_words(address - game.layout.locals, words());
        }
        Ok(())
    }
}
