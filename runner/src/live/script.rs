//! Playing a script through a session, to make a trace.

use netinput_formats::devices::DeviceEvent;
use netinput_formats::input::{Schema, Word};
use netinput_formats::script::{Script, Step};
use netinput_formats::trace::{Marker, Trace};
use netinput_formats::{Micros, PerPlayer, PlayerId, Slot, Tick, TickRate, Value, text};

use super::{Driver, Options, Session};
use crate::game::{GameError, GameSource};

/// A script that cannot be played with this game.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// A step, counted from 1, makes no sense.
    #[error("step {step} of the script: {fault}")]
    Step {
        /// Its place in the file's list.
        step: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// A tick has more players than the game allows.
    #[error("the script has {players} players on tick {tick}, and the game's `maxPlayers` is {most}")]
    Crowded {
        /// The tick.
        tick: Tick,
        /// How many are in the match.
        players: usize,
        /// How many may be.
        most: usize,
    },
    /// The game failed.
    #[error(transparent)]
    Game(#[from] GameError),
}

/// What a script made.
#[derive(Debug)]
pub struct Played {
    /// The trace of the match that the script played.
    pub trace: Trace,
    /// Steps that had no effect, in words.
    pub warnings: Vec<String>,
}

/// Plays a script from start to end.
pub fn play_script(script: &Script, game: &dyn GameSource) -> Result<Played, PlayError> {
    let at = |index: usize| move |fault: String| PlayError::Step { step: index + 1, fault };
    let tick_rate = script.tick_rate.or(game.tick_rate()).unwrap_or_default();
    let mut cast = SlotDrivers::default();
    let mut timed = Vec::new();
    for (index, step) in script.steps.iter().enumerate() {
        cast.add(step).map_err(at(index))?;
        timed.extend(timing(step, tick_rate).map_err(at(index))?.map(|when| (when, index)));
    }
    timed.sort_unstable();

    let options = Options { tick_rate, host: cast.host, setup: script.setup.0.clone(), ..Options::default() };
    let mut session = Session::new(game, options)?;
    session.record_in_memory();
    for (player, driver) in PlayerId::all().zip(cast.drivers.0) {
        driver.into_iter().for_each(|driver| session.seat(player, driver));
    }
    script.players.iter().for_each(|&player| session.set_present(player, true));

    let end = Tick(script.ticks);
    let mut warnings = Vec::new();
    let mut unread = session.header().controls;
    for ((tick, time), index) in timed {
        let step = &script.steps[index];
        if tick >= end {
            warnings.push(format!(
                "step {} falls on tick {tick}, and the last tick is {}",
                index + 1,
                end - 1
            ));
            continue;
        } else if let &Step::Device { control, .. } = step
            && !unread.contains(control)
        {
            unread.set(control, true);
            warnings.push(format!("the game does not read `{control}`, so the trace does not store it"));
        }
        play_until(tick, &mut session, game)?;
        perform(step, time, &mut session).map_err(at(index))?;
    }
    play_until(end, &mut session, game)?;
    session.flush()?;
    let trace = Trace { header: session.header.clone(), body: session.builder.take(), complete: true };
    Ok(Played { trace, warnings })
}

fn play_until(end: Tick, session: &mut Session, game: &dyn GameSource) -> Result<(), PlayError> {
    let tick = session.next_tick();
    let players = session.players().len();
    match game.max_players() {
        Some(most) if players > most && tick < end => Err(PlayError::Crowded { tick, players, most }),
        _ => Ok(Tick::each(tick..end).try_for_each(|_| session.step())?),
    }
}

/// Who drives each slot.
#[derive(Default)]
struct SlotDrivers {
    drivers: PerPlayer<Option<Driver>>,
    host: Option<PlayerId>,
    server_given: bool,
}

impl SlotDrivers {
    fn add(&mut self, step: &Step) -> Result<(), String> {
        let name = |driver| match driver {
            Driver::Devices => "`Device` steps",
            Driver::Bot(_) => "a `Bot`",
            Driver::Given => "`Input` steps",
        };
        let driven = match *step {
            Step::Device { player, .. } => Some((player, Driver::Devices)),
            Step::Input { player, .. } => Some((player, Driver::Given)),
            Step::Bot { player, seed } => Some((player, Driver::Bot(seed))),
            Step::Host { player } if *self.host.get_or_insert(player) != player => {
                return Err("a match has one `Host`".into());
            }
            _ => None,
        };
        self.server_given |= matches!(step, Step::Server { .. });
        if self.server_given && self.host.is_some() {
            return Err("the server has two sources of input, a `Host` and `Server` steps".into());
        }
        match driven
            .map(|(player, driver)| (player, *self.drivers[player.index()].get_or_insert(driver), driver))
        {
            Some((player, first, second)) if first != second => {
                Err(format!("player {player} has two sources of input, {} and {}", name(first), name(second)))
            }
            _ => Ok(()),
        }
    }
}

/// When a step happens, if it is one that has a time.
fn timing(step: &Step, rate: TickRate) -> Result<Option<(Tick, Micros)>, String> {
    Ok(match *step {
        Step::Device { ms, .. } if ms >= 0.0 && ms.is_finite() => {
            let time = Micros((ms * 1000.0).round() as u64);
            Some((rate.tick_at(time), time))
        }
        Step::Device { ms, .. } => return Err(format!("`ms` is {ms}, and must be 0 or more")),
        Step::Input { tick, .. }
        | Step::Server { tick, .. }
        | Step::Command { tick, .. }
        | Step::Join { tick, .. }
        | Step::Leave { tick, .. }
        | Step::Setting { tick, .. }
        | Step::Marker { tick, .. } => Some((tick, rate.start_of(tick))),
        Step::Bot { .. } | Step::Host { .. } => None,
    })
}

fn perform(step: &Step, time: Micros, session: &mut Session) -> Result<(), String> {
    match step {
        &Step::Device { player, control, value, .. } => {
            session.push_event(player, DeviceEvent { time, control, value })
        }
        Step::Input { player, set, .. } => give(session, (*player).into(), &set.0)?,
        Step::Server { set, .. } => give(session, Slot::Server, &set.0)?,
        Step::Command { player, name, set, .. } => {
            let value = command_value(session, name, &set.0)?;
            session.send_command(*player, name, value);
        }
        &Step::Join { tick, player } | &Step::Leave { tick, player } => {
            let joins = matches!(step, Step::Join { .. });
            if session.players().contains(player) == joins {
                let state = if joins { "already" } else { "not" };
                return Err(format!("player {player} is {state} in the match on tick {tick}"));
            }
            session.set_present(player, joins);
        }
        Step::Setting { set, .. } => {
            for (path, value) in set.0.flatten().entries() {
                session
                    .set_setting(path, value.clone())
                    .map_err(|fault| format!("`{}`: {fault}", text::printable(path)))?;
            }
        }
        Step::Marker { tick, note } => {
            session.builder.body_mut().markers.push(Marker { tick: *tick, note: note.clone() })
        }
        Step::Bot { .. } | Step::Host { .. } => {}
    }
    Ok(())
}

fn give(session: &mut Session, slot: Slot, set: &Value) -> Result<(), String> {
    let input = with_fields(&session.header.input, session.sending[slot].to_vec(), set)?;
    session.set_input(slot, &input);
    Ok(())
}

fn command_value(session: &Session, name: &str, set: &Value) -> Result<Value, String> {
    let declared = &session.header.commands;
    match declared.iter().find(|command| command.name == name) {
        Some(command) => {
            Ok(command.fields.to_value(&with_fields(&command.fields, command.fields.defaults(), set)?))
        }
        None if name.is_empty() && declared.is_empty() => Ok(set.clone()),
        None => {
            let suggestion = text::suggestion(name, declared.iter().map(|command| command.name.as_str()));
            Err(format!("the game has no command `{}`{suggestion}", text::printable(name)))
        }
    }
}

fn with_fields(schema: &Schema, mut words: Vec<Word>, set: &Value) -> Result<Vec<Word>, String> {
    match set {
        Value::Null => {}
        Value::Map(_) => {
            for (name, value) in set.flatten().entries() {
                schema.set(&mut words, name, value).map_err(|fault| fault.to_string())?;
            }
        }
        _ => return Err(format!("`set` is {set}, and must be a map such as {{\"jump\": true}}")),
    }
    Ok(words)
}
