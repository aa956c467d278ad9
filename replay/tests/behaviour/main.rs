//! The behaviour of replaying, searching and editing, through the public interface.

mod desync;
mod timeline;
