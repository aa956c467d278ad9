//! One instance of a game's module in wasmtime, and its memory.

use std::sync::{Arc, LazyLock};

use netinput_formats::limits::HOW_TO_RAISE;
use wasmtime::{
    Caller, Config, Engine, Extern, Func, Instance, Memory, MemoryType, Module, Store, Trap, TypedFunc,
};

use super::fault::{Ran, Stop};
use super::host::Host;
use crate::ir::Op;
use crate::limits;
use crate::model::memory;
use crate::program::Compiled;

/// Address space for 64 worlds that each reserve all that a 32-bit address can reach.
const AMPLE_ADDRESS_SPACE: u64 = 256 << 30;

pub(crate) fn compile(wasm: &[u8]) -> wasmtime::Result<Module> {
    static ENGINE: LazyLock<Result<Engine, String>> =
        LazyLock::new(|| engine().map_err(|error| format!("{error:#}")));
    Module::new(ENGINE.as_ref().map_err(|error| wasmtime::Error::msg(error.clone()))?, wasm)
}

/// A world normally reserves over 4 GiB of addresses, which spares its code every bounds check.
/// Where addresses are rationed, as by `ulimit -v`, it reserves little and the code checks.
fn engine() -> wasmtime::Result<Engine> {
    // Faults name their place through memory, so none of wasmtime's own records are needed.
    let mut config = Config::new();
    config.wasm_backtrace_max_frames(None).generate_address_map(false).memory_init_cow(false);
    let mut trial = Store::new(&Engine::new(config.clone().memory_reservation(AMPLE_ADDRESS_SPACE))?, ());
    if Memory::new(&mut trial, MemoryType::new(0, None)).is_err() {
        config.memory_reservation(0).memory_reservation_for_growth(8 << 20).memory_guard_size(64 << 10);
    }
    Engine::new(&config)
}

/// Words in a world's memory, by their addresses in bytes.
pub(super) trait Words {
    fn span(&self, address: u32, bytes: u32) -> &[u8];
    fn span_mut(&mut self, address: u32, bytes: u32) -> &mut [u8];

    #[inline]
    fn word(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.span(address, 4).as_chunks().0[0])
    }

    fn words(&self, address: u32, count: usize) -> impl Iterator<Item = u32> {
        self.span(address, 4 * count as u32).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
    }

    #[inline]
    fn set_word(&mut self, address: u32, word: u32) {
        self.span_mut(address, 4).copy_from_slice(&word.to_le_bytes());
    }

    fn set_words(&mut self, address: u32, words: impl IntoIterator<Item = u32>) {
        words.into_iter().zip(0..).for_each(|(word, index)| self.set_word(address + 4 * index, word));
    }
}

impl Words for [u8] {
    #[inline]
    fn span(&self, address: u32, bytes: u32) -> &[u8] {
        &self[address as usize..][..bytes as usize]
    }

    #[inline]
    fn span_mut(&mut self, address: u32, bytes: u32) -> &mut [u8] {
        &mut self[address as usize..][..bytes as usize]
    }
}

/// Takes operations from the budget, and says whether there were that many.
pub(super) fn charge(memory: &mut [u8], operations: usize) -> Ran {
    let budget = &mut memory.span_mut(memory::BUDGET, 8).as_chunks_mut().0[0];
    let left = i64::from_le_bytes(*budget) - operations as i64;
    *budget = left.to_le_bytes();
    if left < 0 { Err(out_of_budget()) } else { Ok(()) }
}

fn out_of_budget() -> Box<Stop> {
    Stop::new(format!("ran past the limit of {} operations; does this ever end?", limits::OPERATIONS))
}

pub(super) struct Sandbox {
    store: Store<Host>,
    memory: Memory,
    imports: [Extern; 2],
    run: TypedFunc<u32, ()>,
    views: Option<TypedFunc<u32, ()>>,
    /// The start of the memory that no table has.
    pub top: u32,
    /// See [`World::limit_bytes`](crate::World::limit_bytes).
    pub most_bytes: u64,
}

