//! Seeking to any tick of a crowd, beside replaying it from tick 0.

use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use netinput_analysis::seek::{DEFAULT_BUDGET, Seeker};
use netinput_formats::Tick;
use netinput_formats::trace::Digest;
use netinput_runner::Playback;

use crate::measure::{Row, Unit, best_of};
use crate::workload::{self, Scale};

const SEEKS: usize = 2000;

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let (game, trace) = workload::bots(16, scale)?;
    let trace = Arc::new(trace);
    let end = Tick(scale.ticks);
    let (replay, ()) = best_of(2, || Ok(Playback::new(game.open()?, trace.clone())?.run_until(end)?))?;
    let (building, mut seeker) = best_of(1, || {
        let mut seeker = Seeker::new(game.clone(), trace.clone(), DEFAULT_BUDGET)?;
        while !seeker.build(256)? {}
        Ok(seeker)
    })?;

    let mut rng = fastrand::Rng::with_seed(scale.seed);
    let mut times = Vec::new();
    for _ in 0..SEEKS {
        let tick = Tick(rng.u64(..end.0));
        let start = Instant::now();
        let running = seeker.seek(tick + 1)?;
        times.push(start.elapsed().as_secs_f64());
        let reached = Digest::of(tick, running.checksum()?);
        ensure!(trace.body.checksums.get(tick) == Some(reached), "the seek to tick {tick} missed its state");
    }
    times.sort_by(f64::total_cmp);

    let timed = |what: &str, ours, target| Row {
        what: what.into(),
        unit: Unit::Seconds,
        ours,
        beside: "A whole replay",
        theirs: replay,
        target,
    };
    Ok(vec![
        timed("Seek in crowd, 99th percentile", times[SEEKS * 99 / 100], Some(1.0 / 200.0)),
        timed("Building crowd's saved states", building, None),
        Row {
            what: "Saved states of crowd".into(),
            unit: Unit::Bytes,
            ours: seeker.saved_bytes() as f64,
            beside: "The allowance",
            theirs: 512e6,
            target: Some(1.0),
        },
    ])
}
