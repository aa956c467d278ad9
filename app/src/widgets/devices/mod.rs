//! A keyboard, a mouse and a gamepad, showing what a tick latched.

mod gamepad;
mod keyboard;
mod mouse;
mod pen;

use egui::{Color32, Sense, Ui, Vec2, vec2};
use netinput_formats::devices::{ControlSet, DeviceFrame};
pub use pen::paint_edge;
use pen::{ButtonState, Pen};

use crate::theme::{Palette, caption};

/// The drawings' unit of length is the width of a key.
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
        let Self { frame, read, color } = self;
        let (room, _) = ui.allocate_exact_size(ui.available_size() - vec2(0.0, 22.0), Sense::hover());
        let small = mouse::WIDTH + GAP + gamepad::WIDTH;
        let one_row = (vec2(keyboard::WIDTH + GAP + small, HEIGHT), vec2(keyboard::WIDTH + GAP, 0.0));
        let two_rows =
            (vec2(keyboard::WIDTH, 2.0 * HEIGHT + GAP), vec2((keyboard::WIDTH - small) / 2.0, HEIGHT + GAP));
        let unit = |size: Vec2| (room.size() / size).min_elem().clamp(1.0, 44.0);
        let (size, mouse_at) = if unit(one_row.0) >= unit(two_rows.0) { one_row } else { two_rows };
        let unit = unit(size);
        let painter = ui.painter().clone();
        let pen = |offset: Vec2| {
            let origin = room.center() + (offset - size / 2.0) * unit;
            Pen { painter: &painter, palette: Palette::of(ui), frame, read, color, origin, unit }
        };
        keyboard::paint(&pen(Vec2::ZERO));
        mouse::paint(&pen(mouse_at));
        gamepad::paint(&pen(mouse_at + vec2(mouse::WIDTH + GAP, 0.0)));
        self.legend(ui);
    }

    fn legend(self, ui: &mut Ui) {
        let Self { frame, read, color } = self;
        let states = [
            ("pressed", ButtonState { pressed: true, ..ButtonState::READ }),
            ("down", ButtonState { pressed: true, down: true, ..ButtonState::READ }),
            ("up", ButtonState { up: true, ..ButtonState::READ }),
            ("read by the game", ButtonState::READ),
            ("not read, never stored", ButtonState { read: false, ..ButtonState::READ }),
        ];
        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            for (meaning, state) in states {
                // A narrow panel leaves out what would be cut off.
                if ui.available_width() < 18.0 + 5.5 * meaning.len() as f32 {
                    break;
                }
                let (key, _) = ui.allocate_exact_size(Vec2::splat(13.0), Sense::hover());
                let painter = ui.painter();
                let palette = Palette::of(ui);
                Pen { painter, palette, frame, read, color, origin: key.min, unit: 18.0 }
                    .cap(key, 3.0, state, "");
                ui.label(caption(meaning).size(11.0));
                ui.add_space(8.0);
            }
        });
    }
}
