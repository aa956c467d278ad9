//! The trace that is open.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context as _;
use netinput_analysis::edit::{Draft, EditError};
use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::choice::ChoiceError;
use netinput_runner::game::{Game, GameError, InputsOnly, SharedGame};
use netinput_runner::import::{self, Holding, Opened};

use super::JobStatus;

const NOT_IN_TRACE: &str = "The trace does not hold its game.";

/// A stamp that no other document or change has. Keep one to know when to work something out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Revision {
    pub(super) fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

/// An open trace, its game, and the cursor that every panel shares.
#[derive(Clone)]
pub struct Document {
    /// The file that it was opened from or last saved to.
    pub path: PathBuf,
    /// The file that it was opened from, which is never changed.
    pub original: PathBuf,
    /// Whether it has changes that no file has.
    pub unsaved: bool,
    /// Whether the cursor is moving as the match did.
    pub playing: bool,
    /// What its file had that the trace does not, if the file is a log.
    pub notes: Vec<String>,
    draft: Draft,
    game: Result<SharedGame, String>,
    cursor: Tick,
    id: Revision,
    revision: Revision,
}

impl Document {
    /// A document of a trace in memory. `game` is its game, or why that is not at hand.
    pub fn new(path: PathBuf, trace: Arc<Trace>, game: Result<SharedGame, String>) -> Self {
        let id = Revision::next();
        let cursor = trace.ticks().start;
        Self {
            original: path.clone(),
            path,
            unsaved: false,
            playing: false,
            notes: Vec::new(),
            draft: trace.into(),
            game,
            cursor,
            id,
            revision: id,
        }
    }

    /// Reads a trace, a report or a log, with no game yet. It is slow: call it in a job.
    pub fn load(path: &Path, progress: &JobStatus) -> anyhow::Result<Self> {
        Self::load_watched(path, progress, |_, _| {})
    }

    /// [`Document::load`], which shows `so_far` each longer part of the trace, with its share of the file.
    pub(super) fn load_watched(
        path: &Path,
        progress: &JobStatus,
        so_far: impl FnMut(&Trace, f32),
    ) -> anyhow::Result<Self> {
        let opened = import::open_previewed(path, Holding::Whole, progress, so_far);
        progress.check()?;
        let Opened { mut trace, notes } =
            opened.with_context(|| format!("cannot open {}", path.display()))?;
        trace.body.share();
        Ok(Self { notes, ..Self::new(path.into(), Arc::new(trace), Err(NOT_IN_TRACE.into())) })
    }

    /// The file's name.
    pub fn name(&self) -> String {
        file_name(&self.path)
    }

    /// The trace, with its edits.
    pub fn trace(&self) -> &Arc<Trace> {
        self.draft.trace()
    }

    /// The trace, and where its edits begin.
    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Puts an edited trace in its place, as unsaved work.
    pub fn edit(&mut self, trace: Arc<Trace>) {
        self.show_draft(trace.into(), true);
    }

    /// Puts a trace under edit in its place.
    pub fn show_draft(&mut self, draft: Draft, unsaved: bool) {
        self.draft = draft;
        self.unsaved = unsaved;
        self.revision = Revision::next();
        self.seek(self.cursor);
    }

    /// The trace to write to a file, recorded again by its game if inputs were edited, and a
    /// warning if that could not be done. It is slow: call it in a job.
    pub fn finished(&self, progress: &JobStatus) -> anyhow::Result<(Trace, Option<String>)> {
        let game = self.game.as_deref().ok();
        let (trace, fault) = match self.draft.finish(game, progress) {
            Ok(trace) => (trace, game.is_none().then(|| "its game is not at hand".into())),
            Err(EditError::Cancelled(cancelled)) => return Err(cancelled.into()),
            // Edits that stop the game are still worth keeping.
            Err(failure) => (Trace::clone(self.trace()), Some(failure.to_string())),
        };
        let warning = |(from, fault)| format!("The trace has no checksums from tick {from} on: {fault}.");
        Ok((trace, self.draft.edited_from().zip(fault).map(warning)))
    }

    /// The game that replays it, or why that is not at hand.
    pub fn game(&self) -> Result<&SharedGame, &str> {
        self.game.as_ref().map_err(String::as_str)
    }

    /// A copy of its game, or a stand-in that knows only its inputs.
    pub fn open_game(&self) -> Result<Box<dyn Game>, GameError> {
        match &self.game {
            Ok(game) => game.open(),
            Err(_) => Ok(Box::new(InputsOnly(self.trace().header.interface()))),
        }
    }

    /// Replays it in this game from now on.
    pub fn attach(&mut self, game: SharedGame) {
        self.game = Ok(game);
        self.revision = Revision::next();
    }

    /// Leaves it with no game, for this reason.
    pub(super) fn detach(&mut self, why: &ChoiceError) {
        let why = match why {
            ChoiceError::NeedsApproval(_) => {
                "The game's command has not been run. Open the trace again to be asked.".into()
            }
            why if why.is_not_at_hand() => NOT_IN_TRACE.into(),
            // Panels put this among their own sentences. The whole error is told once, as the trace opens.
            why => format!(
                "It cannot be loaded: {}.",
                why.to_string().lines().next().unwrap_or_default().trim_end_matches('.')
            ),
        };
        self.game = Err(why);
        self.revision = Revision::next();
    }

    /// The tick that every panel shows.
    pub fn cursor(&self) -> Tick {
        self.cursor
    }

    /// Moves the cursor to a tick, or as near as the trace goes.
    pub fn seek(&mut self, tick: Tick) {
        let ticks = self.trace().ticks();
        self.cursor = tick.min(ticks.end - 1).max(ticks.start);
    }

    /// Stays the same for as long as this document is open.
    pub fn id(&self) -> Revision {
        self.id
    }

    /// Changes whenever the trace or the game does.
    pub fn revision(&self) -> Revision {
        self.revision
    }
}

/// The last part of a path, to show.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
