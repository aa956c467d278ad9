//! The panel that measures each device as it is used.

mod buttons;
mod stick;

use std::collections::BTreeMap;
use std::time::Instant;

use egui::{Align, Layout, ScrollArea, Ui};
use netinput_capture::EventSource;
use netinput_formats::devices::ControlSet;
use netinput_recorder::checks::DeviceChecks;

use crate::model::Model;
use crate::theme::{Icon, Palette, caption, number, strong};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

/// A pad is polled a little less than 1000 times a second, so a rate above this may be that of the polling.
const FASTEST_POLLED_HZ: f64 = 550.0;

pub(super) struct Checks {
    began: Instant,
    devices: BTreeMap<EventSource, DeviceChecks>,
}

impl Default for Checks {
    fn default() -> Self {
        Self { began: Instant::now(), devices: BTreeMap::new() }
    }
}

impl Checks {
    /// The checks take the devices' own events, since pairing makes up releases and centres sticks.
    pub fn update(&mut self, model: &Model) {
        let rate = model.live.rate();
        self.devices.retain(|_, checks| checks.tick_rate() == rate);
        for event in model.devices.captured() {
            let checks = self.devices.entry(event.source).or_insert_with(|| DeviceChecks::new(rate));
            checks.push(event.timed(event.at.saturating_duration_since(self.began).into()));
        }
        self.devices.values_mut().for_each(|checks| checks.advance(self.began.elapsed().into()));
    }

    pub fn panel(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let model = cx.model;
        let has_news = |checks: &DeviceChecks| {
            !checks.buttons().is_empty() || checks.sticks().next().is_some() || checks.report_rate().is_some()
        };
        if !self.devices.values().any(has_news) {
            let advice = "Click the match, then tap keys quickly and move the mouse in circles. On a gamepad, \
                          roll each stick round its rim and let go. Nothing here is stored.";
            return widgets::empty(ui, "Use a device to check it", advice, |_| {});
        }
        let reads = model.live.session().map(|session| session.header().controls);
        let mut cleared = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (&source, checks) in self.devices.iter().rev().filter(|(_, checks)| has_news(checks)) {
                ui.horizontal(|ui| {
                    ui.label(strong(source.to_string()));
                    ui.label(caption(super::players::device_detail(model, source)));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        if ui.add(Button::icon_only(Icon::Restart, "Measure afresh").quiet()).clicked() {
                            cleared = Some(source);
                        }
                    });
                });
                let is_polled =
                    model.devices.pads().iter().any(|pad| pad.polled && EventSource::Pad(pad.id) == source);
                ui.push_id(source, |ui| device(ui, source, is_polled, checks, reads));
                ui.separator();
            }
        });
        self.devices.retain(|&source, _| Some(source) != cleared);
    }
}

fn device(
    ui: &mut Ui,
    source: EventSource,
    is_polled: bool,
    checks: &DeviceChecks,
    reads: Option<ControlSet>,
) {
    ui.horizontal_wrapped(|ui| {
        ui.label(caption("Report rate"));
        let rate = checks.report_rate();
        if is_polled && rate.is_some_and(|rate| rate.per_second > FASTEST_POLLED_HZ) {
            ui.label(number(format!("over {FASTEST_POLLED_HZ} Hz")));
            ui.label(caption("which is too fast to measure through XInput"));
        } else if let Some(rate) = rate {
            ui.label(number(format!("{:.0} Hz", rate.per_second)));
            ui.label(caption("jitter"));
            ui.label(number(format!("{:.2} ms", rate.jitter.seconds() * 1e3)));
        } else if source == EventSource::Keyboard {
            ui.label(caption("is unknown, as a keyboard reports only changes"));
        } else {
            ui.label(caption("needs half a second of steady movement"));
        }
    });
    for (name, check) in checks.sticks() {
        ui.horizontal(|ui| stick::draw(ui, name, check));
    }
    buttons::table(ui, checks);
    let unread = reads.map(|reads| checks.unread(&reads)).unwrap_or_default();
    if !unread.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(caption("Never read by the game").color(Palette::of(ui).warning));
            unread.iter().for_each(|control| drop(ui.label(number(buttons::short_name(control)))));
        });
    }
}
