//! What the workspaces share, and everything that can be done to it. Nothing here draws.

mod backup;
mod branch_list;
mod branches;
mod cx;
mod devices;
mod document;
mod ended_playtest;
mod file_prompt;
mod file_watch;
mod files;
mod followed_game;
mod game_choice;
mod games;
mod job;
pub mod live;
mod live_game;
mod messages;
mod opening;
mod playtest;
mod preview;
mod recordings;
mod reloading;
mod running_playtest;
mod second_build;
mod state;
mod tab;
mod takes;
mod unsaved;
mod writing;

pub use cx::Cx;
pub use devices::{Devices, viewer};
pub use document::{Document, Revision, file_name};
pub use file_prompt::{Chosen, FileKind, FilePrompt};
pub use games::Games;
pub(crate) use games::SecondBuild;
pub use job::{Job, JobStatus, Jobs};
pub use live::Live;
pub use messages::{Message, Messages, Severity};
pub use playtest::PlaytestChoice;
pub use preview::Preview;
pub use recordings::{Recordings, Unnamed};
pub use running_playtest::{EndedPlaytest, RunningPlaytest};
pub(crate) use state::Dialog;
pub use state::{Action, Choice, Model, Question};
pub use tab::Tab;

impl Model {
    /// Takes in what has happened since the last frame.
    pub(crate) fn update(&mut self, live_is_shown: bool) {
        self.devices.collect();
        self.live.update(&mut self.devices, live_is_shown);
        self.watch_recording();
        self.watch_playtest();
        self.watch_game();
        self.watch_opening();
        self.watch_followed_game();
        self.watch_branches();
        self.watch_writes();
        for mut pending in std::mem::take(&mut self.pending) {
            match pending() {
                Some(action) => action(self),
                None => self.pending.push(pending),
            }
        }
    }
}
