//! The panel that pairs each device with a player.

use std::time::Instant;

use egui::{Align, ComboBox, Label, Layout, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo};
use netinput_capture::EventSource;
use netinput_formats::{PlayerId, PlayerIds};

use crate::model::{Live, Model};
use crate::theme::{Icon, Palette, caption, strong};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

pub(super) fn panel(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    if model.playtest.is_some() {
        ui.label(caption("A recording of another program keeps the pairs that it started with."));
        ui.disable();
    }
    pair_by_pressing(ui, cx);
    ui.add_space(2.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (source, player) in model.devices.pairing.sources() {
            ui.separator();
            ui.horizontal(|ui| device_row(ui, cx, source, player));
        }
        ui.separator();
        if model.devices.pads().is_empty() {
            ui.label(caption("No gamepad has been seen. Plug one in at any time."));
        }
    });
}

fn pair_by_pressing(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    if let Some(player) = model.devices.pairing.waiting() {
        return widgets::notice(ui, Icon::Keyboard, Palette::of(ui).player(player), |ui| {
            ui.label(format!("Press a button on the device for player {player}."));
            if ui.add(Button::new("Cancel").quiet()).clicked() {
                cx.act(|model| model.devices.pairing.pair_next_press(None));
            }
        });
    }
    ui.horizontal_wrapped(|ui| {
        ui.label("Pair by pressing, for player");
        ui.spacing_mut().item_spacing.x = 3.0;
        // The list has the players who have a device, and the next few free ones.
        let people = model.devices.pairing.players();
        let free = Live::SEATS
            .iter()
            .filter(|&player| !people.contains(player) && !model.live.bots().contains(player));
        let offered: netinput_formats::PlayerSet = people.iter().chain(free.take(3)).collect();
        for player in offered.iter() {
            let chip = widgets::player_chip(ui, &PlayerIds::default(), player, false);
            let label = format!("Pair a device with player {player}");
            chip.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &label));
            if chip.on_hover_text(label).clicked() {
                cx.act(move |model| {
                    model.devices.pairing.pair_next_press(Some(player));
                    model.devices.give_keys_to_game();
                });
            }
        }
    });
}

fn device_row(ui: &mut Ui, cx: &mut Cx<'_>, source: EventSource, player: Option<PlayerId>) {
    let model = cx.model;
    let palette = Palette::of(ui);
    let color = player.map_or(palette.weak, |player| palette.player(player));
    let (light, response) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
    response.on_hover_text("Fills while the device is in use");
    let fill = if model.devices.pairing.is_in_use(source) { color } else { palette.panel };
    ui.painter().circle(light.center(), 5.0, fill, (1.5, color));
    ui.label(strong(source.to_string()));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let name =
            |player: Option<PlayerId>| player.map_or("Nobody".into(), |player| format!("Player {player}"));
        let list = ComboBox::from_id_salt(source).width(96.0).selected_text(name(player));
        let list = list.show_ui(ui, |ui| {
            for choice in [None].into_iter().chain(Live::SEATS.iter().map(Some)) {
                let is_bot = choice.is_some_and(|player| model.live.bots().contains(player));
                let label = format!("{}{}", name(choice), if is_bot { ", in place of a bot" } else { "" });
                if ui.selectable_label(choice == player, label).clicked() {
                    cx.act(move |model| model.devices.pairing.pair(source, choice, Instant::now()));
                }
            }
        });
        list.response.widget_info(|| {
            WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), format!("{source}'s player"))
        });
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(caption(device_detail(model, source))).truncate());
        });
    });
}

/// A gamepad's model, or that it is unplugged. The keyboard and mouse have nothing to add to their names.
pub(super) fn device_detail(model: &Model, source: EventSource) -> String {
    let pad = model.devices.pads().iter().find(|pad| EventSource::Pad(pad.id) == source);
    pad.map_or_else(String::new, |pad| if pad.connected { pad.name.clone() } else { "unplugged".into() })
}
