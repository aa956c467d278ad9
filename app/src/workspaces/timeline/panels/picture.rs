//! The match at the cursor, as its views draw it.

use egui::{Align2, Color32, Rect, Ui, UiBuilder, vec2};
use netinput_analysis::seek::Recorded;

use super::super::session::{Order, Session};
use super::no_game;
use crate::theme::{Icon, Palette, small_font};
use crate::widgets::{Button, empty, paint_match, play_area};
use crate::workspaces::Cx;

pub fn picture(ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
    let palette = Palette::of(ui);
    let rect = ui.available_rect_before_wrap();
    if let Err(why) = session.replay.game() {
        let advice =
            format!("{why} Attach a declared game, a game's program, or the command that runs yours.");
        return no_game(ui, session, "The game is not at hand", &advice);
    }
    if std::mem::replace(&mut session.replay.picture_size, rect.size()) != rect.size() {
        ui.ctx().request_repaint();
    }
    if let Some(take) = &session.take {
        paint_match(ui, rect, &take.picture);
        let Some(ticks) = take.ticks() else {
            return badge(ui, rect, Icon::Play, "Running to the cursor…", palette.weak);
        };
        play_area(ui, cx, rect);
        let ids = &session.trace().header.player_ids;
        badge(
            ui,
            rect,
            Icon::Record,
            &format!("You are player {} from tick {}", ids.show(take.player), ticks.start),
            palette.danger,
        );
        if ticks.is_empty() {
            let corner = Rect::from_min_size(rect.right_top() + vec2(-72.0, 30.0), vec2(66.0, 26.0));
            if ui.new_child(UiBuilder::new().max_rect(corner)).add(Button::new("Cancel")).clicked() {
                session.order(Order::EndTakeOver);
            }
        }
        return;
    }
    match (session.replay.failure(), session.replay.picture()) {
        (Some(failure), _) => return empty(ui, "The game stops before this tick", failure, |_| {}),
        (_, Some((_, shapes))) if shapes.is_empty() => {
            empty(
                ui,
                "This game draws nothing",
                "Its state is in the State panel, where any number can be plotted.",
                |_| {},
            );
        }
        (_, picture) => paint_match(ui, rect, picture.map_or(&[], |(_, shapes)| shapes)),
    }

    let far = session
        .replay
        .picture()
        .is_none_or(|(tick, _)| session.replay.built().is_some() && tick.0.abs_diff(session.cursor.0) > 600);
    let edited = session.editor.draft().edited_from().filter(|&from| from <= session.cursor);
    match (edited, session.replay.moment().map(|moment| moment.recorded)) {
        _ if far => {
            badge(ui, rect, Icon::Play, &format!("Running to tick {}…", session.cursor), palette.weak)
        }
        (Some(from), _) => {
            badge(ui, rect, Icon::Pulse, &format!("What if: edited from tick {from}"), palette.accent)
        }
        (_, Some(Recorded::Same)) => badge(ui, rect, Icon::Check, "As recorded", palette.good),
        (_, Some(Recorded::Different)) => {
            badge(ui, rect, Icon::Warning, "Not as recorded: see the Desync tab", palette.danger)
        }
        _ => {}
    }
}

fn badge(ui: &Ui, picture: Rect, icon: Icon, text: &str, color: Color32) {
    let painter = ui.painter_at(picture);
    let line = painter.layout_no_wrap(text.into(), small_font(), color);
    let rect = Align2::RIGHT_TOP
        .anchor_size(picture.right_top() + vec2(-4.0, 4.0), vec2(line.size().x + 31.0, 20.0));
    ui.interact(rect, ui.scope_id().with("badge"), egui::Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
    painter.rect_filled(rect, 5.0, Palette::of(ui).wash(color));
    icon.paint(&painter, rect.left_center() + vec2(12.0, 0.0), 10.0, color);
    painter.galley(rect.left_center() + vec2(23.0, -line.size().y / 2.0), line, color);
}
