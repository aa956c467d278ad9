//! A game whose state is a hash of everything that it has ever been given, in order.

use std::hash::{DefaultHasher, Hash, Hasher};

use netinput_formats::devices::Control;
use netinput_formats::game::{Interface, Shape, Viewer};
use netinput_formats::input::{Command, CommandSchema, Field, Frame, Inputs, Kind, Schema, Word};
use netinput_formats::trace::{GameIdentity, Header};
use netinput_formats::{Checksum, PlayerSet, SlotSet, Value};
use netinput_runner::game::{Game, GameError, GameSource, Playable, Sampled, SaveId};

const SPACE: Control = Control::named("keyboard.space");
const ENTER: Control = Control::named("keyboard.enter");

pub struct Source {
    identity: GameIdentity,
    /// Whether a load leaves `ticks` as it was.
    forgetful: bool,
}

impl Source {
    pub fn sound() -> Self {
        Self { identity: GameIdentity { name: "tally".into(), ..GameIdentity::default() }, forgetful: false }
    }

    pub fn forgetful() -> Self {
        Self { forgetful: true, ..Self::sound() }
    }
}

impl GameSource for Source {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        let input =
            Schema::new(vec![Field::new("jump", Kind::Bool), Field::new("speed", Kind::F32)]).unwrap();
        let fields = Schema::new(vec![Field::new("item", Kind::Int(32))]).unwrap();
        let commands = vec![CommandSchema { name: "Buy".into(), fields }];
        let interface = Interface { input, commands, controls: [SPACE, ENTER].into_iter().collect() };
        Ok(Box::new(Tally { interface, forgetful: self.forgetful, now: State::default(), saves: Vec::new() }))
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    hash: u64,
    ticks: u64,
}

struct Tally {
    interface: Interface,
    forgetful: bool,
    now: State,
    saves: Vec<State>,
}

impl Game for Tally {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&mut self, _: &Header) -> Result<(), GameError> {
        self.now = State::default();
        Ok(())
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        let mut hasher = DefaultHasher::new();
        let slots = || SlotSet { players: frame.players | PlayerSet::first(4), server: true }.iter();
        let bits = |inputs: &Inputs| {
            slots()
                .flat_map(|slot| &inputs[slot])
                .fold(0_u64, |all, word| all.wrapping_mul(1_000_003) ^ word.0)
        };
        (self.now.hash, bits(frame.inputs), bits(frame.previous), frame.players).hash(&mut hasher);
        frame.presence.iter().for_each(|it| (it.player, it.joined).hash(&mut hasher));
        frame.commands.iter().for_each(|it| (it.player, it.value.to_string()).hash(&mut hasher));
        self.now = State { hash: hasher.finish(), ticks: self.now.ticks + 1 };
        Ok(())
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        self.saves.resize(self.saves.len().max(id.index() + 1), State::default());
        self.saves[id.index()] = self.now;
        Ok(())
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let saved = self.saves[id.index()];
        self.now = State { ticks: if self.forgetful { self.now.ticks } else { saved.ticks }, ..saved };
        Ok(())
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        out.push(Checksum(self.now.hash ^ self.now.ticks));
        Ok(())
    }

    fn state(&mut self) -> Result<Value, GameError> {
        Ok(Value::Map(vec![("hash".into(), self.now.hash.into()), ("ticks".into(), self.now.ticks.into())]))
    }

    /// Doubling shows an input that is sanitized twice.
    fn sanitize(&mut self, input: &mut [Word]) -> Result<(), GameError> {
        input[1] = (input[1].f32() * 2.0).into();
        Ok(())
    }
}

impl Playable for Tally {
    fn draw(&mut self, _: &Viewer, shapes: &mut Vec<Shape>) -> Result<(), GameError> {
        shapes.push(Shape::Text {
            text: self.now.hash.to_string(),
            top_left: [0.0; 2],
            height: 1.0,
            color: [1.0; 4],
        });
        Ok(())
    }

    fn sample(
        &mut self,
        sampled: &Sampled<'_>,
        input: &mut [Word],
        sent: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        let &Sampled { tick, player, devices } = sampled;
        input[0] = devices.pressed.contains(SPACE).into();
        let value = Value::Map(vec![("item".into(), Value::Int(tick.0 as i64))]);
        sent.extend(devices.down.contains(ENTER).then(|| Command {
            tick,
            player,
            name: "Buy".into(),
            value,
        }));
        Ok(())
    }
}
