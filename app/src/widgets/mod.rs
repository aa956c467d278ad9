//! Pieces that any panel can use. Each is a function of what it is given.

mod button;
mod devices;
mod notice;
mod picture;
mod pipeline;
mod players;
mod plot;
mod time_axis;

pub use button::{Button, keycap};
pub use devices::{DeviceDrawing, paint_edge};
pub use notice::{empty, notice, source_error};
pub use picture::{paint_ghost, paint_match, play_area};
pub use pipeline::{PipelineTable, short_value};
pub use players::{player_chip, player_choice, player_heading, player_picker, player_tag, short_id};
pub use plot::{plot, step_line};
pub(crate) use time_axis::{TimeAxis, TimeWindow};
