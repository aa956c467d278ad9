//! One thing that a trace shows, and a list of them.

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::{PlayerId, PlayerIds, Tick, limits};

/// Something worth knowing about some ticks of one player. Its `Display` is one sentence, which is
/// safe to print and leaves out the tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Where it begins.
    pub tick: Tick,
    /// How many ticks it covers, at least one.
    pub length: u64,
    /// Whose input or machine. None for the server's input, or a recording machine with no player.
    pub player: Option<PlayerId>,
    /// What it is.
    pub kind: FindingKind,
    /// The field, control or command that it is about, or nothing.
    pub subject: Arc<str>,
    /// A number of ticks or times, where its kind says so.
    pub amount: Option<u64>,
    /// The ids by which its sentence and its JSON name the player.
    pub(super) ids: PlayerIds,
}

/// The kinds of finding, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A player's link was silent for too long.
    Disconnect,
    /// A press fell wholly in late ticks, and the match never saw it.
    LostPress,
    /// The game's `Sanitize` took a press on every tick of it, and the match never saw it.
    SanitizedPress,
    /// A field's bound did the same.
    BoundedPress,
    /// The release before a press was late, so the match saw one long press.
    MergedPress,
    /// Taps, `amount` of them, fell in the same or neighbouring ticks, so the match saw one press.
    MergedTaps,
    /// A machine fell behind the clock. The subject is whom it waited for.
    Stall,
    /// The match saw a press begin `amount` ticks late.
    LatePress,
    /// The match saw a press end `amount` ticks late.
    LongPress,
    /// A command ran `amount` ticks late.
    LateCommand,
    /// A value was sent that the pipeline had to repair.
    Repaired,
    /// The recording machine rolled back far enough to be seen, `amount` ticks.
    DeepRollback,
    /// An input changed while it was being guessed.
    WrongGuess,
    /// Inputs missed their ticks, by `amount` at most. None if one never came.
    LateInputs,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, player: impl Into<Option<PlayerId>>, ticks: Range<Tick>) -> Self {
        let tick = ticks.start;
        let length = (ticks.end - ticks.start).max(1);
        Self {
            tick,
            length,
            player: player.into(),
            kind,
            subject: Arc::default(),
            amount: None,
            ids: PlayerIds::default(),
        }
    }

    pub(super) fn about(self, subject: &Arc<str>) -> Self {
        Self { subject: subject.clone(), ..self }
    }

    pub(super) fn by(self, amount: u64) -> Self {
        Self { amount: Some(amount), ..self }
    }

    /// The ticks that it covers.
    pub fn ticks(&self) -> Range<Tick> {
        self.tick..self.tick + self.length
    }
}

/// The findings so far. It takes no more once it has [`limits::FINDINGS`].
#[derive(Default)]
pub(super) struct Found {
    pub all: Vec<Finding>,
}

impl Found {
    pub fn push(&mut self, finding: Finding) {
        if !is_cut_off(&self.all) {
            self.all.push(finding);
        }
    }

    /// The last finding since the list had `length` of them, to make longer.
    pub fn last_since(&mut self, length: usize) -> Option<&mut Finding> {
        self.all[length..].last_mut()
    }
}

/// Whether there are as many findings as are ever listed, so that the trace may show more.
pub fn is_cut_off(findings: &[Finding]) -> bool {
    findings.len() as u64 >= limits::scaled(limits::FINDINGS)
}

/// A field's or a command's name as a subject. A very long one is cut, since every finding repeats it.
pub(super) fn subject(name: &str) -> Arc<str> {
    const LONGEST: usize = 100;
    name.char_indices().nth(LONGEST).map_or(name.into(), |(end, _)| format!("{}...", &name[..end]).into())
}
