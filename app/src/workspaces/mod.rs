//! The top-level tabs. Each is a [`Workspace`] in a folder of its own, listed in `all`.

mod desync;
mod layout;
mod live;
mod network;
mod playtest;
mod shortcut;
mod timeline;
mod workspace;

pub use layout::Layout;
pub use network::NetworkView;
pub use shortcut::Shortcut;
pub use timeline::Timeline;
pub use workspace::Workspace;

pub use crate::model::Cx;

/// Every workspace, in the order of the tabs.
pub(crate) fn all() -> Vec<Box<dyn Workspace>> {
    vec![
        Box::new(live::LiveView::default()),
        Box::new(Timeline::default()),
        Box::new(NetworkView::default()),
        Box::new(desync::DesyncView::default()),
        Box::new(playtest::PlaytestView::default()),
    ]
}
