//! The matches that the rows are measured on: duel and party, and crowd in the bundled game.

use fastrand::Rng;
use netinput_formats::input::{Field, Kind, Schema, Word};
use netinput_formats::script::{Script, Step};
use netinput_formats::trace::{Header, Trace, TraceBuilder};
use netinput_formats::{Checksum, PlayerId, TickRate};
use netinput_runner::game::{SharedGame, load_declared};
use netinput_runner::live::play_script;
use serde::{Deserialize, Serialize};

/// The seed and the length of a run's workloads.
#[derive(Clone, Copy)]
pub struct Scale {
    pub seed: u64,
    pub ticks: u64,
}

/// One player's input on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    #[serde(rename = "move")]
    pub walk: Float2,
    pub aim: Float2,
    pub jump: bool,
    pub fire: bool,
    pub slot: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Float2 {
    pub x: f32,
    pub y: f32,
}

/// Five floats that move and bounce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub x: f32,
    pub y: f32,
    pub vx: f32,
    pub vy: f32,
    pub spin: f32,
}

/// The game, written by hand. Each player steers one of the first bodies.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub bodies: Vec<Body>,
}

/// A size of match, and its inputs.
pub struct Workload {
    pub name: &'static str,
    pub players: usize,
    pub bodies: usize,
    /// Each tick's inputs, a player after another.
    pub inputs: Vec<Input>,
}

impl Input {
    pub fn schema() -> Schema {
        let floats = ["move.x", "move.y", "aim.x", "aim.y"].map(|name| Field::new(name, Kind::F32));
        let rest = [("jump", Kind::Bool), ("fire", Kind::Bool), ("slot", Kind::UInt(8))];
        let fields = floats.into_iter().chain(rest.map(|(name, kind)| Field::new(name, kind)));
        Schema::new(fields.collect()).expect("the fields have different names")
    }

    pub fn words(&self) -> [Word; 7] {
        let Self { walk, aim, jump, fire, slot } = *self;
        [
            walk.x.into(),
            walk.y.into(),
            aim.x.into(),
            aim.y.into(),
            jump.into(),
            fire.into(),
            Word(slot.into()),
        ]
    }
}

impl World {
    pub fn new(bodies: usize) -> Self {
        let body = |n: usize| {
            let n = n as f32;
            Body {
                x: n * 7.0 % 190.0 - 95.0,
                y: n * 13.0 % 190.0 - 95.0,
                vx: n % 9.0 * 5.0 - 21.0,
                vy: n % 7.0 * 6.0 - 17.0,
                spin: 0.0,
            }
        };
        Self { bodies: (0..bodies).map(body).collect() }
    }

    pub fn step(&mut self, inputs: impl IntoIterator<Item = Input>) {
        const DT: f32 = 1.0 / 60.0;
        for (body, input) in self.bodies.iter_mut().zip(inputs) {
            body.vx = (body.vx + input.walk.x + input.aim.x * 0.25) * 0.99;
            body.vy = (body.vy + input.walk.y + input.aim.y * 0.25 + f32::from(input.jump)) * 0.99;
            body.spin += f32::from(input.fire) * f32::from(input.slot);
        }
        for body in &mut self.bodies {
            body.x += body.vx * DT;
            body.y += body.vy * DT;
            body.spin += DT;
            if body.x.abs() > 100.0 {
                body.vx = -body.x.signum() * body.vx.abs();
            }
            if body.y.abs() > 100.0 {
                body.vy = -body.y.signum() * body.vy.abs();
            }
        }
    }

    /// A hash of every float's bits, as a game would write by hand.
    pub fn checksum(&self, bytes: &mut Vec<u8>) -> u64 {
        bytes.resize(self.bodies.len() * 20, 0);
        for (bytes, body) in bytes.as_chunks_mut::<20>().0.iter_mut().zip(&self.bodies) {
            bytes.copy_from_slice(
                [body.x, body.y, body.vx, body.vy, body.spin].map(f32::to_le_bytes).as_flattened(),
            );
        }
        xxhash_rust::xxh3::xxh3_64(bytes)
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self { bodies: self.bodies.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.bodies.clone_from(&other.bodies);
    }
}

impl Workload {
    /// Two players with `aim` at rest, and four bodies.
    pub fn duel(scale: Scale) -> Self {
        Self::new("duel", 2, 4, false, scale)
    }

    /// Four players whose sticks turn on half the ticks, and a hundred bodies.
    pub fn party(scale: Scale) -> Self {
        Self::new("party", 4, 100, true, scale)
    }

    pub fn new(name: &'static str, players: usize, bodies: usize, aiming: bool, scale: Scale) -> Self {
        let mut rng = Rng::with_seed(scale.seed);
        let mut held = vec![(Input::default(), 0.0_f32); players];
        let mut inputs = Vec::with_capacity(players * scale.ticks as usize);
        for _ in 0..scale.ticks {
            for (input, angle) in &mut held {
                for (axis, chance) in [(&mut input.walk.x, 0.04), (&mut input.walk.y, 0.03)] {
                    *axis = if rng.f32() < chance { rng.i8(-1..=1).into() } else { *axis };
                }
                for (button, down, up) in [(&mut input.jump, 0.015, 0.15), (&mut input.fire, 0.03, 0.12)] {
                    *button ^= rng.f32() < if *button { up } else { down };
                }
                input.slot = if rng.f32() < 0.002 { rng.u8(..4) } else { input.slot };
                if aiming && rng.bool() {
                    *angle += (rng.f32() - 0.5) * 0.2;
                    let step = |axis: f32| ((axis * 32767.0).round() as i32) as f32 / 32767.0;
                    input.aim = Float2 { x: step(angle.cos()), y: step(angle.sin()) };
                }
                inputs.push(*input);
            }
        }
        Self { name, players, bodies, inputs }
    }

    /// Each tick's inputs.
    pub fn ticks(&self) -> std::slice::ChunksExact<'_, Input> {
        self.inputs.chunks_exact(self.players)
    }

    /// The trace of the hand-written game, with a checksum on every tick.
    pub fn trace(&self) -> Trace {
        let header = Header::new(self.name, TickRate::default(), Input::schema());
        let mut builder = TraceBuilder::new(&header);
        PlayerId::all().take(self.players).for_each(|player| builder.presence(player, true));
        let mut world = World::new(self.bodies);
        let mut bytes = Vec::new();
        for inputs in self.ticks() {
            for (player, input) in PlayerId::all().zip(inputs) {
                builder.input(player.into(), &input.words());
            }
            world.step(inputs.iter().copied());
            builder.checksum(Checksum(world.checksum(&mut bytes)));
            builder.end_tick();
        }
        Trace { header, body: builder.take(), complete: true }
    }
}

/// Bots in the bundled game. Sixteen of them are the crowd workload.
pub fn bots(count: usize, scale: Scale) -> anyhow::Result<(SharedGame, Trace)> {
    let game = load_declared("arena".as_ref())?;
    let players: Vec<_> = PlayerId::all().take(count).collect();
    let steps =
        players.iter().map(|&player| Step::Bot { player, seed: scale.seed * 100 + player.index() as u64 });
    let script = Script {
        tick_rate: Some(TickRate::default()),
        ticks: scale.ticks,
        steps: steps.collect(),
        players,
        setup: Default::default(),
    };
    let trace = play_script(&script, &*game)?.trace;
    Ok((game, trace))
}
