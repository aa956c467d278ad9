//! The Bandwidth panel: the bytes a second that each machine sends, and what for.

use egui::{Align, Grid, Layout, RichText, ScrollArea, Ui};
use netinput_analysis::netcode::{Outcome, Rates};
use netinput_formats::text::printable;

use crate::theme::{Palette, caption, number};

pub fn show(ui: &mut Ui, outcome: &Outcome) {
    let palette = Palette::of(ui);
    let peers = outcome
        .peers
        .iter()
        .map(|peer| (peer.name(outcome.ids()), palette.player(peer.player), &peer.traffic));
    let server = outcome.server.iter().map(|sent| ("the server".into(), palette.text, sent));
    let machines: Vec<_> =
        server.chain(peers).map(|(name, color, sent)| (name, color, outcome.rates(sent))).collect();
    ui.label(caption(
        "Bytes a second that each machine sends, with every repeat. UDP and IP add 28 to a packet.",
    ));
    let cell = |ui: &mut Ui, text: RichText| {
        drop(ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(text)))
    };
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let grid = Grid::new("bandwidth").striped(true).min_row_height(17.0).spacing([14.0, 2.0]);
        grid.min_col_width(70.0).show(ui, |ui| {
            ui.label("");
            machines.iter().for_each(|(name, color, _)| cell(ui, caption(name).color(*color)));
            ui.end_row();
            let mut row = |name: RichText, rate: &dyn Fn(&Rates<'_>) -> f64| {
                ui.label(name);
                machines.iter().for_each(|machine| cell(ui, number(format!("{:.1}", rate(&machine.2)))));
                ui.end_row();
            };
            row(caption("In all"), &|rates| rates.total);
            row(caption("Headers"), &|rates| rates.headers());
            row(caption("Commands"), &|rates| rates.commands);
            for (index, field) in outcome.confirmed.header.input.fields().iter().enumerate() {
                row(number(printable(&field.name)), &|rates| rates.fields.get(index).map_or(0.0, |it| it.1));
            }
        });
    });
}
