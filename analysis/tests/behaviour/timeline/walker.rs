//! A game whose state can be worked out in the head, and which remembers every input it was given.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use netinput_analysis::desync::{Outcome, verify};
use netinput_analysis::edit::Track;
use netinput_formats::devices::Control;
use netinput_formats::game::Interface;
use netinput_formats::input::{Command, Field, Frame, Kind, Schema, Word};
use netinput_formats::script::Script;
use netinput_formats::trace::{GameIdentity, Header, Trace};
use netinput_formats::{Checksum, PlayerId, Slot, Tick, Value};
use netinput_runner::game::{Game, GameError, GameSource, Playable, Sampled, SaveId};
use netinput_runner::live::play_script;

pub const SAVE_BYTES: usize = 10_000;
const NAMES: [&str; 4] = ["x", "jumps", "memory", "commands"];

/// `x` adds up `move`, which `D` sets to 2 and bounds hold to 1. `jumps` counts `jump.down`.
/// `Sanitize` allows no jump while crouching.
#[derive(Clone)]
pub struct Walker {
    pub jump_key: &'static str,
    pub can_save: bool,
    pub fails_on: Option<Tick>,
    /// A load leaves `memory` as it is.
    pub load_forgets: bool,
    /// Something that no save keeps and no state shows: each load adds 1 to the next tick's `x`.
    pub load_nudges: bool,
    nudge: i64,
    /// Ticks run by all copies.
    pub steps: Arc<AtomicU64>,
    identity: GameIdentity,
    interface: Interface,
    state: [i64; 4],
    saves: HashMap<SaveId, [i64; 4]>,
}

impl Walker {
    pub fn new() -> Self {
        let walk = Field { min: Some((-1).into()), max: Some(1.into()), ..Field::new("move", Kind::Int(8)) };
        let bits = vec![("crouch".into(), 0), ("wave".into(), 1)];
        let fields =
            vec![walk, Field::new("jump", Kind::Bool), Field { bits, ..Field::new("keys", Kind::UInt(8)) }];
        let controls = ["keyboard.space", "keyboard.d", "keyboard.c", "keyboard.j"].map(Control::named);
        Self {
            jump_key: "keyboard.space",
            can_save: true,
            fails_on: None,
            load_forgets: false,
            load_nudges: false,
            nudge: 0,
            steps: Arc::default(),
            identity: GameIdentity { name: "walker".into(), ..GameIdentity::default() },
            interface: Interface {
                input: Schema::new(fields).unwrap(),
                commands: Vec::new(),
                controls: controls.into_iter().collect(),
            },
            state: [0; 4],
            saves: HashMap::new(),
        }
    }

    /// The same game with one more field at the end of its input.
    pub fn with_field(mut self, field: Field) -> Self {
        self.interface.input = Schema::new([self.interface.input.fields(), &[field]].concat()).unwrap();
        self
    }

    /// Plays a script's steps for players 0 and 1, at 100 ticks a second: a tick is 10 ms.
    pub fn play(&self, ticks: u64, steps: &str) -> Trace {
        let script: Script =
            format!("(tick_rate: 100, ticks: {ticks}, players: [0, 1], steps: [{steps}])").parse().unwrap();
        play_script(&script, self).unwrap().trace
    }

    pub fn bots(&self, ticks: u64) -> Trace {
        self.play(ticks, "Bot(player: 0, seed: 1), Bot(player: 1, seed: 2)")
    }

    /// Whether the trace verifies after a trip through its file.
    pub fn verifies(&self, trace: &Trace) -> bool {
        let reopened = Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap();
        matches!(verify(&reopened, self).unwrap().outcome, Outcome::Ok)
    }

    pub fn take_steps(&self) -> u64 {
        self.steps.swap(0, Ordering::Relaxed)
    }
}

/// Script steps for player 0 holding a key between two times.
pub fn hold(key: &str, down_ms: u32, up_ms: u32) -> String {
    let step =
        |ms, value| format!("Device(ms: {ms}, player: 0, control: \"keyboard.{key}\", value: {value}),");
    step(down_ms, 1) + &step(up_ms, 0)
}

