//! Attaching a game to the open trace, and loading it again whenever it is saved or rebuilt.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use netinput_runner::choice::ChoiceError;

use super::file_watch::FileWatch;
use super::followed_game::FollowedGame;
use super::games::FoundGame;
use super::{FilePrompt, Games, Job, Model, Tab};

/// A program is written in several steps, and can be run only after the last.
const SETTLE: Duration = Duration::from_millis(250);

impl Model {
    /// Asks for a declared game, a program or a command, and replays the document in it.
    pub fn ask_to_attach_game(&mut self) {
        self.ask_path(FilePrompt::game("Replay the trace in this game"), |model, named| {
            let Some(document) = &model.document else { return };
            let Some(flags) = model.messages.or_report(model.games.flags.for_game(&named.path)) else {
                return;
            };
            let trace = Arc::clone(document.trace());
            let id = document.id();
            let games = Games { flags, flagged: Some(trace.header.game.name.clone()), ..model.games.clone() };
            let start = move |_: &_| {
                let FoundGame { chosen, files } = games.choose(&trace.header);
                Ok((chosen?, files, games))
            };
            model.run("Starting the game", start, move |model, (chosen, files, games)| {
                if model.document.as_ref().is_some_and(|document| document.id() == id) {
                    model.games = games;
                    model.follow_game_files(&files);
                    chosen.game.warnings().into_iter().for_each(|warning| model.messages.warn_of(warning));
                    model.take_game(Ok(chosen));
                }
            });
        });
    }

    /// Loads the document's game again, for a change that no watched file shows.
    pub fn reload_game(&mut self) {
        self.load_game_again(Duration::ZERO);
    }

    /// Makes these the files whose changes load the document's game again.
    pub(super) fn follow_game_files(&mut self, files: &[PathBuf]) {
        let watch = (!files.is_empty()).then(|| FileWatch::new(files, &self.ctx)).transpose();
        let watch = self.messages.or_report(watch.context("changing the game will not reload it")).flatten();
        self.followed_game = Some(FollowedGame { watch, ..FollowedGame::default() });
    }

    fn load_game_again(&mut self, after: Duration) {
        let Some(document) = &self.document else { return };
        let trace = Arc::clone(document.trace());
        let games = self.games.clone();
        let job = self.jobs.spawn("Loading the game again", move |status| {
            std::thread::sleep(after);
            status.check()?;
            Ok(games.choose(&trace.header))
        });
        self.followed_game.get_or_insert_default().loading = Some(job);
    }

    pub(super) fn watch_followed_game(&mut self) {
        self.followed_game.take_if(|_| self.document.is_none());
        let Some(followed) = &mut self.followed_game else { return };
        if followed.watch.as_ref().is_some_and(FileWatch::take_change) {
            return self.load_game_again(SETTLE);
        }
        // A take-over is played to its end in the game that it began in.
        if self.tab == Tab::Timeline && self.devices.game_has_keys() {
            return;
        }
        let Some(found) = Job::take_result(&mut followed.loading) else { return };
        let was_broken =
            followed.complaint.take().inspect(|complaint| self.messages.dismiss(complaint)).is_some();
        let Some((FoundGame { chosen, files }, document)) =
            self.messages.or_report(found).zip(self.document.as_mut())
        else {
            return;
        };
        match chosen {
            Ok(chosen) => {
                // A program's identity says nothing of its code, but a declared game's holds its source.
                let identity = chosen.game.identity();
                let is_same = !identity.source.is_empty()
                    && document.game().is_ok_and(|old| old.identity() == identity);
                if was_broken || !is_same {
                    self.messages.info(format!("Reloaded {}", chosen.description));
                    document.attach(chosen.game);
                }
                if followed.watch.is_none() {
                    self.follow_game_files(&files);
                }
            }
            Err(error @ ChoiceError::NeedsApproval(_)) => self.take_game(Err(error)),
            Err(error) => {
                // The last version's verdict would pass for this one's.
                document.detach(&error);
                let error = anyhow::Error::from(error).context("The game cannot be loaded again");
                followed.complaint = Some(format!("{error:#}"));
                self.messages.error(error);
            }
        }
    }
}
