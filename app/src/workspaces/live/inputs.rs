//! The Pipeline and Devices panels.

use egui::{ScrollArea, Ui};
use netinput_formats::devices::{ControlKind, DeviceFrame};

use crate::model::Model;
use crate::theme::Palette;
use crate::widgets::{self, DeviceDrawing, PipelineTable};

/// An edge lasts one tick, which is too short to see. It is drawn for this part of a second.
const AFTERGLOW: u32 = 7;

/// A table for each player, with the selected one first.
pub(super) fn pipeline(ui: &mut Ui, model: &Model) {
    let live = &model.live;
    let Some(schema) = live.session().map(|session| &session.header().input) else { return };
    if schema.lanes().is_empty() {
        return widgets::empty(
            ui,
            "This game has no input",
            "The fields of an input declaration show here.",
            |_| {},
        );
    }
    let mut tables: Vec<_> = live.stages().iter().collect();
    tables.sort_by_key(|table| table.0 != model.player);
    let previous = live.history().iter().nth_back(1);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for &(player, ref stages) in tables {
            let previous = previous.map(|played| &played.sanitized[player]);
            let color = Palette::of(ui).player(player);
            let title =
                format!("Player {player}{}", if live.bots().contains(player) { ", a bot" } else { "" });
            PipelineTable { schema, stages, previous, guessed: false, color }.show(ui, &title);
            ui.add_space(14.0);
        }
    });
}

pub(super) fn devices(ui: &mut Ui, model: &Model) {
    let live = &model.live;
    let Some(session) = live.session() else { return };
    let ticks = if live.is_running() { (live.rate().rounded() / AFTERGLOW).max(1) } else { 1 };
    let mut frame = session.devices(model.player);
    for played in live.history().iter().rev().take(ticks as usize).skip(1) {
        add_afterglow(&mut frame, &played.latched(model.player).0);
    }
    let color = Palette::of(ui).player(model.player);
    DeviceDrawing { frame: &frame, read: &session.header().controls, color }.show(ui);
}

fn add_afterglow(frame: &mut DeviceFrame, earlier: &DeviceFrame) {
    earlier.down.iter().for_each(|control| frame.down.set(control, true));
    earlier.up.iter().for_each(|control| frame.up.set(control, true));
    let controls = netinput_formats::devices::Control::all();
    for ((axis, earlier), control) in frame.axes.iter_mut().zip(earlier.axes).zip(controls) {
        if control.kind() == ControlKind::Motion && *axis == 0.0 {
            *axis = earlier;
        }
    }
}
