//! The Findings panel: what the link did, in words.

use egui::{ComboBox, Label, RichText, ScrollArea, Sense, Ui};
use netinput_analysis::findings::{Finding, FindingKind};

use super::Shown;
use super::finding_list::FindingList;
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
        let FindingList { all, headline, by_kind, felt } = shown.findings;
        ui.label(strong(headline));
        if all.is_empty() {
            return empty(
                ui,
                "Every input came in time",
                "Make the link worse, or make some ticks late by hand.",
                |_| {},
            );
        }
        self.0 = self.0.filter(|kind| by_kind.contains_key(kind));
        let unfiltered = if felt.is_empty() { "Everything" } else { "What players would feel" };
        ComboBox::from_id_salt("kind")
            .width(230.0)
            .selected_text(self.0.map_or(unfiltered, FindingKind::title))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut self.0, None, unfiltered);
                for (&kind, places) in by_kind {
                    ui.selectable_value(
                        &mut self.0,
                        Some(kind),
                        format!("{}: {}", kind.title(), places.len()),
                    );
                }
            });
        let places = self.0.map(|kind| &by_kind[&kind]).or((!felt.is_empty()).then_some(felt));
        let count = places.map_or(all.len(), Vec::len);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = ROW;
        let digits = outcome.confirmed.body.ticks.end.to_string().len();
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, count, |ui, rows| {
            for index in rows {
                // The live match has its latest first.
                let index = if shown.cursor.is_some() { index } else { count - 1 - index };
                row(ui, cx, shown, &all[places.map_or(index, |places| places[index])], digits);
            }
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
