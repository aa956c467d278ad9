//! A sync test of a Rust game, seven ticks deep, checking every tick that is run again.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::ensure;
use ggrs::{GgrsRequest, SessionBuilder};
use netinput_analysis::desync::synctest;
use netinput_formats::Value;
use netinput_formats::trace::Trace;
use netinput_replay::{RustGame, Saves, Turn};
use netinput_runner::game::rust::source;
use netinput_runner::progress::UNWATCHED;

use crate::measure::{Row, Unit, best_of};
use crate::workload::{Input, Scale, Workload, World};

const DISTANCE: usize = 7;
const RUNS: usize = 5;

/// The last checksum that netinput asked for, to hold against the other two runs'.
static LAST_CHECKSUM: AtomicU64 = AtomicU64::new(0);

#[derive(serde::Serialize)]
pub struct Replayed {
    world: World,
    players: usize,
    #[serde(skip)]
    bytes: RefCell<Vec<u8>>,
}

impl RustGame for Replayed {
    const NAME: &str = "bodies";
    type Input = Input;
    type Setup = (usize, usize);

    fn start((players, bodies): Self::Setup) -> Self {
        Self { world: World::new(bodies), players, bytes: RefCell::default() }
    }

    fn step(&mut self, turn: &Turn<'_, Input>) {
        self.world.step(turn.inputs(self.players).iter().copied());
    }

    fn saves() -> Saves<Self> {
        Saves::with(|game: &Self| game.world.clone(), |game, saved| game.world.clone_from(saved))
    }

    fn checksum(&self) -> Option<u128> {
        let checksum = self.world.checksum(&mut self.bytes.borrow_mut());
        LAST_CHECKSUM.store(checksum, Ordering::Relaxed);
        Some(checksum.into())
    }
}

/// The workload's trace, with the set-up that [`Replayed`] starts from.
pub fn with_setup(workload: &Workload) -> Trace {
    let mut trace = workload.trace();
    trace.header.start.setup =
        Value::List([workload.players, workload.bodies].map(|n| (n as u64).into()).into());
    trace
}

struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = World;
    type Address = ();
}

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (workload, targets) in
        [(Workload::duel(scale), [Some(0.25), None]), (Workload::party(scale), [Some(0.5), Some(1.1)])]
    {
        let trace = with_setup(&workload);
        let game = source::<Replayed>();
        let (ours, hunt) = best_of(RUNS, || Ok(synctest(&trace, &*game, DISTANCE as u32, UNWATCHED)?))?;
        ensure!(hunt.verdict.is_ok(), "{}", hunt.verdict);
        let peers = [
            ("GGRS", best_of(RUNS, || by_ggrs(&workload))?),
            ("The game's own work", best_of(RUNS, || Ok(by_hand(&workload)))?),
        ];
        for ((beside, (theirs, world)), target) in peers.into_iter().zip(targets) {
            let reached = world.checksum(&mut Vec::new());
            ensure!(reached == LAST_CHECKSUM.load(Ordering::Relaxed), "{beside} ended in another state");
            let what = format!("Sync test, {}", workload.name);
            rows.push(Row { what, unit: Unit::Seconds, ours, beside, theirs, target });
        }
    }
    Ok(rows)
}

fn by_ggrs(workload: &Workload) -> anyhow::Result<World> {
    let builder = SessionBuilder::<Config>::new().with_num_players(workload.players)?;
    let mut session = builder.with_check_distance(DISTANCE).start_synctest_session()?;
    let mut world = World::new(workload.bodies);
    let mut bytes = Vec::new();
    for inputs in workload.ticks() {
        inputs.iter().enumerate().try_for_each(|(player, &input)| session.add_local_input(player, input))?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(world.clone()), Some(world.checksum(&mut bytes).into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    cell.data().iter().for_each(|saved| world.clone_from(saved))
                }
                GgrsRequest::AdvanceFrame { inputs } => world.step(inputs.iter().map(|input| input.0)),
            }
        }
    }
    Ok(world)
}

/// What GGRS asks of the game, with no library and no allocation: on each tick a load, eight steps,
/// and seven saves with their checksums.
fn by_hand(workload: &Workload) -> World {
    let mut world = World::new(workload.bodies);
    let mut bytes = Vec::new();
    let mut saved = vec![world.clone(); DISTANCE + 1];
    for newest in 0..workload.ticks().len() {
        let oldest = newest.saturating_sub(DISTANCE);
        world.clone_from(&saved[oldest % (DISTANCE + 1)]);
        for (tick, inputs) in (oldest..=newest).zip(workload.ticks().skip(oldest)) {
            if tick > oldest {
                saved[tick % (DISTANCE + 1)].clone_from(&world);
                black_box(world.checksum(&mut bytes));
            }
            world.step(inputs.iter().copied());
        }
    }
    world
}
