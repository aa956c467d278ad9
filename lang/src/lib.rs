//! netinput's game language: from source text to a sandboxed, running world.
//!
//! [`compile`] checks a game and turns it into WebAssembly, once. Any number of [`World`]s then run
//! it, with the same results on every platform.
//!
//! ```
//! use netinput_formats::game::SourceFile;
//! use netinput_formats::{TickRate, Value};
//! use netinput_lang::{VERSION, World, compile};
//!
//! let text = "component Coin { int worth = 5; }
//!             event(Spawned) Setup(with Main) { Spawn(Coin); }";
//! let program = compile(&[SourceFile { path: "coins.purr".into(), text: text.into() }], VERSION)?;
//! let mut world = World::new(&program)?;
//! world.start(TickRate::default())?;
//! assert_eq!(world.state().at("#1.Coin.worth"), Some(&Value::Int(5)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The modules follow the source's path: `syntax` parses it, `check` turns its declarations into
//! the `model`, `lower` turns its bodies into the scalar operations of `ir`, `wasm` encodes those,
//! and `run` runs them.

mod check;
mod diagnostics;
mod ir;
pub mod limits;
mod lower;
mod model;
mod program;
mod run;
mod source;
mod syntax;
mod wasm;

pub use diagnostics::{Diagnostic, Diagnostics, Severity};
pub use model::GameSize;
pub use program::{Program, VERSION, compile, compile_if};
pub use run::{Fault, Projection, Snapshot, World};
