//! The match, as its views draw it.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use netinput_formats::game::{Color, Shape};

use crate::model::Cx;
use crate::theme::{Icon, Palette, small_font};

/// A game that never clears its picture was still made for a dark one.
const UNCLEARED: Color32 = Color32::from_rgb(0x0E, 0x10, 0x16);
/// Nothing further off the screen than this is drawn: a trace can come from anyone.
const FAR: f32 = 1e6;

/// Paints what a game drew for a picture of `rect`'s size.
pub fn paint_match(ui: &Ui, rect: Rect, shapes: &[Shape]) {
    let painter = ui.painter_at(rect);
    if !matches!(
        shapes.iter().find(|shape| !matches!(shape, Shape::Camera { .. })),
        Some(Shape::Clear { .. })
    ) {
        painter.rect_filled(rect, 0.0, UNCLEARED);
    }
    paint(&painter, rect, shapes, None);
}

/// Paints a second state over [`paint_match`], as outlines of one colour. What both states draw
/// alike is left out, so the outlines are exactly where they disagree.
pub fn paint_ghost(ui: &Ui, rect: Rect, ghost: &[Shape], under: &[Shape], color: Color32) {
    // A shape keeps its place from the start of the list or from its end, unless things were
    // spawned on both sides of it. Then it is outlined where it is, which misleads nobody.
    let alike = |index: usize, shape: &Shape| {
        let from_end = (under.len() + index).checked_sub(ghost.len());
        [Some(index), from_end].into_iter().flatten().any(|index| under.get(index) == Some(shape))
    };
    let apart = ghost
        .iter()
        .enumerate()
        .filter(|&(index, shape)| matches!(shape, Shape::Camera { .. }) || !alike(index, shape));
    paint(&ui.painter_at(rect), rect, apart.map(|(_, shape)| shape), Some(color));
}

fn paint<'a>(
    painter: &Painter,
    rect: Rect,
    shapes: impl IntoIterator<Item = &'a Shape>,
    ghost: Option<Color32>,
) {
    let mut camera = [0.0; 2];
    let mut scale = 1.0;
    let inks = |color: &Color, filled: bool| match ghost {
        Some(ghost) => (Color32::TRANSPARENT, Stroke::new(1.5, ghost)),
        None if filled => (color32(color), Stroke::NONE),
        None => (Color32::TRANSPARENT, Stroke::new(1.5, color32(color))),
    };
    for shape in shapes {
        let place = |point: &[f32; 2]| -> Option<Pos2> {
            let offset = vec2(point[0] - camera[0], camera[1] - point[1]) * scale;
            (offset.length() < FAR).then(|| rect.center() + offset)
        };
        let length = |units: f32| Some((units * scale).abs()).filter(|&pixels| pixels < FAR);
        let painted = match shape {
            Shape::Camera { center, half_height } => {
                camera = *center;
                scale = rect.height() / 2.0 / half_height;
                None
            }
            Shape::Clear { .. } | Shape::Text { .. } if ghost.is_some() => None,
            Shape::Clear { color } => Some(egui::Shape::rect_filled(rect, 0.0, color32(color))),
            Shape::Circle { center, radius, color, filled } => {
                let (fill, stroke) = inks(color, *filled);
                let circle =
                    |(center, radius)| egui::epaint::CircleShape { center, radius, fill, stroke }.into();
                place(center).zip(length(*radius)).map(circle)
            }
            Shape::Rect { center, size, color, filled } => {
                let (fill, stroke) = inks(color, *filled);
                place(center).zip(length(size[0]).zip(length(size[1]))).map(|(center, size)| {
                    let rect = Rect::from_center_size(center, size.into());
                    egui::epaint::RectShape::new(rect, 0.0, fill, stroke, StrokeKind::Middle).into()
                })
            }
            Shape::Polygon { points, color } => {
                let (fill, stroke) = inks(color, true);
                let points: Option<Vec<_>> = points.iter().map(place).collect();
                points.map(|mut points| {
                    // egui smooths an edge along its direction, which two points in one place do not have.
                    points.dedup_by(|a, b| a.distance(*b) < 0.25);
                    egui::Shape::convex_polygon(points, fill, stroke)
                })
            }
            Shape::Line { from, to, color } => {
                let stroke = Stroke { width: 1.0, ..inks(color, false).1 };
                place(from).zip(place(to)).map(|ends| egui::Shape::line_segment(ends.into(), stroke))
            }
            Shape::Text { text, top_left, height, color } => {
                place(top_left).zip(length(*height)).map(|(corner, height)| {
                    // Each size takes room in the font atlas, so there are few of them.
                    let font = FontId::proportional(height.round().clamp(4.0, 160.0));
                    let line = painter.layout_no_wrap(text.chars().take(512).collect(), font, color32(color));
                    egui::Shape::galley(corner, line, Color32::WHITE)
                })
            }
        };
        painter.extend(painted);
    }
}

fn color32(color: &Color) -> Color32 {
    let [red, green, blue, alpha] = color.map(|part| (part * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Makes a painted match playable: a click gives the game the keys, and a badge says who has them.
///
/// The game keeps the keys only while some panel calls this on every frame. Returns whether it
/// was clicked.
pub fn play_area(ui: &Ui, cx: &mut Cx<'_>, rect: Rect) -> bool {
    let palette = Palette::of(ui);
    let scale = ui.pixels_per_point();
    let response = ui.interact(rect, ui.scope_id().with("play area"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Give the game the keys"));
    let pressed = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.any_pressed());
    let taken = pressed || response.clicked();
    cx.act(move |model| {
        model.devices.show_game_in(rect, scale);
        if taken {
            model.devices.give_keys_to_game();
        }
    });

    let (who, how, fill, ink) = if cx.model.devices.game_hears_keys() {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(2.0, palette.accent), StrokeKind::Inside);
        response.on_hover_cursor(egui::CursorIcon::Crosshair);
        (
            "The game has the keys",
            format!("{} gives them back", cx.model.devices.way_out()),
            palette.accent,
            palette.on_accent,
        )
    } else {
        ("The interface has the keys", "Click below to play".into(), palette.raised, palette.text)
    };
    // The badge sits in the panel's title bar, where it hides nothing of the game.
    let painter = ui.ctx().layer_painter(ui.layer_id());
    let text = if rect.width() > 520.0 { format!("{who}  ·  {how}") } else { who.into() };
    let text = painter.layout_no_wrap(text, small_font(), ink);
    let corner = ui.max_rect().right_top() - vec2(0.0, 5.0);
    let badge = Align2::RIGHT_BOTTOM.anchor_size(corner, vec2(text.size().x + 40.0, 20.0));
    painter.rect_filled(badge, 10.0, fill);
    Icon::Keyboard.paint(&painter, badge.left_center() + vec2(16.0, 0.0), 12.0, ink);
    painter.galley(badge.left_center() + vec2(29.0, -text.size().y / 2.0), text, ink);
    taken
}
