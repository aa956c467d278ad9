//! The whole window with no display, under egui_kittest.

use std::path::PathBuf;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable as _;
use netinput::model::Model;
use netinput::{App, Launch};
use tempfile::TempDir;

use super::wait_for;

/// The window at 1280 by 720, with a folder of its own.
pub struct Simulated {
    /// For queries and input.
    pub harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Simulated {
    /// Starts it. `configure` is given the launch and the folder, to put files in.
    pub fn start(configure: impl FnOnce(&mut Launch, &std::path::Path)) -> Self {
        Self::start_in(TempDir::new().unwrap(), None, configure)
    }

    /// Starts it in a folder that an earlier run has used, with that run's preferences.
    pub fn start_in(
        folder: TempDir,
        storage: Option<&dyn eframe::Storage>,
        configure: impl FnOnce(&mut Launch, &std::path::Path),
    ) -> Self {
        let mut launch = Launch::new(&folder.path().join("data"));
        configure(&mut launch, folder.path());
        let frame = |ui: &mut egui::Ui, app: &mut Option<App>| {
            if let Some(app) = app {
                app.update();
                app.draw(ui);
            }
        };
        let mut harness = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(frame, None);
        *harness.state_mut() = Some(App::new(&harness.ctx, launch, storage).unwrap());
        harness.run_steps(2);
        Self { harness, folder }
    }

    /// Ends it as closing the window does, and gives its folder back.
    pub fn finish(mut self) -> TempDir {
        self.app().finish().unwrap();
        self.folder
    }

    /// The window.
    pub fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// Its model.
    pub fn model(&mut self) -> &mut Model {
        &mut self.app().model
    }

    /// A path in its folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Draws frames until something holds of the model.
    #[track_caller]
    pub fn run_until(&mut self, what: &str, mut holds: impl FnMut(&Model) -> bool) {
        wait_for(what, || {
            self.harness.step();
            holds(self.model()).then_some(())
        });
        self.harness.run_steps(2);
    }

    /// Whether some widget's label has this text in it.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Draws frames until some widget's label has this text in it.
    #[track_caller]
    pub fn wait_to_show(&mut self, text: &str) {
        wait_for(&format!("the text {text:?}"), || {
            self.harness.step();
            self.shows(text).then_some(())
        });
        self.harness.run_steps(2);
    }

    /// Clicks the widget with this label. Of several, it is the last, which is the one in a dialog.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.wait_to_show(label);
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.harness.run_steps(3);
    }

    /// Presses a key in the interface.
    pub fn press(&mut self, modifiers: egui::Modifiers, key: egui::Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    /// Answers the file prompt that is open with a name in the folder.
    #[track_caller]
    pub fn answer_prompt(&mut self, name: &str) {
        self.wait_to_show("Browse…");
        self.press(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.event(egui::Event::Text(self.path(name).display().to_string()));
        self.harness.step();
        self.press(egui::Modifiers::NONE, egui::Key::Enter);
    }
}
