//! Checks that a game runs the same ticks the same way, whatever came before them.

use netinput_formats::state::Comparison;
use netinput_formats::trace::{Start, Trace};
use netinput_formats::{Checksum, Tick, Value};

use super::outcome::{Checked, Shortfall};
use super::subject::{NO_PROBES, Subject, step_with_probes};
use crate::game::{GameError, SaveId};
use crate::process::hello::Ability;
use crate::{IgnoredPaths, Playback};

/// How many ticks of a log are used. `synctest` goes through all of them.
const TICKS: u64 = 240;
const SHOWN_FIELDS: usize = 3;

/// One part of a check of saves.
#[derive(Clone, Copy)]
enum Action {
    /// Runs to the end of this quarter of the ticks, and compares each with the straight run's.
    RunTo(u64),
    Save(u32),
    Load(u32),
    Forget(u32),
}

use Action::{Forget, Load, RunTo, Save};

/// Each is a name, what is done, and what usually makes it fail. The rest build on the first.
const SAVE_CHECKS: [(&str, &[Action], &str); 5] = [
    (
        "save and load",
        &[RunTo(1), Save(0), RunTo(3), Load(0), RunTo(4)],
        "A save must be a copy of all that a tick reads, which later ticks leave alone.",
    ),
    (
        "loading a save twice",
        &[RunTo(1), Save(0), RunTo(2), Load(0), RunTo(3), Load(0), RunTo(4)],
        "A load must copy from the save, and keep it.",
    ),
    (
        "loading in any order",
        &[RunTo(1), Save(0), RunTo(2), Save(1), RunTo(4), Load(0), Load(1), RunTo(3), Load(0), RunTo(2)],
        "Keep each save under its number until it is forgotten.",
    ),
    (
        "saving under a used number",
        &[RunTo(1), Save(0), RunTo(2), Save(0), RunTo(3), Load(0), RunTo(4)],
        "A save replaces any other of its number.",
    ),
    (
        "forgetting a save",
        &[RunTo(1), Save(0), RunTo(2), Save(1), RunTo(3), Forget(0), Load(1), RunTo(4)],
        "`forget` drops the one save that it names.",
    ),
];

/// What a game shows after a tick.
struct Shown {
    checksum: Option<Checksum>,
    state: Option<Value>,
}

/// A game, a trace, and what a straight run of its first ticks showed.
struct Reference<'a> {
    subject: &'a Subject<'a>,
    trace: &'a Trace,
    comparison: Comparison<'a>,
    shown: Vec<Shown>,
}

pub(super) fn check(
    subject: &Subject<'_>,
    trace: &Trace,
    ignored: &IgnoredPaths,
    tell: &mut dyn FnMut(&str, &Checked),
) {
    if !trace.body.checksums.is_empty() {
        tell("the log's checksums", &replay(subject, trace));
    }
    let reference = Reference::new(subject, trace, ignored);
    let repeated = reference.as_ref().map_err(Clone::clone).and_then(Reference::repeat);
    tell("a second process", &repeated);
    let (Ok(reference), Ok(())) = (reference, repeated) else {
        return tell("saves and loads", &Err(Shortfall::skipped("they need a run to compare with")));
    };
    for (index, (name, actions, advice)) in SAVE_CHECKS.into_iter().enumerate() {
        let checked = reference.save_and_load(actions).map_err(|shortfall| shortfall.advising(advice));
        tell(name, &checked);
        if index == 0 && checked.is_err() {
            break;
        }
    }
    tell("asking for probes", &reference.ask_for_probes());
    tell("a second match", &reference.restart());
    tell("export and resume", &reference.resume());
}

fn replay(subject: &Subject<'_>, trace: &Trace) -> Checked {
    match trace.header.game.hashed_states {
        true => subject.needs(Ability::State, "this log cannot be verified")?,
        false => subject.needs(Ability::Checksum, "this log cannot be verified")?,
    }
    match subject.play(trace)?.compare()?.first_bad {
        None => Ok(()),
        Some(tick) => Err(Shortfall::failed(format_args!("the replay differs from the log on tick {tick}"))
            .advising("Run the log with --headless for the cause.")),
    }
}

impl<'a> Reference<'a> {
    fn new(subject: &'a Subject<'a>, trace: &'a Trace, ignored: &'a IgnoredPaths) -> Result<Self, Shortfall> {
        let mut reference =
            Self { subject, trace, comparison: Comparison::ignoring(ignored), shown: Vec::new() };
        if !reference.gives_checksums() {
            subject.needs(Ability::State, "no two runs can be compared")?;
        }
        let mut playback = subject.play(trace)?;
        for _ in 0..trace.body.tick_count().min(TICKS) {
            playback.step()?;
            let shown = reference.show(&mut playback)?;
            reference.shown.push(shown);
        }
        let after = |quarter| reference.shown.get(reference.ticks_in(quarter).checked_sub(1)? as usize);
        let changes = |quarter| {
            let ends = after(quarter).zip(after(quarter + 1));
            ends.is_some_and(|(earlier, later)| reference.compare(Tick(0), earlier, later).is_err())
        };
        if !(1..4).all(changes) {
            return Err(Shortfall::skipped(
                "too little changes at the start of this log for a fault to show",
            ));
        }
        Ok(reference)
    }

