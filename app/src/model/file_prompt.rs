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
    /// A declared game, or a program or a script that runs a game.
    pub const RUNNABLE: Self = Self {
        name: "A declared game, a game's program, or a command such as: python3 game.py",
        endings: &[],
    };
    /// A bug report.
    pub const REPORT: Self = Self { name: "Reports", endings: &["zip"] };
    /// A table for a spreadsheet.
    pub const CSV: Self = Self { name: "CSV", endings: &["csv"] };

    /// Whether a file has one of its endings, in any letter case. A kind with none has every file.
    pub fn includes(&self, path: &Path) -> bool {
        let ends_in = |ending: &&str| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(ending));
        self.endings.is_empty() || self.endings.iter().any(ends_in)
    }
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

    /// Asks for a game to run. A command is given back as the path, just as it was typed.
    pub fn game(title: impl Into<String>) -> Self {
        Self::open(title, FileKind::RUNNABLE)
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
