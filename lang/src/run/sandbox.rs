//! One instance of a game's module in wasmtime, and its memory.

use std::sync::Arc;

use wasmtime::{Caller, Extern, Func, Instance, Memory, Store, Trap, TypedFunc};

use super::fault::{Ran, Stop};
use super::heap::Heap;
use super::host::Host;
use super::words::{Words, charge};
use crate::ir::Op;
use crate::limits;
use crate::model::memory;
use crate::program::Compiled;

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
        let host = Host { heap: Heap::new(&program.game.literals), ..Host::default() };
        let mut store = Store::new(program.module.engine(), host);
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
    pub fn host_mut(&mut self) -> &mut Host {
        self.store.data_mut()
    }

    /// Finding the memory takes a few nanoseconds, which counts in a small game's tick.
    #[inline]
    pub fn parts(&mut self) -> (&mut [u8], &mut Host) {
        self.memory.data_and_store_mut(&mut self.store)
    }

    /// Fails if `bytes` are more than the host allows this game. `purpose` ends "needs memory".
    pub fn allow(&self, bytes: u64, purpose: &str) -> Ran {
        if bytes <= self.most_bytes { Ok(()) } else { Err(Stop::over_allowance(self.most_bytes, purpose)) }
    }

    /// Memory that is kept until the match starts again. It may hold anything.
    pub fn allocate(&mut self, bytes: u64) -> Ran<u32> {
        let start = self.top.next_multiple_of(64);
        let size = self.bytes().len() as u64;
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

    /// Runs one view, or with [`ALL`](crate::wasm::ALL) every one.
    pub fn run_view(&mut self, program: &Compiled, view: u32) -> Ran {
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
            views.call(&mut self.store, view)
        };
        run().map_err(|error| self.explain(&error))
    }

    #[cold]
    fn explain(&mut self, error: &wasmtime::Error) -> Box<Stop> {
        let (bytes, host) = self.parts();
        let routine = bytes.word(memory::ROUTINE) as usize;
        let at = bytes.word(memory::STOPPED_AT);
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
