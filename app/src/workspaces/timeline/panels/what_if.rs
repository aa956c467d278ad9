//! The changes that are made to a whole trace, or to the rest of one.

use egui::{DragValue, ScrollArea, Ui};
use netinput_formats::TickRate;

use super::super::session::{Order, Remake, Session};
use crate::theme::{Icon, Palette, caption, strong};
use crate::widgets::{Button, player_picker, short_id};
use crate::workspaces::Cx;

#[derive(Default)]
pub struct WhatIf {
    /// The tick rate to replay at, once it has been changed from the trace's.
    rate: Option<f64>,
}

impl WhatIf {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
        let trace = session.trace().clone();
        let at_hand = session.replay.game().is_ok();
        let idle = !session.is_remaking() && session.take.is_none();
        let mut order = None;
        let mut button = |ui: &mut Ui, enabled: bool, button: Button<'_>, gives: Option<Order>| {
            if ui.add_enabled(enabled && idle && gives.is_some(), button).clicked() {
                order = gives;
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            section(
                ui,
                "Take over",
                if at_hand {
                    "Play on from the cursor. The others do what they did."
                } else {
                    "It needs the game."
                },
            );
            ui.horizontal_wrapped(|ui| {
                let label =
                    format!("Take over player {}", short_id(&trace.header.player_ids, session.player));
                button(
                    ui,
                    at_hand,
                    Button::new(&label).icon(Icon::Record).tint(Palette::of(ui).danger),
                    Some(Order::TakeOver),
                );
                player_picker(ui, cx, &trace.header.player_ids, trace.players());
            });

            let has_events = trace.body.events.iter().any(|events| !events.is_empty());
            section(
                ui,
                "Replay the raw events",
                match (at_hand, has_events) {
                    (false, _) => "It needs the game.",
                    (_, true) => "Latch them again, through this game's Sample or another's.",
                    (_, false) => "This trace has none, so its inputs are latched in their place.",
                },
            );
            ui.horizontal_wrapped(|ui| {
                let mut rate = self.rate.unwrap_or(trace.header.tick_rate.per_second());
                let field = ui
                    .add(DragValue::new(&mut rate).range(1..=1000).speed(1).max_decimals(6).suffix(" Hz"))
                    .on_hover_text("Ticks a second");
                self.rate = field.changed().then_some(rate).or(self.rate);
                button(
                    ui,
                    at_hand,
                    Button::new("Replay"),
                    TickRate::from_per_second(rate).ok().map(|rate| Order::Remake(Remake::Resample(rate))),
                );
                button(
                    ui,
                    true,
                    Button::new(if at_hand { "Use another game…" } else { "Attach the game…" }).quiet(),
                    Some(Order::AttachGame),
                );
            });

            section(ui, "Trim", "The new trace starts from the state that the match had reached.");
            ui.horizontal_wrapped(|ui| {
                let all = trace.ticks();
                let cursor = session.cursor;
                let selected = session.selection.as_ref().map(|selection| selection.ticks.clone());
                for (label, ticks) in [
                    ("To the selection", selected.filter(|ticks| ticks.end - ticks.start > 1)),
                    ("From the cursor", Some(cursor..all.end)),
                    ("Up to the cursor", Some(all.start..cursor + 1)),
                ] {
                    let ticks = ticks.filter(|ticks| *ticks != all && (at_hand || ticks.start == all.start));
                    button(
                        ui,
                        true,
                        Button::new(label),
                        ticks.map(|ticks| Order::Remake(Remake::Trim(ticks))),
                    );
                }
            });
        });
        order.into_iter().for_each(|order| session.order(order));
    }
}

fn section(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(3.0);
    ui.label(strong(title));
    ui.label(caption(about));
}
