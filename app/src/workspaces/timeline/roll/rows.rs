//! The rows of the piano roll, top to bottom.

use egui::Rangef;
use netinput_analysis::edit::Track;
use netinput_formats::devices::{Control, ControlKind, Device};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerSet, Slot, SlotSet};

use super::super::session::{Footage, Marks, Session, Summaries, is_playtest};

/// With more players than this, only the one who is followed starts unfolded.
pub const FEW_PLAYERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Row {
    /// A pinned field of the state, by its place among the pins.
    Plot(usize),
    Rollbacks,
    /// A playtest's pictures.
    Film,
    /// When a playtest's window had the focus.
    Focus,
    Slot(Slot),
    Track(Track),
    /// The heading of a slot's lanes that never change, and how many they are.
    Quiet(Slot, usize),
    /// The heading of a player's raw events.
    Devices(PlayerId),
    Control(PlayerId, Control),
}

/// Which groups of rows are unfolded.
pub struct Folds {
    slots: SlotSet,
    devices: PlayerSet,
    quiet: SlotSet,
}

impl Row {
    pub fn track(self) -> Option<Track> {
        if let Self::Track(track) = self { Some(track) } else { None }
    }

    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Slot(slot) | Self::Quiet(slot, _) | Self::Track(Track { slot, .. }) => slot.player(),
            Self::Devices(player) | Self::Control(player, _) => Some(player),
            Self::Plot(_) | Self::Rollbacks | Self::Film | Self::Focus => None,
        }
    }

    fn height(self, trace: &Trace) -> f32 {
        match self {
            Self::Plot(_) => 46.0,
            Self::Film => 56.0,
            Self::Slot(_) | Self::Rollbacks => 22.0,
            Self::Track(track) if !track.lane(trace).is_button() => 21.0,
            Self::Track(_) | Self::Devices(_) | Self::Control(..) | Self::Focus | Self::Quiet(..) => 17.0,
        }
    }
}

impl Folds {
    pub fn new(trace: &Trace, followed: PlayerId) -> Self {
        let slots =
            if trace.players().len() > FEW_PLAYERS { Slot::from(followed).into() } else { SlotSet::ALL };
        // A playtest is about what the tester pressed, which its raw events say best.
        let devices = if is_playtest(trace) { trace.players() } else { PlayerSet::EMPTY };
        Self { slots, devices, quiet: SlotSet::EMPTY }
    }

    /// Whether a row's group is unfolded, if it heads one.
    pub fn is_open(&self, row: Row) -> Option<bool> {
        match row {
            Row::Slot(slot) => Some(self.slots.contains(slot)),
            Row::Devices(player) => Some(self.devices.contains(player)),
            Row::Quiet(slot, _) => Some(self.quiet.contains(slot)),
            _ => None,
        }
    }

    pub fn unfold(&mut self, slot: Slot) {
        self.slots.set(slot, true);
    }

    pub fn toggle_all(&mut self) {
        self.slots = if self.slots == SlotSet::ALL { SlotSet::EMPTY } else { SlotSet::ALL };
    }

    pub fn toggle(&mut self, row: Row) {
        match row {
            Row::Slot(slot) => self.slots.set(slot, !self.slots.contains(slot)),
            Row::Devices(player) => self.devices.set(player, !self.devices.contains(player)),
            Row::Quiet(slot, _) => self.quiet.set(slot, !self.quiet.contains(slot)),
            _ => {}
        }
    }

    /// Each row, with its top and bottom counted from the first's top.
    pub fn rows(&self, session: &mut Session) -> Vec<(Row, Rangef)> {
        let trace = &session.trace().clone();
        let mut rows = Vec::new();
        rows.extend(matches!(session.footage, Footage::Open(_)).then_some(Row::Film));
        rows.extend((!trace.body.focus.is_empty()).then_some(Row::Focus));
        rows.extend((0..session.replay.pins().len()).map(Row::Plot));
        rows.extend(session.summaries.marks(trace, Marks::Rollbacks).map(|_| Row::Rollbacks));
        for slot in Summaries::slots(trace) {
            rows.push(Row::Slot(slot));
            if self.is_open(Row::Slot(slot)) == Some(false) {
                continue;
            }
            let devices = self.device_rows(session, slot);
            if is_playtest(trace) {
                rows.extend(devices);
                rows.extend(self.changing_rows(session, slot));
            } else {
                rows.extend(Track::all_of(trace, slot).map(Row::Track).chain(devices));
            }
        }
        let mut top = 0.0;
        let place = |row: Row| {
            let bottom = top + row.height(trace);
            (row, Rangef::new(std::mem::replace(&mut top, bottom), bottom))
        };
        rows.into_iter().map(place).collect()
    }

    /// A slot's raw events, if it has any: their heading, and then each control with the buttons first.
    fn device_rows(&self, session: &mut Session, slot: Slot) -> Vec<Row> {
        let trace = session.editor.trace();
        let Some(player) = slot.player().filter(|player| !trace.body.events[player.index()].is_empty())
        else {
            return Vec::new();
        };
        let mut controls: Vec<Control> = Vec::new();
        if self.devices.contains(player) {
            let used = session.summaries.controls(trace, player).iter();
            controls.extend(used.filter(|control| control.device() != Device::Screen || !is_playtest(trace)));
            controls.sort_by_key(|control| control.kind() != ControlKind::Button);
        }
        let controls = controls.into_iter().map(|control| Row::Control(player, control));
        [Row::Devices(player)].into_iter().chain(controls).collect()
    }

    /// A slot's lanes, with those that never change under a heading of their own.
    fn changing_rows(&self, session: &mut Session, slot: Slot) -> Vec<Row> {
        let trace = session.editor.trace();
        let (tracks, quiet): (Vec<_>, Vec<_>) = Track::all_of(trace, slot).partition(|&track| {
            let whole = session.summaries.track(trace, track).map(|summary| summary.whole());
            whole.is_some_and(|whole| whole.min < whole.max)
        });
        let mut rows: Vec<Row> = tracks.into_iter().map(Row::Track).collect();
        rows.extend((!quiet.is_empty()).then_some(Row::Quiet(slot, quiet.len())));
        rows.extend(quiet.into_iter().filter(|_| self.quiet.contains(slot)).map(Row::Track));
        rows
    }
}
