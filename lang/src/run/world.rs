//! One running copy of a game: starting it, and running a tick.

use netinput_formats::game::{FieldChange, InputRead};
use netinput_formats::input::Frame;
use netinput_formats::{SlotSet, TickRate};

use super::entities::{Entities, Id};
use super::fault::{Fault, Ran};
use super::sandbox::Sandbox;
use super::slots::{check_players, player_word, put_slots};
use super::tables::Tables;
use super::words::Words;
use crate::model::{Blueprint, builtin, memory};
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
        let live =
            Live { sandbox, tables: Tables::default(), stale: SlotSet::EMPTY, telling: None, told_bytes: 0 };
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

    /// Begins a match: spawns `Main` and lets the set-up settle. Local singletons take their defaults.
    pub fn start(&mut self, rate: TickRate) -> Result<(), Fault> {
        self.drive(|live, game| {
            live.reset(game, rate)?;
            live.put_default_inputs(game)?;
            live.begin(0);
            let id = live.sandbox.parts().1.entities.reserve()?;
            let main = &game.types.records[game.main];
            let table = live.tables.find(game, &mut live.sandbox, &[main.home as usize])?;
            let row = live.tables.push(&mut live.sandbox, table, id)?;
            live.sandbox.parts().0.set_words(row, main.defaults.iter().copied());
            live.deliver(game, builtin::SPAWNED, id)?;
            live.settle(game)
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
        bytes.span_mut(memory::SINGLETONS, game.layout.heap - memory::SINGLETONS).fill(0);
        bytes.set_words(memory::TIME, [(1.0 / rate.per_second() as f32).to_bits(), 0, rate.rounded()]);
        for (_, singleton) in
            game.singletons(Keyword::Singleton).chain(game.singletons(Keyword::LocalSingleton))
        {
            bytes.set_words(singleton.home, singleton.defaults.iter().copied());
        }
        Ok(())
    }

    #[inline]
    fn begin(&mut self, tick: u32) -> &mut [u8] {
        let (bytes, host) = self.sandbox.parts();
        host.queue.clear();
        host.payloads.clear();
        Sandbox::refuel(bytes);
        bytes.set_word(memory::TICK, tick);
        bytes
    }

    #[inline]
    pub fn tick(
        &mut self,
        game: &Blueprint,
        frame: &Frame<'_>,
        systems: impl FnOnce(&mut Self) -> Ran,
    ) -> Ran {
        check_players(frame)?;
        let stale = frame.stale | std::mem::take(&mut self.stale);
        put_slots(game, self.begin(frame.tick.0 as u32), frame, stale);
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
            let words = schema.fields.from_value(&command.value).into_iter().map(|word| word.0 as u32);
            self.sandbox.parts().0.set_words(memory::SUBJECT, words.chain([player_word(command.player)]));
            self.deliver(game, record, Id::default())?;
        }
        self.settle(game)
    }
}
