//! Matches of 64 players over a link.

use netinput_analysis::findings::FindingKind;
use netinput_analysis::netcode::Mode;
use netinput_formats::{PlayerSet, Slot, Tick};
use netinput_runner::Playback;
use netinput_runner::game::GameSource;

use super::tally::Source;
use super::{found, late, played, presses, run};
use crate::player;

#[test]
fn the_last_of_64_players_is_late_as_any_other_is() {
    let everyone: String = (0..64).map(|number| format!("{number},")).collect();
    let trace = played(24, &everyone, &(presses(16, &[(3, 4)]) + &presses(63, &[(11, 12)])));
    assert_eq!(trace.players(), PlayerSet::ALL);

    let served = run(&trace, &late(Mode::Server, "63:10-14"));
    assert_eq!(found(&served.confirmed, FindingKind::LostPress), [(11, 63, None)]);
    assert_eq!(served.confirmed.sent(player(16).into(), Tick(3)), trace.sent(player(16).into(), Tick(3)));
    assert_eq!(served.confirmed.sent(Slot::Server, Tick(3)), trace.header.input.defaults());

    let rolled = run(&trace, &late(Mode::Rollback, "63:10-14"));
    assert_eq!((served.disagreement, rolled.disagreement, rolled.max_rollback()), (None, None, 4));
    let seen = rolled.trace_of(player(40)).unwrap();
    let mut playback = Playback::new(Source::sound().open().unwrap(), &seen).unwrap();
    assert_eq!(playback.history_checksums(&seen.body.history, |_| true).unwrap(), trace.body.checksums);
}
