//! A program that speaks the protocol, as a source of games.

use std::sync::{Arc, OnceLock};

use netinput_formats::game::Interface;
use netinput_formats::input::{NonFinite, Schema, SchemaError};
use netinput_formats::log::Layout;
use netinput_formats::state::StateRules;
use netinput_formats::text::printable;
use netinput_formats::trace::{GameIdentity, Header};

use super::Launch;
use super::dialect::Dialect;
use super::driver::Driver;
use super::hello::{Ability, Hello};
use super::idle::IdleProcesses;
use super::link::Link;
use crate::IgnoredPaths;
use crate::game::{Game, GameError, GameSource, Sandbox, SharedGame};

/// A program that has been started once and has said hello.
///
/// Each match gets a fresh process, unless the launch or the game allows one to be reused.
#[derive(Clone)]
pub struct Program(Arc<StartedProgram>);

struct StartedProgram {
    launch: Launch,
    hello: Hello,
    declared: Option<Interface>,
    takes_nan: OnceLock<bool>,
    idle: IdleProcesses,
}

impl Program {
    /// Starts the program. That process is kept for the first match.
    pub fn start(launch: Launch) -> Result<Self, GameError> {
        let mut link = Link::open(&launch)?;
        let declared = link.hello.interface().map_err(|fault| link.bad_hello(fault))?;
        let hello = link.hello.clone();
        let idle = IdleProcesses::default();
        idle.lock().push(link);
        Ok(Self(Arc::new(StartedProgram { launch, hello, declared, takes_nan: OnceLock::new(), idle })))
    }

    /// Its game, to replay a trace with or to play a new match.
    /// A game that does not declare its input takes the trace's.
    pub fn source(&self, trace: Option<&Header>) -> Result<SharedGame, GameError> {
        let StartedProgram { launch, hello, declared, .. } = &*self.0;
        let interface = declared.clone().unwrap_or_else(|| Interface {
            controls: hello.controls,
            ..trace.map(Header::interface).unwrap_or_default()
        });
        let layout = (!hello.is_native()).then(|| self.layout(&interface.input)).transpose();
        let layout = layout
            .map_err(|fault| GameError::Failed(format!("`{launch}` cannot be given its input: {fault}")))?;
        if hello.is_native() && trace.is_some_and(|header| header.game.state_rules > hello.state_rules) {
            return Err(GameError::Failed(format!(
                "`{launch}` cannot work out this trace's checksums: build it with this version of netinput"
            )));
        }
        let identity = GameIdentity {
            state_rules: match trace {
                _ if hello.is_native() => hello.state_rules,
                Some(header) => header.game.state_rules,
                None => StateRules::CURRENT,
            },
            name: hello.game.clone(),
            build: hello.build.clone(),
            hashed_states: match trace {
                Some(header) if header.game.hashed_states => true,
                // Comparing a hash of its state with some other checksum would be a false desync.
                Some(_) => false,
                None => !hello.can(Ability::Checksum),
            },
            quoted_ids: trace.is_some_and(|header| header.game.quoted_ids),
            ..GameIdentity::default()
        };
        let ids = trace.map(|header| header.player_ids.clone()).unwrap_or_default();
        let dialect =
            Arc::new(layout.map_or(Dialect::Native, |layout| {
                Dialect::plain(layout, &ids, &identity, hello.is_tagged())
            }));
        let warning = match trace {
            Some(header) if header.game.name != hello.game => {
                let [recorded, running] = [&header.game.name, &hello.game].map(|name| printable(name));
                Some(format!("the trace is of the game `{recorded}`, and `{launch}` runs `{running}`"))
            }
            None if declared.is_none() => {
                Some(format!("`{launch}` declares no input, so it can be given none"))
            }
            _ => None,
        };
        Ok(Arc::new(ProcessSource { program: self.clone(), identity, interface, dialect, warning }))
    }

    /// A log may have NaN in quotes only because its adapter put it there, and that adapter would
    /// hand the string to the game. So a game that takes a bare `NaN` is given that.
    fn layout(&self, input: &Schema) -> Result<Layout, SchemaError> {
        let mut fields = input.fields().to_vec();
        for field in fields.iter_mut().filter(|field| field.spelling.non_finite == Some(NonFinite::Quoted)) {
            if self.0.hello.is_tagged() || *self.0.takes_nan.get_or_init(|| Link::takes_nan(&self.0.launch)) {
                field.spelling.non_finite = Some(NonFinite::Word);
            }
        }
        Layout::new(Schema::new(fields)?)
    }

    fn take(&self) -> Result<Link, GameError> {
        if let Some(link) = self.0.idle.lock().pop() {
            return Ok(link);
        }
        let mut link = Link::open(&self.0.launch)?;
        match link.hello == self.0.hello {
            true => Ok(link),
            false => Err(link.bad_hello("it differs from its first: was the game rebuilt meanwhile?")),
        }
    }
}

struct ProcessSource {
    program: Program,
    identity: GameIdentity,
    interface: Interface,
    dialect: Arc<Dialect>,
    warning: Option<String>,
}

impl GameSource for ProcessSource {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        let link = self.program.take()?;
        let StartedProgram { launch, hello, idle, .. } = &*self.program.0;
        let home = (launch.reuse || hello.reusable).then(|| idle.clone());
        Ok(Box::new(Driver::new(
            link,
            home,
            self.interface.clone(),
            self.dialect.clone(),
            self.identity.hashed_states,
        )))
    }

    fn warnings(&self) -> Vec<String> {
        self.warning.iter().cloned().collect()
    }
}

/// The same game, whose [`open_isolated`](GameSource::open_isolated) starts this executable again
/// with the argument `serve`. The program's `main` must then [`serve`](super::serve) that game.
pub fn isolated(game: SharedGame) -> SharedGame {
    Arc::new(Isolated(game))
}

struct Isolated(SharedGame);

impl GameSource for Isolated {
    fn identity(&self) -> &GameIdentity {
        self.0.identity()
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        self.0.open()
    }

    fn open_isolated(&self) -> Result<Box<dyn Game>, GameError> {
        let program = std::env::current_exe().map_err(|cause| {
            GameError::Failed(format!("cannot find this program, to start it again: {cause}"))
        })?;
        Program::start(Launch::direct(&program, &["serve"]))?.source(None)?.open()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn sandbox(&self) -> Option<Sandbox> {
        self.0.sandbox()
    }

    fn ignored(&self) -> &IgnoredPaths {
        self.0.ignored()
    }

    fn is_fallback(&self) -> bool {
        self.0.is_fallback()
    }
}
