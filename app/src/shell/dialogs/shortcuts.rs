//! Every shortcut, taken from the code that obeys it.

use egui::gui_zoom::kb_shortcuts::{ZOOM_IN, ZOOM_OUT};
use egui::{ScrollArea, Ui};

use super::parts::{DialogResult, buttons, heading};
use crate::model::Action;
use crate::shell::menus::{COMMANDS, MENUS, tab_shortcut};
use crate::shell::panels::Arranged;
use crate::theme::{Palette, strong};
use crate::widgets::keycap;
use crate::workspaces::Shortcut;

pub(super) fn draw(ui: &mut Ui, workspaces: &[Arranged]) -> DialogResult<Action> {
    heading(ui, "Keyboard shortcuts", 820.0);
    ui.weak("While the game has the keys, every key but Esc goes to the game. If the game reads Esc, use Shift+Esc.");
    let ctx = ui.ctx().clone();
    let row = |shortcut: &Shortcut| (shortcut.keys(&ctx), shortcut.does.trim_end_matches('…'));
    let mut everywhere = vec![("Esc".into(), "Take the keys from the game")];
    everywhere.extend(COMMANDS.iter().map(|command| row(&command.shortcut)));
    everywhere.extend(MENUS.iter().map(row));
    let workspaces = workspaces.iter().map(|arranged| &arranged.workspace);
    everywhere
        .extend(workspaces.clone().enumerate().map(|(place, each)| row(&tab_shortcut(place, each.tab()))));
    everywhere.extend(
        [(ZOOM_IN, "Zoom the window in"), (ZOOM_OUT, "Zoom the window out")]
            .map(|(keys, does)| (ctx.format_shortcut(&keys), does)),
    );
    let own =
        workspaces.map(|each| (each.tab().title(), each.shortcuts().iter().map(row).collect::<Vec<_>>()));

    // A dialog offers less height than the window has, and the list would scroll with room to spare.
    let room = ctx.content_rect().height() - 200.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        ui.columns(3, |columns| {
            for (title, rows) in
                [("Everywhere", everywhere)].into_iter().chain(own).filter(|group| !group.1.is_empty())
            {
                let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                shortest.into_iter().for_each(|column| group(column, title, &rows));
            }
        });
    });
    if buttons(ui, "Close", |_| {}) { DialogResult::Cancelled } else { DialogResult::Open }
}

fn group(ui: &mut Ui, title: &str, rows: &[(String, &str)]) {
    ui.add_space(8.0);
    ui.label(strong(title).color(Palette::of(ui).accent));
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 4.0;
    for (keys, does) in rows {
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(*does),
            |ui| {
                ui.add_space(14.0);
                keycap(ui, keys)
            },
        );
    }
}
