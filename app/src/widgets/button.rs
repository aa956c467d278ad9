//! Buttons with an icon, and keys as hints show them.

use egui::{
    Align2, Color32, FontId, Response, Role, Sense, Stroke, StrokeKind, Ui, Widget, WidgetInfo, vec2,
};

use crate::theme::{Icon, Palette, SmallText as _, small_font};

/// A button with an icon, a label or both.
#[must_use = "add it to a `Ui`"]
pub struct Button<'a> {
    label: &'a str,
    icon: Option<Icon>,
    tint: Option<Color32>,
    labelled: bool,
    primary: bool,
    quiet: bool,
    selected: bool,
    min_width: f32,
}

impl<'a> Button<'a> {
    /// A button with a label.
    pub fn new(label: &'a str) -> Self {
        Self {
            label,
            icon: None,
            tint: None,
            labelled: true,
            primary: false,
            quiet: false,
            selected: false,
            min_width: 0.0,
        }
    }

    /// A button that shows only an icon. The label is its tooltip, and its name to a screen reader.
    pub fn icon_only(icon: Icon, label: &'a str) -> Self {
        Self { labelled: false, ..Self::new(label).icon(icon) }
    }

    /// Puts an icon before the label.
    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Colours the icon, or the whole of a primary or selected button, in place of the accent.
    pub fn tint(self, tint: Color32) -> Self {
        Self { tint: Some(tint), ..self }
    }

    /// Fills it with the accent. A screen has one such button at most.
    pub fn primary(self) -> Self {
        Self { primary: true, ..self }
    }

    /// Leaves it unfilled until the pointer is on it.
    pub fn quiet(self) -> Self {
        Self { quiet: true, ..self }
    }

    /// Shows it as switched on.
    pub fn selected(self, selected: bool) -> Self {
        Self { selected, ..self }
    }

    /// Keeps a button whose label changes from moving its neighbours.
    pub fn min_width(self, min_width: f32) -> Self {
        Self { min_width, ..self }
    }
}

impl Widget for Button<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let palette = Palette::of(ui);
        let shown = if self.labelled { self.label } else { "" };
        let text =
            ui.painter().layout_no_wrap(shown.into(), FontId::proportional(13.0), Color32::PLACEHOLDER);
        let icon_width = self.icon.map_or(0.0, |_| if self.labelled { 19.0 } else { 12.0 });
        let content = icon_width + text.size().x;
        let width = (content + if self.labelled { 22.0 } else { 14.0 }).max(self.min_width);
        let (rect, response) = ui.allocate_exact_size(vec2(width, 26.0), Sense::click());
        response
            .widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), self.selected, self.label));

        let accent = self.tint.unwrap_or(palette.accent);
        let hovered = response.hovered();
        let (fill, ink) = match self {
            Self { primary: true, .. } => {
                (accent.lerp_to_gamma(palette.text, if hovered { 0.2 } else { 0.0 }), palette.on_accent)
            }
            Self { selected: true, .. } => (palette.wash(accent), accent),
            _ if hovered => (palette.hover, palette.text),
            Self { quiet: true, .. } => (Color32::TRANSPARENT, palette.weak),
            _ => (palette.raised, palette.text),
        };
        let outline =
            if response.has_focus() || self.selected { Stroke::new(1.0, accent) } else { Stroke::NONE };
        ui.painter().rect(rect, 5.0, fill, outline, StrokeKind::Inside);
        let left = rect.center() - vec2(content / 2.0, 0.0);
        if let Some(icon) = self.icon {
            let ink = self.tint.filter(|_| !self.primary).unwrap_or(ink);
            icon.paint(ui.painter(), left + vec2(6.0, 0.0), 12.0, ink);
        }
        ui.painter().galley(left + vec2(icon_width, -text.size().y / 2.0), text, ink);
        if self.labelled { response } else { response.on_hover_text(self.label) }
    }
}

/// A key or a shortcut, drawn as a key.
pub fn keycap(ui: &mut Ui, keys: &str) -> Response {
    let palette = Palette::of(ui);
    let width = ui.painter().layout_no_wrap(keys.into(), small_font(), palette.text).size().x;
    let (rect, response) = ui.allocate_exact_size(vec2(width + 12.0, 18.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, keys));
    ui.painter().rect(rect, 4.0, palette.raised, Stroke::new(1.0, palette.hover), StrokeKind::Inside);
    ui.painter().small_text(rect.center(), Align2::CENTER_CENTER, keys, palette.text);
    response
}
