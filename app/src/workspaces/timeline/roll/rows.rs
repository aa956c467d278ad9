//! The rows of the piano roll, top to bottom.

use egui::Rangef;
use netinput_analysis::edit::Track;
use netinput_formats::devices::{Control, ControlKind};
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerSet, Slot, SlotSet};

use super::super::session::{Marks, Session, Summaries};

/// With more players than this, only the one who is followed starts unfolded.
pub const FEW_PLAYERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Row {
    /// A pinned field of the state, by its place among the pins.
    Plot(usize),
    Rollbacks,
    Slot(Slot),
    Track(Track),
    /// The heading of a player's raw events.
    Devices(PlayerId),
    Control(PlayerId, Control),
}

/// Which groups of rows are unfolded.
pub struct Folds {
    slots: SlotSet,
    devices: PlayerSet,
}

impl Row {
    pub fn track(self) -> Option<Track> {
        if let Self::Track(track) = self { Some(track) } else { None }
    }

    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::Slot(slot) | Self::Track(Track { slot, .. }) => slot.player(),
            Self::Devices(player) | Self::Control(player, _) => Some(player),
            Self::Plot(_) | Self::Rollbacks => None,
        }
    }

    fn height(self, trace: &Trace) -> f32 {
        match self {
            Self::Plot(_) => 46.0,
            Self::Slot(_) | Self::Rollbacks => 22.0,
            Self::Track(track) if !track.lane(trace).is_button() => 21.0,
            Self::Track(_) | Self::Devices(_) | Self::Control(..) => 17.0,
        }
    }
}

impl Folds {
    pub fn new(trace: &Trace, followed: PlayerId) -> Self {
        let slots =
            if trace.players().len() > FEW_PLAYERS { Slot::from(followed).into() } else { SlotSet::ALL };
        Self { slots, devices: PlayerSet::EMPTY }
    }

    /// Whether a row's group is unfolded, if it heads one.
    pub fn is_open(&self, row: Row) -> Option<bool> {
        match row {
            Row::Slot(slot) => Some(self.slots.contains(slot)),
            Row::Devices(player) => Some(self.devices.contains(player)),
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
            _ => {}
        }
    }

    /// Each row, with its top and bottom counted from the first's top.
    pub fn rows(&self, session: &mut Session) -> Vec<(Row, Rangef)> {
        let trace = session.editor.trace();
        let mut rows: Vec<Row> = (0..session.replay.pins().len()).map(Row::Plot).collect();
        rows.extend(session.summaries.marks(trace, Marks::Rollbacks).map(|_| Row::Rollbacks));
        for slot in Summaries::slots(trace) {
            rows.push(Row::Slot(slot));
            if self.is_open(Row::Slot(slot)) == Some(false) {
                continue;
            }
            rows.extend(Track::all_of(trace, slot).map(Row::Track));
            if let Some(player) = slot.player().filter(|player| !trace.body.events[player.index()].is_empty())
            {
                rows.push(Row::Devices(player));
                if self.devices.contains(player) {
                    let mut controls: Vec<Control> =
                        session.summaries.controls(trace, player).iter().collect();
                    controls.sort_by_key(|control| control.kind() != ControlKind::Button);
                    rows.extend(controls.into_iter().map(|control| Row::Control(player, control)));
                }
            }
        }
        let mut top = 0.0;
        let place = |row: Row| {
            let bottom = top + row.height(trace);
            (row, Rangef::new(std::mem::replace(&mut top, bottom), bottom))
        };
        rows.into_iter().map(place).collect()
    }
}
