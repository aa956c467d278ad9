//! Running two builds over one trace at the same time.

use std::sync::mpsc;

use netinput_formats::Tick;
use netinput_formats::trace::Trace;
use netinput_runner::Playback;
use netinput_runner::game::GameError;
use netinput_runner::playback::InputMap;
use netinput_runner::progress::{Progress, Watcher};

use super::findings::{Findings, Sighting};
use super::observed_run::{Observation, ObservedRun, Wanted};
use crate::desync::chance::RUNS_OF_EACH_BUILD;
use crate::desync::experiment_runner::{ExperimentRunner, Measure};
use crate::desync::{Build, Builds, Desync, Explanation, RunKind, SearchError};

/// Ticks between two reports of progress. A tick with its state is slow, above all in an emulator.
const REPORT_EVERY: u64 = 64;

/// A trace, and two builds to run it on.
#[derive(Clone, Copy)]
pub struct InStep<'a> {
    pub trace: &'a Trace,
    pub builds: Builds<'a>,
    /// The older version, unless both are of one.
    pub older: Option<Build>,
    /// Whether a game that is built into this program gets a process of its own.
    pub isolated: bool,
    pub watcher: Watcher<'a>,
}

/// When a pass asks for each tick's states, which takes about a hundred times as long as for checksums.
#[derive(Clone, Copy, PartialEq)]
enum States {
    Always,
    /// Not if both builds are of one version, and the checksums of each are hashes of its whole state.
    UnlessHashed,
}

/// One run of both builds.
pub(super) struct Pass<'a> {
    pub findings: Findings<'a>,
    /// What both builds can show, and so was compared.
    pub compared: Wanted,
    /// How the trace's input meets each build's.
    pub input_maps: [InputMap; 2],
    /// The tick on which a build stopped, or the first of the batch in which it did.
    pub stopped: Option<(Tick, Build, GameError)>,
}

impl<'a> InStep<'a> {
    pub fn new(trace: &'a Trace, builds: Builds<'a>, watcher: Watcher<'a>) -> Self {
        Self { trace, builds, older: builds.older(trace), isolated: false, watcher }
    }

    /// Where and how the builds part, in one run of each.
    pub fn parting(self) -> Result<Option<Desync>, SearchError> {
        Ok(self.desync(&self.run(self.trace.ticks().end)?))
    }

