//! What it may mean that two sides ran on different platforms.

use netinput_formats::text::{counted, printable};
use netinput_formats::trace::Header;

use super::{DifferenceKind, Differences};

/// The system and processor that a trace was recorded on, if it says.
pub(super) fn recorded_on(header: &Header) -> Option<String> {
    (!header.os.is_empty()).then(|| printable(format!("{} {}", header.os, header.arch).trim_end()).into())
}

/// This machine's system and processor.
pub(super) fn this_platform() -> String {
    format!("{} {}", std::env::consts::OS, std::env::consts::ARCH)
}

/// What to say where the platforms differ, if every field that differs is a float that is barely off.
pub(super) fn close_floats_note(fields: &Differences) -> Option<String> {
    let steps = fields.iter().map(|field| match field.kind {
        DifferenceKind::Float { ulps } => Some(ulps),
        _ => None,
    });
    let most = steps.collect::<Option<Vec<u64>>>()?.into_iter().max()?;
    Some(format!(
        "only floats differ, by at most {}, which points to the platform: sin, cos, exp, pow and fused \
         multiply-adds round differently from one to the next. Use one software maths library everywhere.",
        counted(most, "step")
    ))
}
