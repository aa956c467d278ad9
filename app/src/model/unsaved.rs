//! Keeping unsaved edits against a crash, and offering them at the next start.

use super::backup::Edits;
use super::{Choice, Model, Question, file_name};

impl Model {
    pub(crate) fn back_up_edits(&mut self) {
        self.backups.follow(self.document.as_ref(), &mut self.recordings, &mut self.messages);
    }

    /// Asks whether to carry on with the newest edits that an earlier run left unsaved.
    pub(crate) fn offer_to_restore(&mut self) {
        let Some(backup) = self.recordings.unnamed().iter().find(|unnamed| unnamed.is_edits) else { return };
        let backup = backup.path.clone();
        let Some(edits) = self.messages.or_report(Edits::read(&backup)) else { return };
        let to_delete = backup.clone();
        self.ask(Question {
            title: "Restore your edits?".into(),
            text: format!(
                "netinput ended before your edits to {} were saved. Cancel leaves them under File > Unsaved recordings.",
                file_name(&edits.original)
            ),
            quoted: None,
            choices: vec![
                Choice::new("Restore", |model| model.open(backup, None)),
                Choice::new("Delete…", |model| model.delete_recording(to_delete)),
            ],
        });
    }
}
