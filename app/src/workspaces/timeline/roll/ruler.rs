//! The strips above the lanes: the overview of the whole trace, the ruler, and notes and findings.

use egui::{Align2, CursorIcon, Rangef, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};
use netinput_formats::trace::in_ticks;
use netinput_formats::{Tick, TickRate};

use super::super::session::{Marks, Order, Selection, Session};
use super::canvas::Canvas;
use super::names::fitted;
use crate::theme::{Icon, Palette, number_font, small_font};
use crate::widgets::{TimeAxis, TimeWindow};

/// The least room between two labels of the ruler, in points.
const LABEL_ROOM: f64 = 76.0;
const ROUND_SECONDS: [u64; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

/// The ticks between the ruler's labels: round numbers of ticks close up, and of seconds further out.
pub fn label_step(axis: TimeAxis, rate: TickRate) -> u64 {
    let least = LABEL_ROOM / axis.width;
    let second = u64::from(rate.rounded());
    let ticks = [1, 2, 5, 10, 20, 50, 100, 200].into_iter().filter(|&ticks| 2 * ticks <= second);
    let hours = (1..40).map(|power| 3600 << power);
    let mut steps = ticks.chain(ROUND_SECONDS.into_iter().chain(hours).map(|seconds| seconds * second));
    steps.find(|&step| step as f64 >= least).unwrap_or(u64::MAX)
}

/// The multiples of `step` that are in view.
pub fn multiples(axis: TimeAxis, step: u64) -> impl Iterator<Item = u64> {
    let shown = axis.shown();
    (shown.start / step..=shown.end / step).map(move |index| index * step)
}

/// Draws the whole trace small. Returns the view that the pointer has dragged it to.
pub fn overview(ui: &Ui, session: &mut Session, rect: Rect, view: TimeWindow) -> Option<TimeWindow> {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(rect);
    let trace = session.trace().clone();
    let whole = TimeAxis::new(rect.x_range(), TimeWindow::of(&trace.ticks()));
    let response = ui
        .interact(rect, ui.scope_id().with("overview"), Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(CursorIcon::Grab);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Overview"));

    let mut canvas = Canvas::default();
    let up = rect.y_range();
    canvas.fill(rect.x_range(), up, palette.sunken);
    if let Some(activity) = session.summaries.marks(&trace, Marks::Activity) {
        canvas.columns(
            activity,
            whole,
            Rangef::new(up.min + 5.0, up.max),
            palette.faint.gamma_multiply(0.55),
        );
    }
    let top = Rangef::new(up.min, up.min + 3.0);
    canvas.marks(session.summaries.marks(&trace, Marks::Findings), whole, top, palette.warning);
    let mut free = f32::MIN;
    for x in trace.body.markers.iter().map(|marker| whole.middle(marker.tick)) {
        if x >= free {
            canvas.fill(Rangef::new(x - 1.0, x + 1.0), Rangef::new(up.min, up.min + 8.0), palette.good);
            free = x + 2.0;
        }
    }
    if let Some(built) = session.replay.built() {
        canvas.fill(
            Rangef::new(rect.left() + built * rect.width(), rect.right()),
            up,
            palette.panel.gamma_multiply(0.6),
        );
    }
    painter.add(canvas.0);
    let shown = Rangef::new(whole.x(view.start), whole.x(view.start + view.span));
    let window = Rect::from_x_y_ranges(shown.expand((6.0 - shown.span()).max(0.0) / 2.0), up);
    painter.rect(
        window,
        3.0,
        palette.accent.gamma_multiply(0.12),
        Stroke::new(1.0, palette.accent),
        StrokeKind::Inside,
    );
    painter.vline(whole.middle(session.cursor), up, Stroke::new(1.5, palette.text));

    let pointer = response.interact_pointer_pos()?;
    Some(match window.x_range().contains(pointer.x - response.drag_delta().x) && !response.clicked() {
        true => TimeWindow { start: view.start + f64::from(response.drag_delta().x) / whole.width, ..view },
        false => TimeWindow::around(whole.time_at(pointer.x), view.span),
    })
}

/// Draws the times. Dragging along it scrubs, or with Shift selects ticks.
pub fn ruler(ui: &Ui, session: &mut Session, rect: Rect, axis: TimeAxis) {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(rect);
    let rate = session.trace().header.tick_rate;
    let response = ui
        .interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG)
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Ruler"));
    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = axis.tick_at(pointer.x);
        let (shift, origin) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        match origin.map(|origin| axis.tick_at(origin.x)) {
            Some(from) if shift => {
                session.selection =
                    Some(Selection { tracks: Vec::new(), ticks: from.min(tick)..from.max(tick) + 1 })
            }
            _ if !shift && tick != session.cursor => session.order(Order::Seek(tick)),
            _ => {}
        }
    }

    if let Some(selection) = &session.selection {
        let strength = if session.playhead.looping { 0.45 } else { 0.18 };
        let band = Rect::from_x_y_ranges(axis.ticks(&selection.ticks), rect.bottom() - 5.0..=rect.bottom());
        painter.rect_filled(band, 0.0, palette.accent.gamma_multiply(2.0 * strength));
    }
    let flag = painter.layout_no_wrap(session.cursor.to_string(), number_font(), palette.on_accent);
    let middle = axis.middle(session.cursor);
    let half = flag.size().x / 2.0 + 5.0;
    let flag_rect = rect.x_range().contains(middle).then(|| {
        let center = pos2(middle.min(rect.right() - half).max(rect.left() + half), rect.center().y - 1.0);
        Rect::from_center_size(center, vec2(2.0 * half, 16.0))
    });
    let label = |x: f32, text: String, color, height: f32| {
        painter.vline(x, rect.bottom() - height..=rect.bottom(), Stroke::new(1.0, palette.faint));
        let text = painter.layout_no_wrap(text, small_font(), color);
        let place = Rect::from_min_size(pos2(x + 4.0, rect.top() + 2.0), text.size());
        if rect.contains_rect(place) && flag_rect.is_none_or(|flag| !flag.intersects(place)) {
            painter.galley(place.min, text, color);
        }
    };
    let step = label_step(axis, rate);
    let second = u64::from(rate.rounded());
    for tick in multiples(axis, step) {
        let time = rate.start_of(Tick(tick)).to_string();
        let text = if step < second { tick.to_string() } else { time.trim_end_matches(".000").into() };
        label(axis.x(tick as f64), text, palette.weak, 14.0);
    }
    let per_milli = axis.width * rate.per_second() / 1000.0;
    if let Some(millis) =
        [1, 2, 5, 10, 50, 100].into_iter().find(|&millis| millis as f64 * per_milli >= LABEL_ROOM)
    {
        for (tick, part) in multiples(axis, 1)
            .flat_map(|tick| (1..1000 / second / millis).map(move |part| (tick, part * millis)))
        {
            label(
                axis.x(tick as f64 + part as f64 * rate.per_second() / 1000.0),
                format!("+{part} ms"),
                palette.faint,
                5.0,
            );
        }
    }
    if let Some(place) = flag_rect {
        painter.rect_filled(place, 4.0, palette.accent);
        painter.galley(
            Align2::CENTER_CENTER.anchor_size(place.center(), flag.size()).min,
            flag,
            palette.on_accent,
        );
    }
}

