//! Digests find the tick, and windows let nothing through.

use netinput_formats::trace::{Checksums, Comparison, Digest};
use netinput_formats::{Checksum, Tick};

fn checksums(ticks: impl IntoIterator<Item = u64>, checksum: impl Fn(u64) -> u64) -> Checksums {
    ticks.into_iter().map(|tick| (Tick(tick), Checksum(checksum(tick)))).collect()
}

fn found(agreed: u64, last_good: u64, first_bad: Option<u64>) -> Comparison {
    Comparison { agreed, last_good: Some(Tick(last_good)), first_bad: first_bad.map(Tick) }
}

#[test]
fn the_first_differing_tick_is_found() {
    let (a, b) = (checksums(0..500, |tick| tick), checksums(0..500, |tick| tick + u64::from(tick >= 130)));
    assert_eq!(a.compare(&b), found(130, 129, Some(130)));
}

#[test]
fn only_the_ticks_that_both_have_are_compared() {
    let (a, b) = (checksums(10..300, |tick| tick), checksums((100..900).step_by(10), |tick| tick));
    assert_eq!(a.compare(&b), found(20, 290, None));
    assert_eq!(b.compare(&a), found(20, 290, None));
    assert_eq!(a.compare(&checksums(300..400, |tick| tick)), Comparison::default());
}

#[test]
fn a_difference_that_the_digest_misses_is_caught_by_its_window() {
    // The last window is partial: ticks 64 to 99.
    let twin =
        (1..).find(|&sum| Digest::of(Tick(70), Checksum(sum)) == Digest::of(Tick(70), Checksum(0))).unwrap();
    let (a, b) = (checksums(0..100, |_| 0), checksums(0..100, |tick| if tick == 70 { twin } else { 0 }));
    assert!(a.iter().eq(b.iter()));
    assert_eq!(a.compare(&b), found(64, 63, Some(99)));
}

#[test]
fn a_slice_through_a_window_still_agrees_with_a_fresh_run() {
    let sliced = checksums(0..500, |tick| tick).slice(&(Tick(30)..Tick(200)));
    assert_eq!(sliced.compare(&checksums(30..200, |tick| tick)), found(170, 199, None));
}
