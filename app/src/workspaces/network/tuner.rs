//! Trying every input delay on a worker, for the Input delay panel.

use std::sync::Arc;

use netinput_analysis::netcode::{DelayFigures, Preset, Settings, Tuning, tune};
use netinput_formats::Slot;
use netinput_formats::trace::{Header, Trace, TraceBuilder};
use netinput_runner::progress::{Progress, Watch as _};

use super::setup::Setup;
use crate::model::{Job, JobStatus, Live, Model, Revision};

/// The live match is tuned again whenever it has run for this many more ticks.
const LIVE_TICKS: u64 = 300;

/// The tuning of one link: a preset, or the one that the Link panel describes.
pub type Tuned = (Option<Preset>, Tuning);

#[derive(Default)]
pub struct Tuner {
    /// Whether to try every preset, in place of the Link panel's link.
    pub all_presets: bool,
    /// Whether the last frame drew the panel.
    pub is_shown: bool,
    /// Whether the user has asked for the recommended delay, which may not be known yet.
    pub delay_wanted: bool,
    asked: Option<Asked>,
    job: Option<Job<Vec<Tuned>>>,
    done: Option<Result<Vec<Tuned>, String>>,
}

/// Everything that decides a tuning.
#[derive(PartialEq)]
struct Asked {
    inputs: Revision,
    /// How far the live match has come, in steps of [`LIVE_TICKS`].
    progress: u64,
    settings: Settings,
    all_presets: bool,
}

impl Tuner {
    /// The last result, which stays on show while the next is worked out.
    pub fn results(&self) -> Option<&Result<Vec<Tuned>, String>> {
        self.done.as_ref()
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// The figures of the Link panel's link at an input delay, if they are up to date.
    pub fn figures(&self, input_delay: u32) -> Option<&DelayFigures> {
        self.current()?.rows().get(input_delay as usize)
    }

    fn current(&self) -> Option<&Tuning> {
        match self.done.as_ref().filter(|_| !self.is_working())?.as_deref() {
            Ok([(None, tuning)]) => Some(tuning),
            _ => None,
        }
    }

    /// Stops work that nobody is looking at. It starts again with the next update.
    pub fn rest(&mut self) {
        if self.job.take().is_some() {
            self.asked = None;
        }
    }

    /// Follows the open trace, or else the live match, and gives `setup` the delay that was wanted.
    pub fn update(&mut self, model: &Model, setup: &mut Setup, is_live: bool) {
        self.all_presets &= !self.delay_wanted;
        let document = model.document.as_ref().filter(|_| !is_live);
        let asked = Some(Asked {
            inputs: document.map_or(model.live.id(), |document| document.revision()),
            progress: model.live.history().back().filter(|_| is_live).map_or(0, |it| it.tick.0 / LIVE_TICKS),
            settings: Settings { input_delay: 0, ..setup.settings.clone() },
            all_presets: self.all_presets,
        });
        // A live match that moves on does not cut short the tuning of its earlier ticks.
        let same_settings = |asked: &Asked| (asked.inputs, asked.settings.clone(), asked.all_presets);
        let can_wait =
            self.is_working() && self.asked.as_ref().map(same_settings) == asked.as_ref().map(same_settings);
        if self.asked != asked && !can_wait {
            let trace = document.map(|document| Arc::clone(document.trace()));
            let Some(trace) = trace.or_else(|| recent_play(&model.live).map(Arc::new)) else { return };
            let settings = setup.settings_for(trace.players(), trace.ticks());
            let all_presets = self.all_presets;
            self.asked = asked;
            self.job = Some(model.jobs.spawn("Trying each input delay", move |status| match all_presets {
                true => tune_presets(&trace, &settings, status),
                false => Ok(vec![(None, tune(&trace, &settings, None, status)?)]),
            }));
        }
        if let Some(done) = Job::take_result(&mut self.job) {
            self.done = Some(done.map_err(|failure| format!("{failure:#}")));
        }
        if !self.is_working()
            && std::mem::take(&mut self.delay_wanted)
            && let Some(tuning) = self.current()
        {
            setup.settings.input_delay = tuning.recommended().input_delay;
        }
    }
}

fn tune_presets(trace: &Trace, settings: &Settings, status: &JobStatus) -> anyhow::Result<Vec<Tuned>> {
    let of_preset = |(place, preset): (u64, Preset)| {
        let of_all = |part: Progress<'_>| {
            let total = Preset::REAL.len() as u64 * part.total;
            status.report(Progress { done: place * part.total + part.done, total, ..part })
        };
        Ok((Some(preset), tune(trace, &settings.clone().with_link(preset.link()), None, &of_all)?))
    };
    (0..).zip(Preset::REAL).map(of_preset).collect()
}

/// The inputs of the ticks that the live match remembers, as a trace.
fn recent_play(live: &Live) -> Option<Trace> {
    let first = live.history().front()?;
    let mut header: Header = live.session()?.header().clone();
    header.start.first_tick = first.tick;
    let mut builder = TraceBuilder::new(&header);
    first.players.iter().for_each(|player| builder.presence(player, true));
    for played in live.history() {
        for change in played.presence.iter().filter(|_| played.tick > first.tick) {
            builder.presence(change.player, change.joined);
        }
        for command in &played.commands {
            builder.command(command.player, &command.name, command.value.clone());
        }
        for slot in played.players.iter().map(Slot::Player) {
            builder.input(slot, &played.sent[slot]);
        }
        builder.end_tick();
    }
    Some(Trace { body: builder.take(), ..Trace::new(header) })
}
