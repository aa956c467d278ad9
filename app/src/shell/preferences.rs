//! What the window remembers from one run to the next.

use std::collections::BTreeMap;
use std::path::PathBuf;

use egui_tiles::Tree;
use serde::{Deserialize, Serialize};

const KEY: &str = "preferences";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    pub theme: egui::ThemePreference,
    pub zoom: Option<f32>,
    pub recent: Vec<PathBuf>,
    /// Each tab's arrangement of panels, by the tab's title.
    pub layouts: BTreeMap<String, Tree<String>>,
}

impl Preferences {
    /// Preferences that cannot be read are not worth an error: the defaults stand in.
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage.and_then(|storage| eframe::get_value(storage, KEY)).unwrap_or_default()
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }
}
