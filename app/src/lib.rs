//! The netinput window. It draws and forwards: whatever it works out is a call into the libraries.
//!
//! # How it fits together
//!
//! ```text
//! host (winit) -> model::Devices -> model::Live -> workspaces -> actions -> model
//! ```
//!
//! - [`model::Model`] is what the tabs share: the live match, the open [`model::Document`] with its
//!   cursor, the selected player, jobs, messages and dialogs.
//! - A [`workspaces::Workspace`] is a top-level tab with its own folder, state and panel layout.
//!   Its `update` runs before each frame and may change the model. Its panels only read the model,
//!   and queue changes with [`workspaces::Cx::act`].
//! - [`App`] is the shell around them: menus, tabs, dialogs, the status bar and preferences.
//! - [`theme`] has every colour, font and icon, and the one [`theme::ValueStyle`] of a sent, changed,
//!   guessed or differing value. [`widgets`] has the pieces that several panels use.
//!
//! To add a workspace, list it in `workspaces::all`. To add a panel, put its title in its
//! workspace's layout and draw it in `panel`. Slow work goes in a [`model::Job`], which the status
//! bar shows and can cancel. Nothing asks for a frame unless something is moving.
//!
//! ```
//! use netinput::model::Tab;
//! use netinput::workspaces::{Cx, Layout, Workspace};
//! use netinput::{theme, widgets};
//!
//! struct Cursor;
//!
//! impl Workspace for Cursor {
//!     fn tab(&self) -> Tab {
//!         Tab::Timeline
//!     }
//!
//!     fn layout(&self) -> Layout {
//!         Layout::Panels(&["Cursor"])
//!     }
//!
//!     fn toolbar(&mut self, ui: &mut egui::Ui, cx: &mut Cx<'_>) {
//!         if ui.add(widgets::Button::new("Go to tick 60")).clicked() {
//!             cx.act(|model| model.seek(netinput_formats::Tick(60)));
//!         }
//!     }
//!
//!     fn panel(&mut self, _title: &str, ui: &mut egui::Ui, cx: &mut Cx<'_>) {
//!         if let Some(document) = &cx.model.document {
//!             ui.label(theme::number(document.cursor()));
//!         }
//!     }
//! }
//! ```

pub mod cli;
mod host;
pub mod model;
mod play;
mod record;
mod shell;
pub mod theme;
pub mod widgets;
pub mod workspaces;

pub use shell::{App, Launch};
