//! A `.zip` to attach to a bug report: the traces, and a summary in Markdown to paste.

mod folders;
mod kept_verdict;
mod parts;
mod pictures;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use folders::PrivateFolders;
use netinput_formats::output::{self, Existing, WriteError};
use netinput_formats::text::printable;
use netinput_formats::trace::Trace;
use netinput_formats::trace::pictures::PicturesError;
use netinput_formats::{PlayerName, report};
pub use parts::{LeaveOut, Part};
use pictures::ReportPictures;

use crate::desync::{Check, Desync, Explanation, Outcome, Verdict};
use crate::overview;

/// The largest attachment that GitHub takes.
pub const ATTACHMENT_BYTES: u64 = 25_000_000;

/// A report that is being put together.
pub struct BugReport {
    leave_out: LeaveOut,
    folders: PrivateFolders,
    /// Each trace's path as it was given, its name in the archive, and what is kept of it.
    traces: Vec<(String, String, Trace)>,
    names: HashSet<String>,
    pictures: ReportPictures,
    /// For each of [`Part::ALL`], what became of it.
    tallies: [Tally; Part::ALL.len()],
    verdicts: Vec<Verdict>,
}

/// How much of a part the traces had, by what became of it.
#[derive(Clone, Copy, Default)]
struct Tally {
    kept: usize,
    left_out: usize,
    /// Whether any was left out unasked, for naming a folder.
    named_a_folder: bool,
}

impl BugReport {
    /// A report with nothing in it yet.
    pub fn new(leave_out: LeaveOut) -> Self {
        Self {
            leave_out,
            folders: PrivateFolders::of_this_machine(),
            traces: Vec::new(),
            names: HashSet::new(),
            pictures: ReportPictures::default(),
            tallies: Default::default(),
            verdicts: Vec::new(),
        }
    }

