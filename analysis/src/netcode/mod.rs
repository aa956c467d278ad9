//! Playing a match over simulated links, to see what late inputs do to it.
//!
//! Every player is a peer with its own copy of the game, and learns of the others only through
//! real [`wire`](netinput_formats::wire) packets. [`simulate`] plays a whole trace, and a
//! [`Simulation`] takes a match tick by tick. The same settings always give the same [`Outcome`].
//! [`tune`] tries each input delay, and recommends one.
//!
//! ```
//! use netinput_formats::input::{Field, Kind, Presence, Schema};
//! use netinput_formats::trace::{Header, Trace};
//! use netinput_formats::{PlayerId, Tick, TickRate};
//! use netinput_analysis::findings::{FindingKind, findings};
//! use netinput_analysis::netcode::{Mode, Settings, Stretch, simulate};
//!
//! let input = Schema::new(vec![Field::new("jump", Kind::Bool)])?;
//! let mut trace = Trace::new(Header::new("hop", TickRate::default(), input));
//! let player = PlayerId::FIRST;
//! trace.body.presence.push(Presence { tick: Tick(0), player, joined: true });
//! trace.body.inputs.push(Tick(11), player.into(), &[false.into()], &[true.into()]);
//! trace.body.inputs.push(Tick(13), player.into(), &[true.into()], &[false.into()]);
//! trace.body.ticks.end = Tick(60);
//!
//! let late = vec![Stretch { player, first: Tick(10), last: Tick(14) }];
//! let settings = Settings { late, ..Settings::new(Mode::Server) };
//! let outcome = simulate(&trace, None, &settings)?;
//! let lost = findings(&outcome.confirmed).into_iter().find(|it| it.kind == FindingKind::LostPress);
//! assert_eq!(lost.map(|it| it.tick), Some(Tick(11)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bad_setting;
mod from_trace;
mod hostile;
mod known_ticks;
mod link;
mod machine;
mod outcome;
mod path;
mod peer_view;
mod recorder;
mod rollback;
mod script;
mod server;
mod settings;
mod settle;
mod simulation;
mod topology;
mod tuning;

pub use bad_setting::BadSetting;
pub(crate) use from_trace::simulations_at_once;
pub use from_trace::{simulate, simulate_watched};
pub use hostile::Hostile;
pub use link::{Link, Preset};
use netinput_formats::wire::WireError;
use netinput_formats::{Tick, limits};
use netinput_runner::game::GameError;
use netinput_runner::progress::Cancelled;
pub use outcome::{Beat, Disagreement, Outcome, PeerReport, Rates};
pub use peer_view::{PeerView, Picture};
pub use settings::{Mode, Settings, Stretch};
pub use simulation::Simulation;
pub use tuning::{DelayFigures, LONGEST_DELAY, Tuning, tune};

/// Why a simulation has no outcome. Peers that disagree are an outcome, not an error.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NetcodeError {
    /// A setting is impossible.
    #[error(transparent)]
    Setting(#[from] BadSetting),
    /// Nobody ever joins the match.
    #[error("the trace has no players, so there is nothing to send")]
    NoPlayers,
    /// A copy of the game stopped.
    #[error(transparent)]
    Game(#[from] GameError),
    /// A tick could not be carried.
    #[error("at tick {0}, {1}")]
    Wire(Tick, WireError),
    /// It would keep more than [`limits::SIMULATION_BYTES`], which is given in MiB.
    #[error("the simulation needs more than the limit of {0} MiB: {raise}", raise = limits::HOW_TO_RAISE)]
    TooLarge(u64),
    /// The watcher asked to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
