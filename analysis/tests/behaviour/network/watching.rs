//! What the window shows of a simulation: a peer's guesses, and hostile values.

use std::sync::Arc;

use netinput_analysis::netcode::{Hostile, Mode, PeerView};
use netinput_analysis::seek::Seeker;
use netinput_formats::Tick;
use netinput_formats::game::Viewer;
use netinput_formats::input::{Field, Kind, Schema};
use netinput_formats::trace::Trace;
use netinput_runner::pipeline::{Stage, mend};

use super::tally::Source;
use super::{late, played, player, presses, run};

#[test]
fn a_peer_sees_the_match_without_a_late_tap_until_it_arrives() {
    let seeker = |trace: Trace| Seeker::new(Arc::new(Source::sound()), trace.into(), 1 << 20).unwrap();
    let tapped = played(60, "0, 1", &presses(1, &[(11, 12)]));
    let untouched = played(60, "0, 1", "");
    let peer = run(&tapped, &late(Mode::Rollback, "1:10-14")).trace_of(player(0)).unwrap();
    let mut seekers = [peer, tapped, untouched].map(seeker);
    for tick in [14, 3, 15, 11, 10, 59, 12, 0].map(Tick) {
        let [peer, tapped, untouched] =
            seekers.each_mut().map(|it| PeerView::of(it, tick, &Viewer::default()).unwrap());
        assert_eq!(peer.confirmed, tapped.confirmed);
        assert_eq!(
            peer.seen,
            if tick < Tick(15) { untouched.confirmed } else { tapped.confirmed },
            "tick {tick}"
        );
    }
}

#[test]
fn every_hostile_value_fits_its_field_and_is_one_that_the_pipeline_changes() {
    let bounded = |kind: Kind, min: i64, max: i64| {
        let [min, max] = [min, max].map(|bound| kind.word(&bound.into()));
        Field { min, max, ..Field::new("it", kind) }
    };
    let fields = [
        (bounded(Kind::F32, -1, 1), 4),
        (bounded(Kind::F64, 0, 5000), 4),
        (bounded(Kind::Int(8), 0, 3), 2),
        (bounded(Kind::UInt(4), 0, 3), 1),
        (Field::new("it", Kind::Enum(vec![("Walk".into(), 0), ("Run".into(), 99)])), 1),
        (Field::new("it", Kind::Bool), 0),
    ];
    for (field, ways) in fields {
        let words: Vec<_> = Hostile::ALL.iter().filter_map(|way| way.word(&field)).collect();
        assert_eq!(words.len(), ways, "{}", field.kind);
        for word in words {
            let mut input = [word];
            mend(&Schema::new(vec![field.clone()]).unwrap(), &mut input, Stage::Bounded);
            assert!(field.kind.holds(word) && input != [word]);
        }
    }
}

#[test]
fn each_rollback_tells_what_was_guessed_wrong_and_whether_the_state_changed() {
    let steps =
        presses(1, &[(11, 12), (31, 50)]) + r#"Command(tick: 14, player: 1, name: "Buy", set: {"item": 2})"#;
    let mut settings = late(Mode::Rollback, "1:10-14");
    settings.late.push(super::stretch("1:30-32"));
    let seen = run(&played(60, "0, 1", &steps), &settings).trace_of(player(0)).unwrap();
    let rollbacks: Vec<_> = netinput_analysis::rollback::Rollback::all(&seen).collect();
    let told = |index: usize| -> Vec<String> {
        let guesses = rollbacks[index].wrong_guesses(&seen).into_iter();
        guesses
            .map(|it| format!("{}..{} {} {}", it.ticks.start, it.ticks.end, it.player, it.subject))
            .collect()
    };
    assert_eq!(
        rollbacks.iter().map(|it| it.ticks()).collect::<Vec<_>>(),
        [Tick(11)..Tick(15), Tick(31)..Tick(33)]
    );
    assert_eq!([told(0), told(1)], [vec!["11..13 1 jump", "14..15 1 Buy"], vec!["31..33 1 jump"]]);

    let mut seeker = Seeker::new(Arc::new(Source::sound()), seen.clone().into(), 1 << 20).unwrap();
    let changes = rollbacks[1].changes(&mut seeker).unwrap();
    assert_eq!(changes.iter().map(|it| &it.path).collect::<Vec<_>>(), ["hash"]);
    assert_eq!(changes[0].actual.as_ref(), seeker.state(Tick(32)).unwrap().get("hash"));
}
