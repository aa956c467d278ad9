//! A trace's inputs, to run in other ways than they were recorded.

use netinput_formats::Tick;
use netinput_formats::trace::{Body, Start, Trace};

/// What a trace gives its match before `end`, and nothing that was observed of it.
pub(super) fn inputs_alone(trace: &Trace, end: Tick) -> Trace {
    let Body { ticks, inputs, presence, commands, .. } = trace.body.slice(trace.ticks().start..end);
    let mut header = trace.header.clone();
    header.start = Start { checksum: None, state: None, ..header.start };
    header.verdict = None;
    header.os = std::env::consts::OS.into();
    header.arch = std::env::consts::ARCH.into();
    Trace { header, body: Body { ticks, inputs, presence, commands, ..Body::default() }, complete: true }
}
