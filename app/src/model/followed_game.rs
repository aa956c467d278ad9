//! What is kept to load the open trace's game again.

use super::Job;
use super::file_watch::FileWatch;
use super::games::FoundGame;

/// The open trace's game, as its files change.
#[derive(Default)]
pub(super) struct FollowedGame {
    pub watch: Option<FileWatch>,
    pub loading: Option<Job<FoundGame>>,
    /// The message on why the last version did not load, which goes once one does.
    pub complaint: Option<String>,
}
