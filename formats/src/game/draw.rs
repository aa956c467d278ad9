//! What a game's views draw.

use serde::{Deserialize, Serialize};

use crate::PlayerId;
use crate::devices::DeviceFrame;

/// Red, green, blue and alpha, each from 0 to 1, in sRGB.
pub type Color = [f32; 4];

/// The machine that a match is being drawn for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewer {
    /// This machine's player.
    pub player: Option<PlayerId>,
    /// This machine's devices. `screen.width` and `screen.height` are the size of the picture.
    pub devices: DeviceFrame,
}

/// One drawing call, in world units with y up. Later ones draw over earlier ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are named for what they are")]
pub enum Shape {
    /// Fills the picture.
    Clear { color: Color },
    /// Moves the camera for the shapes that follow. It starts at the origin, one unit a pixel.
    Camera { center: [f32; 2], half_height: f32 },
    /// A disc, or its outline.
    Circle { center: [f32; 2], radius: f32, color: Color, filled: bool },
    /// An upright rectangle, or its outline.
    Rect { center: [f32; 2], size: [f32; 2], color: Color, filled: bool },
    /// A filled convex shape.
    Polygon { points: Vec<[f32; 2]>, color: Color },
    /// A thin line.
    Line { from: [f32; 2], to: [f32; 2], color: Color },
    /// A line of text.
    Text { text: String, top_left: [f32; 2], height: f32, color: Color },
}
