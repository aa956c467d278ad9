//! The verdict in words: the tick, the cause, the system and what to do next.

use egui::{Frame, Label, RichText, ScrollArea, Ui};
use netinput_analysis::desync::Desync;
use netinput_formats::text::printable;

use super::case::Case;
use super::source;
use crate::theme::{Icon, Palette, caption, number, strong_font};
use crate::widgets::{self, Button};
use crate::workspaces::Cx;

const LISTED_FIELDS: usize = 3;

pub(super) fn draw(case: &Case, ui: &mut Ui, cx: &mut Cx<'_>) {
    let palette = Palette::of(ui);
    let verdict = &case.verdict;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (icon, color) = if verdict.is_ok() { (Icon::Check, palette.good) } else { (Icon::Warning, palette.danger) };
        widgets::notice(ui, icon, color, |ui| {
            let headline = verdict.headline();
            ui.label(RichText::new(headline[..1].to_uppercase() + &headline[1..]).font(strong_font(15.0)));
            let names: Vec<_> = case.documents.iter().map(crate::model::Document::name).collect();
            let against = verdict.against.as_ref().map(|command| format!(", against {}", printable(command)));
            ui.add(Label::new(caption(names.join(" and ") + &against.unwrap_or_default())).truncate());
        });
        match case.desync() {
            Some(desync) => evidence(case, desync, ui, cx),
            None if verdict.against.is_some() => drop(ui.label("The two builds play this match alike.")),
            None => drop(ui.label("Nothing differs. A sync test or a sweep can still find a desync that this match did not meet.")),
        }
        let cut = (!verdict.complete).then_some("the recording was cut short, and was checked as far as it goes.");
        for note in cut.into_iter().chain(verdict.notes.iter().map(String::as_str)) {
            ui.label(RichText::new(format!("Note: {note}")).weak());
        }
    });
}

fn evidence(case: &Case, desync: &Desync, ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.label(desync.explanation.to_string());
    if let Some(found) = &desync.probes {
        let distance = found.ulps().map(|ulps| format!(" by {ulps} ULP")).unwrap_or_default();
        ui.label(format!(
            "The first probe that differs is {}: {}{distance}.",
            found.probe().site,
            found.finding()
        ));
    } else if let Some(system) = &desync.system {
        let place = desync.place.as_ref().map_or_else(String::new, |place| format!(", at {place}"));
        ui.label(format!("First written by {}{place}", printable(system)));
    }
    if let Some(place) = &desync.place
        && let lines @ [_] = &source::lines(case, place, 0)[..]
    {
        source::draw(lines, place.line, ui);
    }
    let fields = desync.fields.iter().take(LISTED_FIELDS).map(ToString::to_string);
    let more =
        desync.fields.total().checked_sub(LISTED_FIELDS + 1).map(|more| format!("and {} more", more + 1));
    if !desync.fields.is_empty() {
        Frame::new().fill(Palette::of(ui).sunken).corner_radius(6).inner_margin(7).show(ui, |ui| {
            ui.set_width(ui.available_width());
            fields.chain(more).for_each(|line| drop(ui.add(Label::new(number(line)).truncate())));
        });
    }
    if let Some(tick) = desync.fields_tick.filter(|&tick| tick != desync.tick && !desync.fields.is_empty())
        && ui.add(Button::new(&format!("Go to tick {tick}, where the states show it"))).clicked()
    {
        cx.act(move |model| model.seek(tick));
    }
}
