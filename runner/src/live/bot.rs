//! A player who presses things at random, at a human's pace. A seed always plays the same way.

use fastrand::Rng;
use netinput_capture::Latch;
use netinput_formats::devices::{Control, ControlKind, Device, DeviceEvent};
use netinput_formats::game::Interface;
use netinput_formats::input::{Field, Kind, Lane, Schema, Word};
use netinput_formats::{Micros, Tick, TickRate};

const MILLI: u64 = 1000;
const SCREEN: [f32; 2] = [1280.0, 720.0];
/// An axis reaches its goal in this many moves, as it would under a hand.
const MOVES: u8 = 4;

/// Plays the controls that a game reads. Where it reads none, plays the input's fields instead.
pub(super) struct Bot {
    rng: Rng,
    rate: TickRate,
    fingers: Vec<Finger>,
    /// The longest rest between presses of one button, so that more buttons do not mean more presses.
    rest_millis: u64,
    on_devices: bool,
    /// The time of the next move of any finger.
    idle_until: Micros,
}

struct Finger {
    on: Target,
    next: Micros,
    value: f32,
    goal: f32,
    moves_left: u8,
}

enum Target {
    Control(Control),
    Lane(Lane),
}

impl Bot {
    pub fn new(seed: u64, game: &Interface, rate: TickRate, tick: Tick) -> Self {
        let mut rng = Rng::with_seed(seed);
        let now = rate.start_of(tick);
        let on_devices = !game.controls.is_empty();
        let (targets, buttons): (Vec<Target>, usize) = if on_devices {
            let buttons = game.controls.iter().filter(|control| control.kind() == ControlKind::Button);
            (game.controls.iter().map(Target::Control).collect(), buttons.count())
        } else {
            let whole = |lane: &&Lane| lane.bit.is_some() || game.input.fields()[lane.field].bits.is_empty();
            (
                game.input.lanes().iter().filter(whole).cloned().map(Target::Lane).collect(),
                game.input.buttons().count(),
            )
        };
        let rest_millis = (300 * buttons as u64).max(800);
        let finger = |on: Target| {
            let fixed = matches!(on, Target::Control(control) if fixed_value(control).is_some());
            let next = Micros(now.0 + if fixed { 0 } else { rng.u64(..rest_millis * MILLI) });
            Finger { on, next, value: 0.0, goal: 0.0, moves_left: 0 }
        };
        Self {
            fingers: targets.into_iter().map(finger).collect(),
            rng,
            rate,
            rest_millis,
            on_devices,
            idle_until: now,
        }
    }

    /// Plays one tick, into the latch or into the input. Returns whether the latch is to be sampled.
    pub fn play(
        &mut self,
        tick: Tick,
        latch: &mut Latch,
        schema: &Schema,
        mut input: Option<&mut [Word]>,
    ) -> bool {
        let end = self.rate.start_of(tick + 1);
        if self.idle_until >= end {
            return self.on_devices;
        }
        let start = self.rate.start_of(tick);
        for finger in &mut self.fingers {
            // A bot that left and came back does not make up for lost time.
            finger.next = finger.next.max(start);
            while finger.next < end {
                let wait = match &finger.on {
                    &Target::Control(control) => {
                        let wait = finger.work(control, &mut self.rng, self.rest_millis);
                        latch.push(DeviceEvent { time: finger.next, control, value: finger.value });
                        wait
                    }
                    Target::Lane(lane) if lane.is_button() => {
                        input
                            .iter_mut()
                            .for_each(|input| schema.put(input, lane, (finger.value == 0.0).into()));
                        finger.toggle(&mut self.rng, self.rest_millis).max(end.0 - finger.next.0)
                    }
                    Target::Lane(lane) => {
                        let word = any_value(&schema.fields()[lane.field], &mut self.rng);
                        input.iter_mut().for_each(|input| schema.put(input, lane, word));
                        self.rng.u64(200 * MILLI..2000 * MILLI)
                    }
                };
                finger.next.0 = finger.next.0.saturating_add(wait);
            }
        }
        self.idle_until = self.fingers.iter().map(|finger| finger.next).min().unwrap_or(Micros(u64::MAX));
        self.on_devices
    }
}

impl Finger {
    /// Moves on, and returns the microseconds until it does so again.
    fn work(&mut self, control: Control, rng: &mut Rng, rest_millis: u64) -> u64 {
        if let Some(value) = fixed_value(control) {
            self.value = value;
            return u64::MAX;
        } else if matches!(control.kind(), ControlKind::Button | ControlKind::Trigger) {
            return self.toggle(rng, rest_millis);
        }
        if self.moves_left == 0 {
            self.moves_left = MOVES;
            self.goal = match control.kind() {
                ControlKind::Position => rng.f32() * SCREEN[usize::from(control.name().ends_with('y'))],
                ControlKind::Motion if control.name().contains("scroll") => f32::from(rng.i8(-1..=1)),
                ControlKind::Motion => f32::from(rng.i8(-30..=30)),
                _ if rng.u8(..3) == 0 => 0.0,
                _ => rng.f32() * 2.0 - 1.0,
            };
        }
        let moved = self.value + (self.goal - self.value) / f32::from(self.moves_left);
        self.moves_left -= 1;
        self.value = match control.kind() {
            ControlKind::Motion => self.goal,
            ControlKind::Position => moved.round(),
            _ => (moved * 32767.0).round() / 32767.0 + 0.0,
        };
        if self.moves_left > 0 { rng.u64(20 * MILLI..50 * MILLI) } else { rng.u64(300 * MILLI..2500 * MILLI) }
    }

    fn toggle(&mut self, rng: &mut Rng, rest_millis: u64) -> u64 {
        self.value = 1.0 - self.value;
        let millis = match (self.value == 0.0, rng.bool()) {
            (true, _) => 80..rest_millis,
            (false, true) => 30..120,
            (false, false) => 300..2000,
        };
        rng.u64(millis.start * MILLI..millis.end * MILLI)
    }
}

/// The value of a control that a player does not work.
fn fixed_value(control: Control) -> Option<f32> {
    match control.kind() {
        ControlKind::Flag => Some(1.0),
        _ if control.device() == Device::Screen => {
            Some(SCREEN[usize::from(control.name().ends_with("height"))])
        }
        _ => None,
    }
}

/// A value within the field's bounds, or a small one where it has none.
fn any_value(field: &Field, rng: &mut Rng) -> Word {
    let [min, max] = [field.min, field.max].map(|bound| bound.map(|word| field.kind.number(word)));
    let lowest = if matches!(field.kind, Kind::UInt(_)) { 0.0 } else { -1.0 };
    let low = min.unwrap_or_else(|| max.map_or(lowest, |max| (max - 2.0).min(lowest)));
    let high = max.unwrap_or(low + 2.0);
    let number = low + rng.f64() * (high - low);
    let word = match &field.kind {
        Kind::Enum(members) => rng.choice(members).map_or(field.default, |member| member.1.into()),
        Kind::F32 => (number as f32).into(),
        Kind::F64 => number.into(),
        _ => rng.i64(low as i64..=high as i64).into(),
    };
    if field.kind.holds(word) { word } else { field.default }
}
