//! Naming the line at which two runs part.

mod debugging;
mod peers;
mod python;

use serde_json::Value;

/// The probe that a verdict names: its name, its file and its line.
fn named(verdict: &Value) -> (&str, &str, u64) {
    let place = &verdict["place"];
    let [name, file] = [&verdict["system"], &place["file"]].map(|part| part.as_str().unwrap_or_default());
    (name, file, place["line"].as_u64().unwrap_or_default())
}
