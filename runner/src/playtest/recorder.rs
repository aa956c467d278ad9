//! One recording of another program, from its devices to its file.

use std::collections::VecDeque;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use netinput_capture::desktop::{
    DesktopCapture, DesktopNews, DesktopOptions, FocusedWindow, Hotkeys, Target, Unkept,
};
use netinput_capture::{Captured, EventSource, Pads, Pairing, PlayClock};
use netinput_formats::devices::{ControlKind, ControlSet};
use netinput_formats::trace::{Capture, Focus};
use netinput_formats::{Micros, PlayerId, Tick, text};

use super::pictures::PictureRecording;
use super::{Notice, Plan, Progress, RecordingError};
use crate::live::{Driver, Options, Session};

/// The hidden subcommand that starts the listener. A program that records must answer it by calling
/// [`serve`](netinput_capture::desktop::serve).
pub const LISTEN: &str = "listen-to-desktop";

/// Nobody watches this match, so its ticks can wait for events that are still on their way.
const GRACE: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_millis(15);

/// A recording in progress. Its file exists, and verifies, from the moment that it has started.
pub struct Playtest {
    session: Session,
    clock: PlayClock,
    end: Option<Tick>,
    pairing: Pairing,
    pads: Option<Pads>,
    desktop: Option<DesktopCapture>,
    pictures: Option<PictureRecording>,
    /// The number of the game's window, while it has the focus.
    focused: Option<u32>,
    /// What the trace last said of the focus.
    marked_focus: Option<Focus>,
    /// Markers whose tick has not run yet.
    marks: VecDeque<(Tick, String)>,
    last_window: Option<String>,
    progress: Progress,
    notices: Vec<Notice>,
}

impl Playtest {
    /// Starts listening and creates the file. Where listening cannot work, there is no file.
    ///
    /// `pads` are the gamepads, if this program reads them already.
    pub fn start(plan: Plan, pads: Option<Pads>) -> Result<Self, RecordingError> {
        if plan.hotkeys.pause == plan.hotkeys.marker {
            return Err(RecordingError::SameHotkeys);
        }
        plan.existing.check(&plan.path).map_err(Arc::new)?;
        let any_window = plan.target == Some(Target::Anywhere);
        let pictures = plan.pictures.then(|| fastrand::u64(..));
        let capture = Capture { all_controls: plan.all_controls, any_window, pictures };
        let mut session = Session::new(&*plan.game, Options { capture, ..Options::hosted(plan.tick_rate) })?;
        let controls = session.header().controls;
        if controls.is_empty() {
            return Err(RecordingError::NoControls);
        }
        let desktop = plan.target.clone().map(|target| listen(target, controls, plan.hotkeys)).transpose()?;
        let began = Instant::now();
        let clock = PlayClock::starting(began);
        let (pads, notices) = match pads.map_or_else(|| Pads::start(|| ()), Ok) {
            Ok(pads) => (Some(pads), Vec::new()),
            Err(error) if desktop.is_some() => (None, vec![Notice::NoPads(error.to_string())]),
            Err(error) => return Err(error.into()),
        };
        let pictures = pictures.map(|number| PictureRecording::start(&plan, number)).transpose()?;
        session.record_in_memory();
        session.add_player(PlayerId::FIRST, Driver::Devices);
        let end = plan.length.map(|length| plan.tick_rate.tick_at(length).max(Tick(1)));
        let mut playtest = Self {
            session,
            clock,
            end,
            pairing: plan.pairing,
            pads,
            desktop,
            pictures,
            focused: None,
            marked_focus: None,
            marks: VecDeque::new(),
            last_window: None,
            progress: Progress::default(),
            notices,
        };
        while playtest.session.next_tick() == Tick(0) {
            playtest.poll()?;
        }
        if playtest.desktop.is_some() {
            playtest.mark_focus(began);
        }
        playtest.session.record_to(&plan.path, plan.existing).map_err(Arc::new)?;
        Ok(playtest)
    }

