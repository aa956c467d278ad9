//! Dialogs. They are drawn in the window, so capture and recording go on behind them.

mod file;
mod folder_listing;
mod own_game;
mod parts;
mod recordings;
mod shortcuts;

use egui::{Event, Id, Key, Modal, Ui};
use parts::{DialogResult, buttons, heading};

use super::panels::Arranged;
use crate::model::{Action, Dialog, Model, Question};
use crate::theme::{Palette, number};
use crate::widgets::Button;

/// What the dialog in front has been given so far.
#[derive(Default)]
pub(super) struct Dialogs {
    form: Option<file::Form>,
    guide: own_game::Guide,
}

impl Dialogs {
    pub fn draw(&mut self, ctx: &egui::Context, model: &mut Model, workspaces: &[Arranged]) {
        let Some(mut dialog) = model.dialogs.pop_front() else { return };
        // A key that is held down from one answer must not give the next.
        let is_held =
            |event: &Event| matches!(event, Event::Key { key: Key::Enter | Key::Space, repeat: true, .. });
        ctx.input_mut(|input| input.events.retain(|event| !is_held(event)));
        let frame = egui::Frame::window(&ctx.global_style());
        let id = Id::unique(("dialog", std::mem::discriminant(&dialog)));
        let shown = Modal::new(id).frame(frame).show(ctx, |ui| match &mut dialog {
            Dialog::File(prompt, then) => {
                match self.form.get_or_insert_with(|| file::Form::new(prompt)).draw(ui, prompt, model) {
                    DialogResult::Answered(chosen) => {
                        let then = std::mem::replace(then, Box::new(|_, _| {}));
                        DialogResult::Answered(Box::new(|model: &mut Model| then(model, chosen)) as Action)
                    }
                    DialogResult::Open => DialogResult::Open,
                    DialogResult::Cancelled => DialogResult::Cancelled,
                }
            }
            Dialog::Question(asked) => question(ui, asked),
            Dialog::OwnGame => self.guide.draw(ui),
            Dialog::Recordings => recordings::draw(ui, model),
            Dialog::Shortcuts => shortcuts::draw(ui, workspaces),
        });
        if matches!(shown.inner, DialogResult::Open) && !shown.should_close() {
            return model.dialogs.push_front(dialog);
        }
        self.form = None;
        ctx.memory_mut(|memory| memory.stop_text_input());
        ctx.request_repaint();
        if let DialogResult::Answered(action) = shown.inner {
            action(model);
        }
    }
}

fn question(ui: &mut Ui, question: &mut Question) -> DialogResult<Action> {
    heading(ui, &question.title, 440.0);
    ui.label(&question.text);
    if let Some(quoted) = &question.quoted {
        // Wrapped, so that no part of a command is out of sight.
        let frame = egui::Frame::new().fill(Palette::of(ui).sunken).corner_radius(6).inner_margin(10);
        frame.show(ui, |ui| {
            let scroll = egui::ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]);
            scroll.show(ui, |ui| ui.add(egui::Label::new(number(quoted.trim_end())).wrap().selectable(true)));
        });
    }
    let mut chosen = None;
    let cancelled = buttons(ui, "Cancel", |ui| {
        for (place, choice) in question.choices.iter().enumerate() {
            let button = Button::new(choice.label);
            if ui.add(if place == 0 { button.primary() } else { button }).clicked() {
                chosen = Some(place);
            }
        }
    });
    match chosen {
        Some(place) => DialogResult::Answered(question.choices.swap_remove(place).action),
        None if cancelled => DialogResult::Cancelled,
        None => DialogResult::Open,
    }
}
