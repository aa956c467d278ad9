//! Playing the trace back into another program's window. Only the dialog's own button starts that.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use egui::{Align, Layout, Modal, ScrollArea, TextWrapMode, Ui};
use netinput_capture::desktop::{self, DesktopError, OpenWindow, PLAYBACK_CAUTION, Played, Target};
use netinput_capture::play_script::PlayScript;
use netinput_formats::devices::Device;
use netinput_formats::text::printable;
use netinput_formats::{Micros, Tick};

use super::super::super::session::Session;
use crate::model::{Job, Model};
use crate::theme::{Icon, Palette, caption, strong};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

/// How often the cursor follows a playback. The game needs the processor more.
const FOLLOW_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct PlayBack {
    dialog: Option<Dialog>,
    running: Option<Running>,
}

struct Dialog {
    listing: Option<Job<Vec<OpenWindow>>>,
    windows: Result<Vec<OpenWindow>, String>,
    picked: Option<OpenWindow>,
    /// The parts of the trace that can be played, by name.
    parts: Vec<(String, Range<Tick>)>,
    part: usize,
    script: PlayScript,
    description: Vec<String>,
}

/// A playback on its thread. Dropping it stops the playback, and waits until its keys are released.
struct Running {
    first: Tick,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<Result<Played, DesktopError>>>,
}

#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    micros: AtomicU64,
}

impl PlayBack {
    pub fn update(&mut self, model: &mut Model) {
        if let Some(dialog) = &mut self.dialog
            && let Some(listed) = Job::take_result(&mut dialog.listing)
        {
            dialog.windows = listed.map_err(|error| error.to_string());
        }
        let Some((running, document)) = self.running.as_mut().zip(model.document.as_mut()) else { return };
        let rate = document.trace().header.tick_rate;
        let played = running.shared.micros.load(Ordering::Relaxed);
        document.seek(rate.tick_at(Micros(rate.start_of(running.first).0.saturating_add(played))));
        model.ctx.request_repaint_after(FOLLOW_EVERY);
        let Some(thread) = running.thread.take_if(|thread| thread.is_finished()) else { return };
        self.running = None;
        match thread.join() {
            Ok(Ok(played)) if played.stop.is_none() => model.messages.info(played.to_string()),
            Ok(Ok(played)) => model.messages.warn(played.to_string()),
            Ok(Err(error)) => model.messages.error(anyhow::Error::from(error)),
            Err(_) => model.messages.error(anyhow::anyhow!("playing back stopped unexpectedly")),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, cx: &mut Cx<'_>) {
        let trace = session.trace();
        let reads_desk = trace.header.controls.iter().any(|control| control.device() != Device::Gamepad);
        if !reads_desk || trace.body.events.iter().all(|events| events.is_empty()) {
            return;
        }
        if let Some(running) = &self.running {
            if ui.add(Button::new("Stop playing back").icon(Icon::Stop).primary()).clicked() {
                running.shared.is_stopped.store(true, Ordering::Relaxed);
            }
            return;
        }
        let button = ui.add(Button::new("Play back…").icon(Icon::Keyboard));
        if button.on_hover_text("Send the keys and mouse to your game's window").clicked() {
            self.dialog = Some(Dialog::new(session, cx.model));
        }
        let Some(dialog) = &mut self.dialog else { return };
        let modal = Modal::new(ui.scope_id().with("play back")).frame(egui::Frame::window(ui.style()));
        let shown = modal.show(ui.ctx(), |ui| dialog.show(ui, session));
        if let Some(dialog) = self.dialog.take_if(|_| shown.inner.is_some() || shown.should_close())
            && shown.inner == Some(true)
        {
            self.running = dialog.start();
        }
    }
}

impl Dialog {
    fn new(session: &Session, model: &Model) -> Self {
        let all = session.trace().ticks();
        let named =
            |name, ticks: Range<Tick>| (format!("{name}: ticks {} to {}", ticks.start, ticks.end - 1), ticks);
        let selection =
            session.selection.as_ref().map(|selection| named("The selection", selection.ticks.clone()));
        let rest = (session.cursor > all.start).then(|| named("From the cursor", session.cursor..all.end));
        let parts: Vec<_> =
            selection.into_iter().chain([named("The whole trace", all)]).chain(rest).collect();
        let script = PlayScript::of(session.trace(), parts[0].1.clone());
        Self {
            listing: Some(list_windows(model)),
            windows: Ok(Vec::new()),
            picked: None,
            parts,
            part: 0,
            description: script.describe(),
            script,
        }
    }

    /// Returns whether to play, once the user has said.
    fn show(&mut self, ui: &mut Ui, session: &Session) -> Option<bool> {
        ui.set_width(500.0);
        ui.heading("Play back into a window");
        for (place, (name, ticks)) in self.parts.iter().enumerate() {
            if ui.radio_value(&mut self.part, place, name).changed() {
                self.script = PlayScript::of(session.trace(), ticks.clone());
                self.description = self.script.describe();
            }
        }
        ui.add_space(6.0);
        ui.label(strong("The game's window"));
        // The list comes late, and must not move the dialog's buttons from under the pointer.
        let list = ScrollArea::vertical().id_salt("windows").max_height(96.0).min_scrolled_height(96.0);
        list.auto_shrink(false).show(ui, |ui| self.pick_window(ui));
        ui.add_space(6.0);
        ui.label(strong("What it will press"));
        ScrollArea::vertical().id_salt("presses").max_height(130.0).show(ui, |ui| {
            if self.script.steps.is_empty() {
                ui.label("Nothing: these ticks have no keys and no mouse.");
            } else {
                self.description.iter().for_each(|line| drop(ui.label(line)));
            }
        });
        ui.add_space(6.0);
        widgets::notice(ui, Icon::Warning, Palette::of(ui).warning, |ui| ui.label(PLAYBACK_CAUTION));
        ui.add_space(10.0);
        let row = egui::vec2(ui.available_width(), 26.0);
        let answered = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            let is_ready = self.picked.is_some() && !self.script.steps.is_empty();
            let start =
                ui.add_enabled(is_ready, Button::new("Start playing back").icon(Icon::Play).primary());
            let cancel = ui.add(Button::new("Cancel"));
            (start.clicked() || cancel.clicked()).then(|| start.clicked())
        });
        answered.inner
    }

    fn pick_window(&mut self, ui: &mut Ui) {
        match &self.windows {
            Err(error) => drop(ui.label(format!("No window can be played into: {error}."))),
            Ok(windows) if windows.is_empty() && self.listing.is_none() => {
                ui.label(caption("No other window is open. Start the game, then ask again."));
            }
            Ok(windows) => {
                ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
                for window in windows {
                    ui.radio_value(&mut self.picked, Some(window.clone()), printable(&window.title));
                }
            }
        }
    }

    fn start(self) -> Option<Running> {
        let window = self.picked?;
        let script = self.script;
        let shared = Arc::<Shared>::default();
        let progress = Arc::clone(&shared);
        let thread = std::thread::spawn(move || {
            desktop::play(&script, &window, Target::Window(window.clone()), |time| {
                progress.micros.store(time.0, Ordering::Relaxed);
                !progress.is_stopped.load(Ordering::Relaxed)
            })
        });
        Some(Running { first: self.parts[self.part].1.start, shared, thread: Some(thread) })
    }
}

fn list_windows(model: &Model) -> Job<Vec<OpenWindow>> {
    model.jobs.spawn("Listing windows", |_| {
        let mut windows = desktop::open_windows()?;
        windows.retain(|window| window.process != Some(std::process::id()));
        Ok(windows)
    })
}

impl Drop for Running {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
