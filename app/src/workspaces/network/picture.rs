//! The Match panel: the match as one peer saw it, with the confirmed state as a ghost.

use egui::{Color32, Label, Sense, Ui, Vec2};
use netinput_formats::PlayerId;

use super::Shown;
use crate::model::Model;
use crate::theme::caption;
use crate::widgets::{Button, empty, paint_ghost, paint_match, play_area, player_choice};
use crate::workspaces::Cx;

/// Returns the size of the picture, and the peer that the user picked.
pub fn show(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    shown: &Shown<'_>,
    peer: PlayerId,
    failure: Option<&str>,
) -> (Vec2, Option<PlayerId>) {
    let mut picked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label(caption("Seen by "));
        let peers = shown.outcome.peers.iter();
        let players = peers.clone().filter(|report| !report.watching).map(|report| report.player).collect();
        picked = player_choice(ui, "See the match as", shown.outcome.ids(), players, peer);
        for report in peers.filter(|report| report.watching) {
            if ui.add(Button::new("A spectator").selected(report.player == peer)).clicked() {
                picked = Some(report.player);
            }
        }
        let note = match (shown.outcome.peer(peer).and_then(|peer| peer.disconnected), shown.peer_view) {
            (Some(tick), _) => format!("  Disconnected at tick {tick}"),
            (_, Some(_)) if shown.cursor.is_some() => "  Outlined: as confirmed".into(),
            (_, Some(it)) => {
                format!("  Outlined: confirmed, {:>2} ticks back", it.seen.tick - it.confirmed.tick)
            }
            _ => String::new(),
        };
        ui.add(Label::new(caption(note)).extend());
    });
    let size = ui.available_size();
    let missing =
        cx.model.document.as_ref().filter(|_| shown.cursor.is_some()).and_then(|it| it.game().err());
    match (shown.peer_view, missing, failure) {
        (_, Some(why), _) => {
            empty(
                ui,
                "The game is not at hand",
                &format!("{why} Every figure here needs only the inputs."),
                |ui| {
                    if ui.add(Button::new("Attach the game…")).clicked() {
                        cx.act(Model::ask_to_attach_game);
                    }
                },
            );
        }
        (_, _, Some(failure)) => empty(ui, "The match cannot be drawn", failure, |_| {}),
        (None, ..) => empty(ui, "Finding the tick", "The match is running up to the cursor.", |_| {}),
        (Some(peer_view), ..) => {
            let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
            paint_match(ui, rect, &peer_view.seen.shapes);
            paint_ghost(
                ui,
                rect,
                &peer_view.confirmed.shapes,
                &peer_view.seen.shapes,
                Color32::from_white_alpha(110),
            );
            if shown.cursor.is_none() {
                play_area(ui, cx, rect);
            }
        }
    }
    (size, picked)
}
