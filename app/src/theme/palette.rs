//! Every colour, in both themes.

use egui::{Color32, Ui};
use netinput_formats::{PlayerId, Slot};

/// The bundled game paints its players in the same colours.
const PLAYERS: [u32; 16] = [
    0x4FA3FF, 0xFF8A3D, 0x4CD080, 0xF2549B, 0xF2D13C, 0xA97BFF, 0x37D5D5, 0xF25555, 0x9BD43C, 0xFFB3D1,
    0x6F86FF, 0xC9925A, 0x7FE8B8, 0xD96BE8, 0xB8C4D6, 0xD9B98A,
];

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colours of one theme.
#[derive(Debug)]
pub struct Palette {
    /// Whether this is the dark theme.
    pub dark: bool,
    /// The fill behind the panels.
    pub backdrop: Color32,
    /// A panel's fill.
    pub panel: Color32,
    /// A well in a panel: a plot, a strip, a text field.
    pub sunken: Color32,
    /// A button or a key at rest.
    pub raised: Color32,
    /// A button under the pointer.
    pub hover: Color32,
    /// Borders and grid lines.
    pub line: Color32,
    /// Ordinary text.
    pub text: Color32,
    /// Labels and hints.
    pub weak: Color32,
    /// What is at rest or does not apply.
    pub faint: Color32,
    /// The one accent: the main action, the selection, the cursor.
    pub accent: Color32,
    /// Text on the accent, or on a player's colour.
    pub on_accent: Color32,
    /// A pass, or a check that found no fault.
    pub good: Color32,
    /// A warning, and a value that a rule changed.
    pub warning: Color32,
    /// An error, a value that differs, and recording.
    pub danger: Color32,
}

impl Palette {
    pub(super) const DARK: Self = Self {
        dark: true,
        backdrop: rgb(0x0C0E13),
        panel: rgb(0x161922),
        sunken: rgb(0x10121A),
        raised: rgb(0x242936),
        hover: rgb(0x30374A),
        line: rgb(0x272C3A),
        text: rgb(0xE4E7EF),
        weak: rgb(0x98A0B3),
        faint: rgb(0x636B80),
        accent: rgb(0x9C8FFF),
        on_accent: rgb(0x0C0E13),
        good: rgb(0x58D39A),
        warning: rgb(0xF5B74E),
        danger: rgb(0xFF6B72),
    };

    pub(super) const LIGHT: Self = Self {
        dark: false,
        backdrop: rgb(0xECEEF3),
        panel: rgb(0xFFFFFF),
        sunken: rgb(0xF5F6FA),
        raised: rgb(0xDFE2EB),
        hover: rgb(0xD0D5E2),
        line: rgb(0xD9DCE6),
        text: rgb(0x191C26),
        weak: rgb(0x565E72),
        faint: rgb(0x8A91A3),
        accent: rgb(0x5B48E0),
        on_accent: rgb(0xFFFFFF),
        good: rgb(0x13824F),
        warning: rgb(0xA35F00),
        danger: rgb(0xCC2936),
    };

    /// The colours of the theme that is on.
    pub fn of(ui: &Ui) -> &'static Self {
        Self::for_visuals(ui.visuals())
    }

    /// The colours that go with egui's.
    pub fn for_visuals(visuals: &egui::Visuals) -> &'static Self {
        if visuals.dark_mode { &Self::DARK } else { &Self::LIGHT }
    }

    /// A player's one colour.
    pub fn player(&self, player: PlayerId) -> Color32 {
        // Each further sixteen take the hues again: paler, deeper, then greyer.
        let hue = rgb(PLAYERS[player.index() % PLAYERS.len()]);
        let color = match player.index() / PLAYERS.len() {
            0 => hue,
            1 => hue.lerp_to_gamma(Color32::WHITE, 0.35),
            2 => hue.lerp_to_gamma(Color32::BLACK, 0.2),
            _ => hue.lerp_to_gamma(Color32::GRAY, 0.5),
        };
        if self.dark { color } else { color.lerp_to_gamma(Color32::BLACK, 0.28) }
    }

    /// A player's colour, or grey for the server.
    pub fn slot(&self, slot: Slot) -> Color32 {
        slot.player().map_or(self.weak, |player| self.player(player))
    }

    /// A pale, opaque wash of a colour, to go behind text of that colour.
    pub fn wash(&self, color: Color32) -> Color32 {
        self.panel.lerp_to_gamma(color, if self.dark { 0.18 } else { 0.13 })
    }
}
