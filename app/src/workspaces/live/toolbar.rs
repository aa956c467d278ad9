//! Record, pause, restart, the players and the tick rate.

use egui::{Align, ComboBox, Key, Layout, Modifiers, Ui};
use netinput_formats::{PlayerIds, Tick, TickRate};

use crate::model::Model;
use crate::theme::{Icon, Palette, caption, number};
use crate::widgets::{self, Button};
use crate::workspaces::{Cx, Shortcut};

const PLAY: Shortcut = Shortcut::new(Modifiers::NONE, Key::Enter, "Give the game the keys");
const RECORD: Shortcut = Shortcut::new(Modifiers::COMMAND, Key::R, "Record, or stop");
const PAUSE: Shortcut = Shortcut::new(Modifiers::NONE, Key::P, "Pause, or play on");
const RESTART: Shortcut = Shortcut::new(Modifiers::NONE, Key::F5, "Restart the match");
const MARK: Shortcut = Shortcut::new(Modifiers::NONE, Key::M, "Mark this tick");
const REMOVE_BOT: Shortcut = Shortcut::new(Modifiers::SHIFT, Key::B, "Remove a bot");
const ADD_BOT: Shortcut = Shortcut::new(Modifiers::NONE, Key::B, "Add a bot");
pub const SHORTCUTS: &[Shortcut] = &[PLAY, RECORD, PAUSE, RESTART, MARK, ADD_BOT, REMOVE_BOT];

const RATES: [u32; 8] = [10, 20, 30, 60, 64, 120, 128, 240];

pub fn draw(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    let recording = live.recording().is_some();
    let paused = live.is_paused();
    if live.game().is_none() {
        ui.disable();
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    if ui.memory(|memory| memory.focused().is_none()) && PLAY.pressed(ui) {
        cx.act(|model| {
            model.live.set_paused(false);
            model.devices.give_keys_to_game();
        });
    }

    let record = match recording {
        true => Button::new("Stop").icon(Icon::Stop).primary(),
        false => Button::new("Record").icon(Icon::Record),
    };
    let record = record.tint(Palette::of(ui).danger).min_width(88.0);
    if RECORD.button(ui, true, record) {
        cx.act(move |model| if recording { drop(model.stop_recording()) } else { model.record() });
    }
    let pause = if paused {
        Button::new("Play").icon(Icon::Play).primary()
    } else {
        Button::new("Pause").icon(Icon::Pause)
    };
    if PAUSE.button(ui, true, pause.min_width(80.0)) {
        cx.act(move |model| model.live.set_paused(!paused));
    }
    if RESTART.button(ui, !recording, Button::new("Restart").icon(Icon::Restart)) {
        cx.act(|model| model.restart_live(None));
    }
    if MARK.button(ui, recording, Button::new("Mark").icon(Icon::Flag)) {
        cx.act(mark);
    }
    ui.add_space(14.0);
    if !live.is_controls_only() || !live.bots().is_empty() {
        bot_buttons(ui, cx);
    }
    widgets::player_picker(ui, cx, &PlayerIds::default(), live.players());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| clock(ui, cx));
}

fn mark(model: &mut Model) {
    if let Some(session) = model.live.session_mut() {
        session.mark("");
        model.messages.info(format!("Marked tick {}", session.next_tick() - 1));
    }
}

fn bot_buttons(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    // The buttons come first, so that they stay under the pointer as the row of players grows.
    let remove = REMOVE_BOT.pressed(ui);
    let has_room = live.players().len().max(live.bots().len() + 1) < live.seats().len();
    if ADD_BOT.button(ui, has_room, Button::new("Add bot").icon(Icon::Plus)) {
        cx.act(|model| model.live.add_bot());
    }
    if ui.add_enabled(!live.bots().is_empty(), Button::icon_only(Icon::Minus, REMOVE_BOT.does)).clicked()
        || remove
    {
        cx.act(|model| model.live.remove_bot());
    }
    ui.add_space(4.0);
}

fn clock(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.model.live;
    let picker = ui.add_enabled_ui(live.recording().is_none(), |ui| {
        let rates = ComboBox::from_id_salt("tick rate").width(78.0).height(320.0);
        let picker = rates.selected_text(format!("{} Hz", live.rate())).show_ui(ui, |ui| {
            for rate in RATES.into_iter().filter_map(|rate| TickRate::new(rate).ok()) {
                if ui.selectable_label(rate == live.rate(), format!("{rate} Hz")).clicked() {
                    cx.act(move |model| model.restart_live(Some(rate)));
                }
            }
        });
        picker
            .response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, ui.is_enabled(), "Tick rate"));
        picker.response
    });
    picker.inner.on_hover_text("Ticks a second. Changing it restarts the match.");
    if ui.available_width() > 190.0 {
        let next = live.session().map_or(Tick(0), |session| session.next_tick());
        ui.add_space(6.0);
        ui.label(number(live.rate().start_of(next)).weak());
        ui.add_space(6.0);
        ui.label(number(next - 1));
        ui.label(caption("tick"));
    }
}
