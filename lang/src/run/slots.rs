//! Copies devices and inputs into a world's memory.

use netinput_formats::devices::{Control, ControlKind, DeviceFrame};
use netinput_formats::input::{Frame, Word};
use netinput_formats::{PlayerId, Slot, SlotSet};

use super::fault::{Ran, Stop};
use super::words::Words;
use crate::model::{Blueprint, memory};

pub(super) fn player_word(player: PlayerId) -> u32 {
    player.index() as u32 + 1
}

fn button_word(pressed: bool, down: bool, up: bool) -> u32 {
    u32::from(pressed) * memory::PRESSED + u32::from(down) * memory::DOWN + u32::from(up) * memory::UP
}

/// How many of the input's fields are declared. The devices that the match reads come after them.
pub(super) fn declared(game: &Blueprint) -> usize {
    game.layout.input_size as usize / 4
}

pub(super) fn narrow(words: &[Word]) -> impl Iterator<Item = u32> {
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
    (named - memory::SLOTS.players).iter().next().map_or(Ok(()), no_slot)
}

#[cold]
fn no_slot(player: PlayerId) -> Ran {
    let last = memory::SLOTS.players.len() - 1;
    Err(Stop::new(format!("has no player {player}: a declared game's players run from 0 to {last}")))
}

pub(super) fn put_slot(game: &Blueprint, bytes: &mut [u8], slot: Slot, now: &[Word], before: &[Word]) {
    let count = declared(game);
    let layout = &game.layout;
    let (words, _) = bytes.span_mut(layout.slot(slot), layout.slot_size()).as_chunks_mut();
    let (inputs, devices) = words.split_at_mut(2 * count);
    let (current, last) = inputs.split_at_mut(count);
    for (((current, last), now), before) in current.iter_mut().zip(last).zip(narrow(now)).zip(narrow(before))
    {
        *current = now.to_le_bytes();
        *last = before.to_le_bytes();
    }
    for (index, field) in game.interface.input.fields().iter().enumerate().skip(count) {
        let Some(control) = field.control else { continue };
        let held = now[index].bool();
        let was = before[index].bool();
        let is_button = control.kind() == ControlKind::Button;
        let word =
            if is_button { button_word(held, held && !was, was && !held) } else { now[index].0 as u32 };
        devices[control.index()] = word.to_le_bytes();
    }
}
