//! Opening, saving and exporting.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Context as _;
use netinput_analysis::edit::Draft;
use netinput_analysis::listing::{self, Format};
use netinput_analysis::summary::Sketch;
use netinput_formats::trace::{Header, is_trace_name};
use netinput_formats::{Tick, output, report};
use netinput_runner::game;
use netinput_runner::pipeline::Stage;

use super::backup::Edits;
use super::opening::{Opened, Opening};
use super::recordings::{self, Claim};
use super::{
    Action, Choice, Chosen, Document, FileKind, FilePrompt, JobStatus, Model, Preview, Question, Tab,
    file_name,
};

const MOST_RECENT: usize = 10;

/// Turns a backup that has been read into the unsaved document that it was made from.
fn restore(document: &mut Document) -> anyhow::Result<(PathBuf, Claim)> {
    let claim = Claim::take(&document.path).context("another window may have these edits open")?;
    let Edits { original, edited_from, cursor } = Edits::read(&document.path)?;
    document.show_draft(Draft::restored(Arc::clone(document.trace()), edited_from), true);
    document.seek(cursor);
    document.original.clone_from(&original);
    Ok((std::mem::replace(&mut document.path, original), claim))
}

impl Model {
    /// Asks for a trace, a report or a game, and opens it.
    pub fn ask_to_open(&mut self) {
        let prompt = FilePrompt::open("Open a trace, a report or a game", FileKind::ANY);
        self.ask_path(prompt, |model, chosen| model.open(chosen.path, None));
    }

    /// Plays a game, or opens a trace or a report with the cursor on `tick`.
    pub fn open(&mut self, path: PathBuf, tick: Option<Tick>) {
        self.open_in(path, None, false, tick);
    }

    /// [`Model::open`], where a trace that is `flagged` is replayed in the command line's game.
    pub(crate) fn open_in(
        &mut self,
        path: PathBuf,
        other: Option<PathBuf>,
        flagged: bool,
        tick: Option<Tick>,
    ) {
        let bundled = !path.exists() && path.to_str().and_then(game::bundled::source).is_some();
        if bundled || game::is_source_file(&path) || path.is_dir() && !is_trace_name(&path) {
            return self.play_game(path);
        }
        self.unless_unsaved(move |model| {
            let mut games = model.games.clone();
            let replaces = model.document.as_ref().map(Document::revision);
            let preview = Arc::new(OnceLock::new());
            let sketch = Arc::<Mutex<Sketch>>::default();
            let to_sketch = Arc::clone(&sketch);
            let asked_in = model.tab;
            let to_preview = Arc::clone(&preview);
            let ctx = model.ctx.clone();
            let is_backup = model.recordings.holds(&path) && recordings::edits_file(&path).exists();
            let job = model.jobs.spawn(format!("Opening {}", file_name(&path)), move |progress| {
                let mut choose = |header: &Header| {
                    if flagged {
                        games.flagged = Some(header.game.name.clone());
                    }
                    games.choose(header)
                };
                let mut game = None;
                let mut document = Document::load_watched(&path, progress, |so_far, share| {
                    to_sketch.lock().unwrap_or_else(PoisonError::into_inner).extend(so_far, share);
                    if game.is_none()
                        && let Ok(chosen) = &game.insert(choose(&so_far.header)).chosen
                        && let Some(drawn) = Preview::of(so_far, &chosen.game, tick)
                    {
                        to_preview.get_or_init(|| drawn);
                        ctx.request_repaint();
                    }
                })?;
                document.seek(tick.unwrap_or_default());
                let backup = is_backup.then(|| restore(&mut document)).transpose()?;
                let other = other.or(report::traces_in(&path)?.into_iter().nth(1));
                let compared = other.map(|other| Document::load(&other, progress)).transpose()?;
                let game = game.unwrap_or_else(|| choose(&document.trace().header));
                Ok(Opened { game, flagged: games.flagged, document, backup, compared, replaces, asked_in })
            });
            model.opening = Some(Opening { job, preview, sketch });
        });
    }

    /// The trace that is being read, if one is.
    pub fn opening(&self) -> Option<&JobStatus> {
        self.opening.as_ref().map(|opening| opening.job.progress())
    }

    /// The match of the trace that is being read, once its first part has been.
    pub fn preview(&self) -> Option<&Preview> {
        self.opening.as_ref()?.preview.get()
    }