    fn gives_checksums(&self) -> bool {
        self.subject.hello.can(Ability::Checksum) && !self.trace.header.game.hashed_states
    }

    fn ticks_in(&self, quarters: u64) -> u64 {
        self.shown.len() as u64 * quarters / 4
    }

    fn show(&self, playback: &mut Playback<&Trace>) -> Result<Shown, GameError> {
        let running = playback.running();
        let checksum = self.gives_checksums().then(|| running.checksum()).transpose()?;
        let state = match self.subject.hello.can(Ability::State).then(|| running.game().state()) {
            Some(Err(GameError::Unsupported(_))) if self.subject.hello.is_native() => None,
            state => state.transpose()?,
        };
        Ok(Shown { checksum, state })
    }

    fn run_to(&self, quarter: u64, playback: &mut Playback<&Trace>) -> Checked {
        let first = self.trace.header.start.first_tick;
        for tick in Tick::each(playback.next_tick()..first + self.ticks_in(quarter)) {
            playback.step()?;
            let actual = self.show(playback)?;
            self.compare(tick, &self.shown[(tick.0 - first.0) as usize], &actual)?;
        }
        Ok(())
    }

    fn compare(&self, tick: Tick, expected: &Shown, actual: &Shown) -> Checked {
        let states = expected.state.as_ref().zip(actual.state.as_ref());
        let fields = states.map(|(expected, actual)| self.comparison.differences(expected, actual));
        let fields: Vec<_> =
            fields.iter().flatten().take(SHOWN_FIELDS).map(|field| format!("\n  {field}")).collect();
        if fields.is_empty() && expected.checksum == actual.checksum {
            return Ok(());
        }
        let what = if fields.is_empty() { "the checksum" } else { "the state" };
        Err(Shortfall::failed(format_args!(
            "on tick {tick}, {what} is not that of a straight run{}",
            fields.concat()
        )))
    }

    fn repeat(&self) -> Checked {
        self.run_to(4, &mut self.subject.play(self.trace)?).map_err(|shortfall| {
            shortfall.advising("The game reads more than its set-up and inputs. Leave out a part that may differ with --ignore.")
        })
    }

    fn save_and_load(&self, actions: &[Action]) -> Checked {
        self.subject
            .needs(Ability::Save, "`synctest` and `sweep` cannot run, and no rollback can be replayed")?;
        let mut playback = self.subject.play(self.trace)?;
        for &action in actions {
            match action {
                RunTo(quarter) => self.run_to(quarter, &mut playback)?,
                Save(number) => self.subject.unless_lacking(playback.running().save(SaveId(number)))?,
                Load(number) => playback.load(SaveId(number))?,
                Forget(number) => playback.running().forget(SaveId(number)),
            }
        }
        Ok(())
    }

    fn ask_for_probes(&self) -> Checked {
        self.subject.needs(Ability::Probes, NO_PROBES)?;
        let mut playback = self.subject.play(self.trace)?;
        let mut has_probes = false;
        for expected in &self.shown {
            let tick = playback.next_tick();
            has_probes |= !step_with_probes(&mut playback)?.is_empty();
            self.compare(tick, expected, &self.show(&mut playback)?)
                .map_err(|shortfall| shortfall.advising("A probe must not change the match."))?;
        }
        has_probes.then_some(()).ok_or_else(|| Shortfall::skipped("the game called no probe on these ticks"))
    }

    fn restart(&self) -> Checked {
        if !self.subject.hello.reusable {
            return Err(Shortfall::skipped(
                "its hello does not say `reusable`, so each match starts a process",
            ));
        }
        let mut first = self.subject.play(self.trace)?;
        self.run_to(3, &mut first)?;
        let mut second = Playback::new(first.into_match().into_game(), self.trace)?;
        self.run_to(4, &mut second)
            .map_err(|shortfall| shortfall.advising("`start` must leave nothing of an earlier match."))
    }

    fn resume(&self) -> Checked {
        self.subject.needs(Ability::Resume, "the beginning of a trace cannot be trimmed")?;
        let mut first = self.subject.play(self.trace)?;
        self.run_to(2, &mut first)?;
        let mut rest = self.trace.clone();
        rest.header.start = Start {
            first_tick: first.next_tick(),
            resume: Some(self.subject.unless_lacking(first.running().export())?),
            ..rest.header.start
        };
        self.run_to(4, &mut self.subject.play(&rest)?).map_err(|shortfall| {
            shortfall.advising("An export must hold all that the match needs to carry on.")
        })
    }
}
