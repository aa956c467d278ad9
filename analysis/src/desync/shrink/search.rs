//! Trying smaller and smaller cases, and keeping each that fails the same way.

use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::text::counted;
use netinput_formats::trace::{GameIdentity, Trace};
use netinput_runner::game::{GameError, GameSource, SharedGame};
use netinput_runner::progress::{Progress, UNWATCHED, Watcher};

use super::case::{Case, Part};
use crate::desync::against::InStep;
use crate::desync::differing_fields::read_fields;
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::experiments::DRAWN;
use crate::desync::{Build, Builds, Desync, RunKind, SearchError, changed};

const PARTS: [Part; 6] =
    [Part::Players, Part::Ticks, Part::Rollbacks, Part::Presses, Part::Commands, Part::Absences];
/// How far shrinking got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Nothing more that was tried could be dropped.
    Minimal,
    /// The fault needs so much of a long trace that each press and tick was not tried on its own.
    Stalled,
    /// The watcher asked to stop, and this is the best so far.
    Interrupted,
    /// Only the recording shows the fault, and other inputs would void it, so just the tail was cut.
    TailOnly,
}

/// A fault that strikes by chance must show this often in so many runs of a candidate. One that strikes
/// one time in three nearly always does, and a candidate that makes it much rarer is seldom kept.
const WITNESSES: usize = 2;
const TRIES_FOR_WITNESSES: usize = 12;
/// A pass of more pieces than this, which would also run more ticks than this, only tries a sample.
/// Otherwise a fault that needs most of an hour would take an hour's run for each of its presses.
const ALWAYS_TRIED: usize = 32;
const THOROUGH_TICKS: usize = 1_000_000;
const SAMPLED: usize = 4;
/// A tick's cost is counted once more for every this many values in the match's first state.
const VALUES_PER_TICK: usize = 2000;

/// What shows whether a candidate fails.
pub(super) enum Judge<'a> {
    /// The two kinds of run that showed the cause.
    Runs,
    /// The trace's own game, in step with today's version of it.
    Copy(SharedGame),
    /// Two builds in step.
    Builds { builds: Builds<'a>, older: Option<Build> },
}

