//! What follows a recording of another program: its report, and its new name.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use netinput_analysis::bug_report::{ATTACHMENT_BYTES, BugReport, LeaveOut};
use netinput_formats::trace::Trace;

use super::{Chosen, EndedPlaytest, FileKind, FilePrompt, Model};

impl Model {
    /// Asks for a name, and saves a report of a playtest. It has pictures only `with_pictures`.
    pub fn report_playtest(&mut self, trace: PathBuf, with_pictures: bool) {
        let prompt = FilePrompt::save("Save a report", FileKind::REPORT, self.beside(&trace, "-report.zip"));
        self.ask_path(prompt.protecting(&trace), move |model, Chosen { path, existing }| {
            let save = move |_: &_| {
                let unread = || format!("cannot read {}", trace.display());
                let mut report = BugReport::new(LeaveOut::default());
                report.add_trace(&trace, Trace::open(&trace).with_context(unread)?);
                if with_pictures {
                    report.add_pictures(&trace).with_context(unread)?;
                }
                Ok((report.save(&path, existing)?, path))
            };
            model.write("Saving the report", save, |model, (size, path)| {
                model.messages.info(format!("Saved {}. Send that file to the developer.", path.display()));
                if size > ATTACHMENT_BYTES {
                    model.messages.warn("The report is over GitHub's limit of 25 MB. Send it another way.");
                }
            });
        });
    }

    /// Follows the ended playtest's trace to its new name, or forgets one that was deleted.
    pub(super) fn move_ended_playtest(&mut self, from: &Path, to: Option<&Path>) {
        if let Some(ended) = self.ended_playtest.take_if(|ended| ended.path == from) {
            self.ended_playtest = to.map(|path| EndedPlaytest { path: path.into(), ..ended });
        }
    }
}
