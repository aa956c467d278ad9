//! Finding the first probe that differs between two sides' ticks.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::game::Probe;
use netinput_formats::state::Comparison;
use netinput_formats::trace::TickProbes;

use crate::desync::probe_difference::{ProbeDifference, ProbeDifferenceKind};

/// A probe that differs on this many ticks whose checksums agree, and on every one, is no part of the match.
const LOCAL_TICKS: usize = 30;
/// This many calls of a probe do not agree in a row by chance.
const AGREEING_CALLS: usize = 8;

/// What tells one probe from another: its name, its file's name and its line.
type Identity<'a> = (&'a str, &'a str, u32);

/// A call of a probe, with its place in its tick's whole list.
#[derive(Clone, Copy)]
struct Call<'a> {
    index: usize,
    identity: Identity<'a>,
    probe: &'a Probe,
}

/// One tick's probes on the expected side and on the actual one.
#[derive(Clone, Copy)]
struct BothLists<'a> {
    tick: Tick,
    lists: [&'a [Probe]; 2],
}

/// Two sides' probes on the ticks that both have.
pub(super) struct ProbeComparison<'a> {
    /// The ticks after which the matches still agreed, and those on one of which they parted.
    good: Vec<BothLists<'a>>,
    suspects: Vec<BothLists<'a>>,
    /// Whether both sides have the probes of every tick on which they may have parted.
    has_all_suspects: bool,
    values: Comparison<'a>,
    /// Where the actual side has each of the expected side's probes, as far as the good ticks show.
    counterparts: HashMap<Identity<'a>, Identity<'a>>,
    /// Whether the sides may be of different source, in which a probe has another line.
    lines_moved: bool,
    /// The probes that are no part of the match, each with one of its calls.
    local: BTreeMap<Identity<'a>, &'a Probe>,
}

fn identity(probe: &Probe) -> Identity<'_> {
    (&probe.site.name, probe.site.file_name(), probe.site.line)
}

