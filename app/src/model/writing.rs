//! Which files the window may write, and not quitting while it writes one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use netinput_formats::trace::TraceReader;
use netinput_runner::game;
use netinput_runner::import::is_log;
use netinput_runner::progress::Cancelled;

use super::{FileKind, FilePrompt, JobStatus, Model, file_name};

impl Model {
    /// [`Model::run`], for work that writes a file. The window does not close before it has ended.
    pub fn write<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&JobStatus) -> anyhow::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let pending = self.spawn_pending(label, work, |model, result| {
            if let Err(error) = &result {
                // Whoever asked to quit must see that the file was not written.
                model.writes.quit_when_done = false;
                model.writes.failed |= !error.is::<Cancelled>();
            }
            if let Some(made) = model.messages.or_report(result) {
                then(model, made);
            }
        });
        self.writes.pending.push(pending);
    }

    /// Whether a file is being written.
    pub fn is_writing(&self) -> bool {
        !self.writes.pending.is_empty()
    }

    /// Closes the window, once the files that are being written are whole.
    pub fn quit(&mut self) {
        if self.is_writing() {
            self.writes.quit_when_done = true;
            return self.messages.warn("The window will close once the file is written.");
        }
        self.unless_unsaved(|model| {
            model.document = None;
            model.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        });
    }

    pub(super) fn watch_writes(&mut self) {
        let mut ended = Vec::new();
        self.writes.pending.retain_mut(|pending| pending().map(|action| ended.push(action)).is_none());
        ended.into_iter().for_each(|action| action(self));
        if !self.is_writing() && std::mem::take(&mut self.writes.quit_when_done) {
            self.quit();
        }
    }

    /// Waits for the files that are being written, where the program ends without asking.
    pub(super) fn finish_writes(&mut self) -> anyhow::Result<()> {
        self.writes.failed = false;
        while self.is_writing() {
            std::thread::sleep(Duration::from_millis(10));
            self.watch_writes();
        }
        anyhow::ensure!(!self.writes.failed, "a file could not be saved");
        Ok(())
    }

    /// Why this prompt's file must not be saved at `path`, whatever the user confirms.
    pub(crate) fn objection_to_saving(&self, prompt: &FilePrompt, path: &Path) -> Option<String> {
        let target = resolved(path);
        let name = file_name(path);
        // A trace in a report is named as if the report were its folder.
        let is_in_target = |input: &Path| input.ancestors().any(|part| resolved(part) == target);
        let is_new_game = prompt.kind == FileKind::GAME && !target.exists();
        let objection = if !is_new_game && (game::is_source_file(path) || game::is_source_file(&target)) {
            format!("{name} is a name for part of a game.")
        } else if self.open_files(prompt).any(is_in_target) {
            format!("{name} is open in this window, and is never changed.")
        } else if self.recordings.holds(path) {
            "That folder is for unsaved recordings.".into()
        } else if target.exists() && !is_of_kind(&target, prompt.kind) {
            format!("{name} is another kind of file, and is never replaced.")
        } else {
            return None;
        };
        Some(format!("{objection} Choose another name."))
    }

    fn open_files<'a>(&'a self, prompt: &'a FilePrompt) -> impl Iterator<Item = &'a Path> {
        let originals = self.document.iter().chain(&self.compared).map(|document| &*document.original);
        let last_saved = self.document.as_ref().filter(|_| !prompt.saves_document).map(|open| &*open.path);
        let others =
            [prompt.protected.as_deref(), last_saved, self.live.recording(), Some(self.live.game_path())];
        originals.chain(others.into_iter().flatten())
    }
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// A game in another engine has source files of any name, and some of them end in `.ron`.
fn is_of_kind(file: &Path, kind: FileKind) -> bool {
    let ends_in = |ending: &&str| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(ending));
    file.is_file()
        && match kind {
            FileKind::TRACE => {
                ends_in(&"zst") && !is_log(file) || !ends_in(&"zip") && TraceReader::open(file).is_ok()
            }
            _ => kind.endings.iter().any(ends_in),
        }
}
