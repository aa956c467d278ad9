//! The caps, labels and wells that the devices are drawn with.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use netinput_formats::devices::{Control, ControlSet, DeviceFrame};

use crate::theme::Palette;

/// Paints a triangle that points down for a press and up for a release.
pub fn paint_edge(painter: &Painter, center: Pos2, size: f32, down: bool, color: Color32) {
    let tip = if down { size } else { -size };
    let corners = [vec2(-tip, -0.7 * tip), vec2(tip, -0.7 * tip), vec2(0.0, 0.9 * tip)];
    painter.add(Shape::convex_polygon(corners.map(|corner| center + corner).into(), color, Stroke::NONE));
}

#[derive(Clone, Copy)]
pub struct ButtonState {
    pub pressed: bool,
    pub down: bool,
    pub up: bool,
    pub read: bool,
}

impl ButtonState {
    pub const READ: Self = Self { pressed: false, down: false, up: false, read: true };
}

/// Paints one device. Positions are in key widths from the device's top left.
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub palette: &'a Palette,
    pub frame: &'a DeviceFrame,
    pub read: &'a ControlSet,
    pub color: Color32,
    pub origin: Pos2,
    pub unit: f32,
}

impl Pen<'_> {
    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.unit
    }

    pub fn rect(&self, [x, y, width, height]: [f32; 4]) -> Rect {
        Rect::from_min_max(self.at(x, y), self.at(x + width, y + height))
    }

    pub fn value(&self, control: Control) -> f32 {
        Some(self.frame.value(control)).filter(|value| value.is_finite()).unwrap_or(0.0)
    }

    pub fn state(&self, control: Control) -> ButtonState {
        let DeviceFrame { pressed, down, up, .. } = self.frame;
        let [pressed, down, up, read] = [pressed, down, up, self.read].map(|set| set.contains(control));
        ButtonState { pressed, down, up, read }
    }

    /// A button whose corners have a radius of `round` keys.
    pub fn button(&self, control: Control, place: [f32; 4], round: f32, label: &str) {
        self.cap(self.rect(place), round * self.unit, self.state(control), label);
    }

    pub fn cap(&self, rect: Rect, radius: f32, state: ButtonState, label: &str) {
        let palette = self.palette;
        let color = self.color;
        let (fill, ink) = match state {
            ButtonState { pressed: true, .. } => (color, palette.on_accent),
            ButtonState { up: true, .. } => (palette.wash(color), color),
            ButtonState { read: true, .. } => (palette.hover, palette.text),
            _ => (palette.panel.lerp_to_gamma(palette.raised, 0.45), palette.faint),
        };
        let outline = if state.up { Stroke::new(1.0, color) } else { Stroke::NONE };
        self.painter.rect(rect, radius, fill, outline, StrokeKind::Inside);
        let size = (self.unit * 0.19).min(6.0);
        match (state.down, state.up) {
            (false, false) => self.label(rect.center(), label, ink),
            (true, true) => {
                paint_edge(self.painter, rect.center() - vec2(size, 0.0), size, true, ink);
                paint_edge(self.painter, rect.center() + vec2(size, 0.0), size, false, ink);
            }
            (down, _) => paint_edge(self.painter, rect.center(), size, down, ink),
        }
    }

    pub fn label(&self, center: Pos2, text: &str, ink: Color32) {
        let size = (self.unit * if text.chars().count() > 1 { 0.41 } else { 0.52 }).round().min(14.0);
        if size >= 6.0 && !text.is_empty() {
            self.painter.text(center, Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
        }
    }

    /// The outline of a mouse or a gamepad.
    pub fn body(&self, place: [f32; 4], round: f32) {
        let outline = Stroke::new(1.0, self.palette.raised);
        self.painter.rect(
            self.rect(place),
            round * self.unit,
            self.palette.sunken,
            outline,
            StrokeKind::Inside,
        );
    }

    /// A round well with a dot at `tilt`, which runs from -1 to 1 with y up.
    pub fn well(&self, center: Pos2, radius: f32, tilt: Vec2, read: bool) {
        let palette = self.palette;
        let radius = radius * self.unit;
        self.painter.circle_stroke(center, radius, (1.0, if read { palette.faint } else { palette.raised }));
        let dot = center + vec2(tilt.x, -tilt.y).clamp(-Vec2::ONE, Vec2::ONE) * radius;
        let ink = if tilt == Vec2::ZERO { palette.faint } else { self.color };
        self.painter.line_segment([center, dot], (1.5, ink));
        self.painter.circle_filled(dot, self.unit * 0.16, ink);
    }
}
