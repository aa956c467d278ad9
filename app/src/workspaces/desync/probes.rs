//! Both sides' probes in the tick where they part, side by side.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use netinput_analysis::desync::{ProbeDifference, ProbeRow, brief};
use netinput_formats::game::Probe;
use netinput_formats::text::printable;

use super::case::Case;
use super::source;
use crate::theme::{Palette, ValueStyle, caption, number_font, small_font};
use crate::widgets;

const ROW: f32 = 20.0;
const SOURCE_HEIGHT: f32 = 113.0;
/// The lines of source that are shown on either side of a probe's.
const CONTEXT: usize = 2;

/// What the panel keeps between frames.
#[derive(Default)]
pub(super) struct ProbePanel {
    /// Worked out when the panel is first drawn, which also scrolls to the first difference.
    rows: Option<Vec<ProbeRow>>,
    /// The side and the index of the probe whose source is shown, if the user has chosen one.
    chosen: Option<(usize, usize)>,
}

pub(super) fn draw(panel: &mut ProbePanel, case: &Case, ui: &mut Ui) {
    let Some((desync, found)) = case.desync().and_then(|desync| Some((desync, desync.probes.as_ref()?)))
    else {
        let advice = "Add probes to a Rust or process game, in its random generator and after each phase. \
                      The first that differs gives the line.";
        return widgets::empty(ui, "No probe differs", advice, |_| {});
    };
    let (side, index) = panel.chosen.unwrap_or((found.named_side(), found.indexes[found.named_side()]));
    let place = found.lists[side][index].site.place();
    let source = place.as_ref().map(|place| (place, source::lines(case, place, CONTEXT)));
    // The rows stay under the pointer, whatever is shown above them.
    ui.vertical(|ui| {
        ui.set_min_height(SOURCE_HEIGHT);
        match source {
            Some((place, lines)) if !lines.is_empty() => {
                ui.label(caption(place.to_string()));
                source::draw(&lines, place.line, ui);
            }
            Some((place, _)) => drop(ui.label(caption(format!("{place} is not in this project.")))),
            None => drop(ui.label(caption("This probe has no place."))),
        }
    });
    ui.label(caption(format!("The probes of tick {}, in order. Click one to see its source.", found.tick)));
    let peers =
        [0, 1].map(|side| case.documents.get(side).map(|document| document.name()).unwrap_or_default());
    heading(if found.between_peers { peers } else { desync.labels().map(Into::into) }, ui);

    let mut scroll = ScrollArea::vertical().auto_shrink(false);
    let is_new = panel.rows.is_none();
    let rows = panel.rows.get_or_insert_with(|| found.rows());
    if is_new && let Some(first) = rows.iter().position(|row| row.indexes[side] == Some(index)) {
        scroll = scroll.vertical_scroll_offset(first.saturating_sub(2) as f32 * ROW);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    scroll.show_rows(ui, ROW, rows.len(), |ui, range| {
        for row in &rows[range] {
            panel.chosen = draw_row(found, row, (side, index), ui).or(panel.chosen);
        }
    });
}

fn halves(ui: &mut Ui) -> [Rect; 2] {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (left, right) = row.split_left_right_at_fraction(0.5);
    [left, right].map(|half| half.shrink2(vec2(3.0, 1.0)))
}

fn heading(names: [String; 2], ui: &mut Ui) {
    let palette = Palette::of(ui);
    for ((cell, name), role) in halves(ui).into_iter().zip(names).zip(["Expected", "Actual"]) {
        let name = format!("{role}: {name}");
        let start = cell.left_center() + vec2(5.0, 0.0);
        ui.painter_at(cell).text(start, Align2::LEFT_CENTER, name, small_font(), palette.text);
        ui.painter().hline(cell.x_range(), cell.bottom(), Stroke::new(1.0, palette.line));
    }
}

/// Returns the side and the index of a probe that was clicked.
fn draw_row(
    found: &ProbeDifference,
    row: &ProbeRow,
    shown: (usize, usize),
    ui: &mut Ui,
) -> Option<(usize, usize)> {
    let mut clicked = None;
    for (side, cell) in halves(ui).into_iter().enumerate() {
        let Some(index) = row.indexes[side] else { continue };
        let Probe { site, value } = &found.lists[side][index];
        let palette = Palette::of(ui);
        let look = if row.differs { ValueStyle::Differing } else { ValueStyle::Sent };
        let value = if value.is_null() { String::new() } else { format!(" = {}", brief(value)) };
        let text = format!("{}{}{value}", look.sign(), printable(&site.name));
        let line = if site.line > 0 { format!(":{}", site.line) } else { String::new() };
        let place = format!("{}{line}", printable(site.file_name()));
        let response = ui.interact(cell, ui.scope_id().with((side, index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{text}, {place}")));
        if (side, index) == shown {
            ui.painter().rect_filled(cell, 3.0, palette.wash(palette.accent));
        } else if response.hovered() {
            ui.painter().rect_filled(cell, 3.0, palette.hover);
        }
        let margin = vec2(5.0, 0.0);
        let end = cell.right_center() - margin;
        let right = cell.with_min_x(cell.center().x);
        let placed = ui.painter_at(right).text(end, Align2::RIGHT_CENTER, place, small_font(), palette.weak);
        let left =
            Rect::from_min_max(cell.min, pos2(placed.left().max(right.left()) - margin.x, cell.bottom()));
        let start = cell.left_center() + margin;
        ui.painter_at(left).text(start, Align2::LEFT_CENTER, text, number_font(), look.color(palette));
        clicked = response.clicked().then_some((side, index)).or(clicked);
    }
    clicked
}
