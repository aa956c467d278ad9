//! The cursor's tick, system by system.

use std::collections::{BTreeSet, HashSet};

use egui::{Align2, Response, Role, Ui, WidgetInfo, pos2};
use netinput_formats::game::{FieldChange, SystemRun};
use netinput_formats::{PlayerIds, Slot, Value};

use super::super::roll::{brief, fitted, fold_mark};
use super::super::session::Session;
use super::{lines, no_game, no_moment, search_field};
use crate::theme::{Palette, SmallText as _, ValueStyle, caption, number_font, small_font, strong_font};
use crate::widgets::{empty, player_tag};

/// A system that changed no more fields than this starts unfolded.
const FEW_CHANGES: usize = 4;

#[derive(Default)]
pub struct Systems {
    search: String,
    /// Systems that are folded the other way from how they start.
    toggled: HashSet<String>,
}

enum Line<'a> {
    /// A system, how many of its changes the search left, and whether they are listed.
    System(&'a SystemRun, usize, bool),
    Change(&'a FieldChange),
}

impl Systems {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        if session.replay.game().is_err() {
            return no_game(
                ui,
                session,
                "The game is not at hand",
                "With it, each tick can be run one system at a time.",
            );
        }
        let Some(moment) = session.replay.moment().filter(|_| session.take.is_none()) else {
            return no_moment(ui, session);
        };
        let Some(systems) = &moment.systems else {
            return empty(
                ui,
                "This game runs a tick in one piece",
                "The State panel marks what the whole tick changed.",
                |_| {},
            );
        };
        ui.horizontal(|ui| {
            search_field(ui, &mut self.search, "Who changed this field?", ui.available_width() - 96.0);
            ui.label(caption(format!("tick {}", moment.tick)));
        });
        let search = self.search.trim().to_lowercase();
        let mut listed = Vec::new();
        for system in systems {
            let named = system.name.to_lowercase().contains(&search);
            let changes =
                system.changes.iter().filter(|change| named || change.path.to_lowercase().contains(&search));
            let count = changes.clone().count();
            let open = (count <= FEW_CHANGES || !search.is_empty()) != self.toggled.contains(&system.name);
            listed.extend((named || count > 0).then_some(Line::System(system, count, open)));
            listed.extend(changes.take_while(|_| open).map(Line::Change));
        }
        lines(ui, listed.len(), |ui, index, response| match listed[index] {
            Line::Change(FieldChange { path, from, to }) => {
                change_line(ui, &response, path, from.as_ref(), to.as_ref(), ValueStyle::Changed)
            }
            Line::System(system, count, open) => {
                if response.clicked() && !self.toggled.remove(&system.name) {
                    self.toggled.insert(system.name.clone());
                }
                system_line(ui, &session.trace().header.player_ids, response, system, count, open);
            }
        });
    }
}

fn system_line(ui: &Ui, ids: &PlayerIds, response: Response, system: &SystemRun, count: usize, open: bool) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let rect = response.rect;
    let left = rect.left() + 16.0;
    let y = rect.center().y;
    response.widget_info(|| WidgetInfo::labeled(Role::TreeItem, true, format!("System {}", system.name)));
    if count > 0 {
        fold_mark(painter, pos2(left - 9.0, y), open, palette.weak);
    }
    let changes = if count == 0 { "no change".into() } else { format!("{count} changed") };
    let right =
        painter.small_text(pos2(rect.right() - 4.0, y), Align2::RIGHT_CENTER, changes, palette.faint).left()
            - 6.0;
    let color = if count == 0 { palette.weak } else { palette.text };
    let left =
        left + fitted(painter, pos2(left, y), right - left, &system.name, strong_font(12.0), color) + 8.0;
    let slots: BTreeSet<Slot> = system.reads.iter().map(|read| read.slot).collect();
    let slots: Vec<String> = slots
        .iter()
        .map(|slot| slot.player().map_or("the server".into(), |player| player_tag(ids, player)))
        .collect();
    let read = (!slots.is_empty()).then(|| format!("read {}", slots.join(" ")));
    let about: Vec<String> = system.trigger.iter().cloned().chain(read).collect();
    fitted(painter, pos2(left, y), right - left, &about.join(", "), small_font(), palette.weak);
    if let Some(place) = &system.place {
        response.on_hover_text(place.to_string());
    }
}

/// One field going from a value to another. Pointing at it shows both in full.
pub fn change_line(
    ui: &Ui,
    response: &Response,
    path: &str,
    from: Option<&Value>,
    to: Option<&Value>,
    style: ValueStyle,
) {
    let palette = Palette::of(ui);
    let painter = ui.painter();
    let rect = response.rect;
    let arrow = |show: fn(&Value) -> String| match (from.map(show), to.map(show)) {
        (Some(from), Some(to)) => format!("{from} → {to}"),
        (None, to) => format!("new: {}", to.unwrap_or_default()),
        (Some(_), None) => "gone".into(),
    };
    let in_full = || format!("{path}: {}", arrow(Value::to_string));
    response.widget_info(|| WidgetInfo::labeled(Role::ListItem, true, in_full()));
    let left = rect.left() + 16.0;
    let y = rect.center().y;
    let left = left
        + fitted(painter, pos2(left, y), (rect.right() - left) * 0.6, path, number_font(), palette.weak)
        + 8.0;
    fitted(painter, pos2(left, y), rect.right() - left, &arrow(brief), number_font(), style.color(palette));
    if response.hovered() {
        response.clone().on_hover_text(in_full());
    }
}
