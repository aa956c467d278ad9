//! Type, spacing and egui's own widgets.

use egui::style::WidgetVisuals;
use egui::{
    Align2, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Margin, Painter, Pos2, Rect,
    RichText, Shadow, Stroke, Style, TextStyle, Theme, vec2,
};

use super::Palette;

const STRONG: &str = "strong";

/// The heavier face, for titles.
pub fn strong_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

/// The face of labels inside drawings.
pub fn small_font() -> FontId {
    FontId::proportional(11.0)
}

/// Paints labels inside drawings.
pub trait SmallText {
    /// Paints text in [`small_font`], and returns the rectangle that it covers.
    fn small_text(&self, at: Pos2, anchor: Align2, text: impl ToString, color: Color32) -> Rect;
}

impl SmallText for Painter {
    fn small_text(&self, at: Pos2, anchor: Align2, text: impl ToString, color: Color32) -> Rect {
        self.text(at, anchor, text, small_font(), color)
    }
}

/// The face of numbers and names from a game. It is monospaced, so that values do not jitter.
pub fn number_font() -> FontId {
    FontId::monospace(12.0)
}

/// Text in the heavier face.
pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(strong_font(13.0))
}

/// A hint or a label.
pub fn caption(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.0).weak()
}

/// A number, or a name from a game.
pub fn number(text: impl ToString) -> RichText {
    RichText::new(text.to_string()).font(number_font())
}

/// Sets the fonts and both themes. They apply from the next frame.
pub(crate) fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &Palette::DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &Palette::LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(_, _, &'static [u8]); 2] = [
        ("Inter", FontFamily::Proportional, include_bytes!("../../assets/fonts/Inter-Regular.otf")),
        (STRONG, FontFamily::Name(STRONG.into()), include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [vec![name.into()], fallbacks.clone()].concat());
    }
    fonts
}

fn apply(style: &mut Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Heading, strong_font(16.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, small_font()),
        (TextStyle::Monospace, number_font()),
    ]);
    style.drag_value_text_style = TextStyle::Monospace;
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size = vec2(40.0, 24.0);
    spacing.window_margin = Margin::same(18);
    spacing.menu_margin = Margin::same(6);
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 380.0;

    let visuals = &mut style.visuals;
    let widget = |fill, outline: Color32, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: 5.into(),
        fg_stroke: Stroke::new(1.2, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = widget(palette.panel, palette.line, palette.text);
    visuals.widgets.inactive = widget(palette.raised, palette.raised, palette.text);
    // This fill is a checkbox's or a slider's, which has no label in it to stand out by.
    visuals.widgets.inactive.bg_fill = palette.hover.lerp_to_gamma(palette.faint, 0.3);
    visuals.widgets.hovered = widget(palette.hover, palette.hover, palette.text);
    visuals.widgets.hovered.bg_fill = palette.hover.lerp_to_gamma(palette.faint, 0.6);
    visuals.widgets.active = widget(palette.hover, palette.accent, palette.text);
    visuals.widgets.open = widget(palette.hover, palette.hover, palette.text);
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, palette.accent.lerp_to_gamma(palette.text, 0.3));
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.text_cursor.stroke.color = palette.accent;
    // A blinking cursor would redraw an idle window.
    visuals.text_cursor.blink = false;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.danger;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.extreme_bg_color = palette.sunken;
    visuals.code_bg_color = palette.sunken;
    visuals.faint_bg_color = palette.panel.lerp_to_gamma(palette.raised, 0.3);
    visuals.window_stroke = Stroke::new(1.0, palette.hover);
    visuals.window_corner_radius = 10.into();
    visuals.menu_corner_radius = 8.into();
    let color = Color32::from_black_alpha(if palette.dark { 110 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
}
