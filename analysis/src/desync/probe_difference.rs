//! The first probe at which two sides part, with its words and its JSON.

use std::fmt;
use std::ops::Range;

use netinput_formats::game::Probe;
use netinput_formats::state::{Differences, Plain};
use netinput_formats::text::{abridged, printable};
use netinput_formats::{Tick, Value};
use serde::{Serialize, Serializer};

/// How many probes a verdict lists on either side of the first that differs.
const AROUND: usize = 2;
/// The most parts of a probe's value that the text lists.
const LISTED_PARTS: usize = 4;
/// Characters of a value in a line of text, and about the most bytes of one in JSON.
const VALUE_CHARACTERS: usize = 48;
const VALUE_BYTES: usize = 4 << 10;

/// The first probe at which two sides part.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeDifference {
    /// The tick that it is in. That is before the desync's where it took time to reach the checksum.
    pub tick: Tick,
    /// In what way it differs.
    pub kind: ProbeDifferenceKind,
    /// All of that tick's probes: the expected side's, then the actual side's.
    pub lists: [Vec<Probe>; 2],
    /// Where each list parts from the other. That is its length if it has no more probes.
    pub indexes: [usize; 2],
    /// How the two values differ, where it is they that do.
    pub parts: Differences,
    /// Whether the lists are those that two peers' traces hold, whichever runs showed the cause.
    pub between_peers: bool,
}

/// The way in which a probe differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProbeDifferenceKind {
    /// It has another value.
    Value,
    /// Only the actual side reaches it there.
    Added,
    /// Only the expected side reaches it there.
    Removed,
    /// The actual side reaches it where the expected side reaches another.
    Order,
}

/// A probe of each side, or of one, when the two lists stand side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbeRow {
    /// The index in the expected side's list, and in the actual side's.
    pub indexes: [Option<usize>; 2],
    /// Whether it is the row on which the sides part, or a later one whose probes are not alike.
    pub differs: bool,
}

impl ProbeDifference {
    /// Both lists side by side, level where they part. Calls that only one side makes there stand alone.
    pub fn rows(&self) -> Vec<ProbeRow> {
        let before = (1..=self.indexes[0].max(self.indexes[1])).rev().map(|back| ProbeRow {
            indexes: self.indexes.map(|index| index.checked_sub(back)),
            differs: false,
        });
        let mut rows: Vec<_> = before.collect();
        let mut next = self.indexes;
        if matches!(self.kind, ProbeDifferenceKind::Added | ProbeDifferenceKind::Removed) {
            let side = self.named_side();
            let resumed = self.lists[1 - side].get(next[1 - side]);
            let later = self.lists[side][next[side] + 1..].iter();
            let extra =
                later.take_while(|probe| resumed.is_none_or(|resumed| resumed.site != probe.site)).count();
            for index in next[side]..=next[side] + extra {
                rows.push(ProbeRow {
                    indexes: [0, 1].map(|of| (of == side).then_some(index)),
                    differs: true,
                });
            }
            next[side] += extra + 1;
        }
        for ahead in 0.. {
            let [expected, actual] = [0, 1].map(|side| self.lists[side].get(next[side] + ahead));
            if expected.or(actual).is_none() {
                break;
            }
            let indexes = [expected.and(Some(next[0] + ahead)), actual.and(Some(next[1] + ahead))];
            let agree =
                expected.zip(actual).is_some_and(|(a, b)| a.site.name == b.site.name && a.value == b.value);
            rows.push(ProbeRow { indexes, differs: !agree || indexes == self.indexes.map(Some) });
        }
        rows
    }

    /// The side whose probe is named: 0 for the expected one, and 1 for the actual one.
    pub fn named_side(&self) -> usize {
        usize::from(self.kind != ProbeDifferenceKind::Removed)
    }

    /// The probe that is named.
    pub fn probe(&self) -> &Probe {
        &self.lists[self.named_side()][self.indexes[self.named_side()]]
    }

    /// What is wrong with that probe, in a few words.
    pub fn finding(&self) -> &'static str {
        match self.kind {
            ProbeDifferenceKind::Value => "its value differs",
            ProbeDifferenceKind::Added => "only the actual side makes this call",
            ProbeDifferenceKind::Removed => "only the expected side makes this call",
            ProbeDifferenceKind::Order => "the expected side makes another call in its place",
        }
    }

    /// How many units in the last place its two values are apart, if they are floats that were measured.
    pub fn ulps(&self) -> Option<u64> {
        self.parts.first().filter(|_| self.probe().value.is_leaf())?.ulps()
    }

    /// Writes the lines of a verdict: the probe, and then those around it as a diff.
    pub(super) fn describe(
        &self,
        [expected, actual]: [String; 2],
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        write!(f, "\n  Probe: {}: {}", self.probe().site, self.finding())?;
        self.ulps().map_or(Ok(()), |ulps| write!(f, " by {ulps} ULP"))?;
        if !self.probe().value.is_leaf() {
            self.parts.iter().take(LISTED_PARTS).try_for_each(|part| write!(f, "\n    {part}"))?;
        }
        write!(f, "\n  In tick {} (- expected: {expected}; + actual: {actual}):", self.tick)?;
        let part = |side: usize, range: Range<usize>| &self.lists[side][range];
        let before = part(1, self.listed(1).start..self.indexes[1]);
        let after = |side: usize| part(side, self.indexes[side]..self.listed(side).end);
        for (sign, probes) in [(' ', before), ('-', after(0)), ('+', after(1))] {
            for Probe { site, value } in probes {
                write!(f, "\n    {sign} {}", printable(&site.name))?;
                if !value.is_null() {
                    write!(f, " = {}", brief(value))?;
                }
                site.place().map_or(Ok(()), |place| write!(f, "  ({place})"))?;
            }
        }
        Ok(())
    }

    /// The part of a side's list that a verdict shows.
    fn listed(&self, side: usize) -> Range<usize> {
        let index = self.indexes[side];
        index.saturating_sub(AROUND)..self.lists[side].len().min(index + 1 + AROUND)
    }
}

/// A probe's value in a few words that are safe to print.
pub fn brief(value: &Value) -> String {
    abridged(&value.abridged(16 * VALUE_CHARACTERS).to_string(), VALUE_CHARACTERS).into()
}

impl Serialize for ProbeDifference {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Listed<'a> {
            index: usize,
            #[serde(flatten)]
            site: &'a netinput_formats::game::ProbeSite,
            value: Plain,
        }
        #[derive(Serialize)]
        struct Json<'a> {
            tick: Tick,
            kind: ProbeDifferenceKind,
            indexes: [usize; 2],
            #[serde(skip_serializing_if = "Option::is_none")]
            ulps: Option<u64>,
            expected: Vec<Listed<'a>>,
            actual: Vec<Listed<'a>>,
        }
        let [expected, actual] = [0, 1].map(|side| {
            let listed = |index: usize| {
                let Probe { site, value } = &self.lists[side][index];
                Listed { index, site, value: Plain(value.abridged(VALUE_BYTES)) }
            };
            self.listed(side).map(listed).collect()
        });
        Json { tick: self.tick, kind: self.kind, indexes: self.indexes, ulps: self.ulps(), expected, actual }
            .serialize(out)
    }
}
