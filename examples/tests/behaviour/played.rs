//! The zoo's binary, run in a folder of its own.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const DIFF: &str = "diff peer0.ron.zst peer1.ron.zst";

/// A folder in which two peers have played a game.
pub struct Played {
    pub game: String,
    pub folder: TempDir,
    /// What the host said of it, which has the tick on which the peers' own checksums parted.
    pub said: String,
}

impl Played {
    pub fn new(game: &str, ticks: u32) -> Self {
        let played = Self::once(game, ticks);
        // Peers that only record wrongly play the same match.
        let is_sound = game.ends_with("-mended") || game == "early-inputs";
        assert_eq!(played.agreed(), is_sound, "{game}: {}", played.said);
        played
    }

    /// The same for any game, though the peers of one whose bug strikes by chance often agree.
    pub fn until_it_shows(game: &str, ticks: u32) -> Self {
        match game {
            "rare-tie" => (0..50).map(|_| Self::once(game, ticks)).find(|played| !played.agreed()).unwrap(),
            _ => Self::new(game, ticks),
        }
    }

    fn once(game: &str, ticks: u32) -> Self {
        let played = Self { game: game.into(), folder: tempfile::tempdir().unwrap(), said: String::new() };
        let (code, said) = played.run(&format!("play . {ticks}"));
        assert_eq!(code, 0, "{game}: {said}");
        Self { said, ..played }
    }

    fn agreed(&self) -> bool {
        self.said.starts_with("the peers agree")
    }

    /// A command's exit code, and all that it printed.
    pub fn run(&self, arguments: &str) -> (i32, String) {
        let mut zoo =
            Command::new(std::env::var_os("ZOO_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_zoo").into()));
        // One game's bug shows between this machine's language and another.
        zoo.env("LC_ALL", "C");
        let output =
            zoo.env("ZOO", &self.game).current_dir(&self.folder).args(arguments.split(' ')).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    pub fn verdict(&self, arguments: &str) -> Value {
        let (code, said) = self.run(&format!("{arguments} --json"));
        let verdict: Value = serde_json::from_str(said.lines().next().unwrap()).expect(&said);
        assert_eq!(verdict["verdict"], ["ok", "desync"][code as usize], "{}: {said}", self.game);
        verdict
    }

    /// A desync's tick and cause, and the path and kind of its first field.
    pub fn finds(&self, arguments: &str) -> Value {
        let verdict = self.verdict(arguments);
        json!([verdict["tick"], verdict["cause"], verdict["fields"][0]["path"], verdict["fields"][0]["kind"]])
    }
}
