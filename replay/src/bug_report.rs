//! A `.zip` to attach to a bug report: the traces, and a summary in Markdown to paste.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use netinput_formats::output::{self, Existing, WriteError};
use netinput_formats::report;
use netinput_formats::text::{counted, printable};
use netinput_formats::trace::Trace;

use crate::desync::{Check, Outcome, Verdict};
use crate::overview;

/// The largest attachment that GitHub takes.
pub const ATTACHMENT_BYTES: u64 = 25_000_000;

/// The parts of a trace that someone may not want to publish. Inputs and checksums always stay.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct LeaveOut {
    /// Leave out a declared game's source
    #[arg(long = "no-source")]
    pub source: bool,
    /// Leave out the device events
    #[arg(long = "no-events")]
    pub events: bool,
    /// Leave out the stored states
    #[arg(long = "no-states")]
    pub states: bool,
    /// Leave out the markers and their notes
    #[arg(long = "no-notes")]
    pub notes: bool,
}

/// A report that is being put together.
pub struct BugReport {
    leave_out: LeaveOut,
    /// Each trace's path as it was given, its name in the archive, and what is kept of it.
    traces: Vec<(String, String, Trace)>,
    names: HashSet<String>,
    /// How much the traces had of each part that can be left out.
    parts: [usize; 4],
    verdicts: Vec<Verdict>,
}

impl BugReport {
    /// A report with nothing in it yet.
    pub fn new(leave_out: LeaveOut) -> Self {
        Self { leave_out, traces: Vec::new(), names: HashSet::new(), parts: [0; 4], verdicts: Vec::new() }
    }

    /// Adds a trace under its file's name. The folders above it stay out of the report.
    pub fn add_trace(&mut self, path: &Path, mut trace: Trace) {
        let Trace { header, body, .. } = &mut trace;
        let states = body.states.len() + usize::from(header.start.state.is_some());
        let parts = [
            header.game.source.len(),
            body.events.iter().map(|events| events.len()).sum(),
            states,
            body.markers.len(),
        ];
        self.parts.iter_mut().zip(parts).for_each(|(all, more)| *all += more);
        if self.leave_out.source {
            (header.game.source, header.game.path) = Default::default();
        }
        if self.leave_out.events {
            (body.events, body.sampled, body.settings, header.controls) = Default::default();
        }
        if self.leave_out.states {
            (body.states, header.start.state) = Default::default();
        }
        if self.leave_out.notes {
            body.markers.clear();
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = file.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("trace");
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !" -_()".contains(c), "_");
        let numbered = (2..).map(|number| format!("{stem}-{number}.ron.zst"));
        let name = [format!("{stem}.ron.zst")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.names.insert(name.to_lowercase()));
        self.traces.push((path.to_string_lossy().into(), name.unwrap_or_default(), trace));
    }

    /// Adds what a search found in traces that have been added. What could name this machine's
    /// folders or commands is dropped, and so are the values of fields if states are left out.
    pub fn add_verdict(&mut self, mut verdict: Verdict) {
        let rename = |path: &mut String| {
            let added = self.traces.iter().find(|(given, ..)| given == path);
            *path = added.map_or("trace.ron.zst", |(_, name, _)| name).into();
        };
        rename(&mut verdict.trace);
        if let Check::Diff { other } = &mut verdict.check {
            rename(other);
        }
        match &mut verdict.outcome {
            Outcome::Error(_) => return,
            Outcome::Desync(desync) if self.leave_out.states => desync.fields.clear(),
            _ => {}
        }
        self.verdicts.push(Verdict {
            game_source: None,
            reproducer: None,
            invocation: Default::default(),
            ..verdict
        });
    }

    /// The Markdown to paste. Text from a trace is inside code blocks, where it is only text.
    pub fn summary(&self) -> String {
        let mut text = String::from("## netinput report\n");
        for verdict in &self.verdicts {
            text.push_str(&fenced(&verdict.to_string()));
        }
        if self.verdicts.is_empty() {
            text.push_str("\nThe traces were not replayed: that takes their game, and a checksum.\n");
        }
        text.push_str("\n### Traces\n");
        for (_, name, trace) in &self.traces {
            let mut facts = name.clone();
            for (label, fact) in overview::facts(trace) {
                let _ = write!(facts, "\n  {label}: {fact}");
            }
            for marker in trace.body.markers.iter().take(20) {
                let _ = write!(facts, "\n  Marker at tick {}: {}", marker.tick, printable(&marker.note));
            }
            text.push_str(&fenced(&facts));
        }
        text.push_str("\n### What the file includes\n\n- Inputs, commands and checksums\n");
        let LeaveOut { source, events, states, notes } = self.leave_out;
        let parts = [
            ("Game source", "file", source),
            ("Device events", "event", events),
            ("States", "state", states),
            ("Notes", "note", notes),
        ];
        for ((label, noun, left_out), count) in parts.into_iter().zip(self.parts) {
            let amount = match (count, left_out) {
                (0, _) => "none".into(),
                (_, true) => "left out".into(),
                _ => counted(count as u64, noun),
            };
            let _ = writeln!(text, "- {label}: {amount}");
        }
        if self.traces.iter().any(|(.., trace)| trace.header.start.resume.is_some()) {
            text.push_str("- The state that the match starts from, which a replay needs\n");
        }
        text + "\nOpen the attached file with `netinput FILE.zip`, or verify it with `netinput-replay FILE.zip --headless`.\n"
    }

    /// Writes the `.zip`, whole or not at all, and returns its size in bytes.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<u64, WriteError> {
        let mut size = 0;
        output::write(path, existing, |out| {
            let traces = self.traces.iter().map(|(_, name, trace)| Ok((name.clone(), trace.to_bytes()?)));
            report::write(&mut *out, &self.summary(), &traces.collect::<std::io::Result<Vec<_>>>()?)?;
            size = std::io::Seek::stream_position(out)?;
            Ok(())
        })?;
        Ok(size)
    }
}

/// A code block whose fence is longer than any run of backticks in it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{fence}text\n{text}\n{fence}\n")
}