pub(super) struct Search<'a> {
    game: &'a dyn GameSource,
    judge: Judge<'a>,
    fault: &'a Desync,
    watcher: Watcher<'a>,
    best: Case,
    /// The tick by which `best` has been seen to fail, once it has.
    shown: Option<Tick>,
    thorough_ticks: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        trace: &Trace,
        game: &'a dyn GameSource,
        judge: Judge<'a>,
        fault: &'a Desync,
        watcher: Watcher<'a>,
    ) -> Result<Self, SearchError> {
        let best = Case::of(trace, fault.sides[1] == RunKind::Rollbacks);
        let mut values = 0;
        if let Ok(state) =
            ExperimentRunner::new(trace, game, UNWATCHED).isolated().start()?.running().game().state()
        {
            values = state.leaf_count();
        }
        let thorough_ticks = THOROUGH_TICKS / (1 + values / VALUES_PER_TICK);
        Ok(Self { game, judge, fault, watcher, best, shown: None, thorough_ticks })
    }

    pub fn run(&mut self) -> Result<Extent, SearchError> {
        if !self.cut_after(self.fault.shown_by())? && !self.keep(self.best.clone())? {
            return Ok(Extent::TailOnly);
        }
        // Dropping one kind of thing can free another, so it goes round until all have been tried in vain.
        let mut in_vain = 0;
        for part in PARTS.into_iter().cycle() {
            let before = self.best.count(part);
            self.reduce(part)?;
            let worthwhile = if self.is_too_costly(part, 1) { before / 10 } else { 0 };
            in_vain = if before - self.best.count(part) > worthwhile { 0 } else { in_vain + 1 };
            if in_vain == PARTS.len() {
                break;
            }
        }
        Ok(if PARTS.iter().any(|&part| self.is_too_costly(part, 1)) {
            Extent::Stalled
        } else {
            Extent::Minimal
        })
    }

    /// Whether trying every piece of this size would take too long.
    fn is_too_costly(&self, part: Part, size: usize) -> bool {
        let pieces = self.best.count(part) / size;
        pieces > ALWAYS_TRIED && pieces * self.best.count(Part::Ticks) > self.thorough_ticks
    }

    /// Tries to drop everything after a tick, or else all but what a rollback could reach.
    fn cut_after(&mut self, tick: Tick) -> Result<bool, SearchError> {
        let kept = (tick - self.best.ticks.start) as usize + 1;
        let all = self.best.count(Part::Ticks);
        for end in [kept, kept + 64].into_iter().filter(|&end| end < all) {
            if self.keep(self.best.without(Part::Ticks, end..all))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries to drop all of one kind of thing, then halves, quarters and so on, from the end.
    fn reduce(&mut self, part: Part) -> Result<(), SearchError> {
        let mut size = self.best.count(part);
        while size > 0 {
            let mut end = self.best.count(part);
            let stride = if self.is_too_costly(part, size) { end.div_ceil(SAMPLED) } else { size };
            while end > 0 {
                let count = self.best.count(part);
                self.report(part, count - end, count)?;
                let dropped = end.saturating_sub(size)..end;
                let leaves_a_match = part != Part::Ticks || dropped.len() < count;
                if leaves_a_match && self.keep(self.best.without(part, dropped))? {
                    // The fault may now come sooner, and a tail slows every later run.
                    let Range { start, end } = self.best.ticks;
                    if let Some(shown) = self.shown.filter(|&shown| end - shown > 64 + (end - start) / 64) {
                        self.cut_after(shown)?;
                    }
                }
                end = end.saturating_sub(stride).min(self.best.count(part));
            }
            size = if size == 1 { 0 } else { size.min(self.best.count(part)).div_ceil(2) };
        }
        Ok(())
    }

    fn report(&self, part: Part, done: usize, total: usize) -> Result<(), SearchError> {
        let left = |part, noun| counted(self.best.count(part) as u64, noun);
        let dropping = format!("{part:?}").to_lowercase();
        let stage = format!(
            "{}, {} left; dropping {dropping}",
            left(Part::Ticks, "tick"),
            left(Part::Presses, "press")
        );
        Ok(self.watcher.report(Progress { stage: &stage, done: done as u64, total: total as u64 })?)
    }

    /// Makes a candidate the best so far, if it fails the same way.
    fn keep(&mut self, candidate: Case) -> Result<bool, SearchError> {
        let shown = match self.fails(&candidate.trace()) {
            // A game may well stop when a player or a press that it counts on is gone.
            Err(SearchError::Game(_) | SearchError::BuildStopped(..)) => None,
            shown => shown?,
        };
        if shown.is_some() {
            self.best = candidate;
            self.shown = shown;
        }
        Ok(shown.is_some())
    }

    fn runner<'t>(&'t self, trace: &'t Trace) -> (ExperimentRunner<'t>, [RunKind; 2]) {
        let measure = match self.fault.measure {
            Measure::Checksums => Measure::Checksums,
            // With other inputs the fault may come sooner.
            Measure::States { .. } => Measure::States { from: Tick(0) },
        };
        let runner = ExperimentRunner::new(trace, self.game, UNWATCHED).measuring(measure);
        match self.fault.sides {
            sides @ ([RunKind::Copy, _] | [_, RunKind::Rollbacks]) => (runner, sides),
            [plain, RunKind::Second { .. }] => {
                (runner.isolated(), [plain, RunKind::Second { after: trace.ticks().end }])
            }
            [plain, RunKind::Drawn { .. }] => {
                (runner.isolated(), [plain, RunKind::Drawn { from: trace.ticks().end - DRAWN }])
            }
            [plain, RunKind::SyncTest { .. }] => {
                (runner.isolated(), [plain, RunKind::SyncTest { from: Tick(0) }])
            }
            sides => (runner.isolated(), sides),
        }
    }

    /// Where and how two runs of a candidate part.
    fn parting(
        &self,
        runner: ExperimentRunner<'_>,
        sides: [RunKind; 2],
    ) -> Result<Option<Desync>, SearchError> {
        if matches!(sides[1], RunKind::AsPlayer(player) if !runner.trace.players().contains(player)) {
            return Ok(None);
        }
        let end = runner.trace.ticks().end;
        let by_chance = self.fault.by_chance;
        let witnesses = if by_chance { WITNESSES } else { 1 };
        let expected = runner.checksums(sides[0], end)?;
        let partings = (0..if by_chance { TRIES_FOR_WITNESSES } else { 1 }).filter_map(|_| {
            runner.checksums(sides[1], end).map(|run| expected.compare(&run).first_bad).transpose()
        });
        let ticks: Vec<Tick> = partings.take(witnesses).collect::<Result<_, _>>()?;
        let Some(&tick) = ticks.iter().min().filter(|_| ticks.len() == witnesses) else { return Ok(None) };
        let mut desync = Desync { by_chance, ..Desync::new(tick, self.fault.explanation.clone(), sides) };
        read_fields(runner, tick..end, &mut desync)?;
        Ok(Some(desync))
    }

    /// The tick by which a trace shows the fault, if it does.
    fn fails(&self, trace: &Trace) -> Result<Option<Tick>, SearchError> {
        let (runner, sides) = self.runner(trace);
        let found = match &self.judge {
            Judge::Runs => self.parting(runner, sides)?,
            Judge::Copy(copy) => changed::compare(runner, &**copy, &mut Default::default(), &mut Vec::new())?,
            &Judge::Builds { builds, older } => {
                InStep { trace, builds, older, isolated: true, watcher: UNWATCHED }.parting()?
            }
        };
        let field = self.fault.fields.first().map(|field| field.field());
        Ok(found.and_then(|found| {
            let same_field = match &field {
                Some(field) => found.fields.iter().any(|other| other.field() == *field),
                None => found.fields.is_empty(),
            };
            // A candidate is not run for its probes.
            let same_system = self.fault.probes.is_some() || found.system == self.fault.system;
            (same_field && same_system).then(|| found.shown_by())
        }))
    }

    /// The best case, with the checksums or states of the side that a plain run of today's game departs from.
    /// None if no case has been seen to fail.
    pub fn record(&self) -> Result<Option<Trace>, SearchError> {
        let Some(shown) = self.shown else { return Ok(None) };
        let inputs = self.best.trace();
        let (runner, sides) = self.runner(&inputs);
        let around = shown - 1..shown + 1;
        let (mut trace, game) = match &self.judge {
            Judge::Runs => (runner.isolated().record(sides[1], around)?, self.game),
            Judge::Copy(copy) => {
                return ExperimentRunner { game: &**copy, ..runner }.record(RunKind::Plain, around).map(Some);
            }
            &Judge::Builds { builds, older } => {
                let game = builds.get(older.unwrap_or(Build::Second));
                (record_all(ExperimentRunner { game, ..runner }.isolated(), around)?, game)
            }
        };
        let state_rules = trace.header.game.state_rules;
        trace.header.game = GameIdentity { state_rules, ..game.identity().clone() };
        Ok(Some(trace))
    }
}

/// The runner's trace with every checksum and the states of the `shown` ticks, as far as its game has them.
fn record_all(runner: ExperimentRunner<'_>, shown: Range<Tick>) -> Result<Trace, SearchError> {
    let mut trace = runner.trace.clone();
    for measure in [Measure::Checksums, Measure::States { from: shown.start }] {
        match (ExperimentRunner { trace: &trace, measure, ..runner }).record(RunKind::Plain, shown.clone()) {
            Err(SearchError::Game(GameError::Unsupported(_))) => {}
            recorded => trace = recorded?,
        }
    }
    Ok(trace)
}
