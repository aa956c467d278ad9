//! One running copy of a game: starting it, and running a tick.

use std::collections::HashMap;
use std::sync::Arc;

use netinput_formats::game::{FieldChange, InputRead};
use netinput_formats::input::Frame;
use netinput_formats::{SlotSet, TickRate};

use super::entities::{Entities, Id};
use super::fault::{Fault, Ran};
use super::generators;
use super::heap::Pool;
use super::host::LocalFields;
use super::sandbox::Sandbox;
use super::sealing::Sealer;
use super::slots::{check_players, player_word, put_slots};
use super::tables::Tables;
use super::words::Words;
use crate::model::memory::Keeper;
use crate::model::{Blueprint, Record, builtin, memory};
use crate::program::Program;
use crate::syntax::ast::Keyword;
use crate::wasm;

/// One running copy of a [`Program`]. It shares nothing with any other, and can move between threads.
///
/// A new world is empty, though it can already [sample](World::sample) and
/// [sanitize](World::sanitize). [`World::start`] or [`World::resume`] begins a match.
pub struct World {
    pub(super) program: Program,
    pub(super) live: Live,
}

/// The part of a world that changes.
pub(super) struct Live {
    pub sandbox: Sandbox,
    pub tables: Tables,
    /// Slots to copy from the next frame, whatever that frame says of them.
    stale: SlotSet,
    /// What each system has done so far, while a tick is stepped system by system.
    pub telling: Option<Vec<Telling>>,
    /// About the bytes that `telling` takes, and a share of those that were looked at for it.
    pub told_bytes: u64,
    /// By the word of each player's `PlayerID`, and by whether it is for `Sample` or for drawing.
    pub machines: HashMap<(u32, Keeper), Machine>,
}

/// One player's local state, as that player's views have left it. Memory holds the local singletons
/// as they are before any view has run.
pub(super) struct Machine {
    pub singletons: Vec<u8>,
    pub fields: LocalFields,
    pub pool: Arc<Pool>,
    /// The tick at which its views last ran.
    pub tick: u32,
}

/// What one system, handler or queued change did, with its routine still a number.
pub(super) struct Telling {
    pub routine: usize,
    pub trigger: Option<String>,
    pub changes: Vec<FieldChange>,
    pub reads: Vec<InputRead>,
}

impl World {
    /// An empty world. This fails only if the machine has no address space left.
    pub fn new(program: &Program) -> Result<Self, Fault> {
        let sandbox = Sandbox::new(&program.0)
            .map_err(|error| Fault::new(format!("the game could not start: {error:#}")))?;
        let machines = HashMap::new();
        let live = Live {
            sandbox,
            tables: Tables::default(),
            stale: SlotSet::EMPTY,
            telling: None,
            told_bytes: 0,
            machines,
        };
        let mut world = Self { program: program.clone(), live };
        world.drive(|live, game| live.reset(game, TickRate::default()))?;
        Ok(world)
    }

    /// The game that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    #[inline]
    pub(super) fn drive(&mut self, run: impl FnOnce(&mut Live, &Blueprint) -> Ran) -> Result<(), Fault> {
        run(&mut self.live, &self.program.0.game).map_err(|stop| {
            // Ids may have been given out and never placed.
            self.live.tables.forget_roster();
            stop.fault(&self.program.0)
        })
    }

    /// Sets `Random.seed` for the matches that [`World::start`] begins from now on. It is 0 until
    /// then. Its top bit is dropped.
    pub fn set_seed(&mut self, seed: u32) {
        self.live.sandbox.parts().0.set_word(memory::SEED, seed & i32::MAX.cast_unsigned());
    }

    /// Begins a match: spawns `Main` and lets the set-up settle. Local singletons take their defaults.
    pub fn start(&mut self, rate: TickRate) -> Result<(), Fault> {
        self.drive(|live, game| {
            live.reset(game, rate)?;
            live.put_default_inputs(game)?;
            live.begin(game, 0, "start");
            let id = live.sandbox.host_mut().entities.reserve()?;
            let main = &game.types.records[game.main];
            let table = live.tables.find(game, &mut live.sandbox, &[main.home as usize])?;
            let row = live.tables.push(&mut live.sandbox, table, id)?;
            live.sandbox.parts().0.set_words(row, main.defaults.iter().copied());
            generators::seed_record(live.sandbox.parts().0, main, row, id);
            let ran = live.set_up(game, id);
            live.seal(game, ran)
        })
    }

    /// Runs one tick: the systems, then joins and leaves, then commands, then whatever is queued.
    ///
    /// The frame's inputs have the fields of this game's [interface](Program::interface).
    #[inline]
    pub fn step(&mut self, frame: &Frame<'_>) -> Result<(), Fault> {
        self.drive(|live, game| live.tick(game, frame, |live| live.sandbox.run(wasm::ALL)))
    }
}

