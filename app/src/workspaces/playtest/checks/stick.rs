//! A stick's trail inside its gate, beside its figures.

use egui::{Grid, Sense, Shape, Stroke, Ui, Vec2, vec2};
use netinput_recorder::checks::StickCheck;

use crate::theme::{Palette, caption, number};

const SIDE: f32 = 112.0;

pub(super) fn draw(ui: &mut Ui, name: &str, check: &StickCheck) {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::hover());
    response.on_hover_text("The line is the stick's trail, and the disc is the suggested dead zone");
    let painter = ui.painter();
    let radius = SIDE / 2.0 - 6.0;
    let place = |[x, y]: [f32; 2]| rect.center() + vec2(x, -y) * radius;
    let line = Stroke::new(1.0, palette.line);
    painter.rect_filled(rect, 6.0, palette.sunken);
    painter.circle_stroke(rect.center(), radius, line);
    painter.line_segment([place([-1.0, 0.0]), place([1.0, 0.0])], line);
    painter.line_segment([place([0.0, -1.0]), place([0.0, 1.0])], line);
    if let Some(zone) = check.suggested_dead_zone() {
        painter.circle(rect.center(), zone * radius, palette.wash(palette.warning), (1.0, palette.warning));
    }
    let trail: Vec<_> = check.trail().map(place).collect();
    let stroke = Stroke::new(1.2, palette.accent.gamma_multiply(0.7));
    // One path would grow spikes where the stick turns back on itself.
    painter.extend(trail.windows(2).map(|step| Shape::line_segment([step[0], step[1]], stroke)));
    painter.circle_filled(place(check.position()), 3.0, palette.accent);

    let [low, high] = check.range();
    let range = |axis: usize| number(format!("{:+.2} to {:+.2}", low[axis], high[axis]));
    let at_rest = |figure: Option<f32>, decimals: usize| {
        figure.map_or_else(|| caption("let go to measure"), |figure| number(format!("{figure:.decimals$}")))
    };
    let rows = [
        ("Range of x", range(0)),
        ("Range of y", range(1)),
        ("Resting drift", at_rest(check.drift(), 3)),
        ("Suggested dead zone", at_rest(check.suggested_dead_zone(), 2)),
    ];
    ui.vertical(|ui| {
        ui.label(name);
        Grid::new(name).min_row_height(16.0).show(ui, |ui| {
            for (title, figure) in rows {
                ui.label(caption(title));
                ui.label(figure);
                ui.end_row();
            }
        });
    });
}
