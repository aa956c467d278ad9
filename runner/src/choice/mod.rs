//! Which game a replay runs.
//!
//! The copy inside a trace says nothing about today's game, so it comes last. In order: a flag;
//! the game built into this program; `netinput.ron`; the declared game at the trace's path, under
//! the working directory; the bundled game that it was recorded with; the copy, which gives no pass.
//!
//! ```no_run
//! use netinput_formats::trace::Trace;
//! use netinput_runner::Playback;
//! use netinput_runner::choice::{Chooser, GameFlags};
//!
//! let trace = Trace::open("duel.ron.zst".as_ref())?;
//! let chosen = Chooser::new(GameFlags::default(), None).for_trace(&trace.header)?;
//! let comparison = Playback::new(chosen.game.open()?, &trace)?.compare()?;
//! println!("{} ticks agree with {}", comparison.agreed, chosen.description);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod files;
mod flags;
mod project;
mod qualified;
mod rebuilds;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use error::{ChoiceError, ProjectCommand};
pub use flags::GameFlags;
use netinput_formats::game::SourceFile;
use netinput_formats::text::printable;
use netinput_formats::trace::{GameIdentity, Header};
pub(crate) use project::PROJECT_FILE;
use project::{Entry, Project};
use qualified::Qualified;
pub use qualified::ignoring;
pub use rebuilds::NotAGame;

use crate::IgnoredPaths;
use crate::game::{self, LoadError, SharedGame};
use crate::process::{Launch, Program};

/// How many compiled copies are kept for the next trace.
const KEPT_COPIES: usize = 16;

/// A game to run, and how it was found.
#[derive(Clone)]
pub struct Chosen {
    /// The game that was chosen.
    pub game: SharedGame,
    /// The rule that chose it.
    pub origin: Origin,
    /// Its file or command, as a report's `game_source` names it. It is safe to print.
    pub description: String,
}

/// The rule that chose a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// `--game`, `--exec`, `--embedded` or `--against`.
    Flag,
    /// It is built into this program.
    BuiltIn,
    /// `netinput.ron` lists it.
    Project,
    /// It is at the trace's path, under the working directory.
    TracePath,
    /// The trace was recorded with a bundled game.
    Bundled,
    /// Nothing else was found, so it is the copy in the trace.
    Fallback,
}

impl Chosen {
    /// Whether it is the copy in the trace though nobody asked for that.
    pub fn fell_back(&self) -> bool {
        self.origin == Origin::Fallback
    }

    fn qualified(self, ignored: IgnoredPaths) -> Self {
        let is_fallback = self.fell_back();
        if ignored.is_empty() && !is_fallback {
            return self;
        }
        Self { game: Arc::new(Qualified { game: self.game, ignored, is_fallback }), ..self }
    }

    fn new(game: SharedGame, origin: Origin, description: impl std::fmt::Display) -> Self {
        Self { game, origin, description: printable(&description.to_string()).into() }
    }
}

/// A declared game's name, build id, path, source and version of the language.
type SourceKey = (String, String, Option<String>, Vec<SourceFile>, u32);

/// Chooses the game for each trace of a run, on any thread.
///
/// It reads `netinput.ron` once and compiles each game once, so make a new one to see changes.
pub struct Chooser {
    flags: GameFlags,
    built_in: Option<SharedGame>,
    here: PathBuf,
    /// The commands that may run. None where all may.
    approved: Option<Mutex<HashSet<ProjectCommand>>>,
    project: OnceLock<Result<Option<Project>, ChoiceError>>,
    sources: OnceMap<PathBuf, GameIdentity>,
    files: OnceMap<(PathBuf, Option<String>, u32), SharedGame>,
    copies: OnceMap<SourceKey, SharedGame>,
    programs: OnceMap<Launch, Program>,
}

impl Chooser {
    /// A chooser for the working directory. It prints each command to stderr before running it.
    pub fn new(flags: GameFlags, built_in: Option<SharedGame>) -> Self {
        Self {
            flags,
            built_in,
            here: std::env::current_dir().unwrap_or_default(),
            approved: None,
            project: OnceLock::new(),
            sources: OnceMap::default(),
            files: OnceMap::default(),
            copies: OnceMap::default(),
            programs: OnceMap::default(),
        }
    }

    /// Takes another folder as the working directory.
    pub fn in_folder(self, here: &Path) -> Self {
        Self { here: self.here.join(here), ..self }
    }

    /// Gives [`ChoiceError::NeedsApproval`] for a command in `netinput.ron` until it is approved.
    pub fn asking_first(self) -> Self {
        Self { approved: Some(Mutex::default()), ..self }
    }

    /// Lets a command run that the user has agreed to.
    pub fn approve(&self, command: ProjectCommand) {
        if let Some(approved) = &self.approved {
            approved.lock().unwrap_or_else(PoisonError::into_inner).insert(command);
        }
    }

    /// The flags that it was made from.
    pub fn flags(&self) -> &GameFlags {
        &self.flags
    }

    /// The game to replay a trace with. This may compile a game or start a process.
    pub fn for_trace(&self, header: &Header) -> Result<Chosen, ChoiceError> {
        let ignored = self.ignored(header)?;
        Ok(self.find(header)?.qualified(ignored))
    }

