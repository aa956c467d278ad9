//! Players, each in their colour.

use egui::{ComboBox, Response, RichText, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use netinput_formats::{PlayerId, PlayerIds, PlayerSet};

use crate::model::Cx;
use crate::theme::{Palette, strong_font};

/// The most characters of an id that are drawn where room is short.
const SHORT_ID: usize = 12;
/// The room that a row of chips may take, in characters. It fits sixteen numbered players.
const ROW_OF_CHIPS: usize = 56;

/// A player's id, with the middle of a long one left out. Account numbers often differ only at the end.
pub fn short_id(ids: &PlayerIds, player: PlayerId) -> String {
    let mut id: Vec<char> = ids.show(player).to_string().chars().collect();
    if id.len() > SHORT_ID {
        id.splice(SHORT_ID / 2 - 1..id.len() - SHORT_ID / 2, ['…']);
    }
    id.into_iter().collect()
}

/// The heading of a player's row, such as `Player 2`. A longer id stands by itself.
pub fn player_heading(ids: &PlayerIds, player: PlayerId) -> String {
    let id = short_id(ids, player);
    if id.chars().count() <= SHORT_ID / 2 { format!("Player {id}") } else { id }
}

/// The shortest way to name a player in a line of text: `P2`, or their id.
pub fn player_tag(ids: &PlayerIds, player: PlayerId) -> String {
    if ids.is_empty() { format!("P{player}") } else { short_id(ids, player) }
}

/// A player's id in their colour, filled if `selected`.
pub fn player_chip(ui: &mut Ui, ids: &PlayerIds, player: PlayerId, selected: bool) -> Response {
    let palette = Palette::of(ui);
    let color = palette.player(player);
    let (fill, ink) = if selected { (color, palette.on_accent) } else { (palette.wash(color), color) };
    let text = ui.painter().layout_no_wrap(short_id(ids, player), strong_font(11.5), ink);
    let (rect, response) =
        ui.allocate_exact_size(vec2((text.size().x + 6.0).max(22.0), 22.0), Sense::click());
    let spoken = || format!("Player {}", ids.show(player));
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, spoken()));
    let outline =
        if response.hovered() || response.has_focus() { Stroke::new(1.0, color) } else { Stroke::NONE };
    ui.painter().rect(rect, 6.0, fill, outline, StrokeKind::Inside);
    ui.painter().galley(rect.center() - text.size() / 2.0, text, ink);
    response
}

/// A row of chips, or a menu where those would not fit. Returns the player who was clicked.
/// `purpose` goes before a player in a hint, such as `Follow`.
pub fn player_choice(
    ui: &mut Ui,
    purpose: &str,
    ids: &PlayerIds,
    players: PlayerSet,
    selected: PlayerId,
) -> Option<PlayerId> {
    let mut clicked = None;
    let room: usize = players.iter().map(|player| short_id(ids, player).chars().count() + 2).sum();
    if room > ROW_OF_CHIPS {
        let palette = Palette::of(ui);
        let current = RichText::new(short_id(ids, selected)).color(palette.player(selected));
        let menu = ComboBox::from_id_salt(purpose).height(400.0).selected_text(current).show_ui(ui, |ui| {
            for player in players.iter() {
                let name =
                    RichText::new(format!("Player {}", ids.show(player))).color(palette.player(player));
                if ui.selectable_label(player == selected, name).clicked() {
                    clicked = Some(player);
                }
            }
        });
        menu.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, format!("{purpose} player")));
        return clicked;
    }
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 3.0);
    for player in players.iter() {
        let chip = player_chip(ui, ids, player, player == selected);
        if chip.on_hover_text(format!("{purpose} player {}", ids.show(player))).clicked() {
            clicked = Some(player);
        }
    }
    ui.spacing_mut().item_spacing.x = gap;
    ui.add_space(gap - 3.0);
    clicked
}

/// Selects the player whom every panel follows.
pub fn player_picker(ui: &mut Ui, cx: &mut Cx<'_>, ids: &PlayerIds, players: PlayerSet) {
    if let Some(player) = player_choice(ui, "Follow", ids, players, cx.model.player) {
        cx.act(move |model| model.player = player);
    }
}
