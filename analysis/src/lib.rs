//! Everything that netinput works out from a trace.
//!
//! [`desync`] says where two runs part and why, and [`netcode`] plays a trace's inputs over simulated
//! links. [`seek`] gets to any tick, [`edit`] changes the inputs, and [`story`] follows one press to
//! what it did. [`seek_worker`] seeks and follows on a thread, for a window. [`findings`], [`listing`],
//! [`device_events`] and [`overview`] read a trace without its game, and [`bug_report`] packs traces for someone else.
//! [`rollback`] tells what a peer had guessed wrong, and what that did to its state. [`explore`]
//! invents play, to find the faults that no trace reaches. [`parallel`] shares work among cores.

pub mod bug_report;
pub mod desync;
pub mod device_events;
pub mod edit;
pub mod explore;
pub mod findings;
pub mod listing;
pub mod netcode;
pub mod overview;
pub mod parallel;
pub mod rollback;
pub mod seek;
pub mod seek_worker;
pub mod story;
pub mod summary;
