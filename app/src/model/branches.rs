//! Keeping the open trace's edits under a name, and going back and forth between such branches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context as _;
use netinput_analysis::edit::Branches;
use netinput_formats::output::Existing;

use super::branch_list::BranchList;
use super::{Choice, Chosen, Document, FileKind, FilePrompt, Model, Question, file_name};

impl Model {
    /// The trace that the branches came from, and each one's name and file. None if it can have none.
    pub fn branches(&self) -> Option<(&Path, &[(String, PathBuf)])> {
        Some((self.branches.place.as_ref()?.trunk(), &self.branches.named))
    }

    pub(super) fn watch_branches(&mut self) {
        let original = self.document.as_ref().map(|document| &document.original);
        if original != self.branches.read_for.as_ref() {
            let place = original.filter(|path| path.is_file() && !self.recordings.holds(path));
            let place = place.map(|path| Branches::of(path));
            let named = place.iter().flat_map(Branches::list).collect();
            self.branches = BranchList { read_for: original.cloned(), place, named };
        }
    }

    /// Saves the document as the branch with this name, asking first if there is one already.
    pub fn keep_branch(&mut self, name: &str) {
        let Some(place) = self.branches.place.clone() else { return };
        let Some(path) = self.messages.or_report(place.file(name)) else { return };
        let prompt = FilePrompt { saves_document: true, ..FilePrompt::save("", FileKind::TRACE, &path) };
        if let Some(objection) = self.objection_to_saving(&prompt, &path) {
            return self.messages.warn(objection);
        }
        let exists = path.exists();
        let keep = move |model: &mut Self| {
            let folder = place.folder();
            let made =
                std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()));
            if model.messages.or_report(made).is_some() {
                let chosen = Chosen { path, existing: Existing::forced(exists) };
                model.write_document(chosen, |model| model.branches.read_for = None);
            }
        };
        if !exists {
            return keep(self);
        }
        self.ask(Question {
            title: "Replace the branch?".into(),
            text: format!("There is already a branch called {}.", name.trim()),
            quoted: None,
            choices: vec![Choice::new("Replace", keep)],
        });
    }

    /// Shows a branch, or the trace that it came from, in place of the document's present version.
    pub fn switch_branch(&mut self, path: PathBuf) {
        self.unless_unsaved(move |model| {
            let Some(before) = model.document.as_ref().map(Document::revision) else { return };
            let label = format!("Opening {}", file_name(&path));
            model.run(
                label,
                move |status| Document::load(&path, status),
                move |model, branch| match model
                    .document
                    .as_mut()
                    .filter(|document| document.revision() == before)
                {
                    Some(document) => {
                        document.show_draft(Arc::clone(branch.trace()).into(), false);
                        document.path = branch.path;
                    }
                    None => model
                        .messages
                        .warn("The trace changed in the meantime, so the branch was not opened."),
                },
            );
        });
    }

    /// Deletes a branch's file, after asking.
    pub fn delete_branch(&mut self, path: PathBuf) {
        let text = format!("{} will be deleted.", path.display());
        let delete = move |model: &mut Self| {
            let removed =
                std::fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()));
            model.messages.or_report(removed);
            model.branches.read_for = None;
        };
        self.ask(Question {
            title: "Delete the branch?".into(),
            text,
            quoted: None,
            choices: vec![Choice::new("Delete", delete)],
        });
    }
}
