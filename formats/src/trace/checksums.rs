//! Checksums as a trace keeps them: a short digest for each tick, and a full hash for each window.
//!
//! Checksums do not compress, so at 64 bits a tick they would be most of a file. The digest finds
//! the tick, and the window's hash catches the one difference in 65,536 that a digest misses.

use std::ops::Range;

use crate::units::in_ticks;
use crate::{Checksum, Tick};

/// Sixteen bits of one tick's checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digest(pub u16);

/// The checksums of some or all of a trace's ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checksums {
    pub(super) runs: Vec<DigestRun>,
    pub(super) digests: Vec<Digest>,
    /// One for each window that has a checksummed tick.
    pub(super) windows: Vec<Window>,
}

/// Consecutive ticks that each have a checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct DigestRun {
    pub ticks: Range<Tick>,
    /// The index of its first digest.
    pub digest: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub first: Tick,
    /// A sum over the window's ticks, so that its parts can be written a second at a time.
    /// None where a trace was trimmed inside the window.
    pub hash: Option<u64>,
}

/// How two sets of checksums compare, on the ticks that both have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// How many ticks agreed before any difference.
    pub agreed: u64,
    /// The last of those.
    pub last_good: Option<Tick>,
    /// The first tick that is known to differ. Where only a window's hash shows it, the window's last.
    pub first_bad: Option<Tick>,
}

impl Digest {
    /// The digest of a tick's checksum.
    pub fn of(tick: Tick, checksum: Checksum) -> Self {
        Self((mix(tick, checksum) >> 48) as u16)
    }
}

