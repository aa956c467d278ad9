//! Playing one stretch, checking it, and noting what was new in it.

use std::collections::BTreeSet;

use fastrand::Rng;
use netinput_formats::Value;
use netinput_formats::state::Comparison;
use netinput_formats::trace::Header;
use netinput_runner::game::{GameError, GameSource};

use super::archive::Archive;
use super::cells::{CellFinder, CellId};
use super::fields::Fields;
use super::hashing::{ByHash, mix};
use super::instance::{Instance, Readings};
use super::inventor::Inventor;
use super::leaves::{self, Leaf};
use super::moves::Move;
use super::nan;
use super::tree::{NodeId, ROOT, Signature, Tree};
use crate::desync::DEFAULT_DISTANCE;

/// How far a stretch is rolled back after each tick. Each takes one of these, and the short ones are cheap.
const DISTANCES: [usize; 12] = [1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, DEFAULT_DISTANCE as usize];
/// No state is kept that is further than this from a given trace: ten minutes at 60 Hz.
const MOST_INVENTED_TICKS: u64 = 36_000;
/// The name of the leaf that holds the tick, so that a match gets longer even where its state stands still.
const CLOCK: u64 = 0x636c_6f63_6b5f_7469;

/// What is known of one match. Workers read it during a round, and it changes only between rounds.
pub(super) struct Knowledge<'a> {
    pub game: &'a dyn GameSource,
    pub second: Option<&'a dyn GameSource>,
    pub header: Header,
    pub inventor: Inventor,
    pub tree: Tree,
    pub archive: Archive,
    pub fields: Fields,
    pub has_probes: bool,
    /// The fields in which NaN is no fault, as far as they have been looked for.
    pub excused: BTreeSet<String>,
}

/// One stretch to play.
pub(super) struct Task<'a> {
    pub node: NodeId,
    /// A part of a given trace. Without one, the play is invented.
    pub given: Option<&'a [Move]>,
    /// Whether the node was chosen for an exact value that it has.
    pub has_rare_value: bool,
    pub seed: u64,
}

/// What came of a stretch.
#[derive(Default)]
pub(super) struct Report {
    pub moves: Vec<Move>,
    pub finds: Vec<Find>,
    pub fields: Fields,
    pub had_probes: bool,
    /// Whether the checksum or the state was ever other than at the start of the stretch.
    pub saw_change: bool,
    pub suspicion: Option<Suspicion>,
}

/// A state that may be worth keeping.
pub(super) struct Find {
    /// How many of the stretch's moves lead to it.
    pub moves: usize,
    pub signature: Signature,
    pub cells: Vec<CellId>,
}

/// Something that looked wrong to a worker. It counts only once a fresh run shows it too.
#[derive(Clone, Debug)]
pub(super) enum Suspicion {
    /// A copy of the game panicked, crashed or hung.
    Stopped(GameError),
    /// A kept state came out differently when it was reached again.
    StartDiffers,
    /// The stretch came out differently when it was run again with rollbacks of this distance.
    RerunDiffers(usize),
    BuildsDiffer,
    /// These fields are NaN after the last move.
    Nan(BTreeSet<String>),
}

/// The copies of the game that one job plays on. They start when they are first needed.
#[derive(Default)]
pub(super) struct Worker {
    first: Option<Instance>,
    second: Option<Instance>,
}

impl Worker {
    pub fn with(first: Instance) -> Self {
        Self { first: Some(first), second: None }
    }

    pub fn run(&mut self, known: &Knowledge<'_>, task: &Task<'_>) -> Report {
        let mut report = Report { moves: task.given.unwrap_or_default().to_vec(), ..Report::default() };
        report.suspicion = match self.play(known, task, &mut report) {
            Ok(suspicion) => suspicion,
            Err(error) => Some(Suspicion::Stopped(error)),
        };
        if report.suspicion.as_ref().is_some_and(|suspicion| !matches!(suspicion, Suspicion::Nan(_))) {
            // Whatever went wrong may have left something behind that no load takes away.
            *self = Self::default();
        }
        report
    }

    fn play(
        &mut self,
        known: &Knowledge<'_>,
        task: &Task<'_>,
        report: &mut Report,
    ) -> Result<Option<Suspicion>, GameError> {
        let mut rng = Rng::with_seed(task.seed);
        let mut first = known.reach(task.node, self.first.take(), known.game)?;
        if task.given.is_none() {
            let habit = known.tree.nodes[task.node].moves.last().and_then(|last| last.habit);
            report.moves = known.inventor.stretch(&first.running, habit, task.has_rare_value, &mut rng);
        }
        // A process is waited for on each tick whose probes are wanted.
        let with_probes = task.node == ROOT || rng.u8(..if known.has_probes { 2 } else { 16 }) == 0;
        let distance = DISTANCES[rng.usize(..DISTANCES.len())];
        let mut plain = Readings::default();
        first.play(&report.moves, with_probes, &mut plain)?;
        first.collect(&mut plain)?;

        let mut first = known.reach(task.node, Some(first), known.game)?;
        let mut again = Readings::default();
        let rerun_ticks = first.play_rolling_back(&report.moves, distance, &mut again)?;
        first.collect(&mut again)?;
        self.first = Some(first);

        let ticks = report.moves.iter().map(|played| played.ticks.end - played.ticks.start).sum::<u64>();
        if plain.checksums.len() as u64 != ticks + 1 || again.checksums.len() != rerun_ticks.len() {
            return Err(GameError::Failed("the game gave too few checksums".into()));
        }
        let start = known.signature(&plain, 0, 0);
        if task.node != ROOT && start != known.tree.nodes[task.node].signature {
            return Ok(Some(Suspicion::StartDiffers));
        }
        if !known.rerun_agrees(&plain, &again, &rerun_ticks) {
            return Ok(Some(Suspicion::RerunDiffers(distance)));
        }
        if let Some(game) = known.second {
            let mut second = known.reach(task.node, self.second.take(), game)?;
            let mut theirs = Readings::default();
            second.play(&report.moves, false, &mut theirs)?;
            second.collect(&mut theirs)?;
            self.second = Some(second);
            if !known.builds_agree(game, &plain, &theirs) {
                return Ok(Some(Suspicion::BuildsDiffer));
            }
        }
        report.saw_change = plain.checksums.iter().any(|checksum| *checksum != plain.checksums[0])
            || plain.states.first() != plain.states.last();
        report.had_probes = plain.probes.iter().any(|probes| !probes.is_empty());
        Ok(known.look_for_news(task, &plain, report))
    }
}

