//! A verdict in plain words, ending with the next command to run.

use std::fmt;

use netinput_formats::text::{counted, printable};
use netinput_runner::shell::Shell;

use super::{Cause, Check, Desync, Explanation, Outcome, RunKind, Verdict};

/// The most fields that the text lists.
const LISTED_FIELDS: usize = 8;
/// Sentences are wrapped to fit a narrow terminal or a CI log.
const WIDTH: usize = 96;

impl Verdict {
    /// The first line of the text, without the trace's name.
    pub fn headline(&self) -> String {
        let ticks = counted(self.ticks, "tick");
        let agree = if self.ticks == 1 { "agrees" } else { "agree" };
        match (&self.outcome, &self.check) {
            (Outcome::Error(message), _) => format!("error: {message}"),
            (Outcome::Desync(desync), _) => format!("desync at tick {} ({})", desync.tick, desync.cause()),
            (Outcome::Ok, Check::Verify | Check::Shrink) => format!("ok, {ticks} verified"),
            (Outcome::Ok, Check::Diff { .. }) => format!("ok, {ticks} {agree}"),
            (Outcome::Ok, Check::Against) => format!("ok, {ticks} {agree} in both builds"),
            (Outcome::Ok, Check::Synctest { distance }) => {
                format!("ok, {ticks} {agree} after rollbacks of {}", counted((*distance).into(), "tick"))
            }
            (Outcome::Ok, Check::Sweep { links }) => {
                format!("ok, {ticks} {agree} over {}", counted((*links).into(), "link"))
            }
        }
    }

    /// What is worth doing next, and the command that does it.
    pub fn next_step(&self) -> Option<(&'static str, String)> {
        let trace = self.reproducer.as_ref().unwrap_or(&self.trace);
        let with_game = |words: &[&str]| self.command(words, &self.invocation.game_arguments);
        let synctest = || with_game(&["synctest", trace]);
        let desync = match (&self.outcome, &self.check) {
            (Outcome::Error(_), _) => return None,
            (Outcome::Desync(desync), _) => desync,
            (Outcome::Ok, Check::Verify | Check::Against) => {
                return Some(("hunt for state that a rollback loses", synctest()));
            }
            (Outcome::Ok, Check::Synctest { .. }) => {
                return Some(("try wrong guesses over many links", with_game(&["sweep", trace])));
            }
            (Outcome::Ok, _) => {
                return Some(("check it against the game", with_game(&[trace, "--headless"])));
            }
        };
        let mut traces = vec![trace.as_str()];
        if let Check::Diff { other } = &self.check {
            traces.push(other);
        }
        let at_fault = self.trace_name(desync.traces[1]);
        Some(match desync.explanation {
            _ if self.check == Check::Shrink => {
                ("read the inputs that are left", with_game(&["inputs", trace]))
            }
            _ if desync.cause() == Cause::GameChanged && self.check == Check::Verify => {
                ("if the change is meant, accept it", with_game(&[trace, "--headless", "--update"]))
            }
            Explanation::PeersPart | Explanation::Reported { .. } => {
                let diff = [&["diff"], &traces[..], &["--exec", "COMMAND"]].concat();
                ("replay both with the program that has the game", with_game(&diff))
            }
            _ if desync.can_shrink() => {
                let name = at_fault.rsplit(['/', '\\']).next().unwrap_or_default();
                let small = format!("{}-small.ron.zst", name.split('.').next().unwrap_or_default());
                let against = format!("--against={}", self.against.as_deref().unwrap_or("COMMAND"));
                let mut shrink = vec!["shrink", at_fault, "-o", &small];
                shrink.extend(desync.sides[0].build().map(|_| against.as_str()));
                let shrink = with_game(&shrink);
                ("cut it down to the inputs that matter", shrink)
            }
            _ => {
                let report = [&["report"], &traces[..], &["-o", "bug.zip"]].concat();
                ("make a file for a bug report", with_game(&report))
            }
        })
    }

    fn command(&self, words: &[&str], more: &[String]) -> String {
        self.invocation.command(words.iter().copied().chain(more.iter().map(String::as_str)))
    }

    /// What to call the expected side and the actual one: their files, where they are two peers'.
    pub fn labels(&self, desync: &Desync, between_peers: bool) -> [String; 2] {
        match &self.check {
            Check::Diff { other } if between_peers => [&self.trace, other].map(|name| printable(name).into()),
            _ => desync.labels().map(Into::into),
        }
    }

