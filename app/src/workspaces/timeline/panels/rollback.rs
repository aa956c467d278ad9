//! The rollback that was picked: the guessed inputs beside the real ones, and what changed in the state.

use egui::{Label, RichText, ScrollArea, Ui};
use netinput_analysis::rollback::WrongGuess;
use netinput_formats::state::Difference;
use netinput_formats::text::{abridged, counted, printable};
use netinput_formats::{PlayerIds, Value};

use super::super::roll::brief;
use super::super::session::{Heading, Landmark, Order, PickedRollback, Session};
use super::super::transport::order_button;
use crate::theme::{Icon, Palette, ValueStyle, caption, number, strong};
use crate::widgets::{Button, empty, player_tag};

/// The most lines of guesses, and of changes.
const MOST_LINES: usize = 100;

pub fn rollback(ui: &mut Ui, session: &mut Session) {
    let next = Order::Go(Heading::Forward, Landmark::Rollback);
    let Some(picked) = &session.rollback else {
        let advice = "Click one in a Rollbacks row, to see what was guessed and what it changed.";
        return empty(ui, "No rollback is picked", advice, |ui| {
            order_button(ui, session, Button::new("Next rollback"), next);
        });
    };
    let ticks = picked.rollback.ticks();
    let whose = match (&session.other_peer, picked.peer) {
        (None, _) => "",
        (_, 0) => "A: ",
        _ => "B: ",
    };
    let depth = counted(ticks.end - ticks.start, "tick");
    let title = format!("{whose}{depth} ran again, {} to {}", ticks.start, ticks.end - 1);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let previous = Order::Go(Heading::Back, Landmark::Rollback);
        order_button(ui, session, Button::icon_only(Icon::Previous, "Previous rollback").quiet(), previous);
        order_button(ui, session, Button::icon_only(Icon::Next, "Next rollback").quiet(), next);
        ui.add(Label::new(strong(title)).truncate());
    });
    let Some(PickedRollback { peer, guesses, changes, .. }) = &session.rollback else { return };
    let Some(trace) = session.peer_trace(*peer) else { return };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.label(caption(match guesses.is_empty() {
            true => "No input was guessed wrong on these ticks.",
            false => "Inputs, as guessed → as they really were",
        }));
        guesses.iter().take(MOST_LINES).for_each(|guess| guess_line(ui, &trace.header.player_ids, guess));
        more(ui, guesses.len());
        ui.add_space(6.0);
        let tick = ticks.end - 1;
        match changes {
            None => ui.label(caption("The game is on its way to this rollback…")),
            Some(Err(why)) => ui.label(caption(why)),
            Some(Ok(changes)) if changes.is_empty() => {
                ui.label(caption(format!("The state after tick {tick} stayed the same.")))
            }
            Some(Ok(_)) => {
                ui.label(caption(format!("The state after tick {tick}, before → after the rollback")))
            }
        };
        if let Some(Ok(changes)) = changes {
            changes.iter().take(MOST_LINES).for_each(|change| change_line(ui, change));
            more(ui, changes.total());
        }
    });
}

fn more(ui: &mut Ui, total: usize) {
    if total > MOST_LINES {
        ui.label(caption(format!("and {} more", total - MOST_LINES)));
    }
}

fn short(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => "none".into(),
        Some(value) => printable(&abridged(&brief(value), 40)).into(),
    }
}

fn guess_line(ui: &mut Ui, ids: &PlayerIds, guess: &WrongGuess) {
    let last = guess.ticks.end - 1;
    let ticks =
        if last == guess.ticks.start { last.to_string() } else { format!("{}–{last}", guess.ticks.start) };
    let color = Palette::of(ui).player(guess.player);
    let parts = [
        number(ticks).weak(),
        number(format!("{} {}", player_tag(ids, guess.player), printable(&guess.subject))).color(color),
        ValueStyle::Guessed.text(ui, short(Some(&guess.guessed))),
        number(format!("→ {}", short(Some(&guess.real)))),
    ];
    line(ui, parts);
}

fn change_line(ui: &mut Ui, change: &Difference) {
    let values = format!("{} → {}", short(change.expected.as_ref()), short(change.actual.as_ref()));
    line(ui, [number(printable(&change.path)), ValueStyle::Changed.text(ui, values)]);
}

/// Pieces of text as one label, which a screen reader reads in one go.
fn line<const PARTS: usize>(ui: &mut Ui, parts: [RichText; PARTS]) {
    let mut job = egui::text::LayoutJob::default();
    for (place, part) in parts.into_iter().enumerate() {
        for piece in (place > 0).then(|| number("  ")).into_iter().chain([part]) {
            piece.append_to(&mut job, ui.style(), egui::FontSelection::Default, egui::Align::Center);
        }
    }
    ui.add(Label::new(job).wrap());
}
