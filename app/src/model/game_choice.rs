//! Giving the open trace its game, and asking before a project's command is run.

use std::sync::Arc;

use netinput_formats::text::printable;
use netinput_runner::choice::{ChoiceError, Chosen, GameFlags, ProjectCommand};

use super::games::FoundGame;
use super::{Choice, Games, Model, Question};

impl Model {
    /// Gives the document its game, or tells why not, or asks what must be asked first.
    pub(super) fn take_game(&mut self, chosen: Result<Chosen, ChoiceError>) {
        let Some(document) = &mut self.document else { return };
        let error = match chosen {
            Ok(chosen) => {
                if !chosen.fell_back() {
                    self.messages.info(format!("Replaying in {}", chosen.description));
                }
                return document.attach(chosen.game);
            }
            Err(error) => error,
        };
        document.detach(&error);
        let has_copy = !document.trace().header.game.source.is_empty();
        match error {
            ChoiceError::NeedsApproval(command) => self.ask_to_run(command),
            error if error.is_not_at_hand() => {}
            error if has_copy && !self.games.flags.embedded => self.offer_copy(&error),
            error => self.messages.error(error),
        }
    }

    fn ask_to_run(&mut self, command: ProjectCommand) {
        self.ask(Question {
            title: "Start the game?".into(),
            text: format!(
                "{} gives this command for the trace's game. Run it only if you trust that project.",
                printable(&command.file.to_string_lossy())
            ),
            quoted: Some(printable(&command.command).into()),
            choices: vec![Choice::new("Run", |model| {
                model.games.approved.push(command);
                model.choose_again("Starting the game", model.games.clone());
            })],
        });
    }

    fn offer_copy(&mut self, error: &ChoiceError) {
        self.ask(Question {
            title: "Use the copy in the trace?".into(),
            text: "Today's version of the game cannot be run. The trace holds the one that it was recorded with.".into(),
            quoted: Some(error.to_string()),
            choices: vec![Choice::new("Use the copy", |model| {
                let flagged = model.document.as_ref().map(|document| document.trace().header.game.name.clone());
                let flags = GameFlags { embedded: true, ..GameFlags::default() };
                model.choose_again("Compiling the game", Games { flags, flagged, ..Games::default() });
            })],
        });
    }

    fn choose_again(&mut self, label: &str, games: Games) {
        let Some(document) = &self.document else { return };
        let trace = Arc::clone(document.trace());
        let id = document.id();
        self.run(
            label,
            move |_| Ok(games.choose(&trace.header)),
            move |model, FoundGame { chosen, files }| {
                if model.document.as_ref().is_some_and(|document| document.id() == id) {
                    // The copy in the trace has no files, and stands in only until today's game is mended.
                    if !files.is_empty() {
                        model.follow_game_files(&files);
                    }
                    match chosen {
                        // The copy does not compile either, so it is not offered again.
                        Err(error @ ChoiceError::Load(_)) => model.messages.error(error),
                        chosen => model.take_game(chosen),
                    }
                }
            },
        );
    }
}
