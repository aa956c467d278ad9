//! The state after the cursor's tick, as a tree.

use std::sync::Arc;

use egui::{Align2, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use netinput_analysis::seek::Moment;
use netinput_analysis::seek_worker::plotted;
use netinput_formats::Tick;

use super::super::roll::{fitted, fold_mark};
use super::super::session::Session;
use super::tree::{self, Line, Sieve};
use super::{lines, no_game, no_moment, search_field};
use crate::theme::{Icon, Palette, ValueStyle, caption, number_font, small_font};
use crate::widgets::{Button, player_tag};

#[derive(Default)]
pub struct Inspector {
    sieve: Sieve,
    lines: Vec<Line>,
    /// What the lines were made from.
    made_from: Option<(StateOrigin, Sieve)>,
}

enum StateOrigin {
    Replayed(Arc<Moment>),
    /// A state that the trace stores.
    Stored(Tick),
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let trace = session.trace().clone();
        let states = &trace.body.states;
        let stored = states.ticks_in(&(Tick(0)..session.cursor + 1)).next_back().or(states.ticks().next());
        let source = match (session.replay.moment().filter(|_| session.take.is_none()), stored) {
            (Some(moment), _) => StateOrigin::Replayed(moment.clone()),
            _ if session.replay.game().is_ok() => return no_moment(ui, session),
            (None, Some(stored)) => StateOrigin::Stored(stored),
            (None, None) => {
                return no_game(
                    ui,
                    session,
                    "The trace stores no states",
                    "With its game, the state of every tick can be seen.",
                );
            }
        };
        self.sieve.player = session.player;
        ui.horizontal(|ui| {
            search_field(ui, &mut self.sieve.search, "Search the state", ui.available_width() - 176.0);
            match &source {
                StateOrigin::Replayed(moment) => {
                    let button = ui.add(Button::new("Changed").quiet().selected(self.sieve.only_changed));
                    self.sieve.only_changed ^=
                        button.on_hover_text("Show only what this tick changed").clicked();
                    ui.label(caption(format!("tick {}", moment.tick)))
                }
                StateOrigin::Stored(tick) => ui.label(caption(format!("as stored at tick {tick}"))),
            };
        });
        let fresh = self.made_from.as_ref().is_some_and(|(old, sieve)| {
            *sieve == self.sieve
                && match (old, &source) {
                    (StateOrigin::Replayed(old), StateOrigin::Replayed(new)) => Arc::ptr_eq(old, new),
                    (StateOrigin::Stored(old), StateOrigin::Stored(new)) => old == new,
                    _ => false,
                }
        });
        if !fresh {
            self.lines = match &source {
                StateOrigin::Replayed(moment) => tree::lines(
                    Some(&moment.before),
                    &moment.after,
                    moment.systems.as_deref().unwrap_or_default(),
                    &self.sieve,
                ),
                &StateOrigin::Stored(tick) => {
                    let state =
                        states.get(tick).unwrap_or_else(|error| Some(Arc::new(error.to_string().into())));
                    tree::lines(None, &state.unwrap_or_default(), &[], &self.sieve)
                }
            };
            self.made_from = Some((source, self.sieve.clone()));
        }
        if self.lines.is_empty() {
            ui.label(caption(if self.sieve.search.is_empty() {
                "This tick changed nothing."
            } else {
                "No field matches."
            }));
        }
        lines(ui, self.lines.len(), |ui, index, response| {
            let line = &self.lines[index];
            if response.clicked() && line.open.is_some() && !self.sieve.toggled.remove(&line.path) {
                self.sieve.toggled.insert(line.path.clone());
            }
            show_line(ui, session, line, &response);
        });
    }
}

fn show_line(ui: &Ui, session: &mut Session, line: &Line, response: &Response) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let rect = response.rect;
    let look = if line.changed { ValueStyle::Changed } else { ValueStyle::Sent };
    let spoken = || format!("{} = {}{}", line.path, look.sign(), line.value);
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::TreeItem,
            true,
            if line.open.is_some() { line.path.clone() } else { spoken() },
        )
    });
    let mut left = rect.left() + 16.0 + 12.0 * line.depth as f32;
    let mut right = rect.right() - 4.0;
    let y = rect.center().y;
    match line.open {
        Some(open) => fold_mark(painter, pos2(left - 9.0, y), open, palette.weak),
        None if plotted(&line.value).is_some() && session.replay.game().is_ok() => {
            pin_button(ui, session, &line.path, pos2(left - 9.0, y), response);
        }
        None => {}
    }
    let mut tag = |text: String, color| {
        let text = painter.layout_no_wrap(text, small_font(), color);
        let chip = Align2::RIGHT_CENTER.anchor_size(pos2(right, y), vec2(text.size().x + 10.0, 15.0));
        painter.rect_filled(chip, 4.0, palette.wash(color));
        painter.galley(chip.center() - text.size() / 2.0, text, color);
        right = chip.left() - 4.0;
    };
    let ids = &session.trace().header.player_ids;
    if let Some(slot) = line.read {
        tag(
            slot.player()
                .map_or("read the server".into(), |player| format!("read {}", player_tag(ids, player))),
            palette.slot(slot),
        );
    }
    if let Some(owner) = line.owner {
        tag(format!("owner {}", player_tag(ids, owner)), palette.player(owner));
    }
    left +=
        fitted(painter, pos2(left, y), (right - left) * 0.6, &line.name, number_font(), palette.text) + 8.0;
    let (text, color) = match (line.open, &line.was) {
        (Some(true), _) => (look.sign().into(), look.color(palette)),
        (Some(false), _) => {
            left +=
                fitted(painter, pos2(left, y), right - left, look.sign(), number_font(), look.color(palette));
            (line.value.to_string(), palette.weak)
        }
        (None, Some(was)) => (format!("{}{was} → {}", look.sign(), line.value), look.color(palette)),
        (None, None) => (
            format!("{}{}", look.sign(), line.value),
            if line.changed { look.color(palette) } else { palette.weak },
        ),
    };
    if fitted(painter, pos2(left, y), right - left, &text, number_font(), color) > right - left - 12.0
        && line.open.is_none()
    {
        response.clone().on_hover_text(text);
    }
}

fn pin_button(ui: &Ui, session: &mut Session, path: &str, center: egui::Pos2, line: &Response) {
    let palette = Palette::of(ui);
    let pinned = session.replay.pins().iter().any(|pin| pin == path);
    let button =
        ui.interact(Rect::from_center_size(center, vec2(18.0, 18.0)), line.id.with("pin"), Sense::CLICK);
    button.widget_info(|| WidgetInfo::selected(Role::Button, true, pinned, format!("Plot {path}")));
    let color = match (pinned, line.contains_pointer()) {
        (true, _) => palette.accent,
        (_, true) => palette.text,
        _ => palette.faint.gamma_multiply(0.6),
    };
    Icon::Pulse.paint(ui.painter(), center, 10.0, color);
    if button.on_hover_text("Plot it in the piano roll").clicked() || line.double_clicked() {
        session.replay.toggle_pin(path);
    }
}
