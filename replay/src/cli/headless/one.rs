//! Verifying one trace of a batch.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context as _;
use netinput_analysis::desync::{self, Builds, Outcome, Verdict};
use netinput_formats::game::Place;
use netinput_formats::text::printable;
use netinput_runner::choice::Chooser;
use netinput_runner::import::{self, Holding, Opened};
use serde::{Deserialize, Serialize};

use super::update;
use crate::cli::against_args::AgainstArgs;
use crate::cli::context::Context;
use crate::cli::game_args::GameArgs;
use crate::cli::{Exit, logged_probes, progress};

/// Marks a worker's result among whatever its game prints.
pub const WORKER_PREFIX: &str = "netinput-result ";

/// All that a batch reports about one trace, in a form that can come from another process.
#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub trace: String,
    pub exit: Exit,
    pub updated: bool,
    /// Whether the recording never finished, and was checked as far as it goes.
    pub cut_short: bool,
    pub json: String,
    /// The whole verdict, in words.
    pub text: String,
    /// A pass in a line, with its notes.
    pub brief: String,
    /// An error's message, or a desync's tick and cause.
    pub headline: String,
    /// What a desync has in common with others of the same origin: cause, system and field.
    pub fault: Option<String>,
    pub place: Option<Place>,
    pub time: Duration,
}

pub struct Checker<'a> {
    pub context: &'a Context,
    pub flags: &'a GameArgs,
    pub against: &'a AgainstArgs,
    pub chooser: Chooser,
    pub update: &'a update::UpdateFlags,
}

impl Checker<'_> {
    /// Verifies a trace in this process.
    pub fn check(&self, path: &Path) -> Checked {
        let started = Instant::now();
        let (verdict, updated) =
            self.verify(path).unwrap_or_else(|error| (Verdict::error("", format!("{error:#}")), false));
        Checked::of(self.context.named(verdict, path, self.flags), updated, started.elapsed())
    }

    /// Verifies a trace where no other can disturb it. A game that is built into this program may
    /// keep global state, so each of its traces gets a process.
    pub fn check_apart(&self, path: &Path) -> Checked {
        if !self.context.runs_built_in(self.flags) {
            return self.check(path);
        }
        self.ask_worker(path).unwrap_or_else(|error| {
            Checked::of(Verdict::error(path.to_string_lossy(), format!("{error:#}")), false, Duration::ZERO)
        })
    }

    fn ask_worker(&self, path: &Path) -> anyhow::Result<Checked> {
        let mut worker = Command::new(std::env::current_exe()?);
        worker
            .args(["--headless", "--worker"])
            .args(self.update.to_args())
            .args(self.flags.to_args())
            .args(self.against.to_args())
            .args(crate::cli::limits_flag::argument())
            .arg("--")
            .arg(path);
        let output =
            worker.stderr(Stdio::inherit()).output().context("cannot start a process to verify it")?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let result = printed.lines().rev().find_map(|line| line.strip_prefix(WORKER_PREFIX));
        Ok(serde_json::from_str(result.with_context(|| format!("the game crashed ({})", output.status))?)?)
    }

    fn verify(&self, path: &Path) -> anyhow::Result<(Verdict, bool)> {
        let holding = if self.update.wanted { Holding::Whole } else { Holding::Paged };
        let Opened { mut trace, notes } = import::open_watched(path, holding, progress::NOTED)?;
        if self.against.command.is_none() {
            desync::SearchError::unless_verifiable(&trace)?;
        }
        let chosen = match (self.chooser.for_trace(&trace.header), &trace.header.verdict) {
            (Err(error), Some(kept)) if error.is_not_at_hand() => {
                anyhow::bail!("{error}\nWhen the report was made, it had a {}", printable(&kept.to_string()))
            }
            (chosen, _) => chosen?,
        };
        if let Some(second) = self.against.second_build(&self.chooser, Some(&trace.header))? {
            let builds = Builds { first: &*chosen.game, second: &*second.game };
            let mut verdict = desync::against(&trace, builds, progress::NOTED)?;
            verdict.notes.extend(notes);
            let against = self.against.command.clone();
            return Ok((Verdict { game_source: Some(chosen.description), against, ..verdict }, false));
        }
        let mut verdict = desync::verify_watched(&trace, &*chosen.game, progress::NOTED)?;
        if logged_probes::add_missing(&verdict, &mut trace, path)? {
            verdict = desync::verify_watched(&trace, &*chosen.game, progress::NOTED)?;
        }
        let (mut verdict, updated) = match self.update.wanted {
            true => update::accept(path, &trace, &chosen, verdict, self.update)?,
            false => (verdict, false),
        };
        verdict.notes.extend(notes);
        Ok((Verdict { game_source: Some(chosen.description), ..verdict }, updated))
    }
}

impl Checked {
    fn of(verdict: Verdict, updated: bool, time: Duration) -> Self {
        let desync = verdict.desync();
        let fault = desync.map(|desync| {
            let system = desync.system.as_ref().map(|system| format!(" in {system}"));
            let field = desync.fields.first().map(|field| format!(", {}", field.field()));
            printable(&format!(
                "{}{}{}",
                desync.cause(),
                system.unwrap_or_default(),
                field.unwrap_or_default()
            ))
            .into()
        });
        let mut json = serde_json::to_string(&verdict).unwrap_or_default();
        if updated {
            json.insert_str(json.len() - 1, ",\"updated\":true");
        }
        let headline = match &verdict.outcome {
            Outcome::Error(message) => message.clone(),
            _ => verdict.headline(),
        };
        let game = verdict.game_source.as_deref().unwrap_or_default();
        let cut = if verdict.complete { "" } else { ", cut short" };
        let against =
            verdict.against.as_ref().map(|command| format!(", against {command}")).unwrap_or_default();
        let mut brief =
            printable(&format!("{}: {headline}{cut} ({game}{against})", verdict.trace)).into_owned();
        verdict.notes.iter().for_each(|note| brief.extend(["\n  Note: ", note]));
        let exit = Exit::from(&verdict);
        let cut_short = !verdict.complete && exit != Exit::Error;
        let text = verdict.to_string();
        let place = desync.and_then(|desync| desync.place.clone());
        Self {
            trace: verdict.trace,
            exit,
            updated,
            cut_short,
            json,
            text,
            brief,
            headline,
            fault,
            place,
            time,
        }
    }
}