    /// Records for as long as `go_on` says, and then finishes the file, after an error too.
    pub fn run(&mut self, mut go_on: impl FnMut(&mut Self) -> bool) -> Result<(), RecordingError> {
        let mut play = || {
            while self.end.is_none_or(|end| self.session.next_tick() < end) && go_on(self) {
                self.poll()?;
            }
            std::thread::sleep(GRACE);
            self.take_events()
        };
        let played = play();
        self.desktop = None;
        if let Some(Err(error)) = self.pictures.take().map(PictureRecording::finish) {
            self.notices.push(Notice::NoPictures(error.to_string()));
        }
        let last = self.session.header().tick_rate.tick_at(self.clock.now());
        let caught_up = self.run_ticks(last + 1);
        self.session.stop_recording().map_err(RecordingError::unfinished)?;
        played.and(caught_up).map_err(|cause| RecordingError::StoppedEarly(Box::new(cause)))
    }

    /// Does what the pause key does.
    pub fn set_paused(&mut self, paused: bool) {
        match &self.desktop {
            Some(desktop) => desktop.set_paused(paused),
            None => self.pause(paused, Instant::now()),
        }
    }

    /// Does what the marker key does.
    pub fn mark(&mut self, at: Instant) {
        self.progress.markers += 1;
        self.note(at, format!("Marker {}", self.progress.markers));
    }

