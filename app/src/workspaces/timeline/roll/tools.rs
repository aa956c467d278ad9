//! The row of tools above the lanes, and the menu of a right click on them.

use egui::{Align, Layout, Rect, Sense, TextEdit, Ui, vec2};
use netinput_analysis::edit::{Edit, Track, parse_word};

use super::super::keys;
use super::super::session::{Order, Prompt, Remake, Selection, Session, Tool, Zoom};
use super::super::transport::{entered, order_button};
use super::lanes::diamond;
use crate::theme::{Icon, Palette, ValueStyle, caption, number, number_font};
use crate::widgets::Button;

/// The room that the legend takes, in points.
const LEGEND_WIDTH: f32 = 380.0;

/// `typed` is the text of the field that sets the selection's value.
pub fn show(ui: &mut Ui, session: &mut Session, typed: &mut String) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (tool, label) in [(Tool::Select, "Select"), (Tool::Paint, "Paint"), (Tool::Erase, "Erase")] {
        order_button(
            ui,
            session,
            Button::new(label).quiet().selected(session.tool == tool),
            Order::Tool(tool),
        );
    }
    order_button(ui, session, Button::new("Note").icon(Icon::Flag).quiet(), Order::Prompt(Prompt::Note));
    ui.add_space(10.0);
    selection(ui, session, typed);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        order_button(ui, session, Button::new("Fit").quiet(), Order::Zoom(Zoom::Whole));
        order_button(ui, session, Button::icon_only(Icon::Plus, "Zoom in").quiet(), Order::Zoom(Zoom::In));
        order_button(ui, session, Button::icon_only(Icon::Minus, "Zoom out").quiet(), Order::Zoom(Zoom::Out));
        if ui.available_width() > LEGEND_WIDTH {
            ui.allocate_ui_with_layout(
                vec2(LEGEND_WIDTH, 24.0),
                Layout::left_to_right(Align::Center),
                legend,
            );
        }
    });
}

fn selection(ui: &mut Ui, session: &mut Session, typed: &mut String) {
    let asked = session.prompt.take_if(|prompt| *prompt == Prompt::Value).is_some();
    let Some(Selection { tracks, ticks }) = session.selection.clone() else {
        ui.label(caption(match session.tool {
            Tool::Select => "Click a press to follow it, or drag to select. Ctrl and the wheel zoom.",
            Tool::Paint => "Drag along a button to hold it, or draw on an axis.",
            Tool::Erase => "Drag over inputs to put their defaults back.",
        }));
        return;
    };
    ui.label(caption(match ticks.end - ticks.start {
        1 => format!("Tick {}", ticks.start),
        count => format!("Ticks {} to {} ({count})", ticks.start, ticks.end - 1),
    }));
    ui.add_space(6.0);
    let [track] = tracks[..] else {
        if !tracks.is_empty() {
            ui.label(caption(format!("of {} lanes", tracks.len())));
        }
        return;
    };
    let id = ui.scope_id().with("value");
    let trace = session.trace().clone();
    let lane = track.lane(&trace);
    if !ui.memory(|memory| memory.has_focus(id)) {
        *typed = lane.kind.value(track.word(&trace, ticks.start)).to_string();
    }
    let label = ui.label(number(format!("{} =", netinput_formats::text::printable(&lane.name))));
    ui.add_space(3.0);
    let field = TextEdit::singleline(typed).id(id).font(number_font()).hint_text(lane.kind.to_string());
    let field = ui
        .add(field.desired_width(92.0).margin(4))
        .labelled_by(label.id)
        .on_hover_text("Type a value for these ticks  (T)");
    if asked || field.gained_focus() {
        field.request_focus();
        typed.clear();
    } else if entered(&field) && !typed.is_empty() {
        let paint = |word| Order::Edit(Edit::Paint { track, ticks, word });
        session.order(
            parse_word(&lane.kind, typed).map_or_else(|error| Order::Warn(format!("{error}.")), paint),
        );
    }
}

fn legend(ui: &mut Ui) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.x = 5.0;
    ValueStyle::Changed.legend(ui, "clamped or sanitized");
    ui.add_space(4.0);
    ValueStyle::Guessed.legend(ui, "late");
    let swatch = |ui: &mut Ui, meaning: &str| -> Rect {
        ui.add_space(4.0);
        let (swatch, _) = ui.allocate_exact_size(vec2(12.0, 11.0), Sense::hover());
        ui.label(caption(meaning));
        swatch
    };
    let edited = swatch(ui, "edited");
    ui.painter().rect_filled(edited.shrink2(vec2(0.0, 4.0)), 0.0, palette.accent);
    let command = swatch(ui, "command");
    diamond(ui.painter(), command.center(), palette.text);
}

/// What can be done at the cursor and to the selection.
pub fn menu(ui: &mut Ui, session: &mut Session) {
    let (tracks, ticks): (Vec<Track>, _) =
        session.selection.clone().map(|s| (s.tracks, s.ticks)).unwrap_or_default();
    let at_hand = session.replay.game().is_ok();
    let take_over =
        format!("Take over player {} from here", session.trace().header.player_ids.show(session.player));
    for (label, enabled, order) in [
        ("Type a value", tracks.len() == 1, Order::Prompt(Prompt::Value)),
        ("Erase the selection", !tracks.is_empty(), Order::EraseSelection),
        ("Copy", !ticks.is_empty(), Order::Copy),
        ("Cut", !ticks.is_empty(), Order::Cut),
        ("Paste at the cursor", session.clip.is_some(), Order::Paste),
        ("Insert blank ticks", true, Order::InsertTicks),
        ("Delete these ticks", true, Order::DeleteTicks),
        ("Zoom to the selection", !ticks.is_empty(), Order::Zoom(Zoom::Selection)),
        ("Trim to the selection", ticks.end - ticks.start > 1, Order::Remake(Remake::Trim(ticks.clone()))),
        ("Write a note here", true, Order::Prompt(Prompt::Note)),
        (&take_over, at_hand, Order::TakeOver),
    ] {
        let keys = keys::of(&order).map(|shortcut| shortcut.keys(ui.ctx())).unwrap_or_default();
        if ui.add_enabled(enabled, egui::Button::new(label).shortcut_text(keys)).clicked() {
            session.order(order);
        }
    }
}
