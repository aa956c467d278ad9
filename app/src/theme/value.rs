//! The one style of a value that was sent, changed, guessed or differs.

use egui::{Align2, Color32, Painter, Rect, RichText, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::{Palette, caption, number, number_font};

/// What happened to a value. Each has a sign and a pattern as well as a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueStyle {
    /// As the player sent it: plain and solid.
    Sent,
    /// Changed by a rule, a tick or a correction: `∆`, and a boxed wash.
    Changed,
    /// Guessed, for want of the real one: `≈`, italics, and hatching.
    Guessed,
    /// Different on two sides: `≠`, an underline, and cross-hatching.
    Differing,
}

impl ValueStyle {
    /// The style's colour.
    pub fn color(self, palette: &Palette) -> Color32 {
        match self {
            Self::Sent => palette.text,
            Self::Changed => palette.warning,
            Self::Guessed => palette.weak,
            Self::Differing => palette.danger,
        }
    }

    /// The sign that goes before a value.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Sent => "",
            Self::Changed => "∆ ",
            Self::Guessed => "≈ ",
            Self::Differing => "≠ ",
        }
    }

    /// A value as text.
    pub fn text(self, ui: &Ui, value: impl std::fmt::Display) -> RichText {
        let text = number(format!("{}{value}", self.sign())).color(self.color(Palette::of(ui)));
        match self {
            Self::Sent | Self::Changed => text,
            Self::Guessed => text.italics(),
            Self::Differing => text.underline(),
        }
    }

    /// Paints a value at the right of a table's cell.
    pub fn paint_cell(self, ui: &Ui, cell: Rect, value: &str) {
        let color = self.color(Palette::of(ui));
        let painter = ui.painter().with_clip_rect(cell.expand(1.0));
        if self != Self::Sent {
            self.paint_span(&painter, cell, color.gamma_multiply(0.5));
        }
        let text = format!("{}{value}", self.sign());
        painter.text(cell.right_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, text, number_font(), color);
    }

    /// Paints a run of ticks in this style's pattern, in a player's colour or in [`ValueStyle::color`].
    pub fn paint_span(self, painter: &Painter, span: Rect, color: Color32) {
        if self == Self::Sent {
            painter.rect_filled(span, 2.0, color);
            return;
        }
        let stroke = Stroke::new(1.0, color);
        painter.rect(span, 2.0, color.gamma_multiply(0.22), stroke, StrokeKind::Inside);
        let shown = span.intersect(painter.clip_rect());
        if self == Self::Changed || !shown.is_positive() {
            return;
        }
        let painter = painter.with_clip_rect(shown);
        let rise = shown.height();
        for step in 0..((shown.width() + rise) / 6.0).ceil() as usize {
            let x = shown.left() - rise + 6.0 * step as f32;
            painter.line_segment([pos2(x, shown.bottom()), pos2(x + rise, shown.top())], stroke);
            if self == Self::Differing {
                painter.line_segment([pos2(x, shown.top()), pos2(x + rise, shown.bottom())], stroke);
            }
        }
    }

    /// Adds a swatch of the pattern and what it means here.
    pub fn legend(self, ui: &mut Ui, meaning: &str) {
        let (swatch, _) = ui.allocate_exact_size(vec2(18.0, 11.0), Sense::hover());
        self.paint_span(ui.painter(), swatch, self.color(Palette::of(ui)));
        ui.label(caption(meaning));
    }
}
