//! The result of a search, and its JSON.

use netinput_formats::game::Place;
use netinput_formats::text::printable;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerName, Tick};
use netinput_runner::IgnoredPaths;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::experiment_runner::Measure;
use super::{Cause, Differences, Explanation, ProbeDifference, RunKind};

/// The most fields that a verdict's JSON lists.
const LISTED_FIELDS: usize = 100;

/// What a search found. It serializes as one line of `--json`, and displays as plain words that
/// end with the next command to run.
///
/// The search knows no file names: whoever opened the trace fills in `trace`, `game_source`,
/// `against` and `invocation`.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The trace's name, as the user gave it.
    pub trace: String,
    /// Which search this was.
    pub check: Check,
    /// What it found.
    pub outcome: Outcome,
    /// False for a recording that was cut short.
    pub complete: bool,
    /// How many ticks were verified.
    pub ticks: u64,
    /// Which game ran.
    pub game_source: Option<String>,
    /// The command that started the second build, as the user gave it.
    pub against: Option<String>,
    /// The parts of the state that were not compared.
    pub ignored: IgnoredPaths,
    /// What a reader should know besides. Each is a sentence that is safe to print.
    pub notes: Vec<String>,
    /// Where a trace that reproduces the desync was written.
    pub reproducer: Option<String>,
    /// How to write the next command.
    pub invocation: Invocation,
}

/// A kind of search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// A replay against the recorded checksums and states.
    Verify,
    /// A comparison with another peer's trace.
    Diff {
        /// That trace's name.
        other: String,
    },
    /// Two builds of the game, run in step.
    Against,
    /// A rollback on every tick.
    Synctest {
        /// How many ticks each went back.
        distance: u32,
    },
    /// A replay of a trace that has just been shrunk.
    Shrink,
    /// A match over each of many links.
    Sweep {
        /// How many links were tried.
        links: u32,
    },
}

/// The three ways that a search ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Nothing differed.
    Ok,
    /// Something did.
    Desync(Box<Desync>),
    /// It could not be done. The text is safe to print.
    Error(String),
}

/// Where and why two sides part.
#[derive(Clone, Debug, PartialEq)]
pub struct Desync {
    /// The first checked tick that differs.
    pub tick: Tick,
    /// The last tick that is known to agree.
    pub last_good: Option<Tick>,
    /// The evidence for the cause.
    pub explanation: Explanation,
    /// The runs that were compared: the expected side, then the actual one.
    pub sides: [RunKind; 2],
    /// Which of the search's traces each side is a run of, counted from 0.
    pub traces: [usize; 2],
    /// What differs. Where a system is named, what it wrote comes first.
    pub fields: Differences,
    /// The tick after which `fields` were read, which is not `tick` where only another tick's
    /// states show them. None for the state before the first tick.
    pub fields_tick: Option<Tick>,
    /// The system or handler that first wrote a differing field, or the first probe that differs.
    pub system: Option<String>,
    /// Where it is declared.
    pub place: Option<Place>,
    /// That probe, and the rest of its tick's.
    pub probes: Option<ProbeDifference>,
    /// Whether checksums show it, or only states.
    pub(super) measure: Measure,
    /// Of two peers, the one whose trace shows the fault.
    pub at_fault: Option<Peer>,
    /// Whether its sides part only on some runs.
    pub(super) by_chance: bool,
    /// Whether it takes another peer's trace to see it, since its own verifies.
    pub(super) needs_peer: bool,
}

/// One of the two peers whose traces were compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Peer {
    /// Which of the search's traces is theirs, counted from 0.
    pub trace: usize,
    /// Whose machine recorded it, if it says.
    pub player: Option<PlayerName>,
}

/// The parts of a command line that a suggested command must repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// The program, which for a Rust game is its own binary.
    pub program: String,
    /// The arguments that chose the game, such as `--game` and `arena.purr`.
    pub game_arguments: Vec<String>,
}

impl Default for Invocation {
    fn default() -> Self {
        Self { program: "netinput-replay".into(), game_arguments: Vec::new() }
    }
}

impl Desync {
    /// A desync at a tick whose predecessor agreed, with no fields yet.
    pub(super) fn new(tick: Tick, explanation: Explanation, sides: [RunKind; 2]) -> Self {
        let last_good = tick.previous();
        let fields_tick = Some(tick);
        Self {
            tick,
            last_good,
            explanation,
            sides,
            traces: [0; 2],
            fields: Differences::default(),
            fields_tick,
            system: None,
            place: None,
            probes: None,
            measure: Measure::Checksums,
            at_fault: None,
            by_chance: false,
            needs_peer: false,
        }
    }

    /// A desync that is there before a trace's first tick.
    pub(super) fn at_start(trace: &Trace, explanation: Explanation, sides: [RunKind; 2]) -> Self {
        Self { last_good: None, fields_tick: None, ..Self::new(trace.ticks().start, explanation, sides) }
    }

    /// The cause that its explanation shows.
    pub fn cause(&self) -> Cause {
        self.explanation.cause()
    }

    /// Whether replaying two peers' traces may tell more than comparing them did.
    pub fn replay_may_tell_more(&self) -> bool {
        matches!(
            self.explanation,
            Explanation::PeersPart
                | Explanation::BuildChanged { .. }
                | Explanation::ChecksumAlone
                | Explanation::StartsDiffer
                | Explanation::Reported { .. }
        )
    }

