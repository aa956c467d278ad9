//! The toolbar: playing, stepping, jumping, and the buttons that act on the whole trace.

use egui::{Align, Key, Layout, Modal, ProgressBar, Response, TextEdit, Ui, UiBuilder};
use netinput_analysis::edit::Edit;
use netinput_formats::{Micros, Tick, TickRate};

use super::keys;
use super::session::{Heading, Landmark, Order, Prompt, SPEEDS, Session};
use crate::model::Model;
use crate::theme::{Icon, caption, number, number_font};
use crate::widgets::Button;
use crate::workspaces::Cx;

/// The width of the trace's length and of every button after it.
const ROOM_FOR_LENGTH: f32 = 620.0;

#[derive(Default)]
pub struct Transport {
    /// What is being typed over the cursor's tick.
    typed: String,
    /// The note that is being written, and its tick.
    note: Option<(Tick, String)>,
}

/// Adds a button that gives an order, with its shortcut in its tooltip.
pub fn order_button(ui: &mut Ui, session: &mut Session, button: Button<'_>, order: Order) {
    let response = ui.add(button);
    if response.clicked() {
        session.order(order);
    } else if let Some(shortcut) = keys::of(&order).filter(|_| response.hovered()) {
        response.on_hover_text(shortcut.hint(ui.ctx()));
    }
}

/// Whether Enter has just been pressed in a text field.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let step = |ui: &mut Ui, session: &mut Session, icon, label, heading, landmark| {
            order_button(ui, session, Button::icon_only(icon, label), Order::Go(heading, landmark));
        };
        step(ui, session, Icon::StepBack, "A tick back", Heading::Back, Landmark::Tick);
        let (icon, label) =
            if session.playhead.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        order_button(
            ui,
            session,
            Button::new(label).icon(icon).primary().min_width(80.0),
            Order::PlayOrPause,
        );
        step(ui, session, Icon::StepForward, "A tick forward", Heading::Forward, Landmark::Tick);
        ui.add_space(6.0);
        speed(ui, session);
        let looping = Button::new("Loop").icon(Icon::Restart).quiet().selected(session.playhead.looping);
        order_button(ui, session, looping, Order::Loop);
        ui.add_space(10.0);
        self.position(ui, session);
        ui.add_space(8.0);
        for (landmark, name, back, forward) in [
            (Landmark::Press, "Press", "Previous press", "Next press"),
            (Landmark::Finding, "Finding", "Previous finding", "Next finding"),
            (Landmark::Marker, "Marker", "Previous marker", "Next marker"),
        ] {
            ui.spacing_mut().item_spacing.x = 0.0;
            order_button(
                ui,
                session,
                Button::icon_only(Icon::Previous, back).quiet(),
                Order::Go(Heading::Back, landmark),
            );
            ui.label(caption(name));
            order_button(
                ui,
                session,
                Button::icon_only(Icon::Next, forward).quiet(),
                Order::Go(Heading::Forward, landmark),
            );
        }
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| whole_trace(ui, session, cx));
        self.note(ui, session);
    }

    /// The cursor's tick, which can be typed over, and its time.
    fn position(&mut self, ui: &mut Ui, session: &mut Session) {
        let rate = session.trace().header.tick_rate;
        let ticks = session.trace().ticks();
        let id = ui.scope_id().with("go to");
        let asked = session.prompt.take_if(|prompt| *prompt == Prompt::GoTo).is_some();
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.typed = session.cursor.to_string();
        }
        let label = ui.label(caption("Tick"));
        ui.add_space(3.0);
        let field = TextEdit::singleline(&mut self.typed).id(id).font(number_font()).hint_text("or 1:30");
        let field = ui.add(field.desired_width(66.0).margin(4));
        let field =
            field.labelled_by(label.id).on_hover_text("Type a tick, or a time such as 1:30 or 12.5s  (G)");
        if asked || field.gained_focus() {
            field.request_focus();
            self.typed.clear();
        } else if entered(&field) && !self.typed.is_empty() {
            let unread =
                || Order::Warn(format!("`{}` is not a tick, or a time such as 1:30 or 12.5s.", self.typed));
            session.order(place(&self.typed, rate).map_or_else(unread, Order::Seek));
        }
        ui.add_space(4.0);
        let end = rate.start_of(ticks.end).to_string();
        ui.label(number(format!("{:>width$}", rate.start_of(session.cursor).to_string(), width = end.len())));
        // The top bar has the length too, so a narrow window does without.
        if ui.available_width() > ROOM_FOR_LENGTH {
            ui.label(number(format!(" / {end}")).weak());
        }
    }

    fn note(&mut self, ui: &mut Ui, session: &mut Session) {
        if session.prompt.take_if(|prompt| *prompt == Prompt::Note).is_some() {
            let there = session.trace().body.markers.iter().find(|marker| marker.tick == session.cursor);
            self.note = Some((session.cursor, there.map(|marker| marker.note.clone()).unwrap_or_default()));
        }
        let Some((tick, note)) = &mut self.note else { return };
        let modal = Modal::new(ui.scope_id().with("note")).frame(egui::Frame::window(ui.style())).show(
            ui.ctx(),
            |ui| {
                ui.set_width(380.0);
                let title = ui.heading(format!("A note at tick {tick}"));
                let field =
                    TextEdit::singleline(note).hint_text("What happens here?").desired_width(f32::INFINITY);
                let field = ui.add(field.margin(6)).labelled_by(title.id);
                let kept = entered(&field);
                field.request_focus();
                let buttons = UiBuilder::new().layout(Layout::right_to_left(Align::Min));
                ui.scope_builder(buttons, |ui| {
                    let kept = ui.add(Button::new("Keep the note").primary()).clicked() || kept;
                    if kept {
                        session.order(Order::Edit(Edit::Note { tick: *tick, note: note.trim().into() }));
                    }
                    ui.add(Button::new("Cancel")).clicked() || kept
                })
                .inner
            },
        );
        if modal.inner || modal.should_close() {
            self.note = None;
        }
    }
}

