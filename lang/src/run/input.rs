//! The input on its way in: `Sample` and its settings, `Sanitize`, and the slots that the match reads.

use netinput_formats::devices::{Control, ControlKind, DeviceFrame};
use netinput_formats::input::{Field, Frame, Kind, Word};
use netinput_formats::{PlayerId, Slot, SlotSet, Value, text};

use super::fault::{Ran, Stop};
use super::sandbox::{Sandbox, Words};
use super::world::Live;
use super::{Fault, World};
use crate::model::{Blueprint, Detail, input_word, memory};
use crate::syntax::ast::Keyword;

pub(super) fn player_word(player: PlayerId) -> u32 {
    player.index() as u32 + 1
}

fn button_word(pressed: bool, down: bool, up: bool) -> u32 {
    u32::from(pressed) * memory::PRESSED + u32::from(down) * memory::DOWN + u32::from(up) * memory::UP
}

/// How many of the input's fields are declared. The devices that the match reads come after them.
fn declared(game: &Blueprint) -> usize {
    game.layout.input_size as usize / 4
}

fn narrow(words: &[Word]) -> impl Iterator<Item = u32> {
    words.iter().map(|word| word.0 as u32)
}

/// Shows the code these controls of this machine's devices.
pub(super) fn put_devices(bytes: &mut [u8], controls: &[Control], devices: &DeviceFrame) {
    for &control in controls {
        let word = match devices.axes.get(control.index()) {
            Some(&flag) if control.kind() == ControlKind::Flag => (flag != 0.0).into(),
            Some(axis) => axis.to_bits(),
            None => button_word(
                devices.pressed.contains(control),
                devices.down.contains(control),
                devices.up.contains(control),
            ),
        };
        bytes.set_word(memory::DEVICES + 4 * control.index() as u32, word);
    }
}

/// Copies those of the `stale` slots that a game has.
#[inline]
pub(super) fn put_slots(game: &Blueprint, bytes: &mut [u8], frame: &Frame<'_>, stale: SlotSet) {
    for slot in (stale & memory::SLOTS).iter() {
        put_slot(game, bytes, slot, &frame.inputs[slot], &frame.previous[slot]);
    }
}

/// Refuses a frame that has a player for whom a game has no slot.
#[inline]
pub(super) fn check_players(frame: &Frame<'_>) -> Ran {
    let movers = frame.presence.iter().map(|change| change.player);
    let senders = frame.commands.iter().map(|command| command.player);
    let named = frame.players | movers.chain(senders).collect();
    let Some(player) = (named - memory::SLOTS.players).iter().next() else { return Ok(()) };
    let last = memory::SLOTS.players.len() - 1;
    Err(Stop::new(format!("has no player {player}: a declared game's players run from 0 to {last}")))
}

fn put_slot(game: &Blueprint, bytes: &mut [u8], slot: Slot, now: &[Word], before: &[Word]) {
    let (count, layout) = (declared(game), &game.layout);
    let (words, _) = bytes.span_mut(layout.slot(slot), layout.slot_size()).as_chunks_mut();
    let (inputs, devices) = words.split_at_mut(2 * count);
    let (current, last) = inputs.split_at_mut(count);
    for (((current, last), now), before) in current.iter_mut().zip(last).zip(narrow(now)).zip(narrow(before))
    {
        (*current, *last) = (now.to_le_bytes(), before.to_le_bytes());
    }
    for (index, field) in game.interface.input.fields().iter().enumerate().skip(count) {
        let Some(control) = field.control else { continue };
        let (held, was) = (now[index].bool(), before[index].bool());
        let is_button = control.kind() == ControlKind::Button;
        let word =
            if is_button { button_word(held, held && !was, was && !held) } else { now[index].0 as u32 };
        devices[control.index()] = word.to_le_bytes();
    }
}

