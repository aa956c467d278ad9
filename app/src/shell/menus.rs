//! The top bar: menus, the tabs, and the name of the open trace.

use egui::{Align, Align2, Key, Layout, Modifiers, Role, Sense, ThemePreference, Ui, WidgetInfo, vec2};
use netinput_runner::game::bundled;
use netinput_runner::pipeline::Stage;

use crate::model::{Dialog, Model, Tab, file_name};
use crate::theme::{Icon, Palette, caption, strong_font};
use crate::widgets::Button;
use crate::workspaces::{Cx, Shortcut};

/// A menu item with a shortcut.
pub(super) struct Command {
    pub shortcut: Shortcut,
    is_enabled: fn(&Model) -> bool,
    run: fn(&mut Model),
}

const OPEN: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::O, "Open…"),
    is_enabled: |_| true,
    run: Model::ask_to_open,
};
const SAVE: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::S, "Save as…"),
    is_enabled: Model::can_save,
    run: Model::save,
};
const EXPORT: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::E, "Export inputs as CSV…"),
    is_enabled: |model| model.document.is_some(),
    run: |model| model.export_csv(Stage::Sanitized),
};
const ATTACH: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::G, "Attach the game…"),
    is_enabled: |model| model.document.is_some(),
    run: Model::ask_to_attach_game,
};
const RELOAD: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::R, "Reload the trace's game"),
    is_enabled: |model| model.document.is_some(),
    run: Model::reload_game,
};
const NEW_CONTROLS: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::N, "New controls file…"),
    is_enabled: |_| true,
    run: Model::ask_for_new_controls,
};
const CLOSE: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::W, "Close trace"),
    is_enabled: |model| model.document.is_some(),
    run: Model::close_document,
};
const QUIT: Command = Command {
    shortcut: Shortcut::new(Modifiers::COMMAND, Key::Q, "Quit"),
    is_enabled: |_| true,
    run: Model::quit,
};
const SHORTCUTS: Command = Command {
    shortcut: Shortcut::new(Modifiers::NONE, Key::F1, "Keyboard shortcuts"),
    is_enabled: |_| true,
    run: |model| model.show_dialog(Dialog::Shortcuts),
};

pub(super) const COMMANDS: [Command; 9] =
    [NEW_CONTROLS, OPEN, SAVE, EXPORT, ATTACH, RELOAD, CLOSE, QUIT, SHORTCUTS];

const OWN_GAME: &str = "Start with your own game…";

/// The menus, each with the keys that open it.
pub(super) const MENUS: [Shortcut; 3] = [
    Shortcut::new(Modifiers::ALT, Key::F, "File"),
    Shortcut::new(Modifiers::ALT, Key::V, "View"),
    Shortcut::new(Modifiers::ALT, Key::H, "Help"),
];

/// What the bar asks of the shell itself.
#[derive(Default)]
pub(super) struct MenuRequests {
    pub reset_panels: bool,
}

/// The shortcut of the tab in this place.
pub(super) fn tab_shortcut(place: usize, tab: Tab) -> Shortcut {
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];
    Shortcut::new(Modifiers::COMMAND, keys[place % keys.len()], tab.title())
}

pub(super) fn top_bar(ui: &mut Ui, cx: &mut Cx<'_>, tabs: &[Tab]) -> MenuRequests {
    for command in &COMMANDS {
        if command.shortcut.pressed(ui) && (command.is_enabled)(cx.model) {
            cx.act(command.run);
        }
    }
    let mut asked = MenuRequests::default();
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 8.0;
        logo(ui);
        let [file, view, help] = &MENUS;
        menu(ui, file, |ui| file_menu(ui, cx));
        menu(ui, view, |ui| view_menu(ui, &mut asked));
        menu(ui, help, |ui| {
            if ui.button(OWN_GAME).clicked() {
                cx.act(|model| model.show_dialog(Dialog::OwnGame));
            }
            item(ui, cx, &SHORTCUTS);
            ui.separator();
            ui.label(caption(concat!("netinput ", env!("CARGO_PKG_VERSION"), "  ·  MIT or Apache-2.0")));
        });
        ui.add_space(24.0);
        for (place, &tab) in tabs.iter().enumerate() {
            let shortcut = tab_shortcut(place, tab);
            let button = tab_button(ui, tab, cx.model.tab == tab).on_hover_text(shortcut.hint(ui));
            if button.clicked() || shortcut.pressed(ui) {
                cx.act(move |model| model.tab = tab);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if cx.model.document.is_none() && ui.add(Button::new(OWN_GAME).icon(Icon::Plus)).clicked() {
                cx.act(|model| model.show_dialog(Dialog::OwnGame));
            }
            open_trace(ui, cx.model);
        });
    });
    asked
}