impl Sandbox {
    pub fn new(program: &Compiled) -> wasmtime::Result<Self> {
        let mut store = Store::new(program.module.engine(), Host::default());
        let game = Arc::clone(&program.game);
        let act = Func::wrap(&mut store, move |mut caller: Caller<'_, Host>, action: u32| {
            let memory = caller.data().memory.expect("code runs only once the instance is whole");
            let (bytes, host) = memory.data_and_store_mut(&mut caller);
            host.act(&game, action as usize, bytes).map_err(|stop| {
                let (span, _) = &game.actions[action as usize];
                host.stop = Some(stop.blame(bytes.word(memory::ROUTINE) as usize, Some(span.start)));
                wasmtime::Error::msg("stopped")
            })
        });
        let math = Func::wrap(&mut store, |x: f32, y: f32, function: u32| Op::call_library(function, x, y));
        let imports = [act.into(), math.into()];
        let instance = Instance::new(&mut store, &program.module, &imports)?;
        let memory = instance.get_memory(&mut store, "memory").expect("the module exports its memory");
        store.data_mut().memory = Some(memory);
        let run = instance.get_typed_func(&mut store, "run")?;
        Ok(Self {
            store,
            memory,
            imports,
            run,
            views: None,
            top: program.game.layout.heap,
            most_bytes: u64::MAX,
        })
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.memory.data(&self.store)
    }

    #[inline]
    pub fn host(&self) -> &Host {
        self.store.data()
    }

    #[inline]
    pub fn parts(&mut self) -> (&mut [u8], &mut Host) {
        self.memory.data_and_store_mut(&mut self.store)
    }

    /// Fails if `bytes` are more than the host allows this game. `purpose` ends "needs memory".
    pub fn allow(&self, bytes: u64, purpose: &str) -> Ran {
        if bytes <= self.most_bytes {
            return Ok(());
        }
        let limit = self.most_bytes >> 20;
        Err(Stop::new(format!("needs more than the limit of {limit} MiB {purpose}: {HOW_TO_RAISE}")))
    }

    /// Memory that is kept until the match starts again. It may hold anything.
    pub fn allocate(&mut self, bytes: u64) -> Ran<u32> {
        let (start, size) = (self.top.next_multiple_of(64), self.bytes().len() as u64);
        let end = u64::from(start) + bytes;
        self.allow(end, "for entities")?;
        if end > size
            && self.memory.grow(&mut self.store, (end - size).div_ceil(memory::PAGE.into())).is_err()
        {
            return Err(Stop::new(format!(
                "needs more than the limit of {} MiB of memory",
                memory::LIMIT >> 20
            )));
        }
        self.top = end as u32;
        Ok(start)
    }

    /// Gives the next tick, sample or drawing its whole budget.
    #[inline]
    pub fn refuel(memory: &mut [u8]) {
        memory.span_mut(memory::BUDGET, 8).copy_from_slice(&limits::OPERATIONS.to_le_bytes());
    }

    #[inline]
    pub fn run(&mut self, routine: u32) -> Ran {
        self.run.call(&mut self.store, routine).map_err(|error| self.explain(&error))
    }

    pub fn run_views(&mut self, program: &Compiled) -> Ran {
        let mut run = || {
            let views = match &mut self.views {
                Some(views) => views,
                none => {
                    let [act, math] = self.imports.clone();
                    let instance =
                        Instance::new(&mut self.store, program.views()?, &[act, math, self.memory.into()])?;
                    none.insert(instance.get_typed_func(&mut self.store, "run")?)
                }
            };
            views.call(&mut self.store, crate::wasm::ALL)
        };
        run().map_err(|error| self.explain(&error))
    }

    #[cold]
    fn explain(&mut self, error: &wasmtime::Error) -> Box<Stop> {
        let (bytes, host) = self.parts();
        let (routine, at) = (bytes.word(memory::ROUTINE) as usize, bytes.word(memory::STOPPED_AT));
        let too_deep = || {
            Stop::new(format!(
                "has calls nested deeper than the limit of {}; does this recursion end?",
                limits::CALL_DEPTH
            ))
        };
        match (host.stop.take(), error.downcast_ref()) {
            (Some(stop), _) => stop,
            (_, Some(Trap::UnreachableCodeReached)) => {
                charge(bytes, 0).err().unwrap_or_else(too_deep).blame(routine, Some(at))
            }
            (_, Some(Trap::StackOverflow)) => {
                Stop::new("ran out of stack; does its recursion end?".into()).blame(routine, None)
            }
            _ => Stop::new(format!("could not be run: {error:#}")),
        }
    }
}