impl Live {
    /// No entities, and every singleton at its defaults.
    pub fn reset(&mut self, game: &Blueprint, rate: TickRate) -> Ran {
        self.tables = Tables::new(game, &mut self.sandbox)?;
        self.stale = SlotSet::ALL;
        let (bytes, host) = self.sandbox.parts();
        host.entities = Entities::default();
        self.machines.clear();
        bytes.span_mut(memory::SINGLETONS, game.layout.heap - memory::SINGLETONS).fill(0);
        bytes.set_words(memory::TIME, [(1.0 / rate.per_second() as f32).to_bits(), 0, rate.rounded()]);
        for (_, singleton) in
            game.singletons(Keyword::Singleton).chain(game.singletons(Keyword::LocalSingleton))
        {
            bytes.set_words(singleton.home, singleton.defaults.iter().copied());
            generators::seed_record(bytes, singleton, singleton.home, Id::default());
        }
        self.seal(game, Ok(()))
    }

    fn set_up(&mut self, game: &Blueprint, main: Id) -> Ran {
        game.start.iter().try_for_each(|&system| self.sandbox.run(system as u32))?;
        self.deliver(game, builtin::SPAWNED, main)?;
        self.settle(game)
    }

    /// Keeps the strings and collections that the match holds, and drops all others. This comes
    /// after anything that can change the match, even if that `ran` into a fault.
    #[inline]
    pub fn seal(&mut self, game: &Blueprint, ran: Ran) -> Ran {
        let sealed = if game.features.objects { self.seal_objects(game) } else { Ok(()) };
        self.sandbox.host_mut().heap.release();
        ran.and(sealed)
    }

    fn seal_objects(&mut self, game: &Blueprint) -> Ran {
        let (bytes, host) = self.sandbox.parts();
        let singletons = game.singletons(Keyword::Singleton).map(|(_, record)| (record, record.home));
        let components = self.tables.iter().flat_map(|table| {
            let holders =
                table.components().filter(|&(component, ..)| !game.component(component).objects.is_empty());
            holders.flat_map(move |(component, offset, _)| {
                (0..table.count).map(move |row| (game.component(component), table.row(row) + offset))
            })
        });
        let holders: Vec<(&Record, u32)> = singletons.chain(components).collect();
        let mut sealer = Sealer::new(&game.types, &mut host.heap, Keeper::Match);
        let kept = holders
            .iter()
            .try_for_each(|&(record, address)| sealer.keep_record(record, &mut bytes[address as usize..]));
        sealer.finish();
        if kept.is_err() {
            // No handle may be left that stands for nothing, or for something of another type.
            for (record, address) in holders {
                record.objects.iter().for_each(|&(offset, _)| bytes.set_word(address + 4 * offset as u32, 0));
            }
        }
        kept
    }

    #[inline]
    fn begin(&mut self, game: &Blueprint, tick: u32, purpose: &str) -> &mut [u8] {
        let (bytes, host) = self.sandbox.parts();
        host.queue.clear();
        host.payloads.clear();
        Sandbox::refuel(bytes);
        bytes.set_word(memory::TICK, tick);
        if game.features.rolls {
            generators::seed_shared(bytes, purpose, 0);
        }
        bytes
    }

    #[inline]
    pub fn tick(
        &mut self,
        game: &Blueprint,
        frame: &Frame<'_>,
        systems: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        let ran = self.run_tick(game, frame, systems);
        self.seal(game, ran)
    }

    #[inline]
    fn run_tick(
        &mut self,
        game: &Blueprint,
        frame: &Frame<'_>,
        systems: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        check_players(frame)?;
        let stale = frame.stale | std::mem::take(&mut self.stale);
        put_slots(game, self.begin(game, frame.tick.0 as u32, "tick"), frame, stale);
        systems(self)?;
        for presence in frame.presence {
            self.sandbox.parts().0.set_word(memory::SUBJECT, player_word(presence.player));
            self.deliver(
                game,
                if presence.joined { builtin::PLAYER_JOINED } else { builtin::PLAYER_LEFT },
                Id::default(),
            )?;
        }
        for command in frame.commands {
            // A trace may hold a command that this version of the game no longer has.
            let mut declared = game.interface.commands.iter().zip(&game.commands);
            let Some((schema, &record)) = declared.find(|(schema, _)| schema.name == command.name) else {
                continue;
            };
            let mut words: Vec<_> =
                schema.fields.from_value(&command.value).iter().map(|word| word.0 as u32).collect();
            let target = match words.split_off(game.types.records[record].scalars.len() - 1)[..] {
                [index, generation] if generation != 0 => Id { index, generation },
                _ => Id::default(),
            };
            if target.generation == 0 || self.sandbox.host().entities.find(target).is_some() {
                words.push(player_word(command.player));
                self.sandbox.parts().0.set_words(memory::SUBJECT, words);
                self.deliver(game, record, target)?;
            }
        }
        self.settle(game)
    }
}
