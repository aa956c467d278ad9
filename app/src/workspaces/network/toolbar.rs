//! The row above the panels: whose inputs, which ticks, and how many of them.

use std::time::Instant;

use egui::{Align, Key, Modifiers, Slider, Ui};

use super::NetworkView;
use super::transport::{SPANS, Transport};
use crate::model::{Chosen, Document, FileKind, FilePrompt, Model, Tab};
use crate::theme::{Icon, caption, number};
use crate::widgets::{Button, player_picker};
use crate::workspaces::{Cx, Shortcut};

const PLAY: Shortcut = Shortcut::new(Modifiers::NONE, Key::Space, "Play or pause");
const BACK: Shortcut = Shortcut::new(Modifiers::NONE, Key::Comma, "A tick back");
const FORWARD: Shortcut = Shortcut::new(Modifiers::NONE, Key::Period, "A tick forward");
const MODEL: Shortcut = Shortcut::new(Modifiers::NONE, Key::M, "Switch between server and rollback");
const SAVE: Shortcut = Shortcut::new(Modifiers::NONE, Key::S, "Save the simulated match as a trace");
const TUNE: Shortcut = Shortcut::new(Modifiers::NONE, Key::D, "Try each input delay");
const USE_DELAY: Shortcut = Shortcut::new(Modifiers::SHIFT, Key::D, "Use the recommended delay");
pub const SHORTCUTS: &[Shortcut] = &[PLAY, BACK, FORWARD, MODEL, TUNE, USE_DELAY, SAVE];

/// The title of the panel that the toolbar brings forward.
pub const INPUT_DELAY: &str = "Input delay";

pub fn show(view: &mut NetworkView, ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    if MODEL.pressed(ui.ctx()) {
        view.setup.settings.mode = view.setup.settings.mode.other();
    }
    if ui.add(Button::new("Live match").selected(view.is_live())).clicked() {
        view.prefers_live = true;
    }
    let trace = Button::new(if model.document.is_some() { "The trace" } else { "Open a trace…" });
    if ui.add(trace.selected(!view.is_live())).clicked() {
        view.prefers_live = false;
        if model.document.is_none() {
            cx.act(Model::ask_to_open);
        }
    }
    ui.separator();
    match model.document.as_ref().filter(|_| !view.is_live()) {
        Some(document) => trace_controls(&mut view.transport, ui, cx, document),
        None => live_controls(ui, cx),
    }
    ui.separator();
    let zoom = &mut view.transport.zoom;
    if ui.add_enabled(*zoom + 1 < SPANS.len(), Button::icon_only(Icon::Minus, "Show more ticks")).clicked() {
        *zoom += 1;
    }
    if ui.add_enabled(*zoom > 0, Button::icon_only(Icon::Plus, "Show fewer ticks")).clicked() {
        *zoom -= 1;
    }
    ui.separator();
    ui.label(caption("Player"));
    player_picker(ui, cx, &view.ids(model), view.players(model));
    ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
        let uses_delay = USE_DELAY.pressed(ui.ctx());
        view.tuner.delay_wanted |= uses_delay;
        if let Some(document) = model.document.as_ref().filter(|_| !view.is_live()) {
            save(view, ui, cx, document);
        }
        if TUNE.button(ui, true, Button::new("Tune")) || uses_delay {
            cx.act(|model| model.show_panel(Tab::Network, INPUT_DELAY));
        }
    });
}

fn play_button(ui: &mut Ui, playing: bool) -> bool {
    let (icon, label) = if playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    ui.add(Button::new(label).icon(icon).min_width(80.0)).clicked() || PLAY.pressed(ui.ctx())
}

fn live_controls(ui: &mut Ui, cx: &mut Cx<'_>) {
    let paused = cx.model.live.is_paused();
    if play_button(ui, !paused) {
        cx.act(move |model| model.live.set_paused(!paused));
    }
    if ui.add(Button::new("Add a bot").icon(Icon::Plus)).clicked() {
        cx.act(|model| model.live.add_bot());
    }
}

fn trace_controls(transport: &mut Transport, ui: &mut Ui, cx: &mut Cx<'_>, document: &Document) {
    let ticks = document.trace().ticks();
    let cursor = document.cursor();
    if play_button(ui, transport.playing.is_some()) {
        let from = if cursor + 1 >= ticks.end { ticks.start } else { cursor };
        transport.playing = transport.playing.is_none().then(|| (Instant::now(), from));
    }
    let mut tick = cursor;
    for (shortcut, icon, to) in [(BACK, Icon::StepBack, cursor - 1), (FORWARD, Icon::StepForward, cursor + 1)]
    {
        if ui.add(Button::icon_only(icon, shortcut.does)).clicked() || shortcut.pressed(ui.ctx()) {
            tick = to;
        }
    }
    ui.spacing_mut().slider_width = (ui.available_width() * 0.22).min(420.0);
    let last = (ticks.end - 1).max(ticks.start);
    ui.add(Slider::new(&mut tick.0, ticks.start.0..=last.0).show_value(false).smart_aim(false));
    ui.label(number(format!("tick {:<width$}", cursor.0, width = last.to_string().len())));
    if tick != cursor {
        transport.pause();
        cx.act(move |model| model.seek(tick));
    }
}

/// A request to save waits for the simulation, so that it never saves the result of older settings.
fn save(view: &mut NetworkView, ui: &mut Ui, cx: &mut Cx<'_>, document: &Document) {
    let label = if view.recorded.save_wanted { "Simulating…" } else { "Save result…" };
    let button = ui.add(Button::new(label).icon(Icon::Save)).on_hover_text(SAVE.hint(ui.ctx()));
    view.recorded.save_wanted |= button.clicked() || SAVE.pressed(ui.ctx());
    if view.tuner.delay_wanted {
        return;
    }
    let Some(trace) = view.recorded.take_trace_to_save(&view.setup) else { return };
    let suggested = cx.model.beside(&document.path, "-simulated.ron.zst");
    let prompt = FilePrompt::save("Save the simulated match", FileKind::TRACE, suggested);
    cx.act(|model| {
        model.ask_path(prompt, |model, Chosen { path, existing }| {
            let write = move |_: &_| Ok(trace.save(&path, existing).map(|()| path)?);
            model.write("Saving", write, |model, path| model.saved(&path));
        });
    });
}
