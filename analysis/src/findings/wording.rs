//! Findings as sentences.

use std::collections::BTreeMap;
use std::fmt;

use netinput_formats::Slot;
use netinput_formats::limits;
use netinput_formats::text::{counted, printable};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::finding::{Finding, FindingKind, is_cut_off};

impl FindingKind {
    /// A heading for findings of this kind.
    pub fn title(self) -> &'static str {
        match self {
            Self::Disconnect => "Disconnects",
            Self::LostPress => "Lost presses",
            Self::SanitizedPress => "Presses that Sanitize took",
            Self::BoundedPress => "Presses that a bound took",
            Self::MergedPress => "Merged presses",
            Self::MergedTaps => "Merged taps",
            Self::Stall => "Stalls",
            Self::LatePress => "Presses that started late",
            Self::LongPress => "Presses held too long",
            Self::LateCommand => "Late commands",
            Self::Repaired => "Repaired values",
            Self::DeepRollback => "Deep rollbacks",
            Self::WrongGuess => "Wrong guesses",
            Self::LateInputs => "Runs of late inputs",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = self.ids.describe(self.player.map_or(Slot::Server, Slot::Player));
        let it = printable(&self.subject);
        let amount = self.amount.unwrap_or(0);
        let by = counted(amount, "tick");
        let length = counted(self.length, "tick");
        match self.kind {
            FindingKind::Disconnect => {
                write!(f, "{who} was disconnected: their link was silent for too long")
            }
            FindingKind::LostPress => {
                write!(f, "{who}'s press of `{it}` was lost: it lasted {length}, and none came in time")
            }
            FindingKind::SanitizedPress => {
                write!(
                    f,
                    "Sanitize took {who}'s press of `{it}`: it was sent for {length}, and the match never saw it"
                )
            }
            FindingKind::BoundedPress => {
                write!(
                    f,
                    "a bound took {who}'s press of `{it}`: it was sent for {length}, and the match never saw it"
                )
            }
            FindingKind::MergedPress => {
                write!(f, "{who}'s press of `{it}` merged with the one before: the release between was late")
            }
            FindingKind::MergedTaps => write!(
                f,
                "{who}'s {amount} taps of `{it}` merged into one press: no whole tick lay between them"
            ),
            FindingKind::Stall => write!(f, "{who}'s machine stalled for {by}, waiting for {it}"),
            FindingKind::LatePress => write!(f, "{who}'s press of `{it}` started {by} late"),
            FindingKind::LongPress => write!(f, "{who}'s press of `{it}` was held {by} too long"),
            FindingKind::LateCommand if it.is_empty() => write!(f, "{who}'s command ran {by} late"),
            FindingKind::LateCommand => write!(f, "{who}'s command `{it}` ran {by} late"),
            FindingKind::Repaired => write!(f, "{who} sent a bad `{it}` for {length}, which was repaired"),
            FindingKind::DeepRollback if self.player.is_none() => write!(f, "the match rolled back {by}"),
            FindingKind::DeepRollback => write!(f, "{who}'s machine rolled back {by}"),
            FindingKind::WrongGuess => {
                write!(f, "{who}'s `{it}` was guessed wrong: it changed on a late tick")
            }
            FindingKind::LateInputs if self.amount.is_none() => {
                write!(f, "{who}'s input was missing for {length}, and not all of it ever came")
            }
            FindingKind::LateInputs => write!(f, "{who}'s input was late for {length}, by up to {by}"),
        }
    }
}

/// Its fields, and its sentence as `text`.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("Finding", 7)?;
        fields.serialize_field("kind", &self.kind)?;
        fields.serialize_field("tick", &self.tick)?;
        fields.serialize_field("length", &self.length)?;
        fields.serialize_field("player", &self.player.map(|player| self.ids.show(player)))?;
        fields.serialize_field("subject", &self.subject)?;
        fields.serialize_field("amount", &self.amount)?;
        fields.serialize_field("text", &format_args!("{self}"))?;
        fields.end()
    }
}

/// Lines for a terminal: a heading for each kind, the gravest first, over its first few findings.
pub fn summary(findings: &[Finding], each: usize) -> Vec<String> {
    let mut kinds: BTreeMap<FindingKind, Vec<&Finding>> = BTreeMap::new();
    findings.iter().for_each(|finding| kinds.entry(finding.kind).or_default().push(finding));
    let mut lines = Vec::new();
    for (kind, all) in kinds {
        lines.push(format!("{}: {}", kind.title(), all.len()));
        lines.extend(all.iter().take(each).map(|finding| format!("  tick {}: {finding}", finding.tick)));
        lines.extend((all.len() > each).then(|| format!("  and {} more", all.len() - each)));
    }
    if is_cut_off(findings) {
        lines.push(format!("There may be more than these {}: {}.", findings.len(), limits::HOW_TO_RAISE));
    }
    lines
}
