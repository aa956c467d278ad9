//! One input at each stage of the pipeline, with the rule behind each change.

use egui::{Align2, Color32, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use netinput_formats::input::{Lane, Schema, Word};
use netinput_runner::pipeline::{Stage, Stages};

use crate::theme::{Palette, SmallText as _, ValueStyle, number_font, small_font};

const ROW: f32 = 20.0;
const STAGES: [&str; 4] = ["sent", "repaired", "bounded", "sanitized"];

/// A table with a row for each field and a column for each stage.
#[derive(Clone, Copy)]
pub struct PipelineTable<'a> {
    /// The input's fields.
    pub schema: &'a Schema,
    /// The input at each stage.
    pub stages: &'a Stages,
    /// The last tick's sanitized input, to show the edges of buttons.
    pub previous: Option<&'a [Word]>,
    /// Whether the input is a guess.
    pub guessed: bool,
    /// The player's colour.
    pub color: Color32,
}

/// The field's name, the four stages, and the rule.
fn columns(row: Rect) -> [Rect; 6] {
    let stage = (row.width() * 0.15).min(110.0);
    let name = ((row.width() - 4.0 * stage) * 0.52).min(220.0);
    let edge = |index: usize| match index {
        0 => row.left(),
        6 => row.right(),
        _ => row.left() + name + stage * (index - 1) as f32,
    };
    std::array::from_fn(|index| Rect::from_x_y_ranges(edge(index)..=edge(index + 1), row.y_range()))
}

/// A value in few enough characters for a cell, with the point always in the same place.
pub fn short_value(lane: &Lane, input: &[Word]) -> String {
    match lane.kind.number(lane.get(input)) {
        _ if !lane.kind.is_float() => lane.value(input).to_string(),
        float if float.abs() < 100.0 => format!("{float:.3}"),
        float if float.abs() < 10_000.0 => format!("{float:.1}"),
        float => format!("{float:.1e}"),
    }
}

impl PipelineTable<'_> {
    /// Draws the table. `title` heads the column of names.
    pub fn show(self, ui: &mut Ui, title: &str) {
        let palette = Palette::of(ui);
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
        let (head, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW + 2.0), Sense::hover());
        let cells = columns(head);
        let painter = ui.painter();
        painter.circle_filled(head.left_center() + vec2(5.0, 0.0), 4.0, self.color);
        painter.small_text(head.left_center() + vec2(14.0, 0.0), Align2::LEFT_CENTER, title, self.color);
        for (cell, stage) in cells[1..].iter().zip(STAGES) {
            painter.small_text(
                cell.right_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                stage,
                palette.weak,
            );
        }
        painter.small_text(
            cells[5].left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            "rule or edge",
            palette.weak,
        );
        painter.hline(head.x_range(), head.bottom() - 0.5, (1.0, palette.line));
        for (index, lane) in self.schema.lanes().iter().enumerate() {
            let (row, response) = ui.allocate_exact_size(vec2(head.width(), ROW), Sense::hover());
            if ui.is_rect_visible(row) {
                if index % 2 == 1 {
                    ui.painter().rect_filled(row, 3.0, ui.visuals().faint_bg_color);
                }
                self.paint_row(ui, row, lane);
                response.widget_info(|| WidgetInfo::labeled(Role::Label, true, self.in_words(lane)));
                response.on_hover_ui(|ui| drop(ui.monospace(self.in_words(lane))));
            }
        }
        ui.spacing_mut().item_spacing.y = gap;
    }

    fn paint_row(&self, ui: &Ui, row: Rect, lane: &Lane) {
        let palette = Palette::of(ui);
        let cells = columns(row);
        let write = |cell: Rect, x: f32, align, text: &str, font, color| {
            ui.painter_at(cell).text(pos2(x, cell.center().y), align, text, font, color);
        };
        let name = lane.name.strip_prefix("devices.").unwrap_or(&lane.name);
        write(cells[0], row.left() + 2.0, Align2::LEFT_CENTER, name, number_font(), palette.text);

        let mut rules = Vec::new();
        for (cell, stage) in cells[1..].iter().map(|cell| cell.shrink(1.0)).zip(Stage::ALL) {
            let input = self.stages.at(stage);
            let rule = self.stages.rule(self.schema, lane, stage);
            let value = short_value(lane, input);
            if let Some(rule) = rule {
                ValueStyle::Changed.paint_cell(ui, cell, &value);
                rules.push(rule.to_string());
            } else if self.guessed && stage == Stage::Sent {
                ValueStyle::Guessed.paint_cell(ui, cell, &value);
            } else {
                // What merely passes through is faint, so that the eye goes to the ends and the changes.
                let ink = match stage {
                    Stage::Repaired | Stage::Bounded => palette.faint,
                    _ if lane.is_button() && lane.get(input).bool() => self.color,
                    _ => palette.text,
                };
                write(cell, cell.right() - 5.0, Align2::RIGHT_CENTER, &value, number_font(), ink);
            }
        }
        let (note, ink) = match self.edge(lane) {
            Some(edge) if rules.is_empty() => (edge.into(), self.color),
            _ => (rules.join(", "), palette.warning),
        };
        write(cells[5], cells[5].left() + 10.0, Align2::LEFT_CENTER, &note, small_font(), ink);
    }

    fn edge(&self, lane: &Lane) -> Option<&'static str> {
        let before = lane.get(self.previous.filter(|_| lane.is_button())?).bool();
        match (before, lane.get(self.stages.at(Stage::Sanitized)).bool()) {
            (false, true) => Some("▼ down"),
            (true, false) => Some("▲ up"),
            _ => None,
        }
    }

    /// The row with every digit, for a tooltip and a screen reader.
    fn in_words(&self, lane: &Lane) -> String {
        let mut words = format!("{}: sent {}", lane.name, lane.value(self.stages.at(Stage::Sent)));
        for (stage, name) in Stage::ALL.into_iter().zip(STAGES) {
            if let Some(rule) = self.stages.rule(self.schema, lane, stage) {
                words += &format!(", {name} to {} ({rule})", lane.value(self.stages.at(stage)));
            }
        }
        words
    }
}