    /// What the flags and `netinput.ron` leave out of comparisons of a trace's states.
    pub fn ignored(&self, header: &Header) -> Result<IgnoredPaths, ChoiceError> {
        let listed = self.project()?.into_iter().flat_map(|project| project.ignored(&header.game.name));
        Ok(listed.chain(&self.flags.ignore).collect())
    }

    fn find(&self, header: &Header) -> Result<Chosen, ChoiceError> {
        let name = &header.game.name;
        if let Some(chosen) = self.flagged(Some(header)) {
            return chosen;
        }
        if let Some(game) = self.built_in.as_ref().filter(|game| game.identity().name == *name) {
            return Ok(built_in(game));
        }
        let bundled = game::bundled_version_of(&header.game);
        if let Some(project) = self.project()?.filter(|project| !project.games.is_empty())
            && (bundled.is_none() || project.games.contains_key(name))
        {
            return self.listed(project, name, Some(header));
        }
        if let Some(mut today) = bundled {
            today.language = language_for(&today, Some(header));
            return Ok(Chosen::new(
                self.compiled(&today, game::compile_declared)?,
                Origin::Bundled,
                bundled_description(name),
            ));
        }
        if header.game.source.is_empty() {
            let built_in = self.built_in.as_ref().map(|game| game.identity().name.clone());
            return Err(ChoiceError::NotAtHand { game: name.clone(), built_in });
        }
        if let Some(path) = header.game.path.as_deref().filter(|path| self.may_be_game_here(path.as_ref())) {
            match self.declared(&self.here.join(path), None, Some(header)) {
                Err(ChoiceError::Load(error)) if matches!(*error, LoadError::NoFiles(_)) => {}
                game => return Ok(Chosen::new(game?, Origin::TracePath, path)),
            }
        }
        self.embedded(Some(header), Origin::Fallback)
    }

    /// The game for a new match: a flag's, the built-in one, or the only one in `netinput.ron`.
    pub fn without_trace(&self) -> Result<Chosen, ChoiceError> {
        if let Some(chosen) = self.flagged(None).or_else(|| self.built_in.as_ref().map(built_in).map(Ok)) {
            return chosen;
        }
        let project = self.project()?.filter(|project| project.games.len() == 1);
        let only = project.and_then(|project| Some((project, project.games.keys().next()?)));
        only.map_or(Err(ChoiceError::NotNamed), |(project, name)| self.listed(project, name, None))
    }

    /// The build that a shell command starts, to run in step with the chosen game. The command is the
    /// user's own: no trace and no project file can give one.
    pub fn second_build(&self, command: &str, trace: Option<&Header>) -> Result<Chosen, ChoiceError> {
        let ignored = trace.map(|header| self.ignored(header)).transpose()?.unwrap_or_default();
        let game = self.process(Launch::shell(command, &self.here), "--against", trace)?;
        Ok(Chosen::new(game, Origin::Flag, command).qualified(ignored))
    }

    /// The copy of the game inside a trace, whichever game was chosen.
    pub fn copy(&self, header: &Header) -> Result<SharedGame, ChoiceError> {
        let game = &header.game;
        if game.source.is_empty() {
            return Err(ChoiceError::NoCopy(game.name.clone()));
        }
        // The cache is bounded, since a report can hold thousands of different games.
        self.copies.forget_beyond(KEPT_COPIES);
        self.compiled(game, game::compile_copy)
    }

    fn compiled(
        &self,
        game: &GameIdentity,
        compile: fn(GameIdentity) -> Result<SharedGame, LoadError>,
    ) -> Result<SharedGame, ChoiceError> {
        let key =
            (game.name.clone(), game.build.clone(), game.path.clone(), game.source.clone(), game.language);
        self.copies.get(key, |_| compile(game.clone()).map_err(not_loaded))
    }

    fn flagged(&self, header: Option<&Header>) -> Option<Result<Chosen, ChoiceError>> {
        Some(match &self.flags {
            GameFlags { game: Some(path), .. } => {
                let path = game::prefer_file(&self.here, path);
                let whole = self.here.join(&path);
                match whole.exists() {
                    true => self
                        .declared(&whole, None, header)
                        .map(|game| Chosen::new(game, Origin::Flag, path.display())),
                    false => self
                        .declared(&path, None, header)
                        .map(|game| Chosen::new(game, Origin::Flag, bundled_description(path.display()))),
                }
            }
            GameFlags { exec: Some(command), .. } => {
                let game = self.process(Launch::shell(command, &self.here), "--exec", header);
                game.map(|game| Chosen::new(game, Origin::Flag, command))
            }
            GameFlags { embedded: true, .. } => self.embedded(header, Origin::Flag),
            _ => return None,
        })
    }

