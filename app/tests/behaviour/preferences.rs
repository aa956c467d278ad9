use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::rig::Simulated;

#[derive(Default)]
struct Remembered(HashMap<String, String>);

impl eframe::Storage for Remembered {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn start_again(mut window: Simulated, change: impl Fn(&str) -> String) -> Simulated {
    let mut remembered = Remembered::default();
    window.app().save_preferences(&mut remembered);
    remembered.0.values_mut().for_each(|text| *text = change(text));
    Simulated::start_in(window.finish(), Some(&remembered), |_, _| {})
}

#[test]
fn the_theme_and_the_panels_are_remembered_and_the_panels_can_be_reset() {
    let mut window = Simulated::start(|_, _| {});
    window.click("Settings");
    window.click("View");
    window.click("Light");

    let mut window = start_again(window, str::to_owned);
    window.wait_to_show("Settings.deadZone");
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    window.click("View");
    window.click("Reset the panels");
    window.wait_to_show("move.x: sent");
}

#[test]
fn preferences_that_are_damaged_or_name_other_panels_give_way_to_the_defaults() {
    let changes: [fn(&str) -> String; 2] =
        [|text| text[..text.len() / 2].into(), |text| text.replace("Pipeline", "Gone")];
    for change in changes {
        start_again(Simulated::start(|_, _| {}), change).wait_to_show("move.x: sent");
    }
}

#[test]
fn a_dropped_file_opens_and_is_among_the_recent_ones_at_the_next_start() {
    let mut window = Simulated::start(|_, _| {});
    let game = window.path("Mon Jeu é.PURR");
    std::fs::write(&game, "input Pad { bool hop; }").unwrap();
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(game)));
    window.wait_to_show("hop: sent false");

    let mut window = start_again(window, str::to_owned);
    window.press(egui::Modifiers::COMMAND, egui::Key::O);
    window.click("Mon Jeu é.PURR");
    window.wait_to_show("hop: sent false");
}
