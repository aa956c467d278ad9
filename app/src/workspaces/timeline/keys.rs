//! The Timeline's shortcuts.

use std::sync::LazyLock;

use egui::{Context, Event, Key, Modifiers};

use super::session::{Heading, Landmark, Order, Prompt, Session, Tool, Zoom};
use crate::workspaces::Shortcut;

const fn key(modifiers: Modifiers, key: Key, does: &'static str, order: Order) -> (Shortcut, Order) {
    (Shortcut::new(modifiers, key, does), order)
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;

/// A key with Shift comes after the plain one, and is asked for first.
#[rustfmt::skip]
static KEYS: &[(Shortcut, Order)] = &[
    key(NONE, Key::Space, "Play or pause", Order::PlayOrPause),
    key(NONE, Key::ArrowLeft, "A tick back", Order::Go(Heading::Back, Landmark::Tick)),
    key(NONE, Key::ArrowRight, "A tick forward", Order::Go(Heading::Forward, Landmark::Tick)),
    key(SHIFT, Key::ArrowLeft, "A second back", Order::Go(Heading::Back, Landmark::Second)),
    key(SHIFT, Key::ArrowRight, "A second forward", Order::Go(Heading::Forward, Landmark::Second)),
    key(NONE, Key::Home, "Go to the start", Order::Go(Heading::Back, Landmark::End)),
    key(NONE, Key::End, "Go to the end", Order::Go(Heading::Forward, Landmark::End)),
    key(NONE, Key::G, "Go to a tick or a time", Order::Prompt(Prompt::GoTo)),
    key(NONE, Key::P, "Next press", Order::Go(Heading::Forward, Landmark::Press)),
    key(SHIFT, Key::P, "Previous press", Order::Go(Heading::Back, Landmark::Press)),
    key(NONE, Key::F, "Next finding", Order::Go(Heading::Forward, Landmark::Finding)),
    key(SHIFT, Key::F, "Previous finding", Order::Go(Heading::Back, Landmark::Finding)),
    key(NONE, Key::M, "Next marker", Order::Go(Heading::Forward, Landmark::Marker)),
    key(SHIFT, Key::M, "Previous marker", Order::Go(Heading::Back, Landmark::Marker)),
    key(NONE, Key::R, "Next rollback", Order::Go(Heading::Forward, Landmark::Rollback)),
    key(SHIFT, Key::R, "Previous rollback", Order::Go(Heading::Back, Landmark::Rollback)),
    key(NONE, Key::ArrowUp, "Play faster", Order::Pace(Heading::Forward)),
    key(NONE, Key::ArrowDown, "Play slower", Order::Pace(Heading::Back)),
    key(NONE, Key::L, "Loop the selection, or the trace", Order::Loop),
    key(NONE, Key::I, "Zoom in", Order::Zoom(Zoom::In)),
    key(NONE, Key::O, "Zoom out", Order::Zoom(Zoom::Out)),
    key(NONE, Key::A, "Show the whole trace", Order::Zoom(Zoom::Whole)),
    key(NONE, Key::Z, "Zoom to the selection or the tick", Order::Zoom(Zoom::Selection)),
    key(NONE, Key::U, "Unfold or fold every player", Order::Unfold),
    key(NONE, Key::S, "Select and move", Order::Tool(Tool::Select)),
    key(NONE, Key::B, "Paint inputs", Order::Tool(Tool::Paint)),
    key(NONE, Key::E, "Erase inputs", Order::Tool(Tool::Erase)),
    key(NONE, Key::Escape, "Select nothing", Order::Deselect),
    key(NONE, Key::T, "Type a value for the selection", Order::Prompt(Prompt::Value)),
    key(NONE, Key::Delete, "Erase the selection", Order::EraseSelection),
    key(Modifiers::ALT, Key::ArrowLeft, "Move the selection earlier", Order::MoveSelection(-1)),
    key(Modifiers::ALT, Key::ArrowRight, "Move the selection later", Order::MoveSelection(1)),
    key(Modifiers::COMMAND, Key::C, "Copy the selection", Order::Copy),
    key(Modifiers::COMMAND, Key::X, "Cut the selection", Order::Cut),
    key(Modifiers::COMMAND, Key::V, "Paste at the cursor", Order::Paste),
    key(Modifiers::COMMAND, Key::I, "Insert blank ticks", Order::InsertTicks),
    key(Modifiers::COMMAND, Key::Delete, "Delete the selected ticks", Order::DeleteTicks),
    key(Modifiers::COMMAND, Key::B, "Keep as a branch", Order::Prompt(Prompt::Branch)),
    key(NONE, Key::N, "Write a note at the cursor", Order::Prompt(Prompt::Note)),
    key(Modifiers::COMMAND, Key::Z, "Undo", Order::Undo),
    key(Modifiers::COMMAND.plus(SHIFT), Key::Z, "Redo", Order::Redo),
];

pub fn list() -> &'static [Shortcut] {
    static LIST: LazyLock<Vec<Shortcut>> = LazyLock::new(|| KEYS.iter().map(|key| key.0).collect());
    &LIST
}

/// Gives an order for each key that was pressed, in turn: a slow frame can bring several.
pub fn obey(ctx: &Context, session: &mut Session) {
    if !ctx.text_edit_focused() && ctx.memory(|memory| memory.top_modal_layer().is_none()) {
        ctx.input_mut(|input| input.events.iter_mut().for_each(clipboard_event_as_key));
    }
    let press = |event: &Event| match *event {
        Event::Key { key, modifiers, pressed: true, .. } => Some((key, modifiers)),
        _ => None,
    };
    let presses: Vec<_> = ctx.input(|input| input.events.iter().filter_map(press).collect());
    if presses.is_empty() || egui::Popup::is_any_open(ctx) {
        return;
    }
    let taken: Vec<_> = KEYS.iter().rev().filter(|(shortcut, _)| shortcut.pressed(ctx)).collect();
    for (key, modifiers) in presses {
        if let Some((_, order)) = taken.iter().find(|(shortcut, _)| shortcut.is(key, modifiers)) {
            session.order(order.clone());
        }
    }
}

/// egui reports Ctrl+C, Ctrl+X and Ctrl+V as events of their own, in place of the keys.
fn clipboard_event_as_key(event: &mut Event) {
    let key = match event {
        Event::Copy => Key::C,
        Event::Cut => Key::X,
        Event::Paste(_) => Key::V,
        _ => return,
    };
    *event =
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::COMMAND };
}

/// The shortcut that gives an order.
pub fn of(order: &Order) -> Option<Shortcut> {
    KEYS.iter().find(|key| key.1 == *order).map(|key| key.0)
}
