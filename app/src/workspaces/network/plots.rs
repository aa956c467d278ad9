//! The Plots panel: lateness, rollback depth and bandwidth, over the ticks that the strip shows.

use egui::{Ui, vec2};
use egui_plot::{Line, Plot, VLine};
use netinput_formats::Tick;
use netinput_formats::trace::in_ticks;
use netinput_replay::edit::overlap;
use netinput_replay::netcode::PeerReport;

use super::Shown;
use crate::look::{Palette, caption};
use crate::workspaces::Cx;

pub fn show(ui: &mut Ui, cx: &Cx<'_>, shown: &Shown<'_>) {
    let confirmed = &shown.outcome.confirmed;
    let (ticks, rate) =
        (overlap(&shown.ticks, &confirmed.ticks()), confirmed.header.tick_rate.get() as usize);
    let beats =
        (ticks.start - confirmed.ticks().start) as usize..(ticks.end - confirmed.ticks().start) as usize;
    let lateness = |peer: &PeerReport| {
        let mut late = vec![0.0; beats.len()];
        let arrivals = in_ticks(&confirmed.body.arrivals, &ticks, |arrival| arrival.tick).iter();
        for arrival in arrivals.filter(|arrival| arrival.player == peer.player) {
            let so_far = confirmed.ticks().end - arrival.tick;
            late[(arrival.tick - ticks.start) as usize] = arrival.late_by.map_or(so_far as f64, f64::from);
        }
        late
    };
    let depth = |peer: &PeerReport| {
        peer.beats.iter().take(beats.end).skip(beats.start).map(|beat| beat.rollback.into()).collect()
    };
    let bandwidth = |peer: &PeerReport| {
        let quarter_second = |beat: usize| peer.beats.get(beat.saturating_sub(rate / 4)..=beat);
        let recent = beats.clone().filter_map(quarter_second);
        recent
            .map(|it| {
                it.iter().map(|beat| f64::from(beat.bytes)).sum::<f64>() * rate as f64 / it.len() as f64
            })
            .collect()
    };
    ui.columns_const(|[first, second, third]| {
        plot(first, cx, shown, "Lateness of inputs, in ticks", lateness);
        plot(second, cx, shown, "Rollback depth, in ticks", depth);
        plot(third, cx, shown, "Bytes a second sent", bandwidth);
    });
}

/// A line for each peer, with the followed player's on top.
fn plot(ui: &mut Ui, cx: &Cx<'_>, shown: &Shown<'_>, title: &str, values: impl Fn(&PeerReport) -> Vec<f64>) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(caption(title));
    let mut lines: Vec<_> = shown.outcome.peers.iter().map(|peer| (peer, values(peer))).collect();
    lines.sort_by_key(|line| line.0.player == cx.model.player);
    let highest = lines.iter().flat_map(|line| &line.1).fold(4.0, |most: f64, &value| most.max(value));
    let (Tick(first), Tick(end)) = (shown.ticks.start, shown.ticks.end);
    let plot = Plot::new(title).min_size(vec2(40.0, 24.0)).y_axis_min_width(28.0).grid_color(palette.line);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.allow_axis_zoom_drag(false).grid_spacing(12.0..=80.0).show(ui, |plot| {
        plot.set_plot_bounds_x(first as f64..=end as f64);
        plot.set_plot_bounds_y(-0.04 * highest..=1.15 * highest);
        for (peer, values) in lines {
            let points: Vec<[f64; 2]> =
                (first..).zip(values).map(|(tick, value)| [tick as f64, value]).collect();
            let (color, followed) = (palette.player(peer.player), peer.player == cx.model.player);
            let stroke = if followed { (1.5, color) } else { (1.0, color.gamma_multiply(0.6)) };
            plot.line(Line::new(peer.name(), points).stroke(stroke));
        }
        shown
            .cursor
            .inspect(|cursor| plot.vline(VLine::new("cursor", cursor.0 as f64).color(palette.accent)));
    });
}
