//! A key that does something, defined once for the code that obeys it and the list that shows it.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

/// A key with its modifiers, and what it does.
#[derive(Clone, Copy, Debug)]
pub struct Shortcut {
    keys: KeyboardShortcut,
    /// What it does, as a menu or the list of shortcuts says it.
    pub does: &'static str,
}

impl Shortcut {
    /// A shortcut. [`Modifiers::COMMAND`] is Ctrl, or ⌘ on macOS.
    pub const fn new(modifiers: Modifiers, key: Key, does: &'static str) -> Self {
        Self { keys: KeyboardShortcut::new(modifiers, key), does }
    }

    /// Takes a press of it, unless a dialog is open or the key is being typed into a field.
    ///
    /// Shift may be held too, so ask for Shift+X before X.
    pub fn pressed(&self, ctx: &Context) -> bool {
        let edits_text =
            !self.keys.modifiers.command || matches!(self.keys.logical_key, Key::Z | Key::Y | Key::A);
        let taken =
            ctx.memory(|memory| memory.top_modal_layer().is_some()) || edits_text && ctx.text_edit_focused();
        let is_press = |event: &mut Event| matches!(*event, Event::Key { key, modifiers, pressed: true, .. } if self.is(key, modifiers));
        !taken && ctx.input_mut(|input| input.events.extract_if(.., is_press).count() > 0)
    }

    /// Adds a button that does the same, and tells whether either was pressed.
    pub fn button(&self, ui: &mut egui::Ui, enabled: bool, button: crate::widgets::Button<'_>) -> bool {
        let clicked = ui.add_enabled(enabled, button).on_hover_text(self.hint(ui)).clicked();
        (self.pressed(ui) || clicked) && enabled && ui.is_enabled()
    }

    /// Whether a press is of this shortcut, with or without Shift besides.
    pub fn is(&self, key: Key, modifiers: Modifiers) -> bool {
        key == self.keys.logical_key
            && modifiers.alt == self.keys.modifiers.alt
            && modifiers.matches_logically(self.keys.modifiers)
    }

    /// The keys as this platform writes them.
    pub fn keys(&self, ctx: &Context) -> String {
        ctx.format_shortcut(&self.keys)
    }

    /// What it does and its keys, for a tooltip.
    pub fn hint(&self, ctx: &Context) -> String {
        format!("{}  ({})", self.does, self.keys(ctx))
    }
}
