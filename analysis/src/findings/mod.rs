//! What a trace shows about its inputs, in plain words. None of it needs the game.

mod devices;
mod link;
mod presses;
mod wording;

use std::ops::Range;
use std::sync::Arc;

use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerIds, Tick};
pub use wording::summary;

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
    ids: PlayerIds,
}

/// The kinds of finding, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// A player's link was silent for too long.
    Disconnect,
    /// A press fell wholly in late ticks, and the match never saw it.
    LostPress,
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
    /// The recording machine rolled back far enough to be seen, `amount` ticks at most.
    DeepRollback,
    /// An input changed while it was being guessed.
    WrongGuess,
    /// Inputs missed their ticks, by `amount` at most. None if one never came.
    LateInputs,
}

impl Finding {
    fn new(kind: FindingKind, player: impl Into<Option<PlayerId>>, ticks: Range<Tick>) -> Self {
        let (tick, length) = (ticks.start, (ticks.end - ticks.start).max(1));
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

    fn about(self, subject: &Arc<str>) -> Self {
        Self { subject: subject.clone(), ..self }
    }

    fn by(self, amount: u64) -> Self {
        Self { amount: Some(amount), ..self }
    }

    /// The ticks that it covers.
    pub fn ticks(&self) -> Range<Tick> {
        self.tick..self.tick + self.length
    }
}

/// Everything that a trace shows, in tick order.
pub fn findings(trace: &Trace) -> Vec<Finding> {
    let mut found = Vec::new();
    devices::merged_taps(trace, &mut found);
    devices::repaired(trace, &mut found);
    link::incidents(trace, &mut found);
    link::deep_rollbacks(trace, &mut found);
    // A player whose link never worked is known only by what did not arrive.
    let late = trace.body.arrivals.iter().map(|arrival| arrival.player);
    let troubled = trace.body.incidents.iter().map(|incident| incident.player);
    for player in (trace.slots().players | late.chain(troubled).collect()).iter() {
        let late = link::late_inputs(trace, player, &mut found);
        link::wrong_guesses(trace, player, &late, &mut found);
        presses::changed(trace, player, &late, &mut found);
    }
    found.iter_mut().for_each(|finding| finding.ids = trace.header.player_ids.clone());
    found.sort_by_key(|finding| (finding.tick, finding.kind));
    found
}
