//! Telling whether a smaller case has the same desync, and recording one that has.

use std::ops::Range;

use netinput_formats::Tick;
use netinput_formats::trace::{GameIdentity, Trace};
use netinput_runner::game::{GameError, GameSource, SharedGame};
use netinput_runner::progress::UNWATCHED;

use crate::desync::against::InStep;
use crate::desync::differing_fields::read_fields;
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::experiments::DRAWN;
use crate::desync::{Build, Builds, Desync, RunKind, SearchError, changed};

/// A fault that strikes by chance must show this often in so many runs of a candidate. One that strikes
/// one time in three nearly always does, and a candidate that makes it much rarer is seldom kept.
const WITNESSES: usize = 2;
const TRIES_FOR_WITNESSES: usize = 12;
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
}

impl<'a> Search<'a> {
    pub fn new(game: &'a dyn GameSource, judge: Judge<'a>, fault: &'a Desync) -> Self {
        Self { game, judge, fault }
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
    pub fn fails(&self, trace: &Trace) -> Result<Option<Tick>, SearchError> {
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

    /// A case that fails by the tick `shown`, with the checksums or states of the side that a plain run of
    /// today's game departs from.
    pub fn record(&self, inputs: &Trace, shown: Tick) -> Result<Trace, SearchError> {
        let (runner, sides) = self.runner(inputs);
        let around = shown - 1..shown + 1;
        let (mut trace, game) = match &self.judge {
            Judge::Runs => (runner.isolated().record(sides[1], around)?, self.game),
            Judge::Copy(copy) => {
                return ExperimentRunner { game: &**copy, ..runner }.record(RunKind::Plain, around);
            }
            &Judge::Builds { builds, older } => {
                let game = builds.get(older.unwrap_or(Build::Second));
                (record_all(ExperimentRunner { game, ..runner }.isolated(), around)?, game)
            }
        };
        let state_rules = trace.header.game.state_rules;
        trace.header.game = GameIdentity { state_rules, ..game.identity().clone() };
        Ok(trace)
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
