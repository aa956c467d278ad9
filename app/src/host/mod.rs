//! The event loop. It stands between winit and eframe, because egui's events merge keys and carry no time.

#[cfg(windows)]
pub(crate) mod double_click;
mod pace;
mod screen;
mod terminal;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use anyhow::{Context as _, anyhow};
use eframe::{EframeWinitApplication, UserEvent};
use netinput_replay::cli::stop_signals::on_stop;
use pace::Pace;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::{App, Launch};

const NO_WINDOW: &str = "To check a trace without a window, run: netinput-replay TRACE --headless";

/// The app and its window, once that is open. eframe and the event loop take turns with it.
struct Running {
    app: Rc<RefCell<App>>,
    pace: Pace,
    /// The window, until it has been shown and made to fit its screen.
    to_fit: Weak<Window>,
    /// The result of finishing the files, once that has been done.
    finished: Option<anyhow::Result<()>>,
}

/// Opens the window and returns when it has closed, with every file finished.
pub(crate) fn run(launch: Launch, preferences: PathBuf) -> anyhow::Result<()> {
    terminal::install();
    let mut builder = EventLoop::<UserEvent>::with_user_event();
    // That menu's Quit takes Command+Q, and ends the process without a question.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|cause| {
        anyhow!(
            "cannot open a window, as there is no display to open it on: {}\n{NO_WINDOW}",
            without_place(&cause)
        )
    })?;
    let stop = stop_on_signals(&event_loop)?;

    let started = RefCell::new(None);
    #[cfg(target_os = "linux")]
    let is_x11 = winit::platform::x11::EventLoopExtX11::is_x11(&event_loop);
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let app = App::new(&creation.egui_ctx, launch, creation.storage).map(|mut app| {
            #[cfg(target_os = "linux")]
            if let Some(window) = creation.winit_window().filter(|_| is_x11) {
                app.model.devices.time_keys_by_x11(window.id());
            }
            // The turn that makes the window began before there was an app to tell.
            app.model.devices.begin_reading();
            Rc::new(RefCell::new(app))
        });
        let shared = app.as_ref().map(Rc::clone).map_err(ToString::to_string);
        started.replace(Some(app.map(|app| Running {
            app,
            pace: Pace::new(creation.winit_window()),
            to_fit: creation.winit_window().map_or_else(Weak::new, Arc::downgrade),
            finished: None,
        })));
        Ok(Box::new(Shared(shared?)))
    });
    let eframe = eframe::create_native("netinput", options(preferences)?, create, &event_loop);
    let ran = event_loop.run_app(&mut Host { eframe, started: &started, stop, is_last_turn: false });

    let no_renderer = |cause| {
        anyhow!(
            "the window cannot be drawn: {cause}\nIt needs a graphics driver with OpenGL 2 or later. {NO_WINDOW}"
        )
    };
    let running = started
        .take()
        .ok_or_else(|| no_renderer(terminal::fatal_error().unwrap_or("no cause was given")))??;
    running.finished.unwrap_or_else(|| running.app.borrow_mut().finish())?;
    ran.context("the window was lost")?;
    terminal::fatal_error().map_or(Ok(()), |cause| Err(no_renderer(cause)))
}

/// winit starts its errors with the line of its own source that they come from.
fn without_place(error: &impl ToString) -> String {
    let text = error.to_string();
    text.strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*text, |parts| parts.1)
        .into()
}

fn options(preferences: PathBuf) -> anyhow::Result<eframe::NativeOptions> {
    let viewport = egui::ViewportBuilder::default()
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"))?)
        .with_inner_size(screen::FIRST_SIZE)
        .with_min_inner_size(screen::LEAST_SIZE)
        .with_drag_and_drop(true);
    let persistence_path = Some(preferences);
    let mut options =
        eframe::NativeOptions { viewport, persistence_path, dithering: false, ..Default::default() };
    options.glow_options.vsync = false;
    Ok(options)
}

/// Gives a flag that Ctrl+C, SIGTERM and closing the terminal set.
fn stop_on_signals(event_loop: &EventLoop<UserEvent>) -> anyhow::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let proxy = event_loop.create_proxy();
    let flag = Arc::clone(&stop);
    on_stop(move || {
        flag.store(true, Ordering::Relaxed);
        let viewport_id = egui::ViewportId::ROOT;
        let when = Instant::now();
        let _ = proxy.send_event(UserEvent::RequestRepaint { viewport_id, when, cumulative_pass_nr: 0 });
    })?;
    Ok(stop)
}

struct Shared(Rc<RefCell<App>>);

impl eframe::App for Shared {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.0.borrow_mut().update();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.borrow_mut().draw(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.0.borrow().save_preferences(storage);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        crate::theme::Palette::for_visuals(visuals).backdrop.to_normalized_gamma_f32()
    }

    /// egui's memory holds what was typed into fields, which has no business on the disk.
    fn persist_egui_memory(&self) -> bool {
        false
    }
}

struct Host<'a> {
    eframe: EframeWinitApplication<'a>,
    started: &'a RefCell<Option<anyhow::Result<Running>>>,
    stop: Arc<AtomicBool>,
    is_last_turn: bool,
}

impl Host<'_> {
    fn with<T>(&self, action: impl FnOnce(&mut Running) -> T) -> Option<T> {
        self.started.borrow_mut().as_mut()?.as_mut().ok().map(action)
    }
}

impl ApplicationHandler<UserEvent> for Host<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let is_frame = event == WindowEvent::RedrawRequested;
        let began = Instant::now();
        let passes = self.with(|running| match is_frame {
            true => running.pace.admits_frame(),
            false => running.app.borrow_mut().model.devices.window_event(&event),
        });
        if passes != Some(false) {
            self.eframe.window_event(event_loop, window, event);
            if is_frame {
                self.with(|running| {
                    running.pace.drew_frame(began);
                    // eframe shows the window once it has drawn a frame.
                    std::mem::take(&mut running.to_fit).upgrade().inspect(|window| screen::fit(window));
                });
            }
        }
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.with(|running| running.app.borrow_mut().model.devices.device_event(&event));
        self.eframe.device_event(event_loop, device, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.about_to_wait(event_loop);
        self.with(|running| running.pace.before_waiting(event_loop));
        // One more turn takes in the events that came while the last frame was drawn.
        if self.is_last_turn {
            event_loop.exit();
        } else if self.stop.load(Ordering::Relaxed) {
            self.is_last_turn = true;
            event_loop.set_control_flow(ControlFlow::Poll);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.eframe.new_events(event_loop, cause);
        self.with(|running| running.app.borrow_mut().model.devices.begin_reading());
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.eframe.user_event(event_loop, event);
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.resumed(event_loop);
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.suspended(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.exiting(event_loop);
        // After the Dock's Quit or a log-out on macOS, the event loop never returns.
        self.with(|running| running.finished = Some(running.app.borrow_mut().finish()));
    }

    fn memory_warning(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.memory_warning(event_loop);
    }
}
