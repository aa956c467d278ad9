//! Compiling a game.

use std::sync::{Arc, OnceLock};

use netinput_formats::TickRate;
use netinput_formats::game::{Interface, SourceFile};
use netinput_formats::limits::SOURCE_BYTES;

use crate::check::{self, Checker};
use crate::diagnostics::{Diagnostics, Problem, Severity};
use crate::model::{Blueprint, GameSize};
use crate::source::{Sources, Span};
use crate::wasm::{self, Part};
use crate::{ir, lower, syntax};

/// The parser and the checker recurse, within limits, so they get a stack that is known to be enough.
const STACK_BYTES: usize = 64 << 20;

/// A compiled game. It is cheap to clone, and [`World`](crate::World)s on any thread can share it.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub game: Arc<Blueprint>,
    pub sources: Sources,
    pub module: wasmtime::Module,
    views: OnceLock<wasmtime::Module>,
    warnings: Diagnostics,
}

/// The version of the language that a game on disk is written in.
///
/// In version 1, `system Main()` runs on every tick, `Math.Normalize` of a zero vector is NaN, and
/// no view has a hand in the input.
pub const VERSION: u32 = 2;

/// Compiles the files of one game, whose systems run in the order of the files. `version` is
/// [`VERSION`], or that of the trace which the files come from.
///
/// # Errors
///
/// The game's errors. A version that this release does not know is one.
pub fn compile(files: &[SourceFile], version: u32) -> Result<Program, Diagnostics> {
    compile_if(files, version, |_| Ok(()))
}

/// [`compile`], unless `accept` objects to the game's size. It is asked before the slow part.
pub fn compile_if(
    files: &[SourceFile],
    version: u32,
    accept: impl FnOnce(GameSize) -> Result<(), String>,
) -> Result<Program, Diagnostics> {
    let prelude = SourceFile { path: "<built in>".into(), text: check::PRELUDE.into() };
    let rooms = SourceFile { path: "<Rooms>".into(), text: check::ROOMS.into() };
    let oversized = files.iter().map(|file| file.text.len() as u64 + 1).sum::<u64>() > SOURCE_BYTES + 1024;
    let own = files.iter().map(|file| {
        if oversized { SourceFile { path: file.path.clone(), text: String::new() } } else { file.clone() }
    });
    let sources = Sources::new([prelude].into_iter().chain(own).chain([rooms]));
    let start = sources.files.get(1).map_or(0, |file| file.0);
    let failed = |problems| Diagnostics::new(&sources, Severity::Error, problems);
    let whole_game = |message: String| failed(vec![Problem::new(Span { start, end: start }, message)]);
    if oversized {
        return Err(whole_game(format!("the game is larger than the limit of {} MiB", SOURCE_BYTES >> 20)));
    }
    if !(1..=VERSION).contains(&version) {
        return Err(whole_game(format!(
            "the game is in version {version} of the language, and this netinput knows versions 1 to {VERSION}"
        )));
    }
    let checked = std::thread::scope(|scope| {
        let front_end = || {
            let mut files: Vec<_> =
                sources.files.iter().map(|(base, file)| syntax::parse(&file.text, *base)).collect();
            let rooms = files.pop();
            let uses_rooms = files.iter().flat_map(|file| &file.usings).any(|using| using.text == "Rooms");
            let has_rooms = files.iter().any(|file| file.namespace.split('.').next() == Some("Rooms"));
            files.extend(rooms.filter(|_| uses_rooms && !has_rooms));
            let mut checker = Checker::new(&files, version)?;
            lower::lower(&mut checker);
            checker.finish()
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, front_end)?;
        std::io::Result::Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let checked = checked.map_err(|error| whole_game(format!("the compiler could not start: {error}")))?;
    let (mut game, warnings) = checked.map_err(failed)?;
    ir::inline_small_functions(&mut game.function_code, &mut game.routine_code);
    accept(GameSize::of(&game)).map_err(whole_game)?;
    let module = wasm::compile(&wasm::encode(&game, Part::Match))
        .map_err(|error| whole_game(format!("this machine cannot run the game: {error:#}")))?;
    let warnings = Diagnostics::new(&sources, Severity::Warning, warnings);
    Ok(Program(Arc::new(Compiled {
        game: Arc::new(game),
        sources,
        module,
        views: OnceLock::new(),
        warnings,
    })))
}

impl Program {
    /// The input's fields, the commands, and exactly the controls that `Sample` and the match read.
    pub fn interface(&self) -> &Interface {
        &self.0.game.interface
    }

    /// Whether the same devices and settings always give the same input and commands. They need not
    /// if a view has a hand in those, or if `Sample` rolls.
    pub fn sample_is_repeatable(&self) -> bool {
        !self.0.game.sample_has_history
    }

    /// The `tickRate` in the game's `settings`.
    pub fn tick_rate(&self) -> Option<TickRate> {
        self.0.game.tick_rate
    }

    /// The `maxPlayers` in the game's `settings`.
    pub fn max_players(&self) -> Option<usize> {
        self.0.game.max_players
    }

    /// The views and `local` declarations that were skipped, and other things that have no effect.
    pub fn warnings(&self) -> &Diagnostics {
        &self.0.warnings
    }
}

impl Compiled {
    /// The views' module, which is compiled when something is first drawn.
    pub fn views(&self) -> wasmtime::Result<&wasmtime::Module> {
        if let Some(module) = self.views.get() {
            return Ok(module);
        }
        // Not inside `get_or_init`: compiling runs other jobs of the thread pool, which may draw too.
        let module = wasm::compile(&wasm::encode(&self.game, Part::Views))?;
        Ok(self.views.get_or_init(|| module))
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Program").field("interface", self.interface()).finish_non_exhaustive()
    }
}
