//! The panel that records another program: the choices, and then how it is going.

use egui::{Align, Checkbox, ComboBox, Grid, Label, Layout, Modifiers, ScrollArea, TextWrapMode, Ui};
use netinput_capture::desktop::{self, DesktopError, Hotkeys, Key, OpenWindow};
use netinput_formats::devices::{Control, Device};
use netinput_formats::text;
use netinput_runner::playtest::general_controls;

use super::ended;
use crate::model::{Job, Model, PlaytestChoice, RunningPlaytest, Tab};
use crate::theme::{Icon, Palette, caption, strong};
use crate::widgets::{self, Button};
use crate::workspaces::{Cx, Shortcut};

pub(super) const RECORD: Shortcut =
    Shortcut::new(Modifiers::COMMAND, egui::Key::R, "Record the game, or stop");

type Listing = Result<Vec<OpenWindow>, DesktopError>;

#[derive(Default)]
pub(super) struct Recorder {
    windows: Option<Listing>,
    listing: Option<Job<Listing>>,
    /// Whether the list was asked for since the user last came to this tab, or back to this window.
    is_fresh: bool,
    picked: Option<Pick>,
    uses_live_game: bool,
    all_controls: bool,
    pictures: bool,
    /// Whether the tester has asked for the last recording's pictures to go into its report.
    reports_pictures: bool,
    hotkeys: Hotkeys,
}

#[derive(Clone, PartialEq)]
enum Pick {
    Window(OpenWindow),
    PadsOnly,
}

impl Recorder {
    pub fn update(&mut self, model: &Model) {
        let in_view = model.tab == Tab::Playtest && model.ctx.input(|input| input.focused);
        let never_listed = model.tab == Tab::Playtest && self.windows.is_none() && self.listing.is_none();
        if !std::mem::replace(&mut self.is_fresh, in_view) && in_view || never_listed {
            self.listing = Some(model.jobs.spawn("Listing windows", |_| Ok(desktop::open_windows())));
        }
        let Some(listed) = Job::take_result(&mut self.listing) else { return };
        let mut listed = listed.unwrap_or_else(|error| Err(DesktopError::Focus(error.to_string())));
        let is_ours = |window: &OpenWindow| window.title.split(" - ").next() == Some("netinput");
        listed.iter_mut().for_each(|windows| windows.retain(|window| !is_ours(window)));
        if let Some(Pick::Window(picked)) = &self.picked {
            self.picked = listed.iter().flatten().find(|window| window.is(picked)).cloned().map(Pick::Window);
        }
        self.windows = Some(listed);
    }

    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        match &cx.model.playtest {
            Some(running) => in_progress(ui, running),
            None => drop(ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.choices(ui, cx))),
        }
    }

    fn choices(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if let Some(ended) = &cx.model.ended_playtest {
            ended::show(ui, cx, ended, &mut self.reports_pictures);
        }
        self.pick_window(ui);
        ui.add_space(8.0);
        let has_window = self.picked != Some(Pick::PadsOnly);
        ui.add_enabled(has_window, Checkbox::new(&mut self.pictures, "Keep pictures of the window"));
        ui.label(caption("Only that window, with any text that it shows, and only while it has the focus."));
        ui.add_space(8.0);
        ui.label(strong("Controls to store"));
        ui.radio_value(&mut self.uses_live_game, false, "The usual ones (controls.purr)");
        if let Some(game) = cx.model.live.game() {
            let name = text::printable(&game.identity().name);
            ui.radio_value(&mut self.uses_live_game, true, format!("Those that {name} reads"));
        }
        ui.checkbox(&mut self.all_controls, "Every other control too");
        if self.all_controls {
            widgets::notice(ui, Icon::Warning, Palette::of(ui).warning, |ui| {
                ui.label("Whatever is typed in that window can be read from the trace.");
            });
        }
        ui.add_space(8.0);
        ui.label(strong("Hotkeys in the game"));
        Grid::new("hotkeys").show(ui, |ui| {
            pick_key(ui, "Pause", &mut self.hotkeys.pause);
            pick_key(ui, "Marker", &mut self.hotkeys.marker);
        });
    }

    /// The tab's one record button, and what it will do.
    pub fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let danger = Palette::of(ui).danger;
        if cx.model.playtest.is_some() {
            let stop = Button::new("Stop recording").icon(Icon::Stop).primary();
            if RECORD.button(ui, true, stop.tint(danger).min_width(136.0)) {
                cx.act(|model| model.playtest.iter_mut().for_each(RunningPlaytest::stop));
            }
            return;
        }
        let start = Button::new("Start recording").icon(Icon::Record).tint(danger).min_width(136.0);
        if RECORD.button(ui, self.picked.is_some(), start) {
            self.start(cx);
        }
        ui.label(caption(match &self.picked {
            None => "Pick the game's window first.",
            Some(Pick::PadsOnly) => "Only gamepads will be stored.",
            Some(Pick::Window(_)) => {
                "Keys and mouse are stored only while that window has the focus. Gamepads always are."
            }
        }));
    }

    fn start(&mut self, cx: &mut Cx<'_>) {
        let window = if let Some(Pick::Window(window)) = &self.picked { Some(window.clone()) } else { None };
        let live_game = cx.model.live.game().filter(|_| self.uses_live_game).cloned();
        let pictures = self.pictures && window.is_some();
        let Self { all_controls, hotkeys, .. } = *self;
        self.reports_pictures = false;
        cx.act(move |model| {
            if let Some(game) = model.messages.or_report(live_game.map_or_else(general_controls, Ok)) {
                model.start_playtest(PlaytestChoice { game, window, all_controls, pictures, hotkeys });
            }
        });
    }

    fn pick_window(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label(strong("The game's window"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add(Button::icon_only(Icon::Restart, "List the windows again").quiet()).clicked() {
                    self.windows = None;
                }
            });
        });
        match &self.windows {
            Some(Err(error)) => widgets::notice(ui, Icon::Warning, Palette::of(ui).warning, |ui| {
                ui.label(format!("No window can be recorded: {error}."));
            }),
            Some(Ok(windows)) if windows.is_empty() => {
                ui.label(caption("No other window is open. Start the game, then come back."));
            }
            Some(Ok(windows)) => {
                ScrollArea::vertical().id_salt("windows").max_height(200.0).show(ui, |ui| {
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
                    for window in windows {
                        ui.radio_value(
                            &mut self.picked,
                            Some(Pick::Window(window.clone())),
                            text::printable(&window.title),
                        );
                    }
                });
            }
            None => {}
        }
        ui.radio_value(&mut self.picked, Some(Pick::PadsOnly), "None: gamepads only");
    }
}