    /// Adds a trace under its file's name. The folders above it stay out of the report, and so does
    /// any part of it that names the home folder or the working directory.
    pub fn add_trace(&mut self, path: &Path, mut trace: Trace) {
        for (part, tally) in Part::ALL.into_iter().zip(&mut self.tallies) {
            let asked = *self.leave_out.switch(part);
            let names_a_folder =
                !asked && !self.leave_out.keep_paths && part.names_any(&self.folders, &trace);
            tally.named_a_folder |= names_a_folder;
            if asked || names_a_folder {
                tally.left_out += part.count(&trace);
                part.remove_from(&mut trace);
            } else {
                tally.kept += part.count(&trace);
            }
        }
        // A verdict from an earlier report may tell of any part.
        if self.withholds_any() {
            trace.header.verdict = None;
        }
        let file =
            path.file_name().filter(|_| !self.withholds(Part::Origin)).unwrap_or_default().to_string_lossy();
        let stem = file.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("trace");
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !" -_()".contains(c), "_");
        let numbered = (2..).map(|number| format!("{stem}-{number}.ron.zst"));
        let name = [format!("{stem}.ron.zst")]
            .into_iter()
            .chain(numbered)
            .find(|name| self.names.insert(name.to_lowercase()));
        self.traces.push((path.to_string_lossy().into(), name.unwrap_or_default(), trace));
    }

    /// Adds the pictures of the trace that was added from `path`. No report has them unless this is called.
    pub fn add_pictures(&mut self, path: &Path) -> Result<(), PicturesError> {
        let added = self.traces.iter().find(|(given, ..)| *given == path.to_string_lossy());
        added.map_or(Ok(()), |(_, name, trace)| self.pictures.add(name, trace, path))
    }

    fn withholds(&self, part: Part) -> bool {
        let mut asked = self.leave_out;
        *asked.switch(part) || self.tallies[part as usize].left_out > 0
    }

    fn withholds_any(&self) -> bool {
        Part::ALL.into_iter().any(|part| self.withholds(part))
    }

    /// Adds what a search found in traces that have been added. The first cause that is given for a
    /// trace is kept in it.
    ///
    /// Errors and notes are dropped whole, since they can quote what the game printed, its command
    /// and its paths. So is whatever would show a part that is left out.
    pub fn add_verdict(&mut self, mut verdict: Verdict) {
        let rename = |path: &mut String| {
            let added = self.traces.iter().find(|(given, ..)| given == path);
            *path = added.map_or("trace.ron.zst", |(_, name, _)| name).into();
        };
        rename(&mut verdict.trace);
        if let Check::Diff { other } = &mut verdict.check {
            rename(other);
        }
        verdict.reproducer = None;
        match &mut verdict.outcome {
            Outcome::Error(_) => return,
            Outcome::Desync(desync) => self.redact(desync),
            Outcome::Ok => {}
        }
        self.keep_cause(&verdict);
        let ignored = verdict.ignored.clone();
        let bare = Verdict {
            game_source: None,
            against: None,
            notes: Vec::new(),
            invocation: Default::default(),
            ..verdict
        };
        self.verdicts.push(bare.ignoring(&ignored));
    }

    fn keep_cause(&mut self, verdict: &Verdict) {
        let Some(mut kept) = verdict.desync().and_then(kept_verdict::of) else { return };
        kept.evidence = self.folders.hidden_in(kept.evidence);
        for (_, name, trace) in &mut self.traces {
            let is_named = |verdict: &Verdict| verdict.trace_name(0) == name || verdict.trace_name(1) == name;
            let has_cause = |earlier: &Verdict| earlier.desync().and_then(kept_verdict::of).is_some();
            if is_named(verdict)
                && !self.verdicts.iter().any(|earlier| is_named(earlier) && has_cause(earlier))
            {
                trace.header.verdict = Some(kept.clone());
            }
        }
    }

    fn redact(&self, desync: &mut Desync) {
        // The probe's name and line stay, and the traces hold its values if they may.
        desync.probes = None;
        let shown_by_fields = [Part::States, Part::Setup, Part::Commands, Part::PlayerIds];
        if shown_by_fields.into_iter().any(|part| self.withholds(part)) {
            desync.fields.clear();
            if let Explanation::LoadReorders { path } = &mut desync.explanation {
                path.clear();
            }
        }
        if self.withholds(Part::PlayerIds) {
            let at_fault = desync.at_fault.as_mut().and_then(|peer| peer.player.as_mut());
            desync.explanation.player_mut().into_iter().chain(at_fault).for_each(PlayerName::forget_id);
        }
        if let Explanation::Reported { evidence, .. } = &mut desync.explanation
            && self.withholds_any()
        {
            evidence.clear();
        }
        if self.withholds(Part::Source) {
            desync.system = None;
            desync.place = None;
            if let Explanation::Suspected(suspect) = &mut desync.explanation {
                suspect.finding.clear();
                suspect.type_name = None;
            }
        }
        if let Some(place) = &mut desync.place {
            place.file = place.file.rsplit(['/', '\\']).next().unwrap_or_default().into();
        }
        if let Explanation::BuildChanged { expected, actual } = &mut desync.explanation
            && self.withholds(Part::Origin)
        {
            *expected = "A".into();
            *actual = "B".into();
        }
    }

    /// The Markdown to paste. Text from a trace is inside code blocks, where it is only text.
    pub fn summary(&self) -> String {
        let mut text = String::from("## netinput report\n");
        for verdict in &self.verdicts {
            text.push_str(&fenced(&verdict.to_string()));
        }
        if self.verdicts.is_empty() {
            text.push_str(
                "\nThere is no verdict: that takes a checksum, and a game that runs the trace to its end.\n",
            );
        }
        text.push_str("\n### Traces\n");
        for (_, name, trace) in &self.traces {
            let mut facts = name.clone();
            for (label, fact) in overview::facts(trace)
                .into_iter()
                .filter(|fact| self.verdicts.is_empty() || fact.0 != overview::REPORTED)
            {
                let _ = write!(facts, "\n  {label}: {fact}");
            }
            for marker in trace.body.markers.iter().take(20) {
                let _ = write!(facts, "\n  Marker at tick {}: {}", marker.tick, printable(&marker.note));
            }
            text.push_str(&fenced(&facts));
        }
        text.push_str(&self.contents());
        text.push_str(
            "\nOpen the attached file with `netinput FILE.zip`, or verify it with `netinput-replay FILE.zip --headless`.\n",
        );
        if self.traces.iter().any(|(.., trace)| trace.header.game.source.is_empty()) {
            text.push_str(
                "Replaying it takes the game: use a Rust game's own binary, or add `--exec COMMAND`.\n",
            );
        }
        self.folders.hidden_in(text)
    }

    fn contents(&self) -> String {
        let mut text = String::from(
            "\n### What the file includes\n\n\
             - Always: the game's name and tick rate, the names in its input, which slots played, inputs and checksums\n",
        );
        for (part, Tally { kept, left_out, named_a_folder }) in Part::ALL.into_iter().zip(self.tallies) {
            let mut amount = match (kept, left_out) {
                (0, 0) => "none".into(),
                (0, _) => "left out".into(),
                (_, 0) => part.amount(kept),
                _ => format!("{}, and more left out", part.amount(kept)),
            };
            if named_a_folder {
                amount.push_str(", since it names a folder of this machine (`--keep-paths` keeps it)");
            }
            if left_out > 0 && part.is_needed() {
                amount.push_str(". Without it, a replay may not give the recorded checksums");
            }
            let _ = writeln!(text, "- {}: {amount}", part.label());
        }
        text.extend(self.pictures.line(self.traces.iter().map(|(_, _, trace)| trace)));
        if self.verdicts.iter().filter_map(Verdict::desync).any(|desync| !desync.fields.is_empty()) {
            text.push_str("- The values that differ, in this summary (`--no-states` leaves this out)\n");
        }
        text
    }

    /// Writes the `.zip`, whole or not at all, and returns its size in bytes.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<u64, WriteError> {
        let mut size = 0;
        output::write(path, existing, |out| {
            let traces = self.traces.iter().map(|(_, name, trace)| Ok((name.clone(), trace.to_bytes()?)));
            let traces = traces.collect::<std::io::Result<Vec<_>>>()?;
            report::write_with(&mut *out, &self.summary(), &traces, self.pictures.attachments())?;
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
