//! Failures as annotations on GitHub Actions.

use netinput_formats::text::printable;

use super::one::Checked;
use crate::cli::{Exit, console};

/// Marks the system or the probe at fault, or else the trace. The runner reads stderr too, so stdout stays the result.
pub fn annotate(checked: &Checked) {
    if checked.exit == Exit::Ok || std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
        return;
    }
    let place = match &checked.place {
        Some(place) => {
            let known = [("line", place.line), ("col", place.column)].into_iter().filter(|part| part.1 > 0);
            let numbers: String = known.map(|(key, number)| format!(",{key}={number}")).collect();
            format!("file={}{numbers}", property(&place.file))
        }
        None => format!("file={}", property(&checked.trace)),
    };
    let title = property(checked.fault.as_deref().unwrap_or("cannot verify the trace"));
    console::aside(format_args!("::error {place},title={title}::{}", message(&checked.text)));
}

fn message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
