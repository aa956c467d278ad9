//! The Plots panel: lateness, rollback depth and bandwidth, over the ticks that the strip shows.

use egui::{Ui, vec2};
use egui_plot::{GridMark, Line, Plot, Points, VLine};
use netinput_analysis::edit::overlap;
use netinput_analysis::netcode::PeerReport;
use netinput_formats::Tick;
use netinput_formats::trace::in_ticks;

use super::Shown;
use crate::theme::{Palette, caption};
use crate::workspaces::Cx;

pub fn show(ui: &mut Ui, cx: &Cx<'_>, shown: &Shown<'_>) {
    let confirmed = &shown.outcome.confirmed;
    let ticks = overlap(&shown.ticks, &confirmed.ticks());
    let rate = confirmed.header.tick_rate.rounded() as usize;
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
        plot(first, cx, shown, "Lateness of inputs, in ticks", Style::Line, lateness);
        plot(second, cx, shown, "Rollback depth, in ticks", Style::Dots, depth);
        plot(third, cx, shown, "Bytes a second sent", Style::Line, bandwidth);
    });
}

#[derive(Clone, Copy)]
enum Style {
    Line,
    /// Dots suit a value that only some ticks have. Zero has no dot.
    Dots,
}

/// A line for each peer, with the followed player's on top.
fn plot(
    ui: &mut Ui,
    cx: &Cx<'_>,
    shown: &Shown<'_>,
    title: &str,
    style: Style,
    values: impl Fn(&PeerReport) -> Vec<f64>,
) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(caption(title));
    let mut lines: Vec<_> = shown.outcome.peers.iter().map(|peer| (peer, values(peer))).collect();
    lines.sort_by_key(|line| line.0.player == cx.model.player);
    let highest = lines.iter().flat_map(|line| &line.1).fold(4.0, |most: f64, &value| most.max(value));
    let unit = 10_f64.powf(highest.log10().floor());
    let highest = (highest / unit).ceil() * unit;
    let marks = |_| [0.0, highest].map(|value| GridMark { value, step_size: highest }).into();
    let Tick(first) = shown.ticks.start;
    let Tick(end) = shown.ticks.end;
    let plot = Plot::new(title).min_size(vec2(40.0, 24.0)).y_axis_min_width(28.0).grid_color(palette.line);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    // A label at the very end would be cut in half.
    let labelled = first as f64..end as f64 - 0.06 * (end - first) as f64;
    let plot = plot.x_axis_formatter(|mark, _| {
        if labelled.contains(&mark.value) { mark.value.to_string() } else { String::new() }
    });
    plot.allow_axis_zoom_drag(false).y_grid_spacer(marks).grid_spacing(12.0..=80.0).show(ui, |plot| {
        plot.set_plot_bounds_x(first as f64..=end as f64);
        plot.set_plot_bounds_y(-0.1 * highest..=1.2 * highest);
        for (peer, values) in lines {
            let mut points: Vec<[f64; 2]> =
                (first..).zip(values).map(|(tick, value)| [tick as f64, value]).collect();
            let color = palette.player(peer.player);
            let followed = peer.player == cx.model.player;
            let stroke = if followed { (1.5, color) } else { (1.0, color.gamma_multiply(0.6)) };
            match style {
                Style::Line => plot.line(Line::new(peer.name(shown.outcome.ids()), points).stroke(stroke)),
                Style::Dots => {
                    points.retain(|point| point[1] > 0.0);
                    plot.points(
                        Points::new(peer.name(shown.outcome.ids()), points)
                            .radius(stroke.0 + 0.3)
                            .color(stroke.1),
                    );
                }
            }
        }
        shown
            .cursor
            .inspect(|cursor| plot.vline(VLine::new("cursor", cursor.0 as f64).color(palette.accent)));
    });
}