    fn describe(&self, desync: &Desync, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        paragraph(f, &desync.explanation.to_string())?;
        if let Some(good) = desync.gap_after() {
            paragraph(f, &format!("The last tick known to agree is {good}; it began somewhere after that."))?;
        }
        if let Some(probes) = &desync.probes {
            probes.describe(self.labels(desync, probes.between_peers), f)?;
        } else if let Some(system) = &desync.system {
            let place = desync.place.as_ref().map_or_else(String::new, |place| format!(" at {place}"));
            write!(f, "\n  System: {}{place}", printable(system))?;
        }
        if desync.fields.is_empty() {
            return Ok(());
        }
        let [expected, actual] = self.labels(desync, desync.traces == [0, 1]);
        let when = match (&desync.explanation, desync.fields_tick) {
            (
                Explanation::InputsDiffer | Explanation::PeersShifted { .. } | Explanation::SampleChanged(_),
                Some(tick),
            ) => {
                format!("On tick {tick}")
            }
            (_, Some(tick)) => format!("After tick {tick}"),
            (_, None) => "Before the first tick".into(),
        };
        write!(f, "\n  {when} (expected: {expected}; actual: {actual}):")?;
        for field in desync.fields.iter().take(LISTED_FIELDS) {
            write!(f, "\n    {field}")?;
        }
        match desync.fields.total().saturating_sub(LISTED_FIELDS) {
            0 => Ok(()),
            more => write!(f, "\n    and {more} more"),
        }
    }
}

impl super::Invocation {
    /// This program with some arguments, quoted for the user's shell and safe to print.
    pub fn command<'a>(&'a self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        Shell::of_user().line(&printable(&self.program), arguments.into_iter().map(printable))
    }
}

impl Desync {
    /// What to call the expected side and the actual one.
    pub fn labels(&self) -> [&'static str; 2] {
        match self.sides {
            [RunKind::Copy, RunKind::Plain] => [RunKind::Copy.label(), "today's game"],
            sides => sides.map(RunKind::label),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.trace))?;
        if let Check::Diff { other } = &self.check {
            write!(f, " and {}", printable(other))?;
        }
        write!(f, ": {}", self.headline())?;
        if let Some(desync) = self.desync() {
            self.describe(desync, f)?;
        }
        if let Some(desync) = self.desync()
            && let Some(peer) = &desync.at_fault
        {
            // With no cause, all that is known is which of the two this machine sides with.
            let is_shown = !matches!(desync.cause(), Cause::Unknown | Cause::GameChanged);
            let heading = if is_shown { "At fault" } else { "Not reproduced" };
            write!(f, "\n  {heading}: {}", printable(self.trace_name(peer.trace)))?;
            peer.player.iter().try_for_each(|player| write!(f, " (player {player}'s machine)"))?;
        }
        if let Some(game) = &self.game_source {
            write!(f, "\n  Game: {}", printable(game))?;
        }
        if let Some(command) = &self.against {
            write!(f, "\n  Against: {}", printable(command))?;
        }
        if !self.complete && !matches!(self.outcome, Outcome::Error(_)) {
            paragraph(f, "Note: the recording was cut short, and was checked as far as it goes.")?;
        }
        for note in &self.notes {
            paragraph(f, &format!("Note: {note}"))?;
        }
        if let Some(path) = &self.reproducer {
            write!(f, "\n  Wrote {}, which reproduces it.", printable(path))?;
        }
        self.next_step().map_or(Ok(()), |(why, command)| write!(f, "\n  Next, {why}:\n    {command}"))
    }
}

fn paragraph(f: &mut fmt::Formatter<'_>, sentences: &str) -> fmt::Result {
    let mut column = WIDTH;
    for word in sentences.split(' ') {
        if column + word.len() >= WIDTH {
            f.write_str("\n ")?;
            column = 1;
        }
        write!(f, " {word}")?;
        column += word.len() + 1;
    }
    Ok(())
}

/// A few names, quoted and safe to print.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", printable(name.as_ref()))).collect();
    match names.split_at_checked(LISTED_FIELDS) {
        Some((first, more @ [_, ..])) => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}
