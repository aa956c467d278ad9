//! Two builds are compared by their checksums alone only while nothing can hide behind those.

use std::sync::atomic::{AtomicBool, Ordering};

use netinput_analysis::desync::{Builds, builds_part};
use netinput_analysis::explore::{Settings, new_match};
use netinput_formats::{Tick, Value};
use netinput_replay::game::rust::source;
use netinput_replay::{RustGame, Turn};
use netinput_runner::progress::UNWATCHED;

const NEVER: u8 = 0;
const ALWAYS: u8 = 1;
const ONCE: u8 = 2;
const BAD_TICK: u64 = 20;

static HAS_DRIFTED: AtomicBool = AtomicBool::new(false);

/// With `OWN_CHECKSUM`, it has none at the start, and later one that leaves `drift` out.
#[derive(Default, serde::Serialize)]
struct Clock<const DRIFTS: u8, const OWN_CHECKSUM: bool> {
    ticks: u64,
    drift: u8,
}

impl<const DRIFTS: u8, const OWN_CHECKSUM: bool> RustGame for Clock<DRIFTS, OWN_CHECKSUM> {
    const NAME: &str = "clock";
    type Input = bool;
    type Setup = ();

    fn start((): ()) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Turn<'_, bool>) {
        let drifts = || DRIFTS == ALWAYS || DRIFTS == ONCE && !HAS_DRIFTED.swap(true, Ordering::Relaxed);
        self.drift = u8::from(self.ticks == BAD_TICK && drifts());
        self.ticks += 1;
    }

    fn checksum(&self) -> Option<u128> {
        (OWN_CHECKSUM && self.ticks > 0).then_some(self.ticks.into())
    }
}

fn parting<const DRIFTS: u8, const OWN_CHECKSUM: bool>() -> Option<Tick> {
    let first = source::<Clock<NEVER, OWN_CHECKSUM>>();
    let second = source::<Clock<DRIFTS, OWN_CHECKSUM>>();
    let mut trace = new_match(&*first, Value::Null, &Settings::default()).unwrap();
    trace.body.ticks.end = Tick(100);
    builds_part(&trace, Builds { first: &*first, second: &*second }, UNWATCHED).unwrap()
}

#[test]
fn a_difference_that_lasts_one_tick_is_found() {
    assert_eq!([parting::<NEVER, false>(), parting::<ALWAYS, false>()], [None, Some(Tick(BAD_TICK))]);
}

#[test]
fn an_own_checksum_that_comes_only_after_the_start_hides_nothing() {
    assert_eq!([parting::<NEVER, true>(), parting::<ALWAYS, true>()], [None, Some(Tick(BAD_TICK))]);
}

#[test]
fn a_difference_that_never_comes_again_is_no_pass() {
    assert_eq!(parting::<ONCE, false>(), Some(Tick(BAD_TICK)));
}
