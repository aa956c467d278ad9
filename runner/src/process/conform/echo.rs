//! Matches for the echo game, whose state is what it was last given.

use netinput_formats::Value;
use netinput_formats::log::write_value;
use netinput_formats::trace::Trace;

use crate::import;

/// The name in an echo game's hello.
pub(super) const NAME: &str = "echo";

pub(super) fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

pub(super) fn input(whole: i64, real: f64, flag: bool) -> Value {
    object([("whole", Value::Int(whole)), ("real", Value::F64(real)), ("flag", Value::Bool(flag))])
}

/// A match of two players.
pub(super) struct EchoMatch {
    pub setup: Value,
    pub players: [Value; 2],
    /// Which of the players is the local one.
    pub local_player: Option<usize>,
    /// Both players' inputs on each tick.
    pub inputs: Vec<[Value; 2]>,
    /// The values of the first player's commands on the first tick.
    pub commands: Vec<Value>,
}

impl Default for EchoMatch {
    fn default() -> Self {
        Self {
            setup: Value::Null,
            players: [Value::Int(0), Value::Int(1)],
            local_player: None,
            inputs: vec![[input(1, 0.5, true), input(2, 1.5, false)]],
            commands: Vec::new(),
        }
    }
}

impl EchoMatch {
    /// The trace is made from a log, so that its values take the way that a user's do.
    pub fn trace(&self) -> Trace {
        let mut lines = vec![object([
            ("game", Value::Text(NAME.into())),
            ("tick_rate", Value::Int(60)),
            ("setup", self.setup.clone()),
            ("players", Value::List(self.players.to_vec())),
            ("local_player", self.local_player.map_or(Value::Null, |slot| self.players[slot].clone())),
        ])];
        let command = |value: &Value| object([("player", self.players[0].clone()), ("value", value.clone())]);
        let mut commands: Vec<_> = self.commands.iter().map(command).collect();
        for (tick, inputs) in (0..).zip(&self.inputs) {
            lines.push(object([
                ("tick", Value::Int(tick)),
                ("inputs", Value::List(inputs.to_vec())),
                ("commands", Value::List(std::mem::take(&mut commands))),
            ]));
        }
        let mut log = Vec::new();
        for line in &lines {
            write_value(line, &mut log);
            log.push(b'\n');
        }
        import::from_bytes(&log).expect("an echo match is a sound log").trace
    }
}

/// Inputs that each player holds for a few ticks, so that most requests leave one out. Their members
/// change at different rates.
pub(super) fn held_inputs() -> Vec<[Value; 2]> {
    let held = |count: i64| input(count, (count / 2) as f64 + 0.25, count % 6 < 3);
    (0..60).map(|tick| [held(tick / 3), held(-tick / 7)]).collect()
}

/// A match whose state differs on every tick.
pub(super) fn varied_match() -> Trace {
    EchoMatch { inputs: held_inputs(), ..EchoMatch::default() }.trace()
}
