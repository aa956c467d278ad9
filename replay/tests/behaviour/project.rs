//! A user's project in a scratch folder, and the real `netinput-replay` run inside it.

use std::path::PathBuf;
use std::process::Command;

use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use serde_json::Value;

pub struct Project(tempfile::TempDir);

/// What a run printed, and its exit code.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::Builder::new().prefix("my gâme ").tempdir().unwrap());
        // The search for netinput.ron stops at a repository's root.
        project.write(".git/HEAD", "");
        project
    }

    /// A project with `game.purr`, and `t.ron.zst` made from a script.
    pub fn recorded(game: &str, script: &str) -> Self {
        let project = Self::new();
        project.write("game.purr", game);
        project.record("t.ron.zst", script);
        project
    }

    pub fn record(&self, trace: &str, script: &str) {
        self.write("script.ron", script);
        std::fs::create_dir_all(self.path(trace).parent().unwrap()).unwrap();
        self.run(&format!("run script.ron --game game.purr -o {trace}")).exits(0);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// What `t.ron.zst` holds.
    pub fn trace(&self) -> Trace {
        Trace::open(&self.path("t.ron.zst")).unwrap()
    }

    /// Changes `t.ron.zst` in place.
    pub fn rewrite(&self, change: impl FnOnce(&mut Trace)) {
        let mut trace = self.trace();
        change(&mut trace);
        trace.save(&self.path("t.ron.zst"), Existing::Replace).unwrap();
    }

    /// The command, with its arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_netinput-replay"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env_remove("GITHUB_ACTIONS")
            .env_remove("MSYSTEM");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// The flat state of `t.ron.zst` after a tick.
    pub fn state(&self, tick: u64) -> Value {
        self.run(&format!("state t.ron.zst --tick {tick} --json")).exits(0).json().remove(0)
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Asserts exit code 2, with these words on stderr.
    #[track_caller]
    pub fn refuses(self, words: &str) {
        assert!(self.err.contains(words), "{words:?} is not in {:?}", self.err);
        self.exits(2);
    }

    /// Each line of stdout.
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
