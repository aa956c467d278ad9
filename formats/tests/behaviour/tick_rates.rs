//! Tick rates that are not whole numbers.

use netinput_formats::script::Script;
use netinput_formats::{Micros, Tick, TickRate};
use proptest::prelude::*;

fn rate(written: &str) -> TickRate {
    written.parse().unwrap()
}

#[test]
fn a_rate_is_spelt_as_it_was_given() {
    for written in ["1", "60", "59.94", "62.5", "50.000001", "999.999999", "1000"] {
        assert_eq!(rate(written).to_string(), written);
        assert_eq!(serde_json::to_string(&rate(written)).unwrap(), written);
        assert_eq!(serde_json::from_str::<TickRate>(written).unwrap(), rate(written));
        let script: Script =
            format!("(tick_rate: {written}, ticks: 1, players: [], steps: [])").parse().unwrap();
        assert_eq!(script.tick_rate, Some(rate(written)));
    }
    assert_eq!(serde_json::to_string(&rate("60.0")).unwrap(), "60");
    assert_eq!(TickRate::from_per_second(60_000.0 / 1001.0).unwrap(), rate("59.94006"));
}

#[test]
fn what_is_no_rate_is_refused() {
    for written in ["0", "0.5", "-60", "1000.000001", "NaN", "inf", "fast"] {
        let fault = written.parse::<TickRate>().unwrap_err().to_string();
        assert!(fault.contains(written) && fault.contains("1 to 1000"), "{fault}");
    }
}

#[test]
fn a_fractional_rate_does_not_drift() {
    let ten_hours = Micros(36_000_000_000);
    assert_eq!(rate("59.94").tick_at(ten_hours), Tick(2_157_840));
    assert_eq!(rate("59.94").start_of(Tick(2_157_840)), ten_hours);
    assert_eq!(rate("62.5").start_of(Tick(1)), Micros(16_000));
    assert_eq!(rate("50.000001").tick_at(Micros(1_000_000_000_000)), Tick(50_000_001));
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn a_tick_begins_at_its_start(millionths in 1_000_000..=1_000_000_000_u32, tick in 1..1_u64 << 42) {
        let rate = rate(&format!("{}.{:06}", millionths / 1_000_000, millionths % 1_000_000));
        prop_assert_eq!(rate.millionths(), millionths);
        let start = rate.start_of(Tick(tick));
        prop_assert_eq!([start, Micros(start.0 - 1)].map(|time| rate.tick_at(time)), [Tick(tick), Tick(tick - 1)]);
    }
}
