//! Asking the user for a file.

use std::path::{Path, PathBuf};

use netinput_formats::output::Existing;

/// A kind of file that a prompt asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileKind {
    /// What the system's dialog calls it.
    pub name: &'static str,
    /// Its endings. The first is added to a name that is saved with none.
    pub endings: &'static [&'static str],
}

impl FileKind {
    /// Whatever the window opens.
    pub const ANY: Self = Self {
        name: "Traces, logs, reports and games",
        endings: &["zst", "ron", "zip", "jsonl", "gz", "purr", "tide"],
    };
    /// A trace.
    pub const TRACE: Self = Self { name: "Traces", endings: &["ron.zst", "zst", "ron", "zip"] };
    /// A trace, a report or a log.
    pub const RECORDING: Self =
        Self { name: "Traces and logs", endings: &["zst", "ron", "zip", "jsonl", "gz"] };
    /// A declared game.
    pub const GAME: Self = Self { name: "Games", endings: &["purr", "tide"] };
    /// A bug report.
    pub const REPORT: Self = Self { name: "Reports", endings: &["zip"] };
    /// A table for a spreadsheet.
    pub const CSV: Self = Self { name: "CSV", endings: &["csv"] };
}

/// A request for a file.
#[derive(Clone, Debug)]
pub struct FilePrompt {
    pub(crate) title: String,
    pub(crate) kind: FileKind,
    /// Where to save, unless the user says otherwise. None when opening.
    pub(crate) suggested: Option<PathBuf>,
    pub(crate) protected: Option<PathBuf>,
    /// Whether it may replace the file that the document was last saved to.
    pub(crate) saves_document: bool,
}

impl FilePrompt {
    /// Asks for a file to read.
    pub fn open(title: impl Into<String>, kind: FileKind) -> Self {
        Self { title: title.into(), kind, suggested: None, protected: None, saves_document: false }
    }

    /// Asks for a file to write. Replacing one takes a second yes.
    pub fn save(title: impl Into<String>, kind: FileKind, suggested: impl Into<PathBuf>) -> Self {
        Self { suggested: Some(suggested.into()), ..Self::open(title, kind) }
    }

    /// Refuses to replace this file, besides those that the window has open.
    pub fn protecting(self, original: &Path) -> Self {
        Self { protected: Some(original.into()), ..self }
    }
}

/// The answer to a [`FilePrompt`].
#[derive(Clone, Debug)]
pub struct Chosen {
    /// The file that the user chose.
    pub path: PathBuf,
    /// `Replace` if the user agreed to replace it.
    pub existing: Existing,
}
