//! A program that speaks the protocol, as a source of games.

use std::io::Write;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use netinput_formats::game::Interface;
use netinput_formats::input::{NonFinite, Schema, SchemaError};
use netinput_formats::log::Layout;
use netinput_formats::state::StateRules;
use netinput_formats::text::printable;
use netinput_formats::trace::{GameIdentity, Header};

use super::dialect::Dialect;
use super::driver::Driver;
use super::hello::{Ability, Hello};
use super::idle::IdleProcesses;
use super::link::Link;
use super::printed_errors::{MOST_LINES, PrintedErrors};
use super::{Launch, elsewhere};
use crate::IgnoredPaths;
use crate::game::{Environment, Game, GameError, GameSource, Sandbox, SharedGame};

/// A start that takes longer than this is worth sparing, since a search makes dozens.
const SLOW_START: Duration = Duration::from_secs(1);
/// How many of a source's latest processes have their errors kept.
const LATEST_PROCESSES: usize = 4;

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
    suggested_reuse: Once,
}

impl Program {
    /// Starts the program. That process is kept for the first match.
    pub fn start(launch: Launch) -> Result<Self, GameError> {
        let mut link = Link::open(&launch)?;
        let declared = link.hello.interface().map_err(|fault| link.bad_hello(fault))?;
        let hello = link.hello.clone();
        let idle = IdleProcesses::default();
        idle.lock().push(link);
        Ok(Self(Arc::new(StartedProgram {
            launch,
            hello,
            declared,
            takes_nan: OnceLock::new(),
            idle,
            suggested_reuse: Once::new(),
        })))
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
        Ok(Arc::new(ProcessSource {
            program: self.clone(),
            identity,
            interface,
            dialect,
            warning,
            errors: Mutex::default(),
        }))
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
        let began = Instant::now();
        let link = self.start_again(&self.0.launch)?;
        // The first start is no guide, as it may have built the game.
        if began.elapsed() > SLOW_START && !self.reuses_processes() {
            self.0.suggested_reuse.call_once(|| {
                // `eprintln!` would panic if stderr were a closed pipe.
                let _ = writeln!(
                    std::io::stderr(),
                    "`{}` takes {:.1} s to start, and each run starts it again: --reuse-process saves that",
                    self.0.launch,
                    began.elapsed().as_secs_f64()
                );
            });
        }
        Ok(link)
    }

    fn reuses_processes(&self) -> bool {
        self.0.launch.reuse || self.0.hello.reusable
    }

    fn start_again(&self, launch: &Launch) -> Result<Link, GameError> {
        let mut link = Link::open(launch)?;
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
    errors: Mutex<Vec<PrintedErrors>>,
}

impl ProcessSource {
    fn drive(&self, link: Link, home: Option<IdleProcesses>) -> Box<dyn Game> {
        Box::new(Driver::new(
            link,
            home,
            self.interface.clone(),
            self.dialect.clone(),
            self.identity.hashed_states,
        ))
    }
}

impl GameSource for ProcessSource {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        let link = self.program.take()?;
        let mut errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        if errors.len() == LATEST_PROCESSES {
            errors.remove(0);
        }
        errors.push(link.printed_errors());
        Ok(self.drive(link, self.program.reuses_processes().then(|| self.program.0.idle.clone())))
    }

    fn open_in(&self, environment: Environment) -> Result<Box<dyn Game>, GameError> {
        Ok(self.drive(self.program.start_again(&launch_in(&self.program.0.launch, environment)?)?, None))
    }

    fn take_printed_errors(&self) -> Vec<String> {
        let processes = std::mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner));
        let mut lines = Vec::new();
        for line in processes.iter().flat_map(PrintedErrors::take) {
            if lines.len() < MOST_LINES && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    fn declares_input(&self) -> bool {
        self.program.0.declared.is_some()
    }

    fn warnings(&self) -> Vec<String> {
        self.warning.iter().cloned().collect()
    }
}

fn launch_in(launch: &Launch, environment: Environment) -> Result<Launch, GameError> {
    match elsewhere::is_possible(environment) {
        true => Ok(launch.in_environment(environment)),
        false => Err(GameError::Unsupported("be given that environment on this machine")),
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
        self.open_in(Environment::Unchanged)
    }

    fn open_in(&self, environment: Environment) -> Result<Box<dyn Game>, GameError> {
        let program = std::env::current_exe().map_err(|cause| {
            GameError::Failed(format!("cannot find this program, to start it again: {cause}"))
        })?;
        Program::start(launch_in(&Launch::direct(&program, &["serve"]), environment)?)?.source(None)?.open()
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