    /// Whether two live runs of one trace show it, so that [`shrink`](super::shrink()) can drop
    /// inputs and do more than cut the tail.
    pub(super) fn can_shrink(&self) -> bool {
        let live = |run: &RunKind| !matches!(run, RunKind::Recorded | RunKind::Paused { .. });
        let by_copy = self.sides[0] == RunKind::Copy && self.explanation != Explanation::SourceChanged;
        self.traces[0] == self.traces[1] && self.sides.iter().all(live) && !by_copy && !self.needs_peer
    }

    /// The last tick that it takes to see both that it differs and how.
    pub(super) fn shown_by(&self) -> Tick {
        self.fields_tick.map_or(self.tick, |tick| tick.max(self.tick))
    }

    /// The last good tick, where unchecked ticks lie between it and the first bad one.
    pub(super) fn gap_after(&self) -> Option<Tick> {
        self.last_good.filter(|&good| good + 1 != self.tick)
    }
}

impl Verdict {
    /// The verdict on a trace that could not be checked.
    pub fn error(trace: impl Into<String>, message: impl ToString) -> Self {
        Self {
            trace: trace.into(),
            check: Check::Verify,
            outcome: Outcome::Error(message.to_string()),
            complete: false,
            ticks: 0,
            game_source: None,
            against: None,
            ignored: IgnoredPaths::default(),
            notes: Vec::new(),
            reproducer: None,
            invocation: Invocation::default(),
        }
    }

    pub(super) fn new(check: Check, trace: &Trace, ticks: u64, desync: Option<Desync>) -> Self {
        let outcome = desync.map_or(Outcome::Ok, |desync| Outcome::Desync(desync.into()));
        Self { check, outcome, complete: trace.complete, ticks, ..Self::error("TRACE", "") }
    }

    /// Says which parts of the state were not compared.
    pub(crate) fn ignoring(mut self, ignored: &IgnoredPaths) -> Self {
        if !ignored.is_empty() {
            let paths: Vec<_> = ignored.paths().iter().map(|path| format!("`{}`", printable(path))).collect();
            let note = format!("states were compared ignoring {}.", paths.join(", "));
            self.notes.retain(|known| *known != note);
            self.notes.push(note);
        }
        Self { ignored: ignored.clone(), ..self }
    }

    /// Whether nothing differed.
    pub fn is_ok(&self) -> bool {
        self.outcome == Outcome::Ok
    }

    /// The desync, if one was found.
    pub fn desync(&self) -> Option<&Desync> {
        match &self.outcome {
            Outcome::Desync(desync) => Some(desync),
            _ => None,
        }
    }

    /// The name of one of the search's traces, counted from 0.
    pub(crate) fn trace_name(&self, trace: usize) -> &str {
        match &self.check {
            Check::Diff { other } if trace == 1 => other,
            _ => self.reproducer.as_ref().unwrap_or(&self.trace),
        }
    }

    /// 0 for a pass, 1 for a desync and 2 for an error.
    pub fn exit_code(&self) -> u8 {
        match self.outcome {
            Outcome::Ok => 0,
            Outcome::Desync(_) => 1,
            Outcome::Error(_) => 2,
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        fn optional<M: SerializeMap>(
            map: &mut M,
            key: &str,
            value: Option<impl Serialize>,
        ) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
        }
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("trace", &self.trace)?;
        map.serialize_entry("verdict", ["ok", "desync", "error"][usize::from(self.exit_code())])?;
        map.serialize_entry("complete", &self.complete)?;
        map.serialize_entry("ticks", &self.ticks)?;
        match &self.outcome {
            Outcome::Ok => {}
            Outcome::Error(message) => map.serialize_entry("error", message)?,
            Outcome::Desync(desync) => {
                let listed = &desync.fields[..desync.fields.len().min(LISTED_FIELDS)];
                let more = desync.fields.total() - listed.len();
                map.serialize_entry("tick", &desync.tick)?;
                optional(&mut map, "last_good", desync.gap_after())?;
                map.serialize_entry("cause", desync.cause().name())?;
                optional(
                    &mut map,
                    "at_fault",
                    desync.at_fault.as_ref().map(|peer| self.trace_name(peer.trace)),
                )?;
                if let Explanation::Suspected(suspect) = &desync.explanation {
                    optional(&mut map, "type", suspect.type_name.as_ref())?;
                }
                optional(&mut map, "system", desync.system.as_ref())?;
                optional(&mut map, "place", desync.place.as_ref())?;
                optional(&mut map, "probes", desync.probes.as_ref())?;
                map.serialize_entry("fields", listed)?;
                optional(&mut map, "more_fields", Some(more).filter(|&count| count > 0))?;
                optional(&mut map, "fields_tick", desync.fields_tick.filter(|&tick| tick != desync.tick))?;
                map.serialize_entry("explanation", &desync.explanation.to_string())?;
            }
        }
        match &self.check {
            Check::Verify | Check::Against | Check::Shrink => {}
            Check::Diff { other } => map.serialize_entry("other", other)?,
            Check::Synctest { distance } => map.serialize_entry("distance", distance)?,
            Check::Sweep { links } => map.serialize_entry("seeds", links)?,
        }
        optional(&mut map, "game_source", self.game_source.as_ref())?;
        optional(&mut map, "against", self.against.as_ref())?;
        optional(&mut map, "ignored", Some(self.ignored.paths()).filter(|paths| !paths.is_empty()))?;
        optional(&mut map, "reproducer", self.reproducer.as_ref())?;
        optional(&mut map, "notes", Some(&self.notes).filter(|notes| !notes.is_empty()))?;
        optional(&mut map, "next", self.next_step().map(|(_, command)| command))?;
        map.end()
    }
}
