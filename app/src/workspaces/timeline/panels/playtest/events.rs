//! The raw device events and the changes of focus, as a list to search and to jump from.

use egui::{Align, Align2, FontId, Layout, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use netinput_analysis::device_events::in_order;
use netinput_analysis::story::Press;
use netinput_formats::devices::{Control, ControlKind, ControlSet, Device, DeviceEvent};
use netinput_formats::trace::{Focus, Trace};
use netinput_formats::{Micros, PlayerId, Tick};

use super::super::super::roll::fitted;
use super::super::super::session::{Order, Session};
use super::super::{LINE_HEIGHT, search_field};
use super::histories::Histories;
use crate::theme::{Palette, caption, number_font};
use crate::widgets::empty;

#[derive(Default)]
pub(super) struct EventList {
    search: String,
    /// Whether to list the pointer and the sticks, which have far more events than the rest.
    shows_movement: bool,
    /// The rows, and the two choices that they were found with.
    found: Option<(Vec<Row>, String, bool)>,
    /// The cursor that the list last scrolled to.
    followed: Option<Tick>,
}

#[derive(Clone, Copy)]
enum Row {
    /// An event, by its place in its player's list.
    Event(PlayerId, usize),
    /// A change of focus, by its place in the trace's list.
    Focus(usize),
}

impl Row {
    fn when(self, trace: &Trace) -> (Tick, Micros) {
        match self {
            Self::Event(player, index) => {
                let latched = &trace.body.events[player.index()][index];
                (latched.tick, latched.event.time)
            }
            Self::Focus(index) => (trace.body.focus[index].tick, trace.body.focus[index].time),
        }
    }
}

impl EventList {
    pub fn forget_rows(&mut self) {
        self.found = None;
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, devices: &mut Histories) {
        let trace = session.trace().clone();
        if trace.body.events.iter().all(|events| events.is_empty()) {
            let advice = "A recording of a keyboard, a mouse or a gamepad lists each press here.";
            return empty(ui, "No device events", advice, |_| {});
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.checkbox(&mut self.shows_movement, "Movement");
                search_field(ui, &mut self.search, "Search the events", ui.available_width() - 12.0);
            });
        });
        if self.found.take_if(|found| found.1 != self.search || found.2 != self.shows_movement).is_some() {
            self.followed = None;
        }
        let (rows, ..) = self.found.get_or_insert_with(|| {
            (find(&trace, &self.search, self.shows_movement), self.search.clone(), self.shows_movement)
        });
        if rows.is_empty() {
            ui.label(caption("No event matches. Try a control's name, `down`, `up`, `forced` or `focus`."));
        }
        let cursor = session.cursor;
        let passed = rows.partition_point(|row| row.when(&trace).0 <= cursor);
        let mut list = ScrollArea::vertical().auto_shrink(false);
        // A click in the list moves the cursor too, and must not move the list from under the pointer.
        if self.followed.replace(cursor) != Some(cursor) && !ui.ui_contains_pointer() {
            list = list
                .vertical_scroll_offset((passed as f32 * LINE_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, LINE_HEIGHT, rows.len(), |ui, shown| {
            for place in shown {
                line(ui, session, devices, rows[place], place + 1 == passed);
            }
        });
    }
}

