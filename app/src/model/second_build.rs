//! The second build that the Desync tab runs in step with the open trace's game.

use netinput_runner::choice::GameFlags;

use super::{FilePrompt, Model, SecondBuild, Tab};

impl Model {
    /// The command of the build that the open trace is run against, if there is one.
    pub fn against(&self) -> Option<&str> {
        let game = &self.document.as_ref()?.trace().header.game.name;
        let second = self.second_build.as_ref().filter(|_| self.compared.is_none())?;
        (second.game.as_ref() == Some(game)).then_some(&second.command)
    }

    /// Asks for a program or a command, and runs it in step with the open trace's game.
    pub fn ask_for_second_build(&mut self) {
        self.ask_path(FilePrompt::game("Run this build in step with the game"), |model, named| {
            let Some(flags) = model.messages.or_report(GameFlags::default().for_game(&named.path)) else {
                return;
            };
            let Some(command) = flags.exec else {
                return model.messages.warn(
                    "A second build is a program or a command. To compare a declared game with the version \
                     that recorded the trace, attach it.",
                );
            };
            let game = model.document.as_ref().map(|document| document.trace().header.game.name.clone());
            model.second_build = Some(SecondBuild { command, game });
            model.compared = None;
            model.tab = Tab::Desync;
        });
    }

    /// Goes back to checking the open trace by itself.
    pub fn stop_comparing(&mut self) {
        self.compared = None;
        self.second_build = None;
    }
}
