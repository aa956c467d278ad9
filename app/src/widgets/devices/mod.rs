//! A keyboard, a mouse and a gamepad, showing what a tick latched.

mod gamepad;
mod keyboard;
mod mouse;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use netinput_formats::devices::{Control, ControlSet, DeviceFrame};

use crate::theme::{Palette, caption};

/// The drawings measure in keys.
const HEIGHT: f32 = 6.25;
const GAP: f32 = 0.7;

/// The three devices of one player.
#[derive(Clone, Copy)]
pub struct DeviceDrawing<'a> {
    /// What was latched.
    pub frame: &'a DeviceFrame,
    /// The controls that the game reads. The others are dim.
    pub read: &'a ControlSet,
    /// The player's colour.
    pub color: Color32,
}

impl DeviceDrawing<'_> {
    /// Fills the room that is left: in one row, or in two where that is larger.
    pub fn show(self, ui: &mut Ui) {
        let (room, _) = ui.allocate_exact_size(ui.available_size() - vec2(0.0, 22.0), Sense::hover());
        let small = mouse::WIDTH + GAP + gamepad::WIDTH;
        let one_row = (vec2(keyboard::WIDTH + GAP + small, HEIGHT), vec2(keyboard::WIDTH + GAP, 0.0));
        let two_rows =
            (vec2(keyboard::WIDTH, 2.0 * HEIGHT + GAP), vec2((keyboard::WIDTH - small) / 2.0, HEIGHT + GAP));
        let unit = |size: Vec2| (room.size() / size).min_elem().clamp(1.0, 44.0);
        let (size, mouse_at) = if unit(one_row.0) >= unit(two_rows.0) { one_row } else { two_rows };
        let (unit, painter) = (unit(size), ui.painter().clone());
        let pen = |offset: Vec2| {
            let origin = room.center() + (offset - size / 2.0) * unit;
            Pen { painter: &painter, palette: Palette::of(ui), drawing: self, origin, unit }
        };
        keyboard::paint(&pen(Vec2::ZERO));
        mouse::paint(&pen(mouse_at));
        gamepad::paint(&pen(mouse_at + vec2(mouse::WIDTH + GAP, 0.0)));
        self.legend(ui);
    }

    fn legend(self, ui: &mut Ui) {
        let states = [
            ("pressed", State { pressed: true, ..State::READ }),
            ("down", State { pressed: true, down: true, ..State::READ }),
            ("up", State { up: true, ..State::READ }),
            ("read by the game", State::READ),
            ("not read, never stored", State { read: false, ..State::READ }),
        ];
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (meaning, state) in states {
                let (key, _) = ui.allocate_exact_size(Vec2::splat(13.0), Sense::hover());
                let (painter, palette) = (ui.painter(), Palette::of(ui));
                Pen { painter, palette, drawing: self, origin: key.min, unit: 18.0 }.cap(key, 3.0, state, "");
                ui.label(caption(meaning).size(11.0));
                ui.add_space(8.0);
            }
        });
    }
}

/// Paints a triangle that points down for a press and up for a release.
pub fn paint_edge(painter: &Painter, center: Pos2, size: f32, down: bool, color: Color32) {
    let tip = if down { size } else { -size };
    let corners = [vec2(-tip, -0.7 * tip), vec2(tip, -0.7 * tip), vec2(0.0, 0.9 * tip)];
    painter.add(Shape::convex_polygon(corners.map(|corner| center + corner).into(), color, Stroke::NONE));
}

#[derive(Clone, Copy)]
struct State {
    pressed: bool,
    down: bool,
    up: bool,
    read: bool,
}

impl State {
    const READ: Self = Self { pressed: false, down: false, up: false, read: true };
}

/// Paints one device, in keys from its top left.
struct Pen<'a> {
    painter: &'a Painter,
    palette: &'a Palette,
    drawing: DeviceDrawing<'a>,
    origin: Pos2,
    unit: f32,
}

impl Pen<'_> {
    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.unit
    }

    fn rect(&self, [x, y, width, height]: [f32; 4]) -> Rect {
        Rect::from_min_max(self.at(x, y), self.at(x + width, y + height))
    }

    fn value(&self, control: Control) -> f32 {
        Some(self.drawing.frame.value(control)).filter(|value| value.is_finite()).unwrap_or(0.0)
    }

    fn state(&self, control: Control) -> State {
        let DeviceFrame { pressed, down, up, .. } = self.drawing.frame;
        let [pressed, down, up, read] =
            [pressed, down, up, self.drawing.read].map(|set| set.contains(control));
        State { pressed, down, up, read }
    }

    /// A button whose corners have a radius of `round` keys.
    fn button(&self, control: Control, place: [f32; 4], round: f32, label: &str) {
        self.cap(self.rect(place), round * self.unit, self.state(control), label);
    }

    fn cap(&self, rect: Rect, radius: f32, state: State, label: &str) {
        let (palette, color) = (self.palette, self.drawing.color);
        let (fill, ink) = match state {
            State { pressed: true, .. } => (color, palette.on_accent),
            State { up: true, .. } => (palette.wash(color), color),
            State { read: true, .. } => (palette.hover, palette.text),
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

    fn label(&self, center: Pos2, text: &str, ink: Color32) {
        let size = (self.unit * if text.chars().count() > 1 { 0.41 } else { 0.52 }).round().min(14.0);
        if size >= 6.0 && !text.is_empty() {
            self.painter.text(center, Align2::CENTER_CENTER, text, FontId::proportional(size), ink);
        }
    }

    /// The outline of a mouse or a gamepad.
    fn body(&self, place: [f32; 4], round: f32) {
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
    fn well(&self, center: Pos2, radius: f32, tilt: Vec2, read: bool) {
        let (palette, radius) = (self.palette, radius * self.unit);
        self.painter.circle_stroke(center, radius, (1.0, if read { palette.faint } else { palette.raised }));
        let dot = center + vec2(tilt.x, -tilt.y).clamp(-Vec2::ONE, Vec2::ONE) * radius;
        let ink = if tilt == Vec2::ZERO { palette.faint } else { self.drawing.color };
        self.painter.line_segment([center, dot], (1.5, ink));
        self.painter.circle_filled(dot, self.unit * 0.16, ink);
    }
}
