//! What became of the press that was picked, step by step.

use egui::{
    Align, Align2, FontId, Label, Layout, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use netinput_analysis::story::{Chapter, Fate};
use netinput_formats::text::printable;

use super::super::session::{Order, Session};
use super::LINE_HEIGHT;
use super::systems::change_line;
use crate::theme::{Icon, Palette, ValueStyle, caption, number, number_font, strong, strong_font};
use crate::widgets::{Button, empty, player_heading};

/// More differences than this say nothing more about one press.
const MOST_EFFECTS: usize = 40;
/// The room for a step's mark and name, in points.
const STEP_WIDTH: f32 = 76.0;

pub fn story(ui: &mut Ui, session: &mut Session) {
    let palette = Palette::of(ui);
    let ids = session.trace().header.player_ids.clone();
    let story = match session.replay.story() {
        Some(Ok(story)) => story,
        Some(Err(failure)) => return empty(ui, "The press could not be followed", failure, |_| {}),
        None => {
            let advice = "Click one in the piano roll, or press P for the next, to read what became of it from the device to the match.";
            return empty(ui, "Follow one press", advice, |_| {});
        }
    };
    let mut order = None;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let go = ui
                .add(Button::new(&format!("Tick {}", story.tick)).quiet())
                .on_hover_text("Move the cursor there");
            order = go.clicked().then_some(Order::Seek(story.tick));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                match story.lost() {
                    Some(lost) => ui.label(strong(format!("Lost at {}", lost.step)).color(palette.danger)),
                    None if story.is_delivered => ui.label(strong("Delivered").color(palette.good)),
                    None => ui.label(
                        strong(
                            story
                                .slot
                                .player()
                                .map_or("The server".into(), |player| player_heading(&ids, player)),
                        )
                        .color(palette.slot(story.slot)),
                    ),
                };
                ui.add(Label::new(number(printable(&story.subject))).truncate());
            });
        });
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, chapter) in story.chapters.iter().enumerate() {
            show_chapter(ui, chapter, index + 1 < story.chapters.len());
        }
        for effect in story.effects.iter().take(MOST_EFFECTS) {
            let (_, line) =
                ui.allocate_exact_size(vec2(ui.available_width() - 8.0, LINE_HEIGHT), Sense::hover());
            change_line(
                ui,
                &line,
                &effect.path,
                effect.expected.as_ref(),
                effect.actual.as_ref(),
                ValueStyle::Changed,
            );
        }
        if let Some(more) = story.effects.total().checked_sub(MOST_EFFECTS).filter(|&more| more > 0) {
            ui.label(caption(format!("and {more} more")));
        }
    });
    order.into_iter().for_each(|order| session.order(order));
}

fn show_chapter(ui: &mut Ui, chapter: &Chapter, goes_on: bool) {
    let palette = Palette::of(ui);
    let (color, ink) = match chapter.fate {
        Fate::Passed => (palette.good, palette.text),
        Fate::Changed => (palette.warning, palette.warning),
        Fate::Lost => (palette.danger, palette.danger),
        Fate::Unknown => (palette.faint, palette.weak),
    };
    let width = ui.available_width() - 8.0;
    let font = FontId::proportional(12.0);
    let text = ui.painter().layout(printable(&chapter.text).into(), font, ink, width - STEP_WIDTH);
    let (rect, row) = ui.allocate_exact_size(vec2(width, text.size().y + 5.0), Sense::hover());
    row.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{}: {}", chapter.step, chapter.text)));
    let painter = ui.painter();
    painter.galley(rect.left_top() + vec2(STEP_WIDTH, 0.5), text, ink);
    let dot = rect.left_top() + vec2(8.0, 8.0);
    if goes_on {
        painter.line_segment([dot, pos2(dot.x, rect.bottom() + 8.0)], Stroke::new(1.0, palette.hover));
    }
    painter.circle_filled(dot, 7.5, palette.wash(color));
    let sign = |sign: &str, color| {
        painter.text(dot, Align2::CENTER_CENTER, sign.trim(), number_font(), color);
    };
    match chapter.fate {
        Fate::Passed => Icon::Check.paint(painter, dot, 8.0, color),
        Fate::Lost => Icon::Close.paint(painter, dot, 8.0, color),
        Fate::Changed => sign(ValueStyle::Changed.sign(), color),
        Fate::Unknown => sign("?", palette.weak),
    }
    painter.text(dot + vec2(13.0, -0.5), Align2::LEFT_CENTER, chapter.step, strong_font(11.5), palette.weak);
}
