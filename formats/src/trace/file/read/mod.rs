//! Reading a trace of any released format, from anyone.

mod budget;
mod decoder;
mod error;
mod format_1;
mod format_2;
mod frames;
mod name;
mod reader;
pub mod report;
mod scanner;

pub use error::TraceError;
pub use name::{is_trace_name, starts_like_a_trace};
pub use reader::TraceReader;
