//! Where a session's ticks go.

use std::sync::Arc;

use netinput_formats::output::WriteError;
use netinput_formats::trace::{Body, TraceWriter};
use netinput_formats::{Micros, TickRate};

pub(super) enum Sink {
    Nowhere,
    Memory,
    File(TraceWriter),
}

impl Sink {
    /// Ticks between flushes. A file's leave room for the write itself within the second that a kill may lose.
    pub fn interval(&self, rate: TickRate) -> u64 {
        match self {
            Self::File(_) => rate.tick_at(Micros(750_000)).0.max(1),
            Self::Nowhere | Self::Memory => 1024,
        }
    }

    pub fn append(&self, body: Body) {
        if let Self::File(writer) = self
            && (body.tick_count() > 0 || !body.markers.is_empty())
        {
            writer.append(body);
        }
    }

    pub fn failure(&self) -> Option<Arc<WriteError>> {
        match self {
            Self::File(writer) => writer.failure().cloned(),
            Self::Nowhere | Self::Memory => None,
        }
    }
}