    /// How the recording is going.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The notices since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    fn poll(&mut self) -> Result<(), RecordingError> {
        std::thread::sleep(POLL);
        self.take_events()?;
        let settled = Micros(self.clock.now().0.saturating_sub(Micros::from(GRACE).0));
        self.run_ticks(self.session.header().tick_rate.tick_at(settled))?;
        self.session.recording_failure().map_or(Ok(()), |failure| Err(failure.into()))
    }

    fn take_events(&mut self) -> Result<(), RecordingError> {
        let mut events: Vec<Captured> = self.pads.iter_mut().flat_map(Pads::drain).collect();
        let news: Vec<DesktopNews> = self.desktop.iter_mut().flat_map(DesktopCapture::drain).collect();
        let mut outcome = Ok(());
        for news in news {
            match news {
                DesktopNews::Event(event) => events.push(event),
                DesktopNews::Ready => self.note(Instant::now(), "Listening again".into()),
                DesktopNews::Focus(at, window) => self.focus(window, at),
                DesktopNews::Unkept(unkept) => drop(self.progress.unkept.insert(unkept)),
                DesktopNews::StillRecording(until) => {
                    self.pictures.iter().for_each(|pictures| pictures.camera.confirm(until))
                }
                DesktopNews::WindowGone(at) => {
                    self.progress.window_gone = true;
                    self.note(at, "The game's window has gone. No keys are stored from here".into());
                }
                DesktopNews::WindowBack(at) => {
                    self.progress.window_gone = false;
                    self.note(at, "The game's window is back".into());
                }
                DesktopNews::Paused(at, paused) => {
                    self.play(events.extract_if(.., |event| event.at <= at).collect());
                    self.pause(paused, at);
                }
                DesktopNews::Marker(at) => self.mark(at),
                DesktopNews::Interrupted(at) => {
                    self.note(at, "The listener died. Keys may be missing from here".into());
                }
                DesktopNews::Failed(error) => outcome = Err(error.into()),
            }
        }
        self.play(events);
        self.store_pictures();
        outcome
    }

    /// The input is worth more than its pictures, so it is recorded on when they fail.
    fn store_pictures(&mut self) {
        let stored =
            self.pictures.as_mut().map(|pictures| pictures.store(&mut self.clock, &mut self.progress));
        if let Some(Err(error)) = stored {
            self.pictures = None;
            self.notices.push(Notice::NoPictures(error.to_string()));
            self.note(Instant::now(), "No pictures are stored from here".into());
        }
    }

    fn play(&mut self, mut events: Vec<Captured>) {
        events.sort_by_key(|event| event.at);
        for event in events {
            self.pairing.push(event);
            if let (EventSource::Pad(id), ControlKind::Flag, Some(pads)) =
                (event.source, event.control.kind(), &self.pads)
            {
                let name = format!("{} ({})", event.source, text::printable(&pads.list()[id.0].name));
                let player = self.pairing.player_of(event.source);
                self.notices.push(Notice::Pad { name, player, connected: event.value != 0.0 });
                self.progress.pads = pads.list().iter().filter(|pad| pad.connected).count();
            }
        }
        for (player, event) in self.pairing.drain() {
            if self.session.driver(player) != Driver::Devices {
                self.session.add_player(player, Driver::Devices);
            }
            let stored = self.session.header().controls.contains(event.control);
            self.progress.presses += u64::from(stored && event.is_press());
            let is_pushed = matches!(event.control.kind(), ControlKind::Stick | ControlKind::Trigger)
                && event.value.abs() >= 0.5;
            if !stored && (event.is_press() || is_pushed) {
                self.progress.unkept.insert(Unkept::of(event.control));
            }
            self.session.push_event(player, event.timed(self.clock.time_of(event.at)));
        }
    }

    fn run_ticks(&mut self, end: Tick) -> Result<(), RecordingError> {
        let rate = self.session.header().tick_rate;
        for tick in Tick::each(self.session.next_tick()..end.min(self.end.unwrap_or(end))) {
            self.session.step()?;
            while let Some((_, note)) = self.marks.pop_front_if(|(due, _)| *due <= tick) {
                self.session.mark(&note);
                self.notices.push(Notice::Marked(rate.start_of(tick), note));
            }
        }
        self.progress.time = rate.start_of(self.session.next_tick());
        self.progress.players = self.session.players();
        Ok(())
    }

    fn focus(&mut self, window: Option<FocusedWindow>, at: Instant) {
        self.focused = window.as_ref().map(|window| window.id);
        // Keys that were heard late can be released by a loss that has been marked already.
        self.marked_focus.take_if(|marked| *marked == Focus::Lost);
        self.mark_focus(at);
        let window = window.map(|window| window.title);
        if let Some(title) = window.as_ref().filter(|_| window != self.last_window) {
            self.notices.push(Notice::Window(title.clone()));
            self.last_window.clone_from(&window);
            self.progress.ever_focused = true;
        }
        self.progress.window = window;
    }

    /// Tells the camera and the trace whether the window is being recorded.
    fn mark_focus(&mut self, at: Instant) {
        let paused = self.progress.paused;
        if let Some(pictures) = &self.pictures {
            pictures.camera.aim(self.focused.filter(|_| !paused));
        }
        let focus = match self.focused {
            _ if paused => Focus::Paused,
            None if self.desktop.is_some() => Focus::Lost,
            _ => Focus::Held,
        };
        if self.marked_focus.replace(focus) != Some(focus) {
            self.session.mark_focus(self.clock.time_of(at), focus);
        }
    }

    /// The ticks go on with nothing held, as the game that is being recorded goes on too.
    fn pause(&mut self, paused: bool, at: Instant) {
        if std::mem::replace(&mut self.progress.paused, paused) != paused {
            self.pairing.set_muted(paused, at);
            self.mark_focus(at);
            self.note(at, if paused { "Paused" } else { "Carried on" }.into());
        }
    }

    fn note(&mut self, at: Instant, note: String) {
        self.marks.push_back((self.session.header().tick_rate.tick_at(self.clock.time_of(at)), note));
    }
}

/// Starts the child, and waits until it is known to hear.
fn listen(target: Target, controls: ControlSet, hotkeys: Hotkeys) -> Result<DesktopCapture, RecordingError> {
    let mut child = Command::new(std::env::current_exe().map_err(RecordingError::OwnFile)?);
    child.arg(LISTEN);
    let mut desktop = DesktopCapture::start(child, DesktopOptions { target, controls, hotkeys }, || ());
    desktop.wait_until_ready()?;
    Ok(desktop)
}
