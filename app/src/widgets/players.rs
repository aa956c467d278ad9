//! Players, each in their colour.

use egui::{Align2, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use netinput_formats::{PlayerId, PlayerSet};

use crate::look::{Palette, strong_font};
use crate::workspaces::Cx;

/// A player's number in their colour, filled if `selected`.
pub fn player_chip(ui: &mut Ui, player: PlayerId, selected: bool) -> Response {
    let palette = Palette::of(ui);
    let color = palette.player(player);
    let (rect, response) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, format!("Player {player}")));
    let (fill, ink) = if selected { (color, palette.on_accent) } else { (palette.wash(color), color) };
    let outline =
        if response.hovered() || response.has_focus() { Stroke::new(1.0, color) } else { Stroke::NONE };
    ui.painter().rect(rect, 6.0, fill, outline, StrokeKind::Inside);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, player, strong_font(11.5), ink);
    response
}

/// A row of chips that selects the player whom every panel follows.
pub fn player_picker(ui: &mut Ui, cx: &mut Cx<'_>, players: PlayerSet) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 3.0);
    for player in players.iter() {
        let chip = player_chip(ui, player, player == cx.model.player);
        if chip.on_hover_text(format!("Follow player {player}")).clicked() {
            cx.act(move |model| model.player = player);
        }
    }
    ui.spacing_mut().item_spacing.x = gap;
    ui.add_space(gap - 3.0);
}
