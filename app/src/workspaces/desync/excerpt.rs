//! Both sides' states and pictures for the ticks around the cursor. A look at a side may have to
//! replay it from the start, so they are fetched a stretch at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use egui::Vec2;
use netinput_formats::game::Shape;
use netinput_formats::state::{Comparison, Differences};
use netinput_formats::{Tick, Value};

use super::case::Case;
use super::rows::Row;
use crate::model::{Job, JobStatus, Jobs, Messages, viewer};

const MOST_TICKS: u64 = 180;
/// Fewer ticks are fetched of a large state, so that a side holds about this many values.
const MOST_VALUES: u64 = 1_000_000;
/// Only the cursor's tick is fetched where a side's states turn out to take more memory than this.
const MOST_BYTES: usize = 128 << 20;

/// Something of each side, by tick.
pub(super) type Both<T> = [BTreeMap<Tick, T>; 2];

#[derive(Default)]
pub(super) struct States {
    pub ticks: Range<Tick>,
    pub sides: Both<Arc<Value>>,
    /// For each tick that both sides have a state of.
    pub differences: BTreeMap<Tick, Differences>,
    /// The rows that were last shown, and their tick.
    pub rows: Option<(Tick, Vec<Row>)>,
}

#[derive(Default)]
pub(super) struct Excerpts {
    pub states: Option<States>,
    pub pictures: Option<Both<Vec<Shape>>>,
    /// The size of the panel that shows the pictures.
    pub picture_size: Vec2,
    states_job: Option<Job<States>>,
    pictures_job: Option<Job<Both<Vec<Shape>>>>,
    pictured: Option<(Range<Tick>, Vec2)>,
    /// The cursor at which fetching failed or was cancelled. It is not tried again there.
    given_up: Option<Tick>,
}

impl Excerpts {
    pub fn follow(&mut self, case: &Case, cursor: Tick, jobs: &Jobs, messages: &mut Messages) {
        if let Some(fetched) = Job::take_result(&mut self.states_job) {
            self.given_up = fetched.is_err().then_some(cursor);
            self.states = messages.or_report(fetched);
        }
        if let Some(drawn) = Job::take_result(&mut self.pictures_job) {
            self.pictures = Some(messages.or_report(drawn).unwrap_or_default());
        }
        if case.desync().is_none() || self.states_job.is_some() || self.given_up == Some(cursor) {
            return;
        }
        let Some(states) = self.states_at(cursor) else {
            let case = case.clone();
            self.states_job = Some(
                jobs.spawn("Reading both sides", move |progress| States::around(&case, cursor, progress)),
            );
            return;
        };
        let ticks = states.ticks.clone();
        let size = self.picture_size;
        let current = |(drawn, at): &(Range<Tick>, Vec2)| *drawn == ticks && (*at - size).length() < 24.0;
        if size != Vec2::ZERO && self.pictures_job.is_none() && !self.pictured.as_ref().is_some_and(current) {
            self.pictured = Some((ticks.clone(), size));
            let case = case.clone();
            let viewer = viewer(case.documents[0].trace().header.local_player, Default::default(), size);
            self.pictures_job = Some(jobs.spawn("Drawing both sides", move |progress| {
                Ok(case.on_both_sides(|side| {
                    side.pictures(ticks.clone(), &viewer, progress).map(BTreeMap::from_iter)
                })?)
            }));
        }
    }

    /// The states, once those around the cursor have come.
    pub fn states_at(&self, cursor: Tick) -> Option<&States> {
        self.states.as_ref().filter(|states| states.ticks.contains(&cursor))
    }

    pub fn is_busy(&self) -> bool {
        self.states_job.is_some() || self.pictures_job.is_some()
    }
}

impl States {
    fn around(case: &Case, cursor: Tick, progress: &JobStatus) -> anyhow::Result<Self> {
        // A game that shows no state is found out below, where that is an error to report.
        let counted = case.on_both_sides(|side| Ok(side.start_state()?.map(|state| state.leaf_count())));
        let values = counted.unwrap_or_default().into_iter().flatten().max().unwrap_or(1);
        let length = (MOST_VALUES / values as u64).clamp(3, MOST_TICKS);
        let fetch = |ticks: &Range<Tick>, bytes| {
            case.on_both_sides(|side| side.states(ticks.clone(), bytes, progress))
        };
        let mut ticks = cursor - length / 3..cursor + length * 2 / 3;
        let mut fetched = fetch(&ticks, MOST_BYTES)?;
        if fetched.iter().any(Option::is_none) {
            ticks = cursor..cursor + 1;
            fetched.fill(None);
            fetched = fetch(&ticks, usize::MAX)?;
        }
        let sides = fetched.map(|states| BTreeMap::from_iter(states.unwrap_or_default()));
        let comparison = Comparison::ignoring(&case.verdict.ignored);
        let compared = |(&tick, expected): (&Tick, &Arc<Value>)| {
            Some((tick, comparison.differences(expected, sides[1].get(&tick)?)))
        };
        Ok(Self { ticks, differences: sides[0].iter().filter_map(compared).collect(), sides, rows: None })
    }

    /// The difference after this one, or before it: on the cursor's tick, then on the ticks beyond.
    pub fn step(&self, cursor: Tick, selected: Option<&str>, forward: bool) -> Option<(Tick, &str)> {
        let here = self.differences.get(&cursor).map_or(&[][..], |all| all);
        let place = here.iter().position(|difference| selected.is_some_and(|path| difference.covers(path)));
        let (tick, difference) = if forward {
            let later =
                || self.differences.range(cursor + 1..).find_map(|(&tick, all)| Some((tick, all.first()?)));
            here.get(place.map_or(0, |place| place + 1)).map(|next| (cursor, next)).or_else(later)?
        } else {
            let earlier =
                || self.differences.range(..cursor).rev().find_map(|(&tick, all)| Some((tick, all.last()?)));
            here[..place.unwrap_or(here.len())].last().map(|previous| (cursor, previous)).or_else(earlier)?
        };
        Some((tick, &difference.path))
    }
}
