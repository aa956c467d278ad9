use netinput_analysis::summary::{Series, Signal, Summary, mended};
use netinput_formats::devices::Control;
use netinput_formats::input::{Field, Kind, Schema};
use netinput_formats::trace::{Change, Header, Trace};
use netinput_formats::{PlayerId, Tick, TickRate};
use proptest::prelude::*;

use super::walker::{Walker, hold, track};

fn marked(series: &Series, time: std::ops::Range<u64>) -> Vec<std::ops::Range<u64>> {
    let mut runs = Vec::new();
    series.cells(0, time, |run, cell| runs.extend((cell.max > 0.0).then_some(run)));
    runs
}

#[test]
fn marks_show_where_the_pipeline_changed_a_lane() {
    let trace = Walker::new().play(
        40,
        &(hold("d", 50, 75) + &hold("d", 350, 355) + &hold("c", 100, 125) + &hold("space", 110, 200)),
    );
    let lanes = mended(&mut Walker::new(), &trace, PlayerId::FIRST.into()).unwrap();
    assert_eq!(marked(&lanes[0], 0..40), [5..8, 35..36]);
    assert_eq!(marked(&lanes[1], 0..40), vec![11..13; 1]);
    assert!(lanes[2].is_empty());
}

#[test]
fn a_control_is_kept_to_the_microsecond() {
    let trace = Walker::new().play(40, &(hold("space", 101, 103) + &hold("space", 105, 105)));
    let space = Series::control(&trace, PlayerId::FIRST, Control::named("keyboard.space"));
    assert_eq!(marked(&space, 0..400_000), [101_000..103_000, 105_000..105_001]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..crate::seeded(7) })]

    #[test]
    fn cells_at_any_scale_are_those_of_the_ticks_themselves(
        first in 0..5000_u64,
        changes in prop::collection::vec((1..20_u64, -5..5_i8), 0..200),
        scale in 0..9_u32,
        (from, length) in (0..2000_u64, 1..2000_u64),
    ) {
        let input = Schema::new(vec![Field::new("x", Kind::F32)]).unwrap();
        let mut trace = Trace::new(Header::new("", TickRate::default(), input));
        let x = track(&trace, 0, "x");
        let mut tick = Tick(first);
        for (gap, value) in changes {
            trace.body.inputs.column_mut(x.slot, 0).push(Change { tick, word: f32::from(value).into() });
            tick += gap;
        }
        let all = first..first + 4096;
        let signal = Signal::of(&trace, x);
        let view = first + from..first + from + length;
        let mut cells = Vec::new();
        Summary::new(signal, all.clone()).cells(signal, scale, view.clone(), |run, cell| cells.push((run, cell)));

        prop_assert!(cells[0].0.start <= view.start && view.end <= cells[cells.len() - 1].0.end);
        prop_assert!(cells.windows(2).all(|pair| pair[0].0.end == pair[1].0.start));
        for (run, cell) in cells {
            for bucket in run.step_by(1 << scale).filter(|&start| all.start <= start && start + (1 << scale) <= all.end) {
                let values: Vec<f32> = (bucket..bucket + (1 << scale)).map(|tick| x.word(&trace, Tick(tick)).f32()).collect();
                prop_assert_eq!(values.iter().copied().reduce(f32::min), Some(cell.min));
                prop_assert_eq!(values.iter().copied().reduce(f32::max), Some(cell.max));
                prop_assert!((values.iter().sum::<f32>() / values.len() as f32 - cell.mean).abs() < 1e-3);
            }
        }
    }
}
