//! Recording another program. It runs on a thread of its own, which a hidden or busy window cannot stall.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use netinput_capture::desktop::{Hotkeys, OpenWindow, Target};
use netinput_capture::{Pads, Pairing};
use netinput_formats::output::Existing;
use netinput_runner::game::SharedGame;
use netinput_runner::playtest::{Plan, Playtest, Progress};

use super::running_playtest::{Order, RunningPlaytest};
use super::{EndedPlaytest, Model, Tab};

/// How often the recording's progress is sent to the window. The game needs the processor more.
const REPORT_EVERY: Duration = Duration::from_millis(250);
const NOTICES_KEPT: usize = 50;

/// What the user chose to record.
pub struct PlaytestChoice {
    /// The game whose input is sampled.
    pub game: SharedGame,
    /// The window whose keyboard and mouse are recorded. With none, only gamepads are recorded.
    pub window: Option<OpenWindow>,
    /// Whether to store the controls that the game does not read.
    pub all_controls: bool,
    /// Whether to keep pictures of the window.
    pub pictures: bool,
    /// The keys that pause and mark.
    pub hotkeys: Hotkeys,
}

impl Model {
    /// Starts recording another program, into the data folder until it is given a name.
    pub fn start_playtest(&mut self, choice: PlaytestChoice) {
        if self.playtest.is_some() {
            return;
        }
        let claimed = self.recordings.claim(&choice.game.identity().name);
        let Some((path, claim)) = self.messages.or_report(claimed) else { return };
        let mut pairing = Pairing::default();
        for (source, player) in self.devices.pairing.sources() {
            pairing.pair(source, player, Instant::now());
        }
        let PlaytestChoice { game, window, all_controls, pictures, hotkeys } = choice;
        let existing = Existing::Refuse;
        let tick_rate = self.live.rate();
        let target = window.map(Target::Window);
        let plan = Plan {
            path,
            existing,
            game,
            tick_rate,
            length: None,
            target,
            all_controls,
            pictures,
            hotkeys,
            pairing,
        };

        let (orders, ordered) = mpsc::channel();
        let (report, reports) = mpsc::channel();
        let copy = plan.clone();
        let pads = self.devices.share_pads();
        let ctx = self.ctx.clone();
        let thread = std::thread::spawn(move || {
            let recorded = record(copy, pads, &ordered, |playtest| {
                report.send((playtest.progress().clone(), playtest.take_notices())).ok();
                ctx.request_repaint();
            });
            drop(report);
            ctx.request_repaint();
            recorded
        });
        let progress = None;
        let notices = Vec::new();
        let orders = Some(orders);
        self.ended_playtest = None;
        self.playtest =
            Some(RunningPlaytest { plan, progress, notices, orders, reports, thread, _claim: claim });
        if self.live.recording().is_none() {
            self.live.set_paused(true);
        }
    }

    pub(super) fn watch_playtest(&mut self) {
        while let Some(running) = &mut self.playtest {
            match running.reports.try_recv() {
                Ok((progress, notices)) => {
                    running.progress = Some(progress);
                    running.notices.extend(notices);
                    running.notices.drain(..running.notices.len().saturating_sub(NOTICES_KEPT));
                }
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => self.finish_playtest(),
            }
        }
    }

    /// Stops the recording, if there is one, and waits for its file.
    pub(super) fn finish_playtest(&mut self) {
        let Some((path, progress, finished)) = self.playtest.take().map(join) else { return };
        if path.exists() {
            self.ended_playtest = progress.map(|progress| EndedPlaytest { path: path.clone(), progress });
            self.live.note_recording(path, finished.is_ok());
            self.recordings.refresh();
            // The Playtest tab makes its own offer.
            self.recordings.set_offered(self.tab != Tab::Playtest);
        }
        self.messages.or_report(finished);
    }
}

fn join(mut running: RunningPlaytest) -> (PathBuf, Option<Progress>, anyhow::Result<()>) {
    running.stop();
    let finished =
        running.thread.join().unwrap_or_else(|_| Err(anyhow!("the recording stopped unexpectedly")));
    (running.plan.path, running.progress, finished)
}

fn record(
    plan: Plan,
    pads: Option<Pads>,
    orders: &Receiver<Order>,
    report: impl Fn(&mut Playtest),
) -> anyhow::Result<()> {
    let mut due = Instant::now();
    let mut playtest = Playtest::start(plan, pads)?;
    let recorded = playtest.run(|playtest| {
        if Instant::now() >= due {
            due = Instant::now() + REPORT_EVERY;
            report(playtest);
        }
        match orders.try_recv() {
            Ok(Order::Pause(paused)) => playtest.set_paused(paused),
            Ok(Order::Mark(at)) => playtest.mark(at),
            Err(wait) => return wait == TryRecvError::Empty,
        }
        true
    });
    report(&mut playtest);
    Ok(recorded?)
}
