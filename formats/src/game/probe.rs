//! What a game says of the inside of a tick.

use std::collections::HashMap;
use std::fmt;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::steps::Place;
use crate::{Value, text};

/// Characters of a probe's name, and of its file's, that are kept.
const LONGEST_NAME: usize = 256;
/// Sites that [`ProbeSites`] remembers at a time.
const REMEMBERED_SITES: usize = 4096;

/// One call of a probe.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Which probe it was.
    pub site: Arc<ProbeSite>,
    /// What it was given, or `Null`.
    pub value: Value,
}

/// A probe's name and its place in the game's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProbeSite {
    /// The name that the game gave it.
    pub name: String,
    /// Its file, or nothing. From a trace or a log, this is a stranger's text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Its line, or 0.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub line: u32,
}

impl Probe {
    /// About how many bytes of memory it takes, at most.
    pub fn memory(&self) -> usize {
        size_of::<Self>() + self.site.name.len() + self.site.file.len() + self.value.memory()
    }
}

impl ProbeSite {
    /// Its place, if it has a file.
    pub fn place(&self) -> Option<Place> {
        (!self.file.is_empty()).then(|| Place { file: self.file.clone(), line: self.line, column: 0 })
    }

    /// Its file's name without the folders, which is the same on every machine.
    pub fn file_name(&self) -> &str {
        without_folders(&self.file)
    }
}

/// Its name and place, safe to print.
impl fmt::Display for ProbeSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", text::printable(&self.name))?;
        self.place().map_or(Ok(()), |place| write!(f, " at {place}"))
    }
}

/// Makes sites, and shares each among the calls of its probe.
#[derive(Debug, Default)]
pub struct ProbeSites {
    by_hash: HashMap<u64, Arc<ProbeSite>>,
    working_folder: Option<PathBuf>,
}

impl ProbeSites {
    /// The site with this name and place. A trace holds no absolute path, so such a file is named
    /// from the working directory if it is under that, and else without its folders.
    pub fn site(&mut self, name: &str, file: &str, line: u32) -> Arc<ProbeSite> {
        let name = &*text::abridged(name, LONGEST_NAME);
        let file = &*text::abridged(self.relative(file), LONGEST_NAME);
        let hash = self.by_hash.hasher().hash_one((name, file, line));
        match self.by_hash.get(&hash) {
            Some(site) if site.name == name && site.file == file && site.line == line => return site.clone(),
            _ if self.by_hash.len() >= REMEMBERED_SITES => self.by_hash.clear(),
            _ => {}
        }
        let site = Arc::new(ProbeSite { name: name.into(), file: file.into(), line });
        self.by_hash.insert(hash, site.clone());
        site
    }

    fn relative<'a>(&mut self, file: &'a str) -> &'a str {
        let path = file.strip_prefix("file://").unwrap_or(file);
        // A log may come from another system, whose paths `Path` does not know.
        if !matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]) {
            return file;
        }
        let folder = self.working_folder.get_or_insert_with(|| std::env::current_dir().unwrap_or_default());
        let inside = Path::new(path).strip_prefix(&*folder).ok().filter(|_| folder.parent().is_some());
        inside.and_then(Path::to_str).unwrap_or_else(|| without_folders(path))
    }
}

fn without_folders(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}