/// Draws the notes and the findings. Pointing at one reads it out, and a click goes to it.
pub fn notes(ui: &Ui, session: &mut Session, rect: Rect, axis: TimeAxis) {
    let palette = Palette::of(ui);
    let painter = ui.painter_at(rect);
    let trace = session.trace().clone();
    let shown = Tick(axis.shown().start)..Tick(axis.shown().end);
    let findings = in_ticks(session.summaries.findings(), &shown, |finding| finding.tick);
    if findings.len() <= rect.width() as usize / 24 {
        for finding in findings {
            Icon::Warning.paint(
                &painter,
                pos2(axis.middle(finding.tick), rect.center().y),
                10.0,
                palette.warning,
            );
        }
    } else {
        let mut canvas = Canvas::default();
        let low = Rangef::new(rect.bottom() - 5.0, rect.bottom() - 1.0);
        canvas.marks(session.summaries.marks(&trace, Marks::Findings), axis, low, palette.warning);
        painter.add(canvas.0);
    }
    let markers = in_ticks(&trace.body.markers, &shown, |marker| marker.tick);
    let mut free = f32::MIN;
    for (index, marker) in markers.iter().enumerate() {
        let x = axis.middle(marker.tick);
        let room = markers.get(index + 1).map_or(rect.right(), |next| axis.middle(next.tick)) - x - 18.0;
        if x >= free {
            let backing = painter.add(egui::Shape::Noop);
            Icon::Flag.paint(&painter, pos2(x + 3.0, rect.center().y), 11.0, palette.good);
            if room > 24.0 {
                let width = fitted(
                    &painter,
                    pos2(x + 12.0, rect.center().y),
                    room.min(260.0),
                    &marker.note,
                    small_font(),
                    palette.good,
                );
                painter.set(
                    backing,
                    egui::Shape::rect_filled(
                        Rect::from_x_y_ranges(x..=x + width + 15.0, rect.y_range().shrink(1.0)),
                        3.0,
                        palette.wash(palette.good),
                    ),
                );
            }
            free = x + 4.0;
        }
    }

    let response = ui.interact(rect, ui.scope_id().with("notes"), Sense::CLICK);
    let Some(pointer) = response.hover_pos() else { return };
    let near = axis.tick_at(pointer.x - 8.0)..axis.tick_at(pointer.x + 6.0) + 1;
    let notes = in_ticks(markers, &near, |marker| marker.tick)
        .iter()
        .map(|marker| (marker.tick, marker.note.clone()));
    let findings = in_ticks(session.summaries.findings(), &near, |finding| finding.tick).iter();
    let read: Vec<_> =
        notes.chain(findings.map(|finding| (finding.tick, finding.to_string()))).take(6).collect();
    let Some(&(tick, _)) = read.first() else { return };
    let lines: Vec<_> = read.iter().map(|(tick, text)| format!("Tick {tick}: {text}")).collect();
    if response.on_hover_text_at_pointer(lines.join("\n")).clicked() {
        session.order(Order::Seek(tick));
    }
}
