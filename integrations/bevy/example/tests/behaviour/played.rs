//! A match that has been played, and the commands that are run on its traces.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub struct Played {
    folder: tempfile::TempDir,
    fault: &'static str,
    replayer: &'static str,
    pub log: String,
}

impl Played {
    /// `how` is the argument of the `comets` program.
    pub fn new(how: &str, fault: &'static str) -> Self {
        let replayer = match how {
            "orbit" => env!("CARGO_BIN_EXE_orbit-replay"),
            _ => env!("CARGO_BIN_EXE_comets-replay"),
        };
        let mut played = Self { folder: tempfile::tempdir().unwrap(), fault, replayer, log: String::new() };
        let output = played.run(env!("CARGO_BIN_EXE_comets"), &[how]);
        played.log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{}", played.log);
        played
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Output {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).env("FAULT", self.fault).output().unwrap()
    }

    pub fn traces(&self) -> Vec<PathBuf> {
        self.folder.path().join("traces").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// The trace of one of the two peers.
    pub fn of_player(&self, player: usize) -> String {
        let mut names = self.traces().into_iter().map(|path| path.to_str().unwrap().to_owned());
        names.find(|name| name.ends_with(&format!("player{player}.ron.zst"))).unwrap()
    }

    /// What a command prints, once it has exited with this code.
    #[track_caller]
    pub fn prints(&self, arguments: &[&str], code: i32) -> String {
        let output = self.run(self.replayer, arguments);
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{printed}{errors}");
        printed
    }

    #[track_caller]
    pub fn verdict(&self, arguments: &[&str], code: i32) -> Value {
        serde_json::from_str(&self.prints(&[arguments, &["--json"]].concat(), code)).unwrap()
    }
}
