//! Loading the live game, and loading it again whenever it is saved.

use std::io::Write as _;
use std::path::PathBuf;

use std::time::Duration;

use anyhow::Context as _;
use netinput_formats::TickRate;
use netinput_formats::output::{self, Existing};
use netinput_runner::choice::Chooser;
use netinput_runner::game::{self, SharedGame};
use netinput_runner::progress::Cancelled;

use super::file_watch::FileWatch;
use super::live::GameOrigin;
use super::{Chosen, FileKind, FilePrompt, Job, Live, Model, Tab, file_name};

/// An editor saves in several steps, and the file is whole only after the last.
const SETTLE: Duration = Duration::from_millis(80);

const NEW_CONTROLS: &str = include_str!("../../assets/new-controls.purr");

impl Model {
    /// Starts the live match again, at a new tick rate if one is given. A recording in progress is
    /// finished first.
    pub fn restart_live(&mut self, rate: Option<TickRate>) {
        self.stop_recording();
        self.live.chosen_rate = rate.or(self.live.chosen_rate);
        self.live.restart();
    }

    /// Starts the live match again with the settings that the game declares.
    pub fn reset_settings(&mut self) {
        self.live.changed_settings.clear();
        self.restart_live(None);
    }

    /// Shows and plays the game in a file or a folder, or a bundled one by name.
    pub fn play_game(&mut self, path: PathBuf) {
        self.tab = Tab::Live;
        self.load_game(path);
        self.live.origin.takes_keys = true;
    }

    pub(crate) fn load_game(&mut self, path: PathBuf) {
        self.follow_game(path);
        self.compile_game(Duration::ZERO);
    }

    /// Plays the game that the command line's `--exec` starts.
    pub(crate) fn load_process_game(&mut self, command: &str) {
        let chooser = Chooser::new(self.games.flags.clone(), None).in_folder(&self.games.folder);
        let job = self.jobs.spawn("Starting the game", move |_| Ok(chooser.without_trace()?.game));
        self.live.origin = GameOrigin { path: command.into(), compiling: Some(job), ..GameOrigin::default() };
    }

    /// Starts a match of a game that is ready to run. A recording in progress is finished first.
    pub fn start_game(&mut self, game: SharedGame) {
        self.stop_recording();
        if !std::mem::replace(&mut self.live.origin.loaded, true) {
            self.live.changed_settings.clear();
        }
        game.warnings().into_iter().for_each(|warning| self.messages.warn_of(warning));
        self.live.game = Some(game);
        self.live.origin.error = None;
        self.live.restart();
    }

    /// Asks for a name, writes a controls file to start from, and plays it.
    pub fn ask_for_new_controls(&mut self) {
        let prompt = FilePrompt::save("New controls file", FileKind::GAME, "my-controls.purr");
        self.ask_path(prompt, |model, Chosen { mut path, .. }| {
            if !game::is_source_file(&path) {
                path.add_extension("purr");
            }
            let written =
                output::write(&path, Existing::Refuse, |out| out.write_all(NEW_CONTROLS.as_bytes()));
            if model.messages.or_report(written).is_some() {
                model.messages.info(format!("Wrote {}. Edit it, and each save shows here.", path.display()));
                model.play_game(path);
            }
        });
    }

    /// Makes this the path whose changes are loaded.
    pub(crate) fn follow_game(&mut self, path: PathBuf) {
        self.live.origin = GameOrigin { path: path.clone(), ..GameOrigin::default() };
        if !path.exists() {
            return;
        }
        self.remember(&path);
        let watcher = FileWatch::new(std::slice::from_ref(&path), &self.ctx);
        let failed = || format!("saving {} will not reload it", path.display());
        self.live.origin.watcher = self.messages.or_report(watcher.with_context(failed));
    }

    fn compile_game(&mut self, after: Duration) {
        let path = self.live.origin.path.clone();
        let job = self.jobs.spawn(format!("Compiling {}", file_name(&path)), move |progress| {
            std::thread::sleep(after);
            progress.check()?;
            let game = game::load_declared(&path)?;
            progress.check()?;
            Ok(game)
        });
        self.live.origin.compiling = Some(job);
    }

    pub(super) fn watch_game(&mut self) {
        if self.live.origin.watcher.as_ref().is_some_and(FileWatch::take_change) {
            self.compile_game(SETTLE);
        }
        let Live { origin, game: running, .. } = &mut self.live;
        match Job::take_result(&mut origin.compiling) {
            None => {}
            Some(Err(error)) if error.is::<Cancelled>() => {}
            Some(Err(error)) => {
                log::error!(target: "netinput", "{error:#}");
                origin.error = Some(format!("{error:#}"));
            }
            // Saving without a change, or undoing a slip, must not end a recording.
            Some(Ok(game))
                if origin.loaded && running.as_ref().is_some_and(|old| old.identity() == game.identity()) =>
            {
                origin.error = None;
            }
            Some(Ok(game)) => {
                let name = file_name(&origin.path);
                let is_reload = origin.loaded;
                if self.live.recording().is_some() {
                    self.messages.warn(format!("Recording has ended, since {name} starts a new match."));
                } else if is_reload {
                    self.messages.info(format!("Reloaded {name}"));
                }
                self.start_game(game);
                let was_opened = std::mem::take(&mut self.live.origin.takes_keys);
                if was_opened && self.live.is_controls_only() {
                    self.live.remove_bots();
                }
                if was_opened && self.tab == Tab::Live {
                    self.live.set_paused(false);
                    self.devices.give_keys_to_game();
                }
            }
        }
    }
}
