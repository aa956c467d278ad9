//! Each button's presses, bounces and taps, and what to do about them.

use egui::{Grid, Ui};
use netinput_formats::devices::Control;
use netinput_recorder::checks::{ButtonCheck, DeviceChecks};

use crate::theme::{Icon, Palette, caption, number};
use crate::widgets;

const COLUMNS: [(&str, &str); 4] = [
    ("Presses", "Presses, not counting bounces"),
    ("Bounces", "Presses within 10 ms of a release, which come from the switch and not a finger"),
    ("Short taps", "Presses shorter than a tick. Latching keeps them"),
    ("Merged", "Presses so soon after the last that the match sees one long press"),
];

/// A control's name without its device's.
pub(super) fn short_name(control: Control) -> &'static str {
    control.name().split_once('.').map_or(control.name(), |(_, name)| name)
}

pub(super) fn table(ui: &mut Ui, checks: &DeviceChecks) {
    let buttons = checks.buttons();
    let palette = Palette::of(ui);
    if buttons.is_empty() {
        return;
    }
    Grid::new("buttons").striped(true).min_col_width(62.0).min_row_height(16.0).show(ui, |ui| {
        ui.label(caption("Button"));
        COLUMNS.iter().for_each(|&(title, meaning)| drop(ui.label(caption(title)).on_hover_text(meaning)));
        ui.end_row();
        for (&control, check) in buttons {
            ui.label(number(short_name(control)));
            let plain = palette.text;
            let bad = palette.warning;
            for (count, color) in
                [(check.presses, plain), (check.bounces, bad), (check.short_taps, plain), (check.merged, bad)]
            {
                ui.label(number(count).color(if count == 0 { palette.faint } else { color }));
            }
            ui.end_row();
        }
    });
    let having = |count: fn(&ButtonCheck) -> u64| buttons.iter().filter(move |(_, check)| count(check) > 0);
    let bouncing: Vec<_> = having(|check| check.bounces).map(|(&control, _)| short_name(control)).collect();
    if !bouncing.is_empty() {
        warn(ui, format!("Bouncing, as a worn switch does: {}.", bouncing.join(", ")));
    }
    if let Some(keeps) =
        having(|check| check.merged).filter_map(|(_, check)| check.rate_that_keeps_taps()).max()
    {
        warn(ui, format!("Taps merged at {} Hz. {keeps} Hz would keep them all.", checks.tick_rate()));
    }
}

fn warn(ui: &mut Ui, text: String) {
    widgets::notice(ui, Icon::Warning, Palette::of(ui).warning, |ui| ui.label(text));
}