fn menu(ui: &mut Ui, shortcut: &Shortcut, items: impl FnOnce(&mut Ui)) {
    let button = ui.menu_button(shortcut.does, items).response;
    if shortcut.pressed(ui) {
        egui::Popup::open_id(ui, egui::Popup::default_response_id(&button));
        button.request_focus();
    }
}

fn logo(ui: &mut Ui) {
    let palette = Palette::of(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(102.0, 24.0), Sense::hover());
    let mark = Align2::LEFT_CENTER.align_size_within_rect(vec2(22.0, 22.0), rect);
    ui.painter().rect_filled(mark, 6.0, palette.accent);
    Icon::Pulse.paint(ui.painter(), mark.center(), 14.0, palette.on_accent);
    let name = mark.right_center() + vec2(8.0, 0.0);
    ui.painter().text(name, Align2::LEFT_CENTER, "netinput", strong_font(14.0), palette.text);
}

fn tab_button(ui: &mut Ui, tab: Tab, shown: bool) -> egui::Response {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(84.0, 24.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, shown, tab.title()));
    let lit = shown || response.hovered() || response.has_focus();
    let ink = if lit { palette.text } else { palette.weak };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, tab.title(), strong_font(13.0), ink);
    if shown {
        let underline =
            Align2::CENTER_TOP.anchor_size(rect.center_bottom() + vec2(0.0, 4.0), vec2(68.0, 2.0));
        ui.painter().rect_filled(underline, 1.0, palette.accent);
    }
    response
}

fn open_trace(ui: &mut Ui, model: &Model) {
    let Some(document) = &model.document else { return };
    ui.spacing_mut().item_spacing.x = 8.0;
    let trace = document.trace();
    let palette = Palette::of(ui);
    let rate = trace.header.tick_rate;
    let capture = trace.header.capture;
    let notes = [
        (document.unsaved, "unsaved changes"),
        (!trace.complete, "cut short"),
        (capture.all_controls, "stores all controls"),
        (capture.any_window, "recorded in any window"),
    ];
    for (_, note) in notes.into_iter().filter(|note| note.0) {
        ui.label(caption(note).color(palette.warning));
    }
    let length = rate.start_of(netinput_formats::Tick(trace.body.tick_count()));
    ui.label(caption(format!("{length} at {rate} Hz")));
    ui.add(egui::Label::new(document.name()).truncate()).on_hover_text(document.path.display().to_string());
}

fn item(ui: &mut Ui, cx: &mut Cx<'_>, command: &Command) {
    let button = egui::Button::new(command.shortcut.does).shortcut_text(command.shortcut.keys(ui));
    if ui.add_enabled((command.is_enabled)(cx.model), button).clicked() {
        cx.act(command.run);
    }
}

fn file_menu(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    ui.set_min_width(250.0);
    item(ui, cx, &NEW_CONTROLS);
    item(ui, cx, &OPEN);
    ui.add_enabled_ui(!model.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in model.recent.iter().cloned() {
                if ui.button(file_name(&path)).on_hover_text(path.display().to_string()).clicked() {
                    cx.act(|model| model.open(path, None));
                }
            }
            ui.separator();
            if ui.button("Clear the list").clicked() {
                cx.act(|model| model.recent.clear());
            }
        });
    });
    ui.menu_button("Play a bundled game", |ui| {
        for &(name, _) in bundled::GAMES {
            if ui.button(name).clicked() {
                cx.act(move |model| model.play_game(name.into()));
            }
        }
    });
    if ui.button("Unsaved recordings…").clicked() {
        cx.act(Model::offer_recordings);
    }
    ui.separator();
    item(ui, cx, &SAVE);
    item(ui, cx, &EXPORT);
    ui.add_enabled_ui(model.document.is_some(), |ui| {
        if ui.button("Export inputs as sent…").clicked() {
            cx.act(|model| model.export_csv(Stage::Sent));
        }
    });
    item(ui, cx, &ATTACH);
    item(ui, cx, &RELOAD);
    item(ui, cx, &CLOSE);
    ui.separator();
    item(ui, cx, &QUIT);
}

fn view_menu(ui: &mut Ui, asked: &mut MenuRequests) {
    ui.set_min_width(220.0);
    let themes = [
        (ThemePreference::System, "Follow the system"),
        (ThemePreference::Light, "Light"),
        (ThemePreference::Dark, "Dark"),
    ];
    for (theme, name) in themes {
        if ui.radio(ui.options(|options| options.theme_preference) == theme, name).clicked() {
            ui.set_theme(theme);
        }
    }
    ui.separator();
    egui::gui_zoom::zoom_menu_buttons(ui);
    ui.separator();
    asked.reset_panels = ui.button("Reset the panels").clicked();
}
