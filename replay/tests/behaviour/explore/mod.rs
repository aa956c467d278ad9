//! `explore`, on declared games and on Python ones.

mod declared;
mod python;

use serde_json::Value;

use crate::project::Project;

/// The result of a search that its stretches bound, so that a busy machine changes nothing.
#[track_caller]
fn explore(project: &Project, stretches: u32, arguments: &str) -> Value {
    let ran = project.run(&format!("explore --seconds 3600 --stretches {stretches} --json {arguments}"));
    let line = ran.json().remove(0);
    assert_ne!(line["verdict"], "error", "{line}");
    ran.exits(i32::from(line["verdict"] != "ok"));
    line
}

#[track_caller]
fn assert_sound(line: &Value) {
    assert!(line["verdict"] == "ok" && line["explored"]["unconfirmed"] == 0, "{line}");
}