impl Knowledge<'_> {
    /// A copy of a game at a node. It is started if there is none yet.
    fn reach(
        &self,
        node: NodeId,
        copy: Option<Instance>,
        game: &dyn GameSource,
    ) -> Result<Instance, GameError> {
        copy.map_or_else(|| Instance::open(game, &self.header), Ok)?.at(&self.tree, node, &self.header)
    }

    fn comparison(&self) -> Comparison<'_> {
        Comparison::ignoring(self.game.ignored()).with_unsigned_zeros(self.header.game.hashed_states)
    }

    /// False where they are hashes of whole states, and so cover parts that are ignored.
    fn checksums_count(&self) -> bool {
        !self.header.game.hashed_states || self.game.ignored().is_empty()
    }

    /// The match after some of a stretch's moves, which have this many ticks.
    fn signature(&self, readings: &Readings, moves: usize, ticks: usize) -> Signature {
        Signature {
            checksum: if self.checksums_count() { readings.checksums[ticks] } else { Default::default() },
            state: readings.states.get(moves).map_or(0, |state| self.comparison().fingerprint(state)),
        }
    }

    fn rerun_agrees(&self, plain: &Readings, again: &Readings, rerun_ticks: &[usize]) -> bool {
        let expected = rerun_ticks.iter().map(|&ticks| &plain.checksums[ticks]);
        let ends =
            [plain.states.first().zip(again.states.first()), plain.states.last().zip(again.states.last())];
        (!self.checksums_count() || expected.eq(&again.checksums))
            && ends.into_iter().flatten().all(|(expected, actual)| self.comparison().agree(expected, actual))
    }

    /// Of two versions, the first may have more fields, and may work its checksums out in another way.
    fn builds_agree(&self, second: &dyn GameSource, ours: &Readings, theirs: &Readings) -> bool {
        let is_one_version = second.identity().build == self.game.identity().build;
        let comparison = self.comparison();
        let states_agree = ours.states.iter().zip(&theirs.states).all(|(ours, theirs)| {
            comparison.agree(theirs, ours)
                || !is_one_version
                    && comparison.differences_with_additions(theirs, ours, &|_| false).is_empty()
        });
        let hash_alike = is_one_version
            || ours.checksums.first() == theirs.checksums.first()
            || ours.states.is_empty()
            || theirs.states.is_empty();
        states_agree && (!hash_alike || !self.checksums_count() || ours.checksums == theirs.checksums)
    }

    /// Goes through a stretch's states, for those to keep and for NaN.
    fn look_for_news(&self, task: &Task<'_>, plain: &Readings, report: &mut Report) -> Option<Suspicion> {
        let from = &self.tree.nodes[task.node];
        let ignored = self.game.ignored();
        let leaves_after = |moves: usize, tick: u64| {
            let mut leaves = vec![Leaf::count(CLOCK, tick)];
            match plain.states.get(moves) {
                Some(state) if ignored.is_empty() => leaves::add_state(state, &mut leaves),
                Some(state) => {
                    leaves::add_state(&leaves::without_ignored(state, &self.comparison()), &mut leaves)
                }
                None => {}
            }
            moves
                .checked_sub(1)
                .into_iter()
                .for_each(|last| leaves::add_probes(&plain.probes[last], &mut leaves));
            leaves
        };
        let mut finder = CellFinder::new(&self.fields, leaves_after(0, from.next_tick.0));
        let mut claimed: ByHash<()> = ByHash::default();
        for (moves, played) in (1..).zip(&report.moves) {
            let end = played.ticks.end;
            let ticks = end - from.next_tick;
            let is_near = task.given.is_some() || from.invented_ticks + ticks <= MOST_INVENTED_TICKS;
            let mut cells = Vec::new();
            let turned_nan = finder.advance(leaves_after(moves, end.0), end - played.ticks.start, |id| {
                if self.archive.enter(id, end)
                    && is_near
                    && claimed.insert(mix(id.map, id.cell), ()).is_none()
                {
                    cells.push(id);
                }
            });
            if turned_nan && task.given.is_none() {
                let names = nan::fields(plain.states.get(moves).unwrap_or(&Value::Null), ignored);
                let blamed: BTreeSet<String> =
                    names.into_keys().filter(|name| !self.excused.contains(name)).collect();
                if !blamed.is_empty() {
                    report.moves.truncate(moves);
                    return Some(Suspicion::Nan(blamed));
                }
            }
            // The rest of a given trace goes on from the end of this part.
            if !cells.is_empty() || task.given.is_some() && moves == report.moves.len() {
                report.finds.push(Find {
                    moves,
                    signature: self.signature(plain, moves, ticks as usize),
                    cells,
                });
            }
        }
        report.fields = finder.seen;
        None
    }
}
