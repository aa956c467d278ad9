//! A playtest's own rows: the film strip, and when its window was being recorded.

use egui::{Align2, Color32, Painter, Rangef, Rect, Stroke, pos2};
use netinput_formats::Micros;
use netinput_formats::trace::{Focus, FocusChange, Trace};

use super::super::session::Reel;
use crate::theme::{Palette, SmallText as _};
use crate::widgets::TimeAxis;

/// The room that a stretch needs for its name, in points.
const NAMED_WIDTH: f32 = 64.0;

/// Draws thumbnails side by side, each of the moment at its middle.
pub fn strip(painter: &Painter, trace: &Trace, reel: &mut Reel, axis: TimeAxis, up: Rangef) {
    let up = up.shrink(2.0);
    let axis = axis.in_micros(trace.header.tick_rate);
    let width = up.span() * reel.aspect + 2.0;
    // The frames are counted from time 0, so that they slide along as the view does.
    let step = f64::from(width) / axis.width;
    let first = (axis.view.start / step).floor();
    for frame in (0..=(axis.across.span() / width) as u32 + 1).map(|place| first + f64::from(place)) {
        let left = axis.across.min + ((frame * step - axis.view.start) * axis.width) as f32;
        let rect = Rect::from_x_y_ranges(left + 1.0..=left + width - 1.0, up);
        let index = reel.index_at(trace, Micros(((frame + 0.5) * step) as u64));
        if let Some(texture) = index.and_then(|index| reel.thumbnail(index)) {
            let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(texture.id(), Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
        }
    }
}

/// Draws a line where the window was being recorded, and a named band where it was not.
pub fn focus(painter: &Painter, palette: &Palette, trace: &Trace, axis: TimeAxis, up: Rangef) {
    let mut drawn_to = f32::MIN;
    for (across, focus) in stretches(trace, axis) {
        if across.max < drawn_to + 1.0 {
            continue;
        }
        drawn_to = across.max;
        if focus == Focus::Held {
            painter.hline(across, up.center(), Stroke::new(2.0, palette.good));
            continue;
        }
        painter.rect_filled(
            Rect::from_x_y_ranges(across, up.shrink(2.0)),
            2.0,
            palette.wash(palette.warning),
        );
        painter.vline(across.min, up.shrink(2.0), Stroke::new(2.0, palette.warning));
        let shown = across.intersection(axis.across);
        if shown.span() > NAMED_WIDTH {
            let name = if focus == Focus::Paused { "paused" } else { "no focus" };
            painter.small_text(
                pos2(shown.min + 6.0, up.center()),
                Align2::LEFT_CENTER,
                name,
                palette.warning,
            );
        }
    }
}

/// The changes of focus that are in view, after the one that holds as the view begins.
pub fn changes_in_view(trace: &Trace, axis: TimeAxis) -> &[FocusChange] {
    let shown = axis.in_micros(trace.header.tick_rate).shown();
    let changes = &trace.body.focus;
    let [first, end] =
        [shown.start, shown.end].map(|time| changes.partition_point(|change| change.time.0 <= time));
    changes.get(first.saturating_sub(1)..end).unwrap_or_default()
}

fn stretches(trace: &Trace, axis: TimeAxis) -> impl Iterator<Item = (Rangef, Focus)> {
    let changes = changes_in_view(trace, axis);
    let axis = axis.in_micros(trace.header.tick_rate);
    let ends = changes.iter().skip(1).map(|change| change.time.0).chain([u64::MAX]);
    changes.iter().zip(ends).map(move |(change, end)| (axis.extent(&(change.time.0..end)), change.focus))
}