impl<'a> ProbeComparison<'a> {
    pub fn new(
        sides: [&'a [TickProbes]; 2],
        suspects: Range<Tick>,
        values: Comparison<'a>,
        builds_differ: bool,
    ) -> Self {
        let both = sides[0].iter().filter(|ours| ours.tick < suspects.end).filter_map(|ours| {
            let theirs = sides[1].binary_search_by_key(&ours.tick, |theirs| theirs.tick).ok()?;
            Some(BothLists { tick: ours.tick, lists: [&ours.probes, &sides[1][theirs].probes] })
        });
        let (good, held): (Vec<_>, Vec<_>) = both.partition(|both| both.tick < suspects.start);
        let mut comparison = Self {
            good,
            has_all_suspects: held.len() as u64 == suspects.end - suspects.start,
            suspects: held,
            values,
            counterparts: HashMap::new(),
            lines_moved: builds_differ,
            local: BTreeMap::new(),
        };
        comparison.learn_counterparts();
        comparison.find_local_probes();
        comparison
    }

    /// The first probe that differs on the suspect ticks, followed back to where its name began to.
    pub fn first_difference(&self, notes: &mut Vec<String>) -> Option<ProbeDifference> {
        if let Some(local) = self.local.values().next() {
            notes.push(format!(
                "the probe {} also differs on every earlier tick that was looked at, so it was left out. \
                 If the match reads that value, put it in the checksum.",
                local.site
            ));
        }
        let Some(found) = self.suspects.iter().find_map(|&both| self.difference_in(both, None)) else {
            notes.extend(self.agreement());
            return None;
        };
        if !self.has_all_suspects && self.suspects[0].tick == found.tick {
            notes.push(format!(
                "no probes from before tick {} were compared, and the sides may have parted earlier.",
                found.tick
            ));
        }
        Some(self.earliest(&found.probe().site.name).unwrap_or(found))
    }

    /// A generator that the checksum leaves out goes wrong some ticks before the match does.
    fn earliest(&self, name: &str) -> Option<ProbeDifference> {
        let mut earliest = None;
        let mut agreeing = 0;
        for &both in self.good.iter().rev() {
            let [expected, actual] = self.calls(both, Some(name));
            if self.parting(&expected, &actual).is_some() {
                earliest = Some(both);
                agreeing = 0;
            } else {
                agreeing += expected.len();
            }
            if agreeing >= AGREEING_CALLS {
                break;
            }
        }
        self.difference_in(earliest?, Some(name))
    }

    /// What it shows that no probe differs.
    fn agreement(&self) -> Option<String> {
        let bad = self.suspects.last().filter(|_| self.has_all_suspects)?;
        let last = self.calls(*bad, None)[1].last()?.probe;
        Some(format!(
            "every probe of tick {} agrees, up to the last, {}. Add one whose value is the state, or the \
             field that differs, after each part of the tick.",
            bad.tick, last.site
        ))
    }

    /// Pairs up the probes of each good tick whose names and values all agree.
    fn learn_counterparts(&mut self) {
        for BothLists { lists: [expected, actual], .. } in &self.good {
            let pairs = || expected.iter().zip(*actual);
            let agree = |(a, b): (&Probe, &Probe)| a.site.name == b.site.name && self.same_value(a, b);
            if expected.len() == actual.len() && pairs().all(agree) {
                for [ours, theirs] in pairs().map(|(a, b)| [a, b].map(identity)) {
                    let counterpart = self.counterparts.entry(ours).or_insert(theirs);
                    if ours == theirs {
                        *counterpart = theirs;
                    }
                }
            }
        }
        self.lines_moved |= self.counterparts.iter().any(|(ours, theirs)| ours != theirs);
    }

    /// A recording also has the probes between ticks, such as those of an effect's own generator.
    fn find_local_probes(&mut self) {
        // For each probe, the ticks on which it has differed. None once it has agreed on one.
        let mut differing: HashMap<Identity<'a>, (&'a Probe, Option<usize>)> = HashMap::new();
        for &both in &self.good {
            let mut by_identity: HashMap<Identity<'a>, [Vec<&'a Probe>; 2]> = HashMap::new();
            for (side, calls) in self.calls(both, None).into_iter().enumerate() {
                calls
                    .iter()
                    .for_each(|call| by_identity.entry(call.identity).or_default()[side].push(call.probe));
            }
            for (identity, [ours, theirs]) in by_identity {
                let agrees = ours.len() == theirs.len()
                    && ours.iter().zip(&theirs).all(|(a, b)| self.same_value(a, b));
                let (_, ticks) = differing.entry(identity).or_insert(([theirs, ours].concat()[0], Some(0)));
                *ticks = ticks.filter(|_| !agrees).map(|ticks| ticks + 1);
            }
        }
        let local = differing.into_iter().filter(|(_, (_, ticks))| *ticks >= Some(LOCAL_TICKS));
        self.local = local.map(|(identity, (probe, _))| (identity, probe)).collect();
    }

    fn same_value(&self, a: &Probe, b: &Probe) -> bool {
        self.values.agree(&a.value, &b.value)
    }

    /// The calls that count on each side: those of the match, and of one `name` if it is given.
    fn calls(&self, both: BothLists<'a>, name: Option<&str>) -> [Vec<Call<'a>>; 2] {
        [0, 1].map(|side| {
            let call = |(index, probe)| {
                let own = identity(probe);
                let counterpart = self.counterparts.get(&own).filter(|_| side == 0);
                Call { index, identity: counterpart.copied().unwrap_or(own), probe }
            };
            let counts = |call: &Call<'a>| {
                name.is_none_or(|name| name == call.probe.site.name)
                    && !self.local.contains_key(&call.identity)
            };
            both.lists[side].iter().enumerate().map(call).filter(counts).collect()
        })
    }

    fn difference_in(&self, both: BothLists<'a>, name: Option<&str>) -> Option<ProbeDifference> {
        let calls = self.calls(both, name);
        let (at, kind) = self.parting(&calls[0], &calls[1])?;
        let indexes =
            [0, 1].map(|side| calls[side].get(at).map_or(both.lists[side].len(), |call| call.index));
        let parts = (kind == ProbeDifferenceKind::Value)
            .then(|| self.values.differences(&calls[0][at].probe.value, &calls[1][at].probe.value));
        Some(ProbeDifference {
            tick: both.tick,
            kind,
            lists: both.lists.map(<[Probe]>::to_vec),
            indexes,
            parts: parts.unwrap_or_default(),
            between_peers: false,
        })
    }

    /// How many calls agree before two lists part, and how they do.
    fn parting(&self, expected: &[Call<'a>], actual: &[Call<'a>]) -> Option<(usize, ProbeDifferenceKind)> {
        // For each probe, the calls that are still to come on each side.
        let mut to_come: HashMap<Identity<'a>, [usize; 2]> = HashMap::new();
        for (side, calls) in [expected, actual].into_iter().enumerate() {
            calls.iter().for_each(|call| to_come.entry(call.identity).or_default()[side] += 1);
        }
        for (at, (ours, theirs)) in expected.iter().zip(actual).enumerate() {
            let [of_ours, of_theirs] = [ours, theirs].map(|call| to_come[&call.identity]);
            let kind = match [of_ours[1], of_theirs[0]] {
                _ if ours.identity == theirs.identity => None,
                // Neither comes again on the other side.
                [0, 0] if self.lines_moved && ours.probe.site.name == theirs.probe.site.name => None,
                [0, 0] => Some(ProbeDifferenceKind::Order),
                [_, 0] => Some(ProbeDifferenceKind::Added),
                [0, _] => Some(ProbeDifferenceKind::Removed),
                _ if of_theirs[1] > of_theirs[0] => Some(ProbeDifferenceKind::Added),
                _ if of_ours[0] > of_ours[1] => Some(ProbeDifferenceKind::Removed),
                _ => Some(ProbeDifferenceKind::Order),
            };
            let differs =
                || (!self.same_value(ours.probe, theirs.probe)).then_some(ProbeDifferenceKind::Value);
            if let Some(kind) = kind.or_else(differs) {
                return Some((at, kind));
            }
            for (side, call) in [ours, theirs].into_iter().enumerate() {
                to_come.entry(call.identity).or_default()[side] -= 1;
            }
        }
        let longer = if actual.len() > expected.len() {
            ProbeDifferenceKind::Added
        } else {
            ProbeDifferenceKind::Removed
        };
        (expected.len() != actual.len()).then_some((expected.len().min(actual.len()), longer))
    }
}