/// The rows that have every word of the search in them.
fn find(trace: &Trace, search: &str, shows_movement: bool) -> Vec<Row> {
    let search = search.to_lowercase();
    let (edges, words): (Vec<_>, Vec<_>) =
        search.split_whitespace().partition(|word| matches!(*word, "down" | "up" | "forced"));
    let is_named = |text: &str| words.iter().all(|word| text.to_lowercase().contains(word));
    let is_movement = |control: Control| {
        control.kind() != ControlKind::Button && !control.short_name().starts_with("scroll")
    };
    // A search for `w` means that key, and not every arrow.
    let is_whole_name =
        |control: &Control| words.iter().any(|word| word.len() == 1 && control.short_name() == *word);
    let mut controls: ControlSet = Control::all().filter(is_whole_name).collect();
    if controls.is_empty() {
        let listed =
            Control::all().filter(|&control| shows_movement || !words.is_empty() || !is_movement(control));
        let listed: Vec<_> = listed.filter(|control| is_named(control.name())).collect();
        let has_buttons = listed.iter().any(|&control| !is_movement(control));
        controls = listed
            .into_iter()
            .filter(|&control| shows_movement || !has_buttons || !is_movement(control))
            .collect();
    }
    let has_edge = |event: &DeviceEvent, edge: &str| match edge {
        "forced" => Focus::forcing(&trace.body.focus, event).is_some(),
        edge => event.control.kind() == ControlKind::Button && (event.value >= 0.5) == (edge == "down"),
    };
    let events = in_order(trace).filter(|raw| {
        let event = &raw.latched.event;
        controls.contains(event.control) && edges.iter().all(|edge| has_edge(event, edge))
    });
    let changes = trace.body.focus.iter().enumerate();
    let changes = changes.filter(|(_, change)| edges.is_empty() && is_named(focus_text(change.focus)));
    let changes = changes.filter(|_| !words.iter().any(|word| word.len() == 1));
    let mut rows: Vec<Row> = changes.map(|(index, _)| Row::Focus(index)).collect();
    rows.extend(events.map(|raw| Row::Event(raw.player, raw.index)));
    rows.sort_by_key(|row| row.when(trace));
    rows
}

fn focus_text(focus: Focus) -> &'static str {
    match focus {
        Focus::Held => "The game has the focus",
        Focus::Lost => "The game has no focus",
        Focus::Paused => "The recording is paused",
    }
}

/// The text of an event, and whether the recorder forced it.
fn event_text(trace: &Trace, devices: &mut Histories, player: PlayerId, index: usize) -> (String, bool) {
    let event = trace.body.events[player.index()][index].event;
    let control = event.control;
    let forced = Focus::forcing(&trace.body.focus, &event);
    let mut text = match (forced, control.kind()) {
        (Some(Focus::Paused), _) => format!("{control} forced up: paused"),
        (Some(_), _) => format!("{control} forced up: focus lost"),
        (None, ControlKind::Button) => {
            format!("{control} {}", if event.value >= 0.5 { "down" } else { "up" })
        }
        (None, _) => format!("{control} {}", event.value),
    };
    let is_click =
        control.device() == Device::Mouse && control.kind() == ControlKind::Button && forced.is_none();
    if is_click && let Some([x, y]) = devices.pointer_before(trace, player, index) {
        text += &format!(" at {x:.0}, {y:.0}");
    }
    if trace.players().len() > 1 {
        text += &format!(" (player {})", trace.header.player_ids.show(player));
    }
    (text, forced.is_some())
}

fn line(ui: &mut Ui, session: &mut Session, devices: &mut Histories, row: Row, is_latest: bool) {
    let palette = Palette::of(ui);
    let trace = session.trace().clone();
    let (tick, time) = row.when(&trace);
    let (text, color) = match row {
        Row::Focus(index) => (focus_text(trace.body.focus[index].focus).into(), palette.weak),
        Row::Event(player, index) => match event_text(&trace, devices, player, index) {
            (text, true) => (text, palette.warning),
            (text, false) => (text, palette.text),
        },
    };
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width() - 8.0, LINE_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{time}: {text}")));
    let painter = ui.painter();
    if is_latest || response.contains_pointer() {
        let fill = if is_latest { palette.wash(palette.accent) } else { palette.raised.gamma_multiply(0.6) };
        painter.rect_filled(rect, 3.0, fill);
    }
    let ink = if tick == session.cursor { palette.accent } else { palette.weak };
    let when: Rect =
        painter.text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, time, number_font(), ink);
    let left = pos2(when.right() + 10.0, rect.center().y);
    fitted(painter, left, rect.right() - left.x, &text, FontId::proportional(12.0), color);
    if response.clicked() {
        session.order(Order::Seek(tick));
        if let Row::Event(player, index) = row {
            session.order(Order::FollowPlayer(player));
            session.order(Order::FollowPress(Press::Device(player, index)));
        }
    }
}
