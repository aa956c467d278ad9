//! Editing, seeking, summaries and the story of a press, all on one small game.

mod edit;
mod remake;
mod seek;
mod splicing;
mod story;
mod summary;
mod walker;