impl Live {
    /// Runs `Sample` or `Sanitize` on the declared fields of an input.
    #[inline]
    fn edit_input(&mut self, game: &Blueprint, routine: Option<usize>, input: &mut [Word]) -> Ran {
        let Some(routine) = routine else { return Ok(()) };
        let (input, bytes) = (&mut input[..declared(game)], self.sandbox.parts().0);
        Sandbox::refuel(bytes);
        bytes.set_words(memory::SUBJECT, narrow(input));
        self.sandbox.run(routine as u32)?;
        let edited = game
            .interface
            .input
            .fields()
            .iter()
            .zip(self.sandbox.bytes().words(memory::SUBJECT, input.len()));
        input.iter_mut().zip(edited).for_each(|(word, (field, bits))| *word = input_word(&field.kind, bits));
        Ok(())
    }

    /// The set-up runs before any frame, and reads what every slot starts with.
    pub fn put_default_inputs(&mut self, game: &Blueprint) -> Ran {
        let bounded = |field: &Field| field.bound(field.default);
        let mut input: Vec<_> = game.interface.input.fields().iter().map(bounded).collect();
        self.edit_input(game, game.sanitize, &mut input)?;
        memory::SLOTS.iter().for_each(|slot| put_slot(game, self.sandbox.parts().0, slot, &input, &input));
        Ok(())
    }
}

impl World {
    /// Fills `input` with what these devices mean: `Sample` run on the defaults, then the controls
    /// that the match reads. Each command is given to `send`, as its name and a flat map of its fields.
    pub fn sample(
        &mut self,
        devices: &DeviceFrame,
        input: &mut [Word],
        mut send: impl FnMut(&str, Value),
    ) -> Result<(), Fault> {
        self.drive(|live, game| {
            for (word, field) in input.iter_mut().zip(game.interface.input.fields()) {
                *word = match field.control {
                    Some(control) if field.kind == Kind::Bool => (devices.value(control) != 0.0).into(),
                    Some(control) => devices.value(control).into(),
                    None => field.default,
                };
            }
            let (bytes, host) = live.sandbox.parts();
            host.commands.clear();
            put_devices(bytes, &game.sample_controls, devices);
            live.edit_input(game, game.sample, input)?;
            for (record, words) in &live.sandbox.host().commands {
                let command = &game.interface.commands[game.commands.partition_point(|other| other < record)];
                let words: Vec<_> = command
                    .fields
                    .fields()
                    .iter()
                    .zip(words)
                    .map(|(field, &bits)| input_word(&field.kind, bits))
                    .collect();
                send(&command.name, command.fields.to_value(&words));
            }
            Ok(())
        })
    }

    /// Runs `Sanitize` on an input that has been repaired and bounded.
    #[inline]
    pub fn sanitize(&mut self, input: &mut [Word]) -> Result<(), Fault> {
        self.drive(|live, game| live.edit_input(game, game.sanitize, input))
    }

    /// The local singletons, by name.
    pub fn settings(&self) -> Value {
        Value::Map(self.live.singleton_values(
            &self.program.0.game,
            Keyword::LocalSingleton,
            Detail::Generation,
        ))
    }

    /// Sets one leaf of [`World::settings`], such as `Settings.deadZone`.
    pub fn set_setting(&mut self, path: &str, value: &Value) -> Result<(), Fault> {
        let game = &self.program.0.game;
        let leaf = game.singletons(Keyword::LocalSingleton).find_map(|(ty, record)| {
            let mut names = path.strip_prefix(&*record.name)?.strip_prefix('.')?.split('.');
            let descend = |(ty, address), name| {
                game.types.part(ty, name).map(|part| (part.ty, address + 4 * part.offset as u32))
            };
            names.try_fold((ty, record.home), descend).filter(|&(ty, _)| game.types.parts(ty).is_none())
        });
        let Some((ty, address)) = leaf else {
            let known = self.settings().flatten();
            let near = text::suggestion(path, known.entries().iter().map(|entry| &*entry.0));
            return Err(Fault::new(format!("there is no setting `{}`{near}", text::printable(path))));
        };
        let mut words = vec![0; game.types.size(ty)];
        game.types.write(ty, value, &mut words, path).map_err(Fault::new)?;
        self.live.sandbox.parts().0.set_words(address, words);
        Ok(())
    }
}
