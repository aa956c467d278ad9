//! Who is in a log's match, and what they are called.

use netinput_formats::trace::Trace;

use super::{import, opened, presence, refused, sent, text_of};

fn listing(players: &str, tick: &str) -> String {
    format!("{{\"game\":\"a\",\"tick_rate\":60,\"players\":{players}}}\n{{\"tick\":0,{tick}}}")
}

fn ids(trace: &Trace) -> &[String] {
    trace.header.player_ids.as_slice()
}

#[test]
fn players_join_when_they_say_so_or_else_with_their_first_input() {
    let read = opened(text_of(&[
        r#""inputs":{"0":1,"2":1}"#,
        r#""inputs":{"1":1},"join":[2]"#,
        r#""join":[0,3],"leave":[0,3,1]"#,
        r#""inputs":{"1":2},"commands":{}"#,
    ]));
    let reconnects = [(2, 0, false), (2, 0, true)];
    let others = [(2, 3, true), (2, 3, false), (2, 1, false)];
    assert_eq!(
        presence(&read.trace),
        [&[(0, 0, true), (1, 1, true), (1, 2, true)][..], &reconnects, &others].concat()
    );
    assert!(read.notes[0].starts_with("player 1 has an input on tick 3 after leaving"));
}

#[test]
fn ids_that_are_not_slots_are_sorted_whichever_came_first() {
    let trace = import(&[r#""inputs":{"al":1,"1804289383":2}"#, r#""inputs":{"9":3}"#]);
    assert_eq!(ids(&trace), ["9", "1804289383", "al"]);
    assert_eq!([0, 1, 2].map(|slot| sent(&trace, slot)[1]), [3, 2, 1]);
}

#[test]
fn the_headers_list_gives_the_slots_and_the_places_in_a_list_of_inputs() {
    let trace = opened(listing("[900,2,7]", r#""inputs":[5,null,6],"leave":[7]"#)).trace;
    assert_eq!(ids(&trace), ["900", "2", "7"]);
    assert_eq!([0, 1, 2].map(|slot| sent(&trace, slot)[0]), [5, 0, 6]);
    assert_eq!(presence(&trace), [(0, 0, true), (0, 2, true), (0, 2, false)]);
}

#[test]
fn a_match_takes_64_players_by_slot_or_by_id() {
    let inputs = |ids: std::ops::Range<u32>| {
        let each: Vec<_> = ids.map(|id| format!("\"{id}\":{id}")).collect();
        [format!("\"inputs\":{{{}}}", each.join(","))]
    };
    let by_slot = import(&inputs(0..64));
    assert_eq!((by_slot.players().len(), ids(&by_slot).len(), sent(&by_slot, 63)[0]), (64, 0, 63));
    assert_eq!(sent(&import(&inputs(1..65)), 63), [64]);
    refused(text_of(&inputs(0..65)), "`64` is one more than the limit of 64 players");
}

#[test]
fn a_player_who_cannot_be_placed_is_refused() {
    refused(listing(r#"["a"]"#, r#""inputs":{"b":1}"#), "`b` is not one of the header's `players`");
    refused(listing(r#"["a"]"#, r#""inputs":[1,2]"#), "`inputs` lists more than 1 player");
    refused(listing("[4,4]", r#""checksum":1"#), "two players have the id `4`");
    refused(text_of(&[r#""inputs":[1],"join":[900]"#]), "give the header `players`");
    refused(text_of(&[r#""inputs":{"0":1,"0":2}"#]), "player 0 has two inputs");
}
