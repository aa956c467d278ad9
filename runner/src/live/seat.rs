//! Where one player's input comes from, tick by tick.

use netinput_capture::Latch;
use netinput_formats::devices::{
    Control, ControlKind, ControlSet, Device, DeviceEvent, DeviceFrame, LatchedEvent,
};
use netinput_formats::game::Interface;
use netinput_formats::input::{Command, Word};
use netinput_formats::trace::Series;
use netinput_formats::{PlayerId, Tick, TickRate};

use super::bot::Bot;
use crate::Match;
use crate::game::{GameError, Sampled};

/// A mouse reports its position up to 8,000 times a second, and a tick sees only the last.
/// The trace keeps one in each span this long, which still serves a replay at 250 ticks a second.
const POSITION_MICROS: u64 = 4000;

/// What drives a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driver {
    /// Device events, sampled on every tick.
    Devices,
    /// A bot with this seed. It plays while it is in the match.
    Bot(u64),
    /// Inputs that are given, as from the network.
    Given,
}

/// How a tick's input came about.
pub(super) enum Filled {
    Sampled,
    /// It would have been sampled, but an input or a command was given.
    Overridden,
    Unsampled,
}

pub(super) struct Seat {
    pub player: PlayerId,
    pub driver: Driver,
    pub latch: Latch,
    pub frame: DeviceFrame,
    pub latched: Vec<LatchedEvent>,
    pub input_given: bool,
    pub command_given: bool,
    bot: Option<Bot>,
}

impl Seat {
    /// An earlier seat's latch is kept, since a replay latches all of a player's events in one.
    pub fn new(
        player: PlayerId,
        driver: Driver,
        earlier: Option<Box<Self>>,
        game: &Interface,
        rate: TickRate,
        tick: Tick,
    ) -> Box<Self> {
        let latch = earlier.map_or_else(
            || Latch::new(rate, tick),
            |mut seat| {
                seat.latch.release_all(rate.start_of(tick));
                seat.latch
            },
        );
        let bot = if let Driver::Bot(seed) = driver { Some(Bot::new(seed, game, rate, tick)) } else { None };
        Box::new(Self {
            player,
            driver,
            latch,
            frame: DeviceFrame::default(),
            latched: Vec::new(),
            input_given: false,
            command_given: false,
            bot,
        })
    }

    pub fn push(&mut self, event: DeviceEvent) {
        if self.driver == Driver::Devices {
            self.latch.push(event);
        }
    }

    /// Latches the next tick, and makes `input` what the player sends on it.
    pub fn fill(
        &mut self,
        running: &mut Match,
        joined: bool,
        input: &mut [Word],
        commands: &mut Vec<Command>,
    ) -> Result<Filled, GameError> {
        let tick = running.next_tick();
        let input_given = std::mem::take(&mut self.input_given);
        let command_given = std::mem::take(&mut self.command_given);
        let samples = match &mut self.bot {
            Some(bot) if joined => {
                bot.play(tick, &mut self.latch, &running.interface().input, (!input_given).then_some(input))
            }
            _ => self.driver == Driver::Devices,
        };
        self.latched.clear();
        self.frame = self.latch.sample(&mut self.latched);
        if !samples {
            return Ok(Filled::Unsampled);
        } else if input_given {
            return Ok(Filled::Overridden);
        }
        let Interface { input: schema, controls, .. } = running.interface();
        let devices = self.frame.only(controls);
        input.iter_mut().zip(schema.fields()).for_each(|(word, field)| *word = field.default);
        match running.game().sample(
            &Sampled { tick, player: self.player, devices: &devices },
            input,
            commands,
        ) {
            Ok(()) if command_given => Ok(Filled::Overridden),
            Ok(()) => Ok(Filled::Sampled),
            Err(GameError::Unsupported(_)) => Ok(Filled::Unsampled),
            Err(failure) => Err(failure),
        }
    }

    /// Adds the last tick's events to a trace's, for the controls that it stores.
    pub fn store_events(&self, stored: &ControlSet, events: &mut Series<LatchedEvent>) {
        for (index, latched) in self.latched.iter().enumerate() {
            let DeviceEvent { control, time, .. } = latched.event;
            // The position that a click was made at is always kept.
            let is_click = |other: Control| {
                other.device() == Device::Mouse
                    && other.kind() == ControlKind::Button
                    && stored.contains(other)
            };
            let superseded = || {
                let later = self.latched[index + 1..].iter();
                let next = later
                    .take_while(|later| !is_click(later.event.control))
                    .find(|later| later.event.control == control);
                next.is_some_and(|next| next.event.time.0 / POSITION_MICROS == time.0 / POSITION_MICROS)
            };
            if stored.contains(control) && !(control.kind() == ControlKind::Position && superseded()) {
                events.push(*latched);
            }
        }
    }
}
