//! A workspace's panels, which the user can resize and drag about.

use std::collections::BTreeSet;

use egui::{Color32, Rect, RichText, Stroke, StrokeKind, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{
    Behavior, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};

use crate::model::Model;
use crate::theme::{Palette, strong_font};
use crate::workspaces::{Cx, Workspace};

const GAP: f32 = 6.0;

/// A workspace, and how its panels are arranged.
pub(super) struct Arranged {
    pub workspace: Box<dyn Workspace>,
    pub tree: Tree<String>,
}

impl Arranged {
    /// An arrangement that was saved is used only if it has the panels that the workspace has today.
    pub fn new(workspace: Box<dyn Workspace>, saved: Option<Tree<String>>) -> Self {
        let first = workspace.layout().tree(workspace.tab().title());
        let tree = saved.filter(|saved| titles(saved) == titles(&first)).unwrap_or(first);
        Self { workspace, tree }
    }

    pub fn reset(&mut self) {
        self.tree = self.workspace.layout().tree(self.workspace.tab().title());
    }

    pub fn bring_forward(&mut self, title: &str) {
        self.tree.make_active(|_, tile| matches!(tile, Tile::Pane(pane) if pane == title));
    }

    /// Hides the panels that the workspace has no use for just now, and a card that has only those.
    fn hide_idle_panels(&mut self, model: &Model) {
        let tiles = &self.tree.tiles;
        let is_used = |id| tiles.get_pane(&id).is_none_or(|title| self.workspace.shows_panel(title, model));
        let is_visible = |(&id, tile): (&TileId, &Tile<String>)| match tile {
            Tile::Pane(_) => (id, is_used(id)),
            Tile::Container(container) => (id, container.children().any(|&child| is_used(child))),
        };
        for (id, is_visible) in tiles.iter().map(is_visible).collect::<Vec<_>>() {
            self.tree.set_visible(id, is_visible);
        }
    }

    pub fn draw(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let palette = Palette::of(ui);
        let painter = ui.painter().clone();
        self.hide_idle_panels(cx.model);
        self.tree.ui(&mut Panels { workspace: &mut *self.workspace, cx }, ui);
        // Tiles are square. A rim in the colour behind them rounds each into a card.
        for tile in self.tree.active_tiles() {
            if let Some(egui_tiles::Container::Tabs(_)) = self.tree.tiles.get_container(tile)
                && let Some(card) = self.tree.tiles.rect(tile)
            {
                painter.rect_stroke(card, 5.0, Stroke::new(2.2, palette.backdrop), StrokeKind::Outside);
            }
        }
    }
}

fn titles(tree: &Tree<String>) -> BTreeSet<&String> {
    tree.tiles.iter().filter_map(|(tile, _)| tree.tiles.get_pane(tile)).collect()
}

struct Panels<'a, 'model> {
    workspace: &'a mut dyn Workspace,
    cx: &'a mut Cx<'model>,
}

impl Behavior<String> for Panels<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, title: &mut String) -> UiResponse {
        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0.0, Palette::of(ui).panel);
        let inner = Rect::from_min_max(whole.min + egui::vec2(10.0, 2.0), whole.max - egui::vec2(10.0, 8.0));
        if inner.is_positive() {
            let mut ui = ui.new_child(UiBuilder::new().id_salt(title.as_str()).max_rect(inner));
            ui.shrink_clip_rect(whole);
            self.workspace.panel(title, &mut ui, self.cx);
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, title: &String) -> WidgetText {
        RichText::new(title).font(strong_font(12.0)).into()
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        28.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        GAP
    }

    fn min_size(&self) -> f32 {
        80.0
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        match state {
            ResizeState::Idle => Stroke::NONE,
            _ => Stroke::new(2.0, Palette::for_visuals(&style.visuals).accent),
        }
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        10.0
    }

    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        visuals.panel_fill
    }

    fn tab_bg_color(&self, _: &Visuals, _: &Tiles<String>, _: TileId, _: &TabState) -> Color32 {
        Color32::TRANSPARENT
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<String>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, visuals: &Visuals, _: &Tiles<String>, _: TileId, state: &TabState) -> Color32 {
        let palette = Palette::for_visuals(visuals);
        if state.active { palette.text } else { palette.faint }
    }

    fn cycle_tabs_with_keyboard(&self) -> bool {
        false
    }
}