fn speed(ui: &mut Ui, session: &mut Session) {
    let shown = format!("{}×", session.playhead.speed);
    let button = ui.add(Button::new(&shown).quiet().min_width(54.0)).on_hover_text("Speed  (Up, Down)");
    egui::Popup::menu(&button).show(|ui| {
        for speed in SPEEDS.into_iter().rev() {
            ui.selectable_value(&mut session.playhead.speed, speed, format!("{speed}× speed"));
        }
    });
}

fn whole_trace(ui: &mut Ui, session: &mut Session, cx: &mut Cx<'_>) {
    if ui.add(Button::new("Save as…").icon(Icon::Save).selected(session.editor.is_unsaved())).clicked() {
        cx.act(Model::save);
    }
    let steps = [
        ("Redo", Order::Redo, session.editor.next_redo()),
        ("Undo", Order::Undo, session.editor.next_undo()),
    ];
    for (label, order, next) in steps {
        ui.add_enabled_ui(next.is_some(), |ui| order_button(ui, session, Button::new(label).quiet(), order));
    }
    let Some(built) = session.replay.built().filter(|_| ui.available_width() > 110.0) else { return };
    let building = session.replay.is_building();
    let (icon, label) =
        if building { (Icon::Close, "Stop saving states") } else { (Icon::Play, "Go on saving states") };
    if ui.add(Button::icon_only(icon, label).quiet()).clicked() {
        session.replay.set_building(!building);
    }
    ui.add(ProgressBar::new(built).desired_width(70.0).desired_height(6.0)).on_hover_text(format!(
        "States are saved for {:.0}% of the trace. Seeking is instant that far.",
        built * 100.0
    ));
}

/// Reads `4021` as a tick, and `1:07.5` or `67.5s` as a time.
fn place(typed: &str, rate: TickRate) -> Option<Tick> {
    let typed = typed.trim();
    typed.parse().ok().map(Tick).or_else(|| {
        let add = |seconds: f64, part: &str| {
            Some(seconds * 60.0 + part.trim().parse::<f64>().ok().filter(|part| *part >= 0.0)?)
        };
        let seconds = typed.trim_end_matches('s').split(':').try_fold(0.0, add)?;
        // Times are shown cut to the millisecond, and typing a tick's own time must give that tick.
        Some(rate.tick_at(Micros(((seconds * 1e6).round() as u64).saturating_add(999))))
    })
}
