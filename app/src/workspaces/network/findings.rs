//! The Findings panel: what the link did, in words.

use std::collections::BTreeMap;

use egui::{ComboBox, Label, RichText, ScrollArea, Sense, Ui};
use netinput_analysis::findings::{Finding, FindingKind};

use super::Shown;
use crate::theme::{Icon, Palette, number, strong};
use crate::widgets::{empty, notice};
use crate::workspaces::Cx;

const ROW: f32 = 18.0;

/// The kind that is listed. With none, every kind is, except late inputs and wrong guesses.
#[derive(Default)]
pub struct Filter(Option<FindingKind>);

impl Filter {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>) {
        let palette = Palette::of(ui);
        let outcome = shown.outcome;
        if let Some(wrong) = outcome.disagreement {
            let who = outcome.peer(wrong.peer).map(|peer| peer.name(outcome.ids())).unwrap_or_default();
            let text =
                format!("Desync at tick {}: {who} has another state than the confirmed match.", wrong.tick);
            notice(ui, Icon::Warning, palette.danger, |ui| ui.label(text));
        }
        ui.label(strong(outcome.headline(shown.findings)));
        let mut counts: BTreeMap<FindingKind, usize> = BTreeMap::new();
        shown.findings.iter().for_each(|finding| *counts.entry(finding.kind).or_default() += 1);
        if counts.is_empty() {
            return empty(
                ui,
                "Every input came in time",
                "Make the link worse, or make some ticks late by hand.",
                |_| {},
            );
        }
        self.0 = self.0.filter(|kind| counts.contains_key(kind));
        let felt = |kind: &FindingKind| *kind < FindingKind::WrongGuess;
        let any_felt = counts.keys().any(felt);
        let all = if any_felt { "What players would feel" } else { "Everything" };
        ComboBox::from_id_salt("kind")
            .width(230.0)
            .selected_text(self.0.map_or(all, FindingKind::title))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.0, None, all);
                for (&kind, count) in &counts {
                    ui.selectable_value(&mut self.0, Some(kind), format!("{}: {count}", kind.title()));
                }
            });
        let listed = |it: &&Finding| self.0.map_or(!any_felt || felt(&it.kind), |kind| it.kind == kind);
        let mut listed: Vec<&Finding> = shown.findings.iter().filter(listed).collect();
        if shown.cursor.is_none() {
            listed.reverse();
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = ROW;
        let digits = outcome.confirmed.body.ticks.end.to_string().len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, listed.len(), |ui, rows| {
            listed[rows].iter().for_each(|finding| row(ui, cx, shown, finding, digits));
        });
    }
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, shown: &Shown<'_>, finding: &Finding, digits: usize) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        let color = finding.player.map_or(palette.weak, |player| palette.player(player));
        ui.label(number(format!("{:>digits$}", finding.tick.0)).color(color));
        let ink = match finding.kind {
            _ if shown.cursor == Some(finding.tick) => palette.accent,
            FindingKind::Disconnect | FindingKind::LostPress => palette.danger,
            _ => palette.text,
        };
        let text = Label::new(RichText::new(finding.to_string()).size(12.0).color(ink));
        if ui
            .add(text.truncate().sense(Sense::click()))
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
        {
            let player = finding.player;
            cx.act(move |model| model.player = player.unwrap_or(model.player));
            if shown.cursor.is_some() {
                let tick = finding.tick;
                cx.act(move |model| model.seek(tick));
            }
        }
    });
}
