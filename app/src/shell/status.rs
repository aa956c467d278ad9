//! The bottom bar, which says who has the keys and what is under way, and the messages above it.

use std::time::{Duration, Instant};

use egui::{Align, Align2, Area, Frame, Id, Label, Layout, Order, ProgressBar, Sense, Ui, Vec2, vec2};

use crate::model::{JobStatus, Model, Severity, Tab, file_name};
use crate::theme::{Icon, Palette, caption, number};
use crate::widgets::{Button, keycap};
use crate::workspaces::Cx;

/// Work that ends sooner than this would only make the bar flicker.
const WORTH_SHOWING: Duration = Duration::from_millis(200);

pub(super) fn status_bar(ui: &mut Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    let palette = Palette::of(ui);
    ui.horizontal_centered(|ui| {
        let playing = model.devices.game_hears_keys();
        let color = if playing { palette.accent } else { palette.weak };
        icon(ui, Icon::Keyboard, color);
        ui.label(
            caption(if playing { "Keys go to the game" } else { "Keys go to the interface" }).color(color),
        );
        keycap(ui, if playing { model.devices.way_out() } else { "F1" });
        ui.label(caption(if playing { "gives them back" } else { "shortcuts" }));
        if let Some(Err(why)) =
            model.document.as_ref().filter(|_| model.tab != Tab::Live).map(|open| open.game())
        {
            ui.add_space(12.0);
            let attach = caption("The game is not at hand: attach it…").color(palette.warning);
            if ui.link(attach).on_hover_text(why).clicked() {
                cx.act(Model::ask_to_attach_game);
            }
        }
        if let Some(path) = model.live.recording() {
            ui.add_space(12.0);
            icon(ui, Icon::Record, palette.danger);
            ui.label(caption(format!("Recording to {}", file_name(path))).color(palette.danger));
        }
        if let Some(playtest) = &model.playtest {
            ui.add_space(12.0);
            icon(ui, Icon::Record, palette.danger);
            if ui.link(caption(playtest.status()).color(palette.danger)).clicked() {
                cx.act(|model| model.tab = Tab::Playtest);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let jobs = model.jobs.running();
            if !jobs.is_empty() {
                ui.request_repaint_after(Duration::from_millis(100));
            }
            jobs.iter().filter(|job| job.elapsed() > WORTH_SHOWING).take(2).for_each(|job| progress(ui, job));
            let count = model.recordings.unnamed().len();
            let waiting = netinput_formats::text::counted(count as u64, "unsaved recording");
            if count > 0 && ui.link(caption(waiting).color(palette.accent)).clicked() {
                cx.act(Model::offer_recordings);
            }
        });
    });
}

fn icon(ui: &mut Ui, icon: Icon, color: egui::Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(14.0), Sense::hover());
    icon.paint(ui.painter(), rect.center(), 12.0, color);
}

fn progress(ui: &mut Ui, job: &JobStatus) {
    if ui.add(Button::icon_only(Icon::Close, "Cancel").quiet()).clicked() {
        job.cancel();
    }
    match job.fraction() {
        Some(done) => ui.add(
            ProgressBar::new(done).desired_width(120.0).desired_height(5.0).fill(Palette::of(ui).accent),
        ),
        None => ui.label(number(format!("{:.1} s", job.elapsed().as_secs_f32())).weak()),
    };
    ui.label(caption(job.label()));
}

pub(super) fn messages(ui: &Ui, cx: &mut Cx<'_>) {
    let model = cx.model;
    let palette = Palette::of(ui);
    if model.messages.shown().next().is_none() {
        return;
    }
    let corner = Area::new(Id::unique("messages")).order(Order::Foreground);
    corner.anchor(Align2::RIGHT_BOTTOM, vec2(-16.0, -38.0)).show(ui, |ui| {
        for message in model.messages.shown() {
            let (sign, color) = match message.severity {
                Severity::Info => (Icon::Check, palette.good),
                Severity::Warning => (Icon::Warning, palette.warning),
                Severity::Error => (Icon::Warning, palette.danger),
            };
            let card =
                Frame::popup(ui.style()).fill(palette.wash(color)).stroke((1.0, color.gamma_multiply(0.5)));
            card.inner_margin(egui::Margin { left: 12, right: 6, top: 6, bottom: 6 }).show(ui, |ui| {
                ui.horizontal(|ui| {
                    icon(ui, sign, color);
                    ui.scope(|ui| {
                        ui.set_width(400.0);
                        ui.add(Label::new(first_lines(&message.text)).wrap().selectable(true));
                    });
                    if ui.add(Button::icon_only(Icon::Close, "Dismiss").quiet()).clicked() {
                        let text = message.text.clone();
                        cx.act(move |model| model.messages.dismiss(&text));
                    }
                });
            });
            if let Some(until) = message.until {
                ui.request_repaint_after(until.saturating_duration_since(Instant::now()));
            }
        }
    });
}

/// The terminal has the whole of a long error.
fn first_lines(text: &str) -> egui::RichText {
    match text.lines().count() {
        ..=1 => format!("{text:.600}").into(),
        // Several lines are a compiler's, whose carets must line up.
        _ => number(text.lines().take(12).map(|line| format!("{line:.200}")).collect::<Vec<_>>().join("\n")),
    }
}