fn pick_key(ui: &mut Ui, action: &str, key: &mut Key) {
    let is_function_key = |control: &Control| {
        let number = control.name().strip_prefix("keyboard.f");
        control.device() == Device::Keyboard && number.is_some_and(|number| !number.is_empty())
    };
    ui.label(action);
    ComboBox::from_id_salt(action).width(110.0).selected_text(key.to_string()).show_ui(ui, |ui| {
        let function_keys = Control::all().filter(is_function_key).map(Key::Control);
        for choice in [Key::Pause, Key::ScrollLock].into_iter().chain(function_keys) {
            ui.selectable_value(key, choice, choice.to_string());
        }
    });
    ui.end_row();
}

fn in_progress(ui: &mut Ui, running: &RunningPlaytest) {
    let palette = Palette::of(ui);
    let paused = running.progress.as_ref().is_some_and(|progress| progress.paused);
    let (icon, color) = match &running.progress {
        _ if paused => (Icon::Pause, palette.warning),
        Some(progress) if progress.window_gone => (Icon::Warning, palette.warning),
        _ => (Icon::Record, palette.danger),
    };
    widgets::notice(ui, icon, color, |ui| ui.add(Label::new(strong(running.status())).wrap()));
    if let Some(progress) = &running.progress {
        ui.label(progress.summary());
    }
    ui.horizontal_wrapped(|ui| {
        let (label, icon) = if paused { ("Carry on", Icon::Play) } else { ("Pause", Icon::Pause) };
        if ui.add(Button::new(label).icon(icon).min_width(92.0)).clicked() {
            running.set_paused(!paused);
        }
        if ui.add(Button::icon_only(Icon::Flag, "Drop a marker")).clicked() {
            running.mark();
        }
    });
    if running.plan.target.is_some() {
        ui.horizontal_wrapped(|ui| {
            ui.label(caption("In the game"));
            for (key, does) in
                [(running.plan.hotkeys.pause, "pauses"), (running.plan.hotkeys.marker, "marks")]
            {
                widgets::keycap(ui, &key.to_string());
                ui.label(caption(does));
            }
        });
    }
    ui.separator();
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        running.notices.iter().for_each(|notice| drop(ui.label(caption(notice.to_string()))));
    });
}