pub fn track(trace: &Trace, player: usize, name: &str) -> Track {
    Track::named(trace, PlayerId::new(player).unwrap(), name).unwrap()
}

/// The ticks on which one of player 0's lanes is not 0.
pub fn held(trace: &Trace, name: &str) -> Vec<u64> {
    let track = track(trace, 0, name);
    Tick::each(trace.ticks()).filter(|&tick| track.word(trace, tick).bool()).map(|tick| tick.0).collect()
}

impl GameSource for Walker {
    fn identity(&self) -> &GameIdentity {
        &self.identity
    }

    fn open(&self) -> Result<Box<dyn Game>, GameError> {
        Ok(Box::new(self.clone()))
    }
}

impl Game for Walker {
    fn interface(&self) -> &Interface {
        &self.interface
    }

    fn start(&mut self, header: &Header) -> Result<(), GameError> {
        let resumed = |name| header.start.resume.as_ref()?.game.get(name)?.as_f64();
        self.state = NAMES.map(|name| resumed(name).unwrap_or(0.0) as i64);
        Ok(())
    }

    fn step(&mut self, frame: &Frame<'_>) -> Result<(), GameError> {
        self.steps.fetch_add(1, Ordering::Relaxed);
        let [x, jumps, memory, commands] = &mut self.state;
        for slot in frame.players.iter().map(Slot::from) {
            let input = &frame.inputs[slot];
            *x += input[0].int();
            *jumps += i64::from(frame.down(slot, &self.interface.input.lanes()[1]));
            *memory = (*memory * 31 + input[0].int() + 3 * (input[2].int() & 2)) % 1_000_003;
        }
        *x += std::mem::take(&mut self.nudge);
        *commands += frame.commands.len() as i64;
        match self.fails_on == Some(frame.tick) {
            true => Err(GameError::Failed("out of budget".into())),
            false => Ok(()),
        }
    }

    fn save(&mut self, id: SaveId) -> Result<(), GameError> {
        self.saves.insert(id, self.state);
        self.can_save.then_some(()).ok_or(GameError::Unsupported("save"))
    }

    fn load(&mut self, id: SaveId) -> Result<(), GameError> {
        let memory = self.state[2];
        self.state = self.saves[&id];
        if self.load_forgets {
            self.state[2] = memory;
        }
        self.nudge = self.load_nudges.into();
        Ok(())
    }

    fn forget(&mut self, id: SaveId) {
        self.saves.remove(&id);
    }

    fn saved_bytes(&self, _: SaveId) -> Option<usize> {
        Some(SAVE_BYTES)
    }

    fn checksum(&mut self, out: &mut Vec<Checksum>) -> Result<(), GameError> {
        out.push(Checksum(
            self.state
                .iter()
                .fold(0, |sum: u64, &part| sum.wrapping_mul(1 << 21 | 1).wrapping_add(part as u64)),
        ));
        Ok(())
    }

    fn state(&mut self) -> Result<Value, GameError> {
        Ok(Value::Map(
            NAMES.into_iter().zip(self.state).map(|(name, part)| (name.into(), part.into())).collect(),
        ))
    }

    fn sanitize(&mut self, input: &mut [Word]) -> Result<(), GameError> {
        input[1].0 &= !input[2].0 & 1;
        Ok(())
    }
}

impl Playable for Walker {
    fn sample(
        &mut self,
        sampled: &Sampled<'_>,
        input: &mut [Word],
        _: &mut Vec<Command>,
    ) -> Result<(), GameError> {
        let pressed = |name: &str| u64::from(sampled.devices.pressed.contains(name.parse().unwrap()));
        input[..3].copy_from_slice(
            &[2 * pressed("keyboard.d"), pressed(self.jump_key), pressed("keyboard.c")].map(Word),
        );
        Ok(())
    }
}
