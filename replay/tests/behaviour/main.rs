//! The behaviour of replaying, searching and editing, through the public interface.

mod command_line;
mod desync;
mod network;
mod patterns;
mod pipeline;
mod process;
mod project;
mod timeline;
