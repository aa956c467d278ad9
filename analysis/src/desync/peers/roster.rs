//! Which player of one trace is which of the other. Each peer may have seated them in its own order.

use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Slot, SlotSet, Value};

/// The ids by which each of two traces' players go. Equal ids are the same player.
pub(super) struct Roster<'a> {
    traces: [&'a Trace; 2],
    ids: [&'a PlayerIds; 2],
}

impl<'a> Roster<'a> {
    /// A trace with no ids takes the other's, slot for slot, unless those are its own players' numbers.
    pub fn new(traces: [&'a Trace; 2]) -> Self {
        let ids = [0, 1].map(|side| {
            let own = &traces[side].header.player_ids;
            let other = &traces[1 - side].header.player_ids;
            let players = traces[side].players();
            let is_own_number = |id: &String| own.find(id).is_some_and(|player| players.contains(player));
            if own.is_empty() && !other.as_slice().iter().all(is_own_number) { other } else { own }
        });
        Self { traces, ids }
    }

    /// The slots that either trace uses: the first trace's slot, and the same owner's in the second.
    /// A player whom only one trace knows is left out. So is a slot that neither uses, since an
    /// imported log's defaults are whatever it met first.
    pub fn slots(&self) -> impl Iterator<Item = [Slot; 2]> {
        let used = self.traces.map(Trace::slots);
        let pairs = SlotSet::ALL.iter().filter_map(|slot| Some([slot, self.counterpart(slot)?]));
        pairs.filter(move |[ours, theirs]| used[0].contains(*ours) || used[1].contains(*theirs))
    }

    /// What a path calls the owner of one of the first trace's slots.
    pub fn name(&self, slot: Slot) -> String {
        slot.player().map_or("server".into(), |player| self.ids[0].name(player).into())
    }

    /// The ids of some of one side's players, in an order that does not depend on their slots.
    pub fn names(&self, side: usize, players: PlayerSet) -> Vec<String> {
        let mut names: Vec<String> =
            players.iter().map(|player| self.ids[side].name(player).into()).collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        names
    }

    /// One side's player as a value to compare: their id, or their number where neither trace has ids.
    pub fn value(&self, side: usize, player: PlayerId) -> Value {
        if self.ids.iter().all(|ids| ids.is_empty()) {
            u64::from(player).into()
        } else {
            Value::Text(self.ids[side].name(player).as_ref().into())
        }
    }

    /// A note for the verdict, if the traces do not seat their players alike.
    pub fn note(&self) -> Option<&'static str> {
        let moved = self.slots().any(|[ours, theirs]| ours != theirs);
        moved.then_some("the traces seat their players in different orders, so players were matched by id.")
    }

    fn counterpart(&self, slot: Slot) -> Option<Slot> {
        let Some(player) = slot.player() else { return Some(Slot::Server) };
        let id = self.ids[0].name(player);
        PlayerId::all().find(|&other| self.ids[1].name(other) == id).map(Slot::Player)
    }
}
