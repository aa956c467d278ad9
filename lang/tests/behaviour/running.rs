//! A game that a test can step and read in a line each.

use netinput_formats::devices::{Control, DeviceFrame};
use netinput_formats::game::{Shape, SourceFile, SystemRun, Viewer};
use netinput_formats::input::{Command, Frame, Inputs, Presence};
use netinput_formats::{PlayerId, PlayerSet, Slot, SlotSet, Tick, TickRate, Value};
use netinput_lang::{Diagnostics, Fault, Program, VERSION, World, compile};

pub fn try_compile(texts: &[&str]) -> Result<Program, Diagnostics> {
    try_compile_version(texts, VERSION)
}

pub fn try_compile_version(texts: &[&str], version: u32) -> Result<Program, Diagnostics> {
    let file =
        |(text, name): (&&str, char)| SourceFile { path: format!("{name}.purr"), text: (*text).into() };
    compile(&texts.iter().zip('a'..).map(file).collect::<Vec<_>>(), version)
}

#[track_caller]
pub fn program(text: &str) -> Program {
    try_compile(&[text]).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Asserts that a game has exactly one error, and that it has these words in it.
#[track_caller]
pub fn refused(text: &str, words: &str) {
    let errors = try_compile(&[text]).expect_err("it compiled");
    assert!(errors.len() == 1 && errors[0].message.contains(words), "wanted `{words}`, got:\n{errors}");
}

pub fn player(number: usize) -> PlayerId {
    PlayerId::new(number).unwrap()
}

/// A screen of 200 by 100 pixels, with these buttons just pressed.
pub fn devices(buttons: &[&str]) -> DeviceFrame {
    let mut frame = DeviceFrame::default();
    frame.axes[Control::named("screen.width").index()] = 200.0;
    frame.axes[Control::named("screen.height").index()] = 100.0;
    for &button in buttons {
        frame.pressed.set(Control::named(button), true);
        frame.down.set(Control::named(button), true);
    }
    frame
}

pub struct Running {
    pub world: World,
    pub tick: Tick,
    inputs: Inputs,
    previous: Inputs,
    presence: Vec<Presence>,
    commands: Vec<Command>,
}

#[track_caller]
pub fn start(text: &str) -> Running {
    Running::new(&program(text))
}

impl Running {
    pub fn new(program: &Program) -> Self {
        let mut world = World::new(program).unwrap();
        world.start(TickRate::default()).unwrap();
        let inputs = Inputs::filled(&program.interface().input.defaults());
        Self {
            world,
            tick: Tick(0),
            previous: inputs.clone(),
            inputs,
            presence: Vec::new(),
            commands: Vec::new(),
        }
    }

    pub fn set(&mut self, slot: impl Into<Slot>, field: &str, value: impl Into<Value>) -> &mut Self {
        self.world.program().interface().input.set(&mut self.inputs[slot], field, &value.into()).unwrap();
        self
    }

    pub fn presence(&mut self, number: usize, joined: bool) -> &mut Self {
        self.presence.push(Presence { tick: self.tick, player: player(number), joined });
        self
    }

    pub fn command(&mut self, number: usize, name: &str, fields: &[(&str, i32)]) -> &mut Self {
        let value = Value::Map(fields.iter().map(|&(name, int)| (name.into(), int.into())).collect());
        self.commands.push(Command { tick: self.tick, player: player(number), name: name.into(), value });
        self
    }

    fn frame<T>(&mut self, step: impl FnOnce(&mut World, &Frame<'_>) -> T) -> T {
        let frame = Frame {
            tick: self.tick,
            inputs: &self.inputs,
            previous: &self.previous,
            stale: SlotSet::ALL,
            players: PlayerSet::EMPTY,
            guessed: PlayerSet::EMPTY,
            presence: &std::mem::take(&mut self.presence),
            commands: &std::mem::take(&mut self.commands),
        };
        let result = step(&mut self.world, &frame);
        self.previous.clone_from(&self.inputs);
        self.tick += 1;
        result
    }

    pub fn try_step(&mut self) -> Result<(), Fault> {
        self.frame(World::step)
    }

    pub fn step(&mut self) -> &mut Self {
        self.try_step().unwrap();
        self
    }

    pub fn steps(&mut self, count: usize) -> &mut Self {
        (0..count).fold(self, |running, _| running.step())
    }

    pub fn step_by_system(&mut self) -> Vec<SystemRun> {
        self.frame(World::step_by_system).unwrap()
    }

    /// The part of the state at a path, as it prints, or `absent`.
    pub fn get(&self, path: &str) -> String {
        self.world.state().at(path).map_or("absent".into(), Value::to_string)
    }

    /// One player's input and commands for these devices, as they print. The commands go to the next tick.
    pub fn sample(&mut self, number: usize, devices: &DeviceFrame) -> String {
        let schema = self.world.program().interface().input.clone();
        let input = &mut self.inputs[player(number)];
        let mut sent = String::new();
        let send = |name: &str, value| {
            sent += &format!(" {name} {value}");
            self.commands.push(Command { tick: self.tick, player: player(number), name: name.into(), value });
        };
        self.world.sample(player(number), devices, input, send).unwrap();
        format!("{}{sent}", schema.to_value(input))
    }

    /// The texts that a player's views draw.
    pub fn texts(&mut self, number: usize) -> Vec<String> {
        let shapes = self.draw(&Viewer { player: Some(player(number)), devices: devices(&[]) });
        let text = |shape| if let Shape::Text { text, .. } = shape { Some(text) } else { None };
        shapes.into_iter().filter_map(text).collect()
    }

    pub fn draw(&mut self, viewer: &Viewer) -> Vec<Shape> {
        let mut shapes = Vec::new();
        self.world.draw(viewer, &mut shapes).unwrap();
        shapes
    }
}

/// Declares `Log`, whose `Add` appends a digit, so that a number shows the order of what happened.
pub const LOG: &str =
    "singleton Log { int digits; mut void Add(int digit) { digits = digits * 10 + digit; } }";

/// The digits that one tick of a game logs, its set-up included.
#[track_caller]
pub fn logged(text: &str) -> String {
    start(&format!("{LOG}{text}")).step().get("Log.digits")
}

/// The digits that these statements log, with `log` in scope.
#[track_caller]
pub fn logged_by(statements: &str) -> String {
    logged(&format!("system Run(mut Log log) {{ {statements} }}"))
}

/// Checks rows of a type, an expression and its value as it prints. `declarations` are in scope,
/// and so are `zero`, `one` and `yes`, whose values the compiler cannot know.
#[track_caller]
pub fn check_values(declarations: &str, rows: &[(&str, &str, &str)]) {
    let numbered = || rows.iter().enumerate();
    let fields: String = numbered().map(|(index, row)| format!("{} r{index};\n", row.0)).collect();
    let statements: String =
        numbered().map(|(index, row)| format!("results.r{index} = {};\n", row.1)).collect();
    let mut game = start(&format!(
        "{declarations}\nsingleton Results {{ {fields} }}\nsingleton Unknown {{ int zero; float one = 1; }}
         system Evaluate(mut Results results, Unknown unknown) {{
             var zero = unknown.zero; var one = unknown.one; var yes = zero == 0;\n{statements} }}"
    ));
    game.step();
    for (index, (_, expression, expected)) in numbered() {
        assert_eq!(game.get(&format!("Results.r{index}")), *expected, "{expression}");
    }
}

/// What the one field of a singleton prints as, after one tick of statements that call it `s.it`.
#[track_caller]
pub fn after(declarations: &str, field: &str, statements: &str) -> String {
    start(&format!("{declarations} singleton S {{ {field}; }} system Run(mut S s) {{ {statements} }}"))
        .step()
        .get("S.it")
}

/// The message of the fault that a game's first tick ends in.
#[track_caller]
pub fn fault(text: &str) -> String {
    start(text).try_step().unwrap_err().to_string()
}
