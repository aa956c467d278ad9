//! A trace on its way from a file to the window.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use netinput_analysis::summary::Sketch;

use super::games::FoundGame;
use super::recordings::Claim;
use super::{Document, Job, Preview, Revision, Tab};

/// A trace that is being read.
pub(super) struct Opening {
    pub job: Job<Opened>,
    pub preview: Arc<OnceLock<Preview>>,
    pub sketch: Arc<Mutex<Sketch>>,
}

/// A trace that has been read, and what came of looking for its game.
pub(super) struct Opened {
    pub document: Document,
    /// The backup that the document was restored from, and goes on being kept in.
    pub backup: Option<(PathBuf, Claim)>,
    pub compared: Option<Document>,
    pub game: FoundGame,
    pub flagged: Option<String>,
    /// The document as it was when the user agreed to part with it.
    pub replaces: Option<Revision>,
    /// The tab that was shown when it was asked for.
    pub asked_in: Tab,
}
