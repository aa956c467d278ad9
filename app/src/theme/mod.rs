//! How the window looks: its colours, its type, its icons, and the one style of each kind of value.

mod icon;
mod palette;
mod style;
mod value;

pub use icon::Icon;
pub use palette::Palette;
pub(crate) use style::install;
pub use style::{SmallText, caption, number, number_font, small_font, strong, strong_font};
pub use value::ValueStyle;
