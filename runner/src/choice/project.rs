//! `netinput.ron`, in which a project says how each of its games is run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use netinput_formats::{limits, text};
use ron::extensions::Extensions;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::ChoiceError;
use crate::folder::ROOT_MARKS;
use crate::process::Timeout;

/// The name of the file in which a project lists its games.
pub const PROJECT_FILE: &str = "netinput.ron";

#[derive(Debug)]
pub(super) struct Project {
    /// The file, relative to the working directory.
    pub file: PathBuf,
    /// Where its paths and commands start from.
    pub folder: PathBuf,
    /// Empty in a file that only lists what to ignore.
    pub games: BTreeMap<String, Entry>,
    /// The parts of every game's state that are not compared.
    ignore: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename = "Project", deny_unknown_fields)]
struct ProjectText {
    #[serde(default, deserialize_with = "each_once")]
    games: BTreeMap<String, Entry>,
    #[serde(default)]
    ignore: Vec<String>,
}

/// How one game is run. Each is named for the flag that does the same.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Entry {
    Game(PathBuf),
    Exec {
        command: String,
        #[serde(default)]
        timeout: Option<Timeout>,
        #[serde(default)]
        start_timeout: Option<Timeout>,
        #[serde(default)]
        reuse_process: bool,
        #[serde(default)]
        ignore: Vec<String>,
    },
    Embedded,
}

impl Project {
    /// Looks in `here` and its parents up to the repository's root. Outside a repository the
    /// parents may be anybody's, so only `here` counts.
    pub fn find(here: &Path) -> Result<Option<Self>, ChoiceError> {
        let is_root = |folder: &Path| ROOT_MARKS.iter().any(|mark| folder.join(mark).exists());
        let levels = here.ancestors().position(is_root).unwrap_or(0);
        let mut folders = here.ancestors().take(levels + 1).enumerate();
        let found = folders.find(|(_, folder)| folder.join(PROJECT_FILE).symlink_metadata().is_ok());
        let Some((level, folder)) = found else { return Ok(None) };
        let file: PathBuf = std::iter::repeat_n("..", level).chain([PROJECT_FILE]).collect();
        let bad = |fault: String| ChoiceError::Project { file: file.clone(), fault };
        let source = text::read(&folder.join(PROJECT_FILE), limits::SOURCE_BYTES)
            .map_err(|cause| bad(cause.to_string()))?;
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let ProjectText { games, ignore } =
            options.from_str(&source).map_err(|cause| bad(cause.to_string()))?;
        Ok(Some(Self { file, folder: folder.into(), games, ignore }))
    }

    /// The paths to ignore in a game's state: the project's, and then the game's own.
    pub fn ignored(&self, game: &str) -> impl Iterator<Item = &String> {
        let own = match self.games.get(game) {
            Some(Entry::Exec { ignore, .. }) => ignore.as_slice(),
            _ => &[],
        };
        self.ignore.iter().chain(own)
    }

    pub fn entry(&self, game: &str) -> Result<&Entry, ChoiceError> {
        self.games.get(game).ok_or_else(|| ChoiceError::NotListed {
            file: self.file.clone(),
            game: game.into(),
            hint: text::suggestion(game, self.games.keys().map(String::as_str)),
        })
    }
}

/// Serde would let the last of two entries for one game win.
fn each_once<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Entry>, D::Error> {
    struct Games;
    impl<'de> Visitor<'de> for Games {
        type Value = BTreeMap<String, Entry>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a map from each game's name to how it is run")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut games = BTreeMap::new();
            while let Some((name, entry)) = map.next_entry::<String, Entry>()? {
                if games.insert(name.clone(), entry).is_some() {
                    return Err(A::Error::custom(format!("the game `{name}` is listed twice")));
                }
            }
            Ok(games)
        }
    }
    from.deserialize_map(Games)
}
