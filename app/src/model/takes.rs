//! Recording the live match, and what becomes of the file.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use netinput_formats::output::Existing;
use netinput_formats::trace::{Trace, pictures};

use super::{Choice, Chosen, Dialog, FileKind, FilePrompt, Model, Question, file_name, recordings};

impl Model {
    /// Starts the match again and records it, into the data folder until it is given a name.
    pub fn record(&mut self) {
        self.stop_recording();
        let Some(game) = self.live.game() else { return };
        let started = self.recordings.claim(&game.identity().name);
        let started = started.and_then(|(path, claim)| {
            self.live.record(path, Existing::Refuse, Some(claim), &mut self.devices)
        });
        if self.messages.or_report(started).is_some() {
            self.devices.give_keys_to_game();
        }
    }

    /// Finishes the recording, if there is one, and gives its file. The match plays on.
    pub fn stop_recording(&mut self) -> Option<PathBuf> {
        let (path, finished) = self.live.stop_recording()?;
        self.recordings.refresh();
        self.recordings.set_offered(true);
        match finished {
            Ok(()) if self.recordings.holds(&path) => {}
            Ok(()) => self.saved(&path),
            Err(error) => self.messages.error(error),
        }
        Some(path)
    }

    /// A recording that can no longer be written, or whose match has failed, ends at once.
    pub(super) fn watch_recording(&mut self) {
        if self.live.recording_must_end() {
            self.stop_recording();
        }
    }

    /// Lists the unnamed recordings, to open, save or delete.
    pub fn offer_recordings(&mut self) {
        self.recordings.refresh();
        self.show_dialog(Dialog::Recordings);
    }

    /// Asks for a name for an unnamed recording, and moves it there.
    pub fn name_recording(&mut self, unnamed: PathBuf) {
        let prompt = FilePrompt::save("Save the recording", FileKind::TRACE, file_name(&unnamed));
        self.ask_path(prompt.protecting(&unnamed), |model, Chosen { path, existing }| {
            let save = move |_: &_| {
                // Through a trace, so that the name decides the packing and a damaged file is not passed on.
                let trace =
                    Trace::open(&unnamed).with_context(|| format!("cannot read {}", unnamed.display()))?;
                pictures::copy(&trace, &unnamed, &path, existing)?;
                trace.save(&path, existing)?;
                Ok((unnamed, path))
            };
            model.write("Saving", save, |model, (unnamed, path)| {
                model.saved(&path);
                model.remove_recording(&unnamed);
                model.live.rename_last_recording(&unnamed, Some(&path));
                model.move_ended_playtest(&unnamed, Some(&path));
                if let Some(document) = model.document.as_mut().filter(|document| document.path == unnamed) {
                    document.original = path.clone();
                    document.path = path;
                }
            });
        });
    }

    /// Deletes an unnamed recording, after asking.
    pub fn delete_recording(&mut self, unnamed: PathBuf) {
        self.ask(Question {
            title: "Delete the recording?".into(),
            text: format!("{} was never saved, so there is no other copy.", file_name(&unnamed)),
            quoted: None,
            choices: vec![Choice::new("Delete", move |model| {
                model.remove_recording(&unnamed);
                model.live.rename_last_recording(&unnamed, None);
                model.move_ended_playtest(&unnamed, None);
            })],
        });
    }

    fn remove_recording(&mut self, unnamed: &Path) {
        let removed = recordings::delete(unnamed);
        self.messages.or_report(removed.with_context(|| format!("cannot delete {}", unnamed.display())));
        self.recordings.refresh();
    }

    /// Finishes what is being written. Edits that nobody could be asked about stay in their backup.
    pub(crate) fn finish(&mut self) -> anyhow::Result<()> {
        self.finish_playtest();
        self.stop_recording();
        // Whoever tires of waiting for a long save may kill the program.
        self.back_up_edits();
        let written = self.finish_writes();
        self.backups.finish(self.document.as_ref(), &mut self.recordings, &mut self.messages).and(written)?;
        anyhow::ensure!(!self.live.lost_a_recording(), "a recording could not be written in full");
        Ok(())
    }
}
