//! A game in the game language, behind the [`Game`] boundary.

use std::sync::Arc;

use netinput_formats::game::{Interface, Shape, StatePart, SystemRun, Viewer};
use netinput_formats::input::{Command, Frame, Word};
use netinput_formats::trace::{GameIdentity, Header};
use netinput_formats::{Checksum, TickRate, Value, limits};
use netinput_lang::{Fault, Program, Projection, Snapshot, World};

use super::allowance::{Allowance, Meter, Work};
use super::{
    Author, Declared, Game, GameError, GameSource, LoadError, Playable, Sampled, Sandbox, SaveId, SharedGame,
};

pub(super) fn compile(identity: GameIdentity, author: Author) -> Result<SharedGame, LoadError> {
    if author == Author::Stranger {
        Allowance::check_source(&identity.source)
            .map_err(|plain| LoadError::Errors { colored: plain.clone(), plain })?;
    }
    let mut allowance = None;
    // A header that names no version is in the first.
    let compiled = netinput_lang::compile_if(&identity.source, identity.language.max(1), |size| {
        allowance = (author == Author::Stranger).then(|| Allowance::for_game(size)).transpose()?;
        Ok(())
    });
    let program = compiled
        .map_err(|errors| LoadError::Errors { plain: errors.to_string(), colored: errors.colored() })?;
    Ok(Arc::new(DeclaredSource { identity, program, allowance }))
}

struct DeclaredSource {
    identity: GameIdentity,
    program: Program,
    /// None for the user's own game.
    allowance: Option<Arc<Allowance>>,
}

impl GameSource for DeclaredSource {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        let mut world = World::new(&self.program).map_err(failed)?;
        Ok(Box::new(DeclaredGame {
            meter: self.allowance.as_ref().map(|allowance| Meter::new(allowance, &mut world)),
            world,
            saves: Vec::new(),
            saves_bytes: 0,
            projection: None,
        }))
    }

    fn sandbox(&self) -> Option<Sandbox> {
        Some(Sandbox { memory_limit: self.allowance.as_ref().map(|_| limits::scaled(limits::COPY_BYTES)) })
    }

    fn tick_rate(&self) -> Option<TickRate> {
        self.program.tick_rate()
    }

    fn max_players(&self) -> Option<usize> {
        self.program.max_players()
    }

    fn warnings(&self) -> Vec<String> {
        self.program.warnings().iter().map(ToString::to_string).collect()
    }
}

fn failed(fault: Fault) -> GameError {
    GameError::Failed(fault.to_string())
}

/// The `seed` in a match's set-up, or 0 if it has none that is a whole number.
fn seed(setup: &Value) -> u32 {
    match setup.get("seed") {
        Some(&Value::Int(seed)) => seed as u32,
        _ => 0,
    }
}

struct DeclaredGame {
    world: World,
    saves: Vec<Option<Snapshot>>,
    saves_bytes: usize,
    projection: Option<Projection>,
    meter: Option<Meter>,
}

impl DeclaredGame {
    /// The user's own game has no meter, and must not pay for a call on each tick.
    #[inline(always)]
    fn charge(&mut self, work: Work) -> Result<(), GameError> {
        let Some(meter) = &mut self.meter else { return Ok(()) };
        meter.charge(&mut self.world, work, self.saves_bytes)
    }

    fn charge_state(&mut self) -> Result<(), GameError> {
        self.meter.as_mut().map_or(Ok(()), |meter| meter.charge_state(&self.world))
    }
}

impl Game for DeclaredGame {
    fn interface(&self) -> &Interface {
        self.world.program().interface()
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        self.saves.clear();
        self.saves_bytes = 0;
        self.world.set_seed(seed(&header.start.setup));
        match &header.start.resume {
            Some(resume) => self.world.resume(header.tick_rate, &resume.game).map_err(failed),
            None => self.world.start(header.tick_rate).map_err(failed),
        }?;
        self.charge(Work::Other)
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        self.world.step(frame).map_err(failed)?;
        self.charge(Work::Tick)
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        if self.saves.len() <= id.index() {
            self.saves.resize(id.index() + 1, None);
        }
        self.saves_bytes -= self.saved_bytes(id).unwrap_or(0);
        let snapshot = self.saves[id.index()].get_or_insert_default();
        self.world.save(snapshot);
        self.saves_bytes += snapshot.bytes();
        if self.meter.is_none() && self.saves_bytes > limits::SAVED_BYTES {
            let limit = limits::SAVED_BYTES >> 20;
            return Err(GameError::Failed(format!("the saved states are over the limit of {limit} MiB")));
        }
        self.charge(Work::Other)
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        match self.saves.get(id.index()) {
            Some(Some(snapshot)) => self.world.load(snapshot).map_err(failed),
            _ => Err(GameError::Failed("a state was loaded that had not been saved".into())),
        }?;
        self.charge(Work::Other)
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        out.push(self.world.checksum());
        self.charge(Work::Other)
    }

    fn hashes_whole_state(&mut self) -> Result<bool, GameError> {
        Ok(true)
    }

    fn state(&mut self) -> Result<Value, GameError> {
        self.charge_state()?;
        Ok(self.world.state())
    }

    fn forget(&mut self, id: SaveId) {
        self.saves_bytes -= self.saved_bytes(id).unwrap_or(0);
        self.saves.get_mut(id.index()).map(Option::take);
    }

    fn saved_bytes(&self, id: SaveId) -> Option<usize> {
        self.saves.get(id.index())?.as_ref().map(Snapshot::bytes)
    }

    fn export(&mut self) -> Result<Value, GameError> {
        self.charge_state()?;
        Ok(self.world.export())
    }

    fn sanitize(&mut self, input: &mut [Word]) -> Result<(), GameError> {
        self.world.sanitize(input).map_err(failed)?;
        self.charge(Work::Tick)
    }

    fn declared(&mut self) -> Option<&mut dyn Declared> {
        Some(self)
    }
}

impl Playable for DeclaredGame {
    fn sample(
        &mut self,
        sampled: &Sampled<'_>,
        input: &mut [Word],
        commands: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        let Sampled { tick, player, devices } = *sampled;
        let send = |name: &str, value| commands.push(Command { tick, player, name: name.into(), value });
        self.world.sample(player, devices, input, send).map_err(failed)?;
        self.charge(Work::Tick)
    }

    fn sample_is_repeatable(&self) -> bool {
        self.world.program().sample_is_repeatable()
    }

    fn settings(&mut self) -> Value {
        self.world.settings()
    }

    fn set_setting(&mut self, path: &str, value: &Value) -> Result<(), GameError> {
        self.world.set_setting(path, value).map_err(failed)
    }

    fn draw(&mut self, viewer: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        self.world.draw(viewer, shapes).map_err(failed)?;
        self.charge(Work::Other)
    }
}

impl Declared for DeclaredGame {
    fn expect_ticks(&mut self, ticks: u64) {
        self.meter.iter_mut().for_each(|meter| meter.begin(ticks));
    }

    fn outline(&self) -> Vec<StatePart> {
        self.world.outline()
    }

    fn checksum_as(&mut self, other: &[StatePart]) -> Option<Checksum> {
        let projection = self.projection.get_or_insert_with(|| self.world.projection(other));
        self.world.checksum_as(projection)
    }

    fn step_by_system(&mut self, frame: &Frame<'_>) -> Result<Vec<SystemRun>, GameError> {
        self.charge_state()?;
        let runs = self.world.step_by_system(frame).map_err(failed)?;
        self.charge(Work::Tick)?;
        Ok(runs)
    }
}