    pub(super) fn runner(self, build: Build) -> ExperimentRunner<'a> {
        let runner = ExperimentRunner::new(self.trace, self.builds.get(build), self.watcher);
        ExperimentRunner { isolated: self.isolated, ignored: self.builds.first.ignored(), ..runner }
    }

    /// Compares the ticks before `end`. A build that stops is an error, unless they have parted by then.
    pub(super) fn run(self, end: Tick) -> Result<Pass<'a>, SearchError> {
        let mut pass = self.run_once(end, end, States::UnlessHashed)?;
        if pass.compared.whole_hash {
            pass = self.with_states_if_needed(pass, end)?;
        }
        let Some((tick, build, error)) = pass.stopped.clone() else { return Ok(pass) };
        // A process that stops gives none of the answers that it owes, and one of them may have differed.
        let mut again = Self { isolated: true, ..self }.run_once(end, tick, States::Always)?;
        if again.findings.sightings().next().is_some() {
            again.stopped.get_or_insert((tick, build, error));
            pass = again;
        } else if pass.findings.sightings().next().is_none() {
            let (_, build, error) = again.stopped.unwrap_or((tick, build, error));
            return Err(SearchError::BuildStopped(build, error));
        }
        Ok(pass)
    }

    /// Runs a pass of checksums again with states, if they parted or stopped standing for the states.
    /// A difference that never comes again still counts, though it has no fields.
    fn with_states_if_needed(self, hashed: Pass<'a>, end: Tick) -> Result<Pass<'a>, SearchError> {
        let Some(tick) = hashed.findings.sightings().find_map(|sighting| sighting.after) else {
            return match hashed.stopped {
                Some((_, _, GameError::Unsupported(_))) => self.run_once(end, end, States::Always),
                _ => Ok(hashed),
            };
        };
        for end in [end].into_iter().chain((0..RUNS_OF_EACH_BUILD).map(|_| tick + 1)) {
            let pass = self.run_once(end, end, States::Always)?;
            if pass.findings.sightings().next().is_some() {
                return Ok(pass);
            }
        }
        Ok(hashed)
    }

    fn run_once(self, end: Tick, singly_from: Tick, states: States) -> Result<Pass<'a>, SearchError> {
        let runner = self.runner(Build::First);
        // A checksum that is worked out from the state would only say the same again, ignored parts and all.
        let wanted = Wanted {
            checksum: !self.trace.header.game.hashed_states,
            state: !runner.ignored.covers_everything(),
            whole_hash: false,
        };
        let start = |build, wanted| {
            let started = self.runner(build).start().and_then(|mut playback| {
                let observed = Observation::of(&mut playback, wanted)?;
                Ok((playback, observed))
            });
            started.map_err(|error| SearchError::BuildStopped(build, error))
        };
        let (mut first, mut first_start) = start(Build::First, wanted)?;
        let (mut second, second_start) = start(Build::Second, first_start.parts())?;
        let compared = second_start.parts();
        if !compared.checksum && !compared.state {
            return Err(if wanted.state { SearchError::NothingInCommon } else { SearchError::AllIgnored });
        }
        first_start.checksum.take_if(|_| !compared.checksum);
        first_start.state.take_if(|_| !compared.state);
        let mut pass = Pass {
            findings: Findings::new(self.trace, runner.comparison(), self.older),
            compared,
            input_maps: [&first, &second].map(|playback| playback.input_map().clone()),
            stopped: None,
        };
        if pass.findings.compare(None, [first_start, second_start]) {
            let hashes_whole_state = |playback: &mut Playback<_>, build| {
                let answer = playback.running().game().hashes_whole_state();
                answer.map_err(|error| SearchError::BuildStopped(build, error))
            };
            if states == States::UnlessHashed
                && compared.checksum
                && self.older.is_none()
                && pass.findings.sightings().next().is_none()
                && hashes_whole_state(&mut first, Build::First)?
                && hashes_whole_state(&mut second, Build::Second)?
            {
                pass.compared = Wanted { checksum: true, state: false, whole_hash: true };
            }
            let runs =
                [first, second].map(|playback| ObservedRun::new(playback, pass.compared, end, singly_from));
            self.compare_ticks(runs, end, &mut pass)?;
        }
        Ok(pass)
    }

    /// The second build runs on a thread of its own, a batch ahead at most.
    fn compare_ticks(
        self,
        [mut first, mut second]: [ObservedRun<'a>; 2],
        end: Tick,
        pass: &mut Pass<'a>,
    ) -> Result<(), SearchError> {
        let ticks = self.trace.ticks().start..end;
        std::thread::scope(|scope| {
            let (sender, received) = mpsc::sync_channel(0);
            scope.spawn(move || second.try_for_each(|batch| sender.send(batch).ok()));
            let mut received = received.into_iter();
            let batches: [&mut dyn Iterator<Item = _>; 2] = [&mut first, &mut received];
            let mut waiting: [std::vec::IntoIter<Observation>; 2] = Default::default();
            for tick in Tick::each(ticks.clone()) {
                if (tick - ticks.start).is_multiple_of(REPORT_EVERY) {
                    self.watcher.report(Progress::through("comparing both builds", &ticks, tick))?;
                }
                for build in Build::BOTH {
                    if waiting[build.index()].len() > 0 {
                        continue;
                    }
                    let ended = || Err(GameError::Failed("its run ended early".into()));
                    match batches[build.index()].next().unwrap_or_else(ended) {
                        Ok(batch) => waiting[build.index()] = batch.into_iter(),
                        Err(error) => {
                            pass.stopped = Some((tick, build, error));
                            return Ok(());
                        }
                    }
                }
                let observed = waiting.each_mut().map(|batch| batch.next().unwrap_or_default());
                if !pass.findings.compare(Some(tick), observed) {
                    break;
                }
            }
            Ok(())
        })
    }

    /// The desync that a pass shows, with the cause that it has if each build agrees with itself.
    pub(super) fn desync(self, pass: &Pass<'_>) -> Option<Desync> {
        let findings = &pass.findings;
        let builds = [findings.expected(), findings.expected().other()];
        let explanation = match self.older {
            Some(_) => {
                let [expected, actual] = builds.map(|build| self.builds.get(build).identity().build.clone());
                Explanation::BuildChanged { expected, actual }
            }
            None if pass.compared.state && findings.states_part.is_none() => Explanation::ChecksumAlone,
            None => Explanation::PlatformMatters,
        };
        let sides = builds.map(RunKind::Build);
        let mut desync = match self.first_sighting(findings)?.after {
            Some(tick) => Desync::new(tick, explanation, sides),
            None => Desync::at_start(self.trace, explanation, sides),
        };
        desync.last_good = desync.last_good.filter(|good| self.trace.ticks().contains(good));
        if let Some((sighting, fields)) = &findings.states_part {
            desync.fields = fields.clone();
            desync.fields_tick = sighting.after;
            desync.measure = Measure::States { from: self.trace.ticks().start };
        }
        Some(desync)
    }

    /// The moment that a verdict names. Checksums of two versions that differ from the very start are
    /// worked out in two ways, so the states say where the matches part.
    pub(super) fn first_sighting<'f>(self, findings: &'f Findings<'_>) -> Option<&'f Sighting> {
        let first = findings.sightings().next()?;
        if self.older.is_some() && first.after.is_none() { findings.sightings().last() } else { Some(first) }
    }
}