    /// The lanes of the trace that is being read, as far as it has been.
    pub fn sketch(&self) -> Option<MutexGuard<'_, Sketch>> {
        self.opening.as_ref()?.sketch.lock().ok()
    }

    pub(super) fn watch_opening(&mut self) {
        let Some(opened) = self.opening.as_mut().and_then(|opening| opening.job.poll()) else { return };
        self.opening = None;
        let Some(opened) = self.messages.or_report(opened) else { return };
        // The old trace can be edited while a long one loads.
        if self.document.as_ref().map(Document::revision) == opened.replaces {
            self.show_opened(opened);
        } else {
            self.unless_unsaved(|model| model.show_opened(opened));
        }
    }

    fn show_opened(&mut self, Opened { document, backup, compared, game, flagged, asked_in, .. }: Opened) {
        let name = document.name();
        document.notes.iter().for_each(|note| self.messages.warn(format!("{name}: {note}")));
        if !document.trace().complete && document.notes.is_empty() {
            self.messages.warn(format!("The recording {name} was cut short. It is shown as far as it goes."));
        }
        self.remember(&document.path);
        if let Some((path, claim)) = backup {
            self.backups.start(&document, path, claim);
            self.recordings.refresh();
        }
        // Whoever went to another tab while it loaded stays there.
        let moved_to = Some(self.tab).filter(|&tab| tab != asked_in);
        self.show_document(document);
        self.tab = moved_to.unwrap_or(self.tab);
        compared.into_iter().for_each(|compared| self.compare_with(compared));
        if let Some(second) = self.second_build.as_mut().filter(|second| second.game.is_none()) {
            second.game.clone_from(&flagged);
        }
        self.games.flagged = flagged;
        self.follow_game_files(&game.files);
        self.take_game(game.chosen);
    }

    /// Makes this the open document, at once. See [`Model::unless_unsaved`].
    pub fn show_document(&mut self, document: Document) {
        let players = document.trace().players();
        let local = document.trace().header.local_player;
        self.player =
            local.filter(|&local| players.contains(local)).or(players.iter().next()).unwrap_or_default();
        self.document = Some(document);
        self.compared = None;
        if matches!(self.tab, Tab::Live | Tab::Playtest) {
            self.tab = Tab::Timeline;
        }
    }

    /// Asks for another peer's trace, to compare the open one with.
    pub fn ask_to_compare(&mut self) {
        self.ask_path(
            FilePrompt::open("Compare with another peer's trace", FileKind::RECORDING),
            |model, chosen| {
                let label = format!("Opening {}", file_name(&chosen.path));
                model.run(label, move |progress| Document::load(&chosen.path, progress), Self::compare_with);
            },
        );
    }

    fn compare_with(&mut self, other: Document) {
        self.compared = Some(other);
        self.tab = Tab::Desync;
    }

    /// Makes the trace that the open one is compared with the open one, and the other way round.
    pub fn swap_peers(&mut self) {
        let (Some(open), Some(other)) = (&mut self.document, &mut self.compared) else { return };
        if let Ok(game) = open.game() {
            other.attach(Arc::clone(game));
        }
        other.seek(open.cursor());
        std::mem::swap(open, other);
        let local = open.trace().header.local_player;
        self.player = local.filter(|&local| open.trace().players().contains(local)).unwrap_or(self.player);
    }

    /// Closes the document.
    pub fn close_document(&mut self) {
        self.unless_unsaved(|model| model.document = None);
    }

    /// Whether closing the window would lose something. Recordings are never lost.
    pub fn has_unsaved_work(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.unsaved)
    }

    /// Whether [`Model::save`] has anything to save.
    pub fn can_save(&self) -> bool {
        self.recording_to_name().is_some() || self.document.is_some()
    }

    /// Saves what is in front of the user: a recording that has no name yet, or else the document.
    pub fn save(&mut self) {
        let Some(unnamed) = self.recording_to_name() else { return self.save_document() };
        if self.live.recording() == Some(&unnamed) {
            self.stop_recording();
        }
        self.name_recording(unnamed);
    }

    fn recording_to_name(&self) -> Option<PathBuf> {
        let in_front = match self.document.as_ref().filter(|_| !matches!(self.tab, Tab::Live | Tab::Playtest))
        {
            Some(document) => Some(&*document.path).filter(|_| !document.unsaved),
            None => self.live.recording().or(self.live.last_recording()),
        };
        in_front.filter(|path| self.recordings.holds(path)).map(Into::into)
    }

    /// Does something that would lose the document's changes, once they are saved or given up.
    pub fn unless_unsaved(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        let Some(document) = self.document.as_ref().filter(|document| document.unsaved) else {
            return then(self);
        };
        let slot = Rc::new(Cell::new(Some(Box::new(then) as Action)));
        let go_on = move |model: &mut Self| slot.take().into_iter().for_each(|then| then(model));
        let after_saving = go_on.clone();
        self.ask(Question {
            title: "Save your changes?".into(),
            text: format!("{} has edits that are in no file.", document.name()),
            quoted: None,
            choices: vec![
                Choice::new("Save as…", |model| model.save_document_then(after_saving)),
                Choice::new("Discard changes", go_on),
            ],
        });
    }

    /// Asks for a name, and saves the document as a new trace.
    pub fn save_document(&mut self) {
        self.save_document_then(|_| {});
    }

    fn save_document_then(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        let Some(document) = &self.document else { return };
        let suggested = match document.path == document.original {
            true => self.beside(&document.path, "-edited.ron.zst"),
            false => document.path.clone(),
        };
        let prompt = FilePrompt::save("Save as a new trace", FileKind::TRACE, suggested);
        self.ask_path(FilePrompt { saves_document: true, ..prompt }, |model, chosen| {
            model.write_document(chosen, then)
        });
    }

    /// Writes the document to a file, which it then goes by.
    pub(super) fn write_document(
        &mut self,
        Chosen { path, existing }: Chosen,
        then: impl FnOnce(&mut Self) + 'static,
    ) {
        let Some(document) = self.document.clone() else { return };
        let saved = Arc::clone(document.trace());
        let id = document.id();
        let save = move |progress: &_| {
            let (trace, warning) = document.finished(progress)?;
            Ok(trace.save(&path, existing).map(|()| (path, warning))?)
        };
        self.write("Saving", save, move |model, (path, warning): (_, Option<String>)| {
            model.saved(&path);
            warning.into_iter().for_each(|warning| model.messages.warn(warning));
            if let Some(document) = model.document.as_mut().filter(|document| document.id() == id) {
                document.path = path;
                document.unsaved = !Arc::ptr_eq(document.trace(), &saved);
            }
            then(model);
        });
    }

    /// Asks for a name, and writes every player's input on every tick of the document as CSV.
    pub fn export_csv(&mut self, stage: Stage) {
        let Some(document) = self.document.clone() else { return };
        let prompt =
            FilePrompt::save("Export the inputs", FileKind::CSV, self.beside(&document.path, ".csv"));
        self.ask_path(prompt, move |model, Chosen { path, existing }| {
            let export = move |progress: &JobStatus| {
                let mut game = document.open_game()?;
                let written = output::write(&path, existing, |out| {
                    let out = progress.stopping(out);
                    listing::write_inputs(document.trace(), &mut *game, stage, Format::Csv, out)
                        .map_err(io::Error::other)
                });
                progress.check()?;
                written?;
                Ok(path)
            };
            model.write("Exporting", export, |model, path| {
                model.messages.info(format!("Exported {}", path.display()))
            });
        });
    }

    /// A name for a file made from a trace: beside it, unless it is in a report or has no name.
    pub fn beside(&self, trace: &Path, ending: &str) -> PathBuf {
        let name = file_name(trace);
        let stem =
            name.to_ascii_lowercase().rfind(".ron").or(name.rfind('.')).map_or(&*name, |end| &name[..end]);
        let folder = trace.parent().filter(|folder| folder.is_dir() && !self.recordings.holds(trace));
        folder.unwrap_or(Path::new("")).join(format!("{stem}{ending}"))
    }

    /// Says that a trace was written, and lists it among the recent files.
    pub fn saved(&mut self, path: &Path) {
        self.messages.info(format!("Saved {}", path.display()));
        self.remember(path);
    }

    pub(super) fn remember(&mut self, path: &Path) {
        // Preferences are text, so a path that is not cannot be kept.
        let path = std::path::absolute(path).ok().filter(|path| path.to_str().is_some());
        if let Some(path) = path.filter(|path| !self.recordings.holds(path)) {
            self.recent.retain(|recent| *recent != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
