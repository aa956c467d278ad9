//! Both sides' states, side by side.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use netinput_analysis::desync::DifferenceKind;
use netinput_formats::Tick;
use netinput_formats::state::Comparison;
use netinput_formats::text::counted;

use super::DesyncView;
use super::rows::{Row, merged};
use crate::theme::{Palette, ValueStyle, caption, number_font, small_font};
use crate::widgets;

const ROW: f32 = 20.0;
const INDENT: f32 = 14.0;

pub(super) fn draw(view: &mut DesyncView, cursor: Tick, ui: &mut Ui) {
    let Some(names) = view.case().map(super::Case::side_names) else { return };
    let ignored = view.case().map(|case| case.verdict.ignored.clone()).unwrap_or_default();
    let Some(states) = view.excerpts.states.as_mut().filter(|states| states.ticks.contains(&cursor)) else {
        let title =
            if view.excerpts.is_busy() { "Reading both sides…" } else { "The states could not be read" };
        return widgets::empty(ui, title, "", |_| {});
    };
    let sides = states.sides.each_ref().map(|side| side.get(&cursor).map(|state| &**state));
    if sides == [None, None] {
        let advice = "Neither side has a state of this tick. Record states, or attach the game.";
        return widgets::empty(ui, "No state", advice, |_| {});
    }
    let differences = states.differences.get(&cursor);
    ui.label(caption(match differences.map(|all| all.total()) {
        Some(0) => format!("After tick {cursor} the states are equal."),
        Some(count) => {
            format!("After tick {cursor}: {}. Click a field to plot it.", counted(count as u64, "difference"))
        }
        None => format!("Only one side has a state of tick {cursor}."),
    }));
    heading(&names, ui);

    states.rows.take_if(|(tick, _)| *tick != cursor);
    let (_, rows) = states.rows.get_or_insert_with(|| {
        let pair = Comparison::ignoring(&ignored).pair(sides[0], sides[1]);
        (cursor, merged(&pair, differences.map_or(&[], |all| all), &view.folds))
    });
    let is_selected = |row: &Row| view.selected.as_ref() == Some(&row.path);
    let mut scroll = ScrollArea::vertical().auto_shrink(false);
    if let Some(index) = rows.iter().position(is_selected).filter(|_| view.scroll_to_selected) {
        scroll = scroll.vertical_scroll_offset(
            (index as f32 - (ui.available_height() / ROW / 2.0).floor()).max(0.0) * ROW,
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let shown = scroll.show_rows(ui, ROW, rows.len(), |ui, range| {
        let clicked: Vec<_> = rows[range].iter().filter(|row| draw_row(row, is_selected(row), ui)).collect();
        clicked.first().map(|row| (row.path.clone(), row.open))
    });
    view.scroll_to_selected = false;
    match shown.inner {
        Some((path, Some(open))) => {
            view.folds.insert(path, !open);
            states.rows = None;
        }
        Some((path, None)) => view.selected = Some(path),
        None => {}
    }
}

/// The name's cell, each side's, and the one for the kind of difference.
fn cells(row: Rect) -> [Rect; 4] {
    let edge = |share: f32| row.left() + row.width() * share;
    [(0.0, 0.36), (0.36, 0.61), (0.62, 0.87), (0.88, 1.0)]
        .map(|(left, right)| Rect::from_x_y_ranges(edge(left)..=edge(right), row.y_range()))
}

fn heading(names: &[String; 2], ui: &mut Ui) {
    let palette = Palette::of(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    for (cell, name) in cells(rect)[1..].iter().zip(names) {
        ui.painter_at(*cell).text(
            cell.right_center() - vec2(5.0, 0.0),
            Align2::RIGHT_CENTER,
            name,
            small_font(),
            palette.text,
        );
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), Stroke::new(1.0, palette.line));
}

/// Returns whether the row was clicked.
fn draw_row(row: &Row, selected: bool, ui: &mut Ui) -> bool {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{}: {}", row.path, row.texts.join(" | ")))
    });
    if selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            3.0,
            if selected { palette.wash(palette.accent) } else { palette.hover },
        );
    }
    let [name, expected, actual, remark] = cells(rect);
    let corner = pos2(name.left() + 8.0 + INDENT * row.depth as f32, name.center().y);
    if let Some(open) = row.open {
        let points = if open {
            [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)]
        } else {
            [(-2.0, -4.0), (3.0, 0.0), (-2.0, 4.0)]
        };
        let points = points.map(|(x, y)| corner + vec2(x, y)).into();
        ui.painter().add(Shape::convex_polygon(points, palette.weak, Stroke::NONE));
    }
    let ink = if row.kind.is_some() || row.holds_a_difference { palette.text } else { palette.weak };
    ui.painter_at(name).text(corner + vec2(10.0, 0.0), Align2::LEFT_CENTER, &row.label, number_font(), ink);
    for (cell, text) in [expected, actual].into_iter().zip(&row.texts).filter(|(_, text)| !text.is_empty()) {
        let look = if row.kind.is_some() { ValueStyle::Differing } else { ValueStyle::Sent };
        if look == ValueStyle::Differing {
            ui.painter().rect_filled(cell.shrink2(vec2(0.0, 1.0)), 3.0, palette.wash(palette.danger));
        }
        let text = format!("{}{text}", look.sign());
        let end = cell.right_center() - vec2(5.0, 0.0);
        ui.painter_at(cell).text(end, Align2::RIGHT_CENTER, text, number_font(), look.color(palette));
    }
    let kind = match row.kind {
        Some(DifferenceKind::Float { ulps }) => counted(ulps, "ULP"),
        Some(kind) => kind.name().into(),
        None if row.holds_a_difference && row.open == Some(false) => "differs inside".into(),
        None => String::new(),
    };
    ui.painter_at(remark).text(remark.left_center(), Align2::LEFT_CENTER, kind, small_font(), palette.danger);
    response.clicked()
}
