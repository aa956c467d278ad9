//! Sets of slots, the inputs that they hold, and the players' own ids.

use std::collections::BTreeSet;

use netinput_formats::input::{Inputs, Schema, Word};
use netinput_formats::output::Existing;
use netinput_formats::trace::{Header, Trace};
use netinput_formats::{BadPlayerIds, PlayerId, PlayerIds, Slot, SlotSet, TickRate};
use proptest::prelude::*;

fn player(number: usize) -> PlayerId {
    PlayerId::new(number).unwrap()
}

fn any_slot() -> impl Strategy<Value = Slot> {
    prop_oneof![0..4_usize, 0..Slot::COUNT, 62..Slot::COUNT].prop_map(|index| Slot::all().nth(index).unwrap())
}

fn any_slots() -> impl Strategy<Value = BTreeSet<Slot>> {
    prop_oneof![9 => prop::collection::btree_set(any_slot(), 0..8), 1 => Just(Slot::all().collect())]
}

/// Inputs of two words, and the same as a plain table.
fn any_inputs() -> impl Strategy<Value = (Inputs, Vec<[Word; 2]>)> {
    (0..2_u64, prop::collection::vec((any_slot(), 0..3_u64), 0..4)).prop_map(|(fill, writes)| {
        let mut inputs = Inputs::filled(&[Word(fill), Word(7)]);
        let mut table = vec![[Word(fill), Word(7)]; Slot::COUNT];
        for (slot, word) in writes {
            inputs[slot][0] = Word(word);
            table[slot.index()][0] = Word(word);
        }
        (inputs, table)
    })
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_set_of_slots_acts_as_any_set_does(a in any_slots(), b in any_slots()) {
        let [ours, theirs] = [&a, &b].map(|slots| slots.iter().copied().collect::<SlotSet>());
        prop_assert!((ours | theirs).iter().eq(&a | &b));
        prop_assert!((ours & theirs).iter().eq(&a & &b));
        prop_assert!((ours - theirs).iter().eq(&a - &b));
        prop_assert_eq!((ours.len(), ours.is_empty()), (a.len(), a.is_empty()));
        prop_assert!(Slot::all().all(|slot| ours.contains(slot) == a.contains(&slot)));
    }

    #[test]
    fn inputs_act_as_a_table_of_every_slot(
        (mut inputs, mut table) in any_inputs(),
        (other, other_table) in any_inputs(),
        copied in any_slots(),
    ) {
        prop_assert_eq!(inputs == other, table == other_table);
        inputs.copy_slots(&other, copied.iter().copied().collect());
        copied.iter().for_each(|slot| table[slot.index()] = other_table[slot.index()]);
        prop_assert!(Slot::all().all(|slot| inputs[slot] == table[slot.index()]));
        prop_assert_eq!(inputs == other, table == other_table);
    }
}

#[test]
fn two_players_inputs_take_no_room_for_the_others() {
    let mut inputs = Inputs::filled(&[Word(0)]);
    inputs[player(1)][0] = Word(1);
    assert_eq!(inputs[player(63)], [Word(0)]);
    assert!(inputs.stored().iter().eq([player(0).into(), player(1).into(), Slot::Server]));
}

#[test]
fn a_player_goes_by_their_id_and_never_by_a_slot_that_looks_like_one() {
    let ids = PlayerIds::new(["2", "1804289383"]).unwrap();
    assert_eq!([0, 1, 2, 3].map(|number| ids.name(player(number))), ["2", "1804289383", "#2", "3"]);
    assert_eq!(["2", "1804289383", "0"].map(|id| ids.find(id)), [Some(player(0)), Some(player(1)), None]);
}

#[test]
fn without_ids_a_player_goes_by_their_number() {
    let ids = PlayerIds::default();
    assert!(PlayerId::all().all(|player| ids.find(&ids.name(player)) == Some(player)));
    assert_eq!(["64", "01", "+1", "", "ann"].map(|id| ids.find(id)), [None; 5]);
}

#[test]
fn ids_that_repeat_or_are_too_many_are_refused() {
    assert_eq!(PlayerIds::new(["ann", "bo", "ann"]), Err(BadPlayerIds::Repeated("ann".into())));
    assert_eq!(PlayerIds::new((0..65).map(|id| id.to_string())), Err(BadPlayerIds::TooMany(65)));
}

#[test]
fn a_trace_keeps_its_ids_and_says_nothing_of_them_when_it_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ids.ron");
    let mut trace = Trace::new(Header::new("duel", TickRate::default(), Schema::default()));
    trace.save(&path, Existing::Replace).unwrap();
    assert!(!std::fs::read_to_string(&path).unwrap().contains("player_ids"));
    trace.header.player_ids = PlayerIds::new(["76561198000000001", "a \"b\"\n"]).unwrap();
    trace.save(&path, Existing::Replace).unwrap();
    assert_eq!(Trace::open(&path).unwrap(), trace);
}
