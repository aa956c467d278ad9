//! How a workspace's panels are first arranged.

use egui_tiles::{Linear, LinearDir, TileId, Tiles, Tree};

/// Panels in rows, columns and tabs. The numbers are shares of the room.
#[derive(Clone, Debug)]
pub enum Layout {
    /// One panel, or several behind tabs, by title.
    Panels(&'static [&'static str]),
    /// Side by side.
    Row(Vec<(f32, Self)>),
    /// One above another.
    Column(Vec<(f32, Self)>),
}

impl Layout {
    pub(crate) fn tree(&self, name: &str) -> Tree<String> {
        let mut tiles = Tiles::default();
        let root = self.insert(&mut tiles);
        Tree::new(egui::Id::unique(("panels", name)), root, tiles)
    }

    fn insert(&self, tiles: &mut Tiles<String>) -> TileId {
        let (direction, parts) = match self {
            Self::Panels(titles) => {
                let panels = titles.iter().map(|&title| tiles.insert_pane(title.into())).collect();
                return tiles.insert_tab_tile(panels);
            }
            Self::Row(parts) => (LinearDir::Horizontal, parts),
            Self::Column(parts) => (LinearDir::Vertical, parts),
        };
        let total: f32 = parts.iter().map(|part| part.0).sum();
        let mut linear = Linear::new(direction, Vec::new());
        for (share, part) in parts {
            let tile = part.insert(tiles);
            linear.add_child(tile);
            // A panel that is dragged in gets a share of 1, so that is the mean.
            linear.shares.set_share(tile, share / total * parts.len() as f32);
        }
        tiles.insert_container(linear)
    }
}
