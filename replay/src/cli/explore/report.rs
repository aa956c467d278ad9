//! An exploration's result, in words and as JSON.

use std::fmt;
use std::path::PathBuf;

use netinput_analysis::desync::{Build, Invocation, Size, Verdict};
use netinput_analysis::explore::{Counts, Exploration, Fault};
use netinput_formats::text::{counted, printable};
use serde_json::{Value, json};

use crate::cli::Exit;
use crate::cli::context::shown;

pub struct Report {
    pub exploration: Exploration,
    pub seed: u64,
    /// Where the finding's trace is.
    pub written: Option<String>,
    /// The suite's folder, and how many traces were added to it.
    pub suite: Option<(PathBuf, u64)>,
    pub game_source: String,
    pub against: Option<String>,
    pub invocation: Invocation,
}

impl Report {
    pub fn exit(&self) -> Exit {
        if self.exploration.finding.is_some() { Exit::Desync } else { Exit::Ok }
    }

    pub fn json(&self) -> serde_json::Result<Value> {
        let Exploration { counts, time, was_interrupted, notes, .. } = &self.exploration;
        let mut line = match self.fault() {
            None => json!({"verdict": "ok", "ticks": counts.ticks}),
            Some(Fault::Desync(verdict)) => serde_json::to_value(self.named(verdict))?,
            Some(Fault::Crash { tick, build, message }) => {
                let build = if *build == Build::First { "first" } else { "second" };
                json!({"verdict": "crash", "tick": tick, "build": build, "error": message})
            }
            Some(Fault::Nan { tick, path }) => json!({"verdict": "nan", "tick": tick, "path": path}),
        };
        let mut explored = serde_json::to_value(counts)?;
        explored["seed"] = self.seed.into();
        explored["seconds"] = time.as_secs_f64().into();
        explored["interrupted"] = (*was_interrupted).into();
        explored["notes"] = notes.as_slice().into();
        self.suite.iter().for_each(|(_, added)| explored["suite"] = (*added).into());
        line["explored"] = explored;
        let optional = [
            ("game_source", Some(self.game_source.clone())),
            ("against", self.against.clone()),
            ("reproducer", self.written.clone()),
            ("next", self.next_step().map(|(_, command)| command)),
        ];
        for (key, value) in optional {
            value.into_iter().for_each(|value| line[key] = value.into());
        }
        Ok(line)
    }

    fn fault(&self) -> Option<&Fault> {
        self.exploration.finding.as_ref().map(|finding| &finding.fault)
    }

    fn trace_name(&self) -> &str {
        self.written.as_deref().unwrap_or("TRACE")
    }

    fn named(&self, verdict: &Verdict) -> Verdict {
        let mut verdict = verdict.clone();
        verdict.trace = self.trace_name().into();
        verdict.game_source = Some(self.game_source.clone());
        verdict.against.clone_from(&self.against);
        verdict.invocation = self.invocation.clone();
        verdict
    }

    /// What to do about a crash or a NaN. A desync's verdict has its own advice.
    fn next_step(&self) -> Option<(&'static str, String)> {
        let trace = self.trace_name();
        let with_game = |words: &[&str]| {
            let game = self.invocation.game_arguments.iter().map(String::as_str);
            self.invocation.command(words.iter().copied().chain(game))
        };
        match self.fault()? {
            Fault::Desync(_) => None,
            Fault::Crash { build: Build::First, .. } => {
                Some(("run it again", with_game(&[trace, "--headless"])))
            }
            Fault::Crash { build: Build::Second, .. } => {
                let exec = format!("--exec={}", self.against.as_deref()?);
                Some(("run it again", self.invocation.command([trace, "--headless", &exec])))
            }
            Fault::Nan { tick, .. } => {
                Some(("look at that state", with_game(&["state", trace, "--tick", &tick.to_string()])))
            }
        }
    }

    fn describe_search(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Exploration { finding, counts, time, was_interrupted, notes, .. } = &self.exploration;
        let Counts { stretches, ticks, states, .. } = *counts;
        let ending = match (finding, was_interrupted) {
            (Some(_), _) => "found a fault after",
            (None, true) => "ok, no fault until it was interrupted after",
            (None, false) => "ok, no fault in",
        };
        write!(f, "explore: {ending} {:.1} s with seed {}", time.as_secs_f64(), self.seed)?;
        let noun = if stretches == 1 { "stretch" } else { "stretches" };
        write!(
            f,
            "\n  Checked {} in {stretches} {noun}, and kept {}.",
            counted(ticks, "tick"),
            counted(states, "state")
        )?;
        notes.iter().try_for_each(|note| write!(f, "\n  Note: {note}"))?;
        if let Some((folder, added)) = &self.suite {
            write!(f, "\n  Added {} to {}.", counted(*added, "trace"), shown(folder))?;
        }
        match finding.as_ref().zip(self.written.as_ref()) {
            Some((finding, path)) => {
                write!(f, "\n  Wrote {}: {}.", printable(path), Size::of(&finding.trace))
            }
            None => Ok(()),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe_search(f)?;
        let trace = printable(self.trace_name());
        match self.fault() {
            None => {}
            Some(Fault::Desync(verdict)) => return write!(f, "\n{}", self.named(verdict)),
            Some(Fault::Crash { tick, build, message }) => {
                let whose =
                    self.against.as_ref().map(|_| format!(" in {}", build.label())).unwrap_or_default();
                write!(f, "\n{trace}: crash at tick {tick}{whose}\n  {}", message.replace('\n', "\n  "))?;
            }
            Some(Fault::Nan { tick, path }) => {
                write!(f, "\n{trace}: NaN at tick {tick}\n  `{}` is NaN after this tick.", printable(path))?;
            }
        }
        write!(f, "\n  Game: {}", self.game_source)?;
        self.against.iter().try_for_each(|command| write!(f, "\n  Against: {}", printable(command)))?;
        self.next_step().map_or(Ok(()), |(why, command)| write!(f, "\n  Next, {why}:\n    {command}"))
    }
}