/// Spreads any checksum, even a small counter, over 64 bits. For one tick it is a bijection.
#[inline]
fn mix(tick: Tick, checksum: Checksum) -> u64 {
    let mut bits = checksum.0.wrapping_add(tick.0.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Checksums {
    /// Ticks in a window. Windows start at multiples of this, so that two peers' files compare.
    pub const WINDOW: u64 = 64;

    /// The ticks of the window that holds `tick`.
    pub(super) fn window_of(tick: Tick) -> Range<Tick> {
        let first = Tick(tick.0 / Self::WINDOW * Self::WINDOW);
        first..first + Self::WINDOW
    }

    /// Adds the checksum of a tick that is later than any so far.
    #[inline]
    pub fn push(&mut self, tick: Tick, checksum: Checksum) {
        debug_assert!(self.last().is_none_or(|last| last < tick), "checksums come in tick order");
        self.push_digests(tick, &[Digest::of(tick, checksum)]);
        self.push_window(Window { first: Self::window_of(tick).start, hash: Some(mix(tick, checksum)) });
    }

    /// How many ticks have a checksum.
    pub fn len(&self) -> usize {
        self.digests.len()
    }

    /// Whether no tick has a checksum.
    pub fn is_empty(&self) -> bool {
        self.digests.is_empty()
    }

    /// The last tick that has a checksum.
    pub fn last(&self) -> Option<Tick> {
        self.runs.last().map(|run| run.ticks.end - 1)
    }

    /// A tick's digest.
    #[inline]
    pub fn get(&self, tick: Tick) -> Option<Digest> {
        let run = self.runs.get(self.runs.partition_point(|run| run.ticks.end <= tick))?;
        run.ticks.contains(&tick).then(|| self.digests[run.digest + (tick - run.ticks.start) as usize])
    }

    /// The ticks of a range that have a checksum, with their digests.
    pub fn range(&self, ticks: Range<Tick>) -> impl Iterator<Item = (Tick, Digest)> {
        self.runs_in(ticks).flat_map(|(first, digests)| (first.0..).map(Tick).zip(digests.iter().copied()))
    }

    /// Every tick that has a checksum, with its digest.
    pub fn iter(&self) -> impl Iterator<Item = (Tick, Digest)> {
        self.range(Tick(0)..Tick(u64::MAX))
    }

    /// The checksums of some ticks. A window that is cut through keeps only its digests.
    pub fn slice(&self, ticks: &Range<Tick>) -> Self {
        let mut slice = Self::default();
        for (first, digests) in self.runs_in(ticks.clone()) {
            slice.push_digests(first, digests);
        }
        for window in self.windows_in(ticks) {
            let count = |of: &Self| of.runs_in(Self::window_of(window.first)).map(|run| run.1.len()).sum();
            let kept: usize = count(&slice);
            let all = count(self);
            if kept > 0 {
                slice.windows.push(Window { hash: window.hash.filter(|_| kept == all), ..*window });
            }
        }
        slice
    }

    /// Adds checksums that all come after these.
    pub fn append(&mut self, later: &Self) {
        for (first, digests) in later.runs_in(Tick(0)..Tick(u64::MAX)) {
            self.push_digests(first, digests);
        }
        later.windows.iter().for_each(|&window| self.push_window(window));
    }

    /// Finds the first difference. Windows that cover the same ticks are compared in full.
    pub fn compare(&self, other: &Self) -> Comparison {
        let mut found = Comparison::default();
        let first = |of: &Self| of.runs.first().map_or(Tick(u64::MAX), |run| run.ticks.start);
        let end = self.last().min(other.last()).map_or(Tick(0), |last| last + 1);
        for window in self.windows_in(&(first(self).max(first(other))..end)) {
            let ticks = Self::window_of(window.first);
            let before = found;
            for (first, ours) in self.runs_in(ticks.clone()) {
                for (start, theirs) in other.runs_in(first..first + ours.len() as u64) {
                    let pairs = ours[(start - first) as usize..].iter().zip(theirs);
                    let same = pairs.take_while(|(a, b)| a == b).count() as u64;
                    found.agreed += same;
                    found.last_good = same.checked_sub(1).map(|last| start + last).or(found.last_good);
                    if same < theirs.len() as u64 {
                        return Comparison { first_bad: Some(start + same), ..found };
                    }
                }
            }
            let theirs = other.windows_in(&ticks).first().and_then(|window| window.hash);
            let hashes_differ = window.hash.zip(theirs).is_some_and(|(a, b)| a != b);
            if hashes_differ && self.range(ticks.clone()).eq(other.range(ticks)) {
                return Comparison { first_bad: found.last_good, ..before };
            }
        }
        found
    }

    #[inline]
    pub(super) fn push_digests(&mut self, first: Tick, digests: &[Digest]) {
        let end = first + digests.len() as u64;
        match self.runs.last_mut() {
            Some(run) if run.ticks.end == first => run.ticks.end = end,
            _ => self.runs.push(DigestRun { ticks: first..end, digest: self.digests.len() }),
        }
        self.digests.extend_from_slice(digests);
    }

    #[inline]
    fn push_window(&mut self, part: Window) {
        match self.windows.last_mut() {
            Some(window) if window.first == part.first => {
                window.hash = window.hash.zip(part.hash).map(|(a, b)| a.wrapping_add(b));
            }
            _ => self.windows.push(part),
        }
    }

    fn runs_in(&self, ticks: Range<Tick>) -> impl Iterator<Item = (Tick, &[Digest])> {
        let runs = &self.runs[self.runs.partition_point(|run| run.ticks.end <= ticks.start)..];
        runs.iter().map_while(move |run| {
            let first = run.ticks.start.max(ticks.start);
            let end = run.ticks.end.min(ticks.end);
            let index = |tick: Tick| run.digest + (tick - run.ticks.start) as usize;
            (first < end).then(|| (first, &self.digests[index(first)..index(end)]))
        })
    }

    fn windows_in(&self, ticks: &Range<Tick>) -> &[Window] {
        in_ticks(&self.windows, &(Self::window_of(ticks.start).start..ticks.end), |window| window.first)
    }
}

impl FromIterator<(Tick, Checksum)> for Checksums {
    fn from_iter<I: IntoIterator<Item = (Tick, Checksum)>>(checksums: I) -> Self {
        let mut all = Self::default();
        all.extend(checksums);
        all
    }
}

impl Extend<(Tick, Checksum)> for Checksums {
    fn extend<I: IntoIterator<Item = (Tick, Checksum)>>(&mut self, checksums: I) {
        checksums.into_iter().for_each(|(tick, checksum)| self.push(tick, checksum));
    }
}