    fn listed(&self, project: &Project, name: &str, header: Option<&Header>) -> Result<Chosen, ChoiceError> {
        let file = project.file.display().to_string();
        match project.entry(name)? {
            Entry::Embedded => self.embedded(header, Origin::Project),
            Entry::Game(path) => {
                let game = self.declared(&project.folder.join(path), Some(name), header)?;
                Ok(Chosen::new(game, Origin::Project, format_args!("{} (from {file})", path.display())))
            }
            Entry::Exec { command, timeout, start_timeout, reuse_process, .. } => {
                self.check_approved(ProjectCommand {
                    file: project.folder.join(PROJECT_FILE),
                    command: command.clone(),
                })?;
                let mut launch = Launch::shell(command, &project.folder);
                launch.timeout = timeout.unwrap_or(launch.timeout);
                launch.start_timeout = start_timeout.unwrap_or(launch.start_timeout);
                launch.reuse = *reuse_process;
                let game = self.process(launch, &file, header)?;
                Ok(Chosen::new(game, Origin::Project, format_args!("{command} (from {file})")))
            }
        }
    }

    fn embedded(&self, header: Option<&Header>, origin: Origin) -> Result<Chosen, ChoiceError> {
        Ok(Chosen::new(self.copy(header.ok_or(ChoiceError::NotNamed)?)?, origin, "the copy in the trace"))
    }

    /// A listed game takes the name that it is listed under, so that the traces made with it find it.
    fn declared(
        &self,
        path: &Path,
        listed_as: Option<&str>,
        header: Option<&Header>,
    ) -> Result<SharedGame, ChoiceError> {
        let read = self.sources.get(path.into(), |path| game::read_declared(path).map_err(not_loaded))?;
        let language = language_for(&read, header);
        self.files.get((path.into(), listed_as.map(Into::into), language), |(_, listed_as, _)| {
            let name = listed_as.clone().unwrap_or(read.name);
            game::compile_declared(GameIdentity { name, language, ..read }).map_err(not_loaded)
        })
    }

    fn process(
        &self,
        mut launch: Launch,
        from: &str,
        header: Option<&Header>,
    ) -> Result<SharedGame, ChoiceError> {
        launch.timeout = self.flags.timeout.unwrap_or(launch.timeout);
        launch.start_timeout = self.flags.start_timeout.unwrap_or(launch.start_timeout);
        launch.reuse |= self.flags.reuse_process;
        launch.show_output = self.flags.show_game_output;
        let program = self.programs.get(launch, |launch| {
            // `eprintln!` would panic if stderr were a closed pipe.
            let _ = writeln!(std::io::stderr(), "running `{launch}` (from {})", printable(from));
            Ok(Program::start(launch.clone())?)
        })?;
        Ok(program.source(header)?)
    }

    fn project(&self) -> Result<Option<&Project>, ChoiceError> {
        self.project
            .get_or_init(|| Project::find(&self.here))
            .as_ref()
            .map(Option::as_ref)
            .map_err(Clone::clone)
    }

    fn check_approved(&self, command: ProjectCommand) -> Result<(), ChoiceError> {
        let approved = self.approved.as_ref().map(|set| set.lock().unwrap_or_else(PoisonError::into_inner));
        match approved {
            Some(approved) if !approved.contains(&command) => Err(ChoiceError::NeedsApproval(command)),
            _ => Ok(()),
        }
    }

    /// Anyone can have written a trace's path. It can only lead to source files under the working
    /// directory, links followed: a compile error would print any other file.
    fn may_be_game_here(&self, path: &Path) -> bool {
        let leads_down =
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        leads_down
            && self.here.canonicalize().is_ok_and(|here| {
                here.join(path).canonicalize().is_ok_and(|whole| {
                    whole.starts_with(&here)
                        && (whole.is_dir() || whole.is_file() && game::is_source_file(&whole))
                })
            })
    }
}

/// Source that has not changed since a trace was recorded keeps the meaning that it had then.
fn language_for(today: &GameIdentity, header: Option<&Header>) -> u32 {
    let is_unchanged = |recorded: &&GameIdentity| {
        recorded.source.iter().map(|file| &file.text).eq(today.source.iter().map(|file| &file.text))
    };
    header.map(|header| &header.game).filter(is_unchanged).unwrap_or(today).language
}

fn not_loaded(error: LoadError) -> ChoiceError {
    ChoiceError::Load(error.into())
}

fn bundled_description(name: impl std::fmt::Display) -> String {
    format!("{name}, bundled with netinput")
}

fn built_in(game: &SharedGame) -> Chosen {
    Chosen::new(
        game.clone(),
        Origin::BuiltIn,
        format_args!("{}, built into this program", game.identity().name),
    )
}

/// Makes the value for each key once, and remembers a failure too.
struct OnceMap<K, V>(Mutex<HashMap<K, Made<V>>>);

type Made<V> = Arc<OnceLock<Result<V, ChoiceError>>>;

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> OnceMap<K, V> {
    fn keys(&self) -> Vec<K> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    /// Starts afresh if it has more than `most` values.
    fn forget_beyond(&self, most: usize) {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if made.len() > most {
            made.clear();
        }
    }

    fn get(&self, key: K, make: impl FnOnce(&K) -> Result<V, ChoiceError>) -> Result<V, ChoiceError> {
        let made =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_default().clone();
        made.get_or_init(|| make(&key)).clone()
    }
}
