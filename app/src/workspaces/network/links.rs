//! The Link panel: the model, each player's link, and trouble made by hand.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Align2, ComboBox, DragValue, ScrollArea, Sense, Slider, Ui, vec2};
use netinput_analysis::netcode::{Link, Mode, Preset, Settings, Stretch};
use netinput_formats::{PlayerId, PlayerIds, PlayerSet, Tick};

use crate::theme::{Icon, Palette, caption, number, strong};
use crate::widgets::{Button, short_id};

const LABEL_WIDTH: f32 = 68.0;
const VALUE_WIDTH: f32 = 78.0;

pub struct Form {
    /// Whether the sliders move only the followed player's link.
    one_player: bool,
    /// How many ticks of trouble a button makes.
    length: u64,
}

impl Default for Form {
    fn default() -> Self {
        Self { one_player: false, length: 12 }
    }
}

/// The match that the links carry.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub ids: &'a PlayerIds,
    pub players: PlayerSet,
    /// The player who is followed.
    pub player: PlayerId,
    /// The tick on which trouble that is made by hand begins.
    pub here: Tick,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, settings: &mut Settings, subject: Subject<'_>) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 4.0);
            ui.spacing_mut().slider_width =
                (ui.available_width() - LABEL_WIDTH - VALUE_WIDTH - 14.0).max(30.0);
            model(ui, settings);
            ui.separator();
            self.link(ui, settings, subject);
            ui.separator();
            self.by_hand(ui, settings, subject);
        });
    }

    fn link(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        Subject { ids, players, player, .. }: Subject<'_>,
    ) {
        let id = short_id(ids, player);
        let before = settings.links[player.index()];
        let mut link = before;
        ui.horizontal(|ui| {
            self.one_player &= !ui.add(Button::new("Everyone").selected(!self.one_player)).clicked();
            let only = if ids.is_empty() { format!("Only player {id}") } else { format!("Only {id}") };
            let only = Button::new(&only).selected(self.one_player).tint(Palette::of(ui).player(player));
            self.one_player |= ui.add(only).clicked();
        });
        ui.horizontal(|ui| {
            let label = label(ui, "Preset", "A kind of link that players really have");
            let current = Preset::ALL.into_iter().find(|preset| preset.link() == link);
            let menu =
                ComboBox::from_id_salt("preset").selected_text(current.map_or("Custom", Preset::label));
            let menu = menu.width(ui.available_width() - 2.0).show_ui(ui, |ui| {
                Preset::ALL
                    .iter()
                    .for_each(|preset| drop(ui.selectable_value(&mut link, preset.link(), preset.label())));
            });
            menu.response.labelled_by(label);
        });
        let Link { delay, jitter, loss, burst, reorder, duplicate } = &mut link;
        slider(ui, "One way", "How long a packet takes: half of the ping", delay, 0.0..=300.0, " ms");
        slider(ui, "Jitter", "How much earlier or later than that it may be", jitter, 0.0..=150.0, " ms");
        slider(ui, "Loss", "How many packets are lost", loss, 0.0..=100.0, " %");
        slider(ui, "Burst", "How many packets are lost in a row, on average", burst, 0.0..=30.0, "");
        slider(ui, "Reorder", "How many packets are overtaken by later ones", reorder, 0.0..=100.0, " %");
        slider(ui, "Duplicate", "How many packets arrive twice", duplicate, 0.0..=100.0, " %");
        ui.horizontal(|ui| {
            let label = label(ui, "Seed", "Decides each packet's fate");
            ui.add(DragValue::new(&mut settings.seed).speed(0.1)).labelled_by(label);
        });
        match (link != before, self.one_player) {
            (true, true) => settings.links[player.index()] = link,
            (true, false) => settings.links.fill(link),
            _ if !self.one_player && players.iter().any(|other| settings.links[other.index()] != link) => {
                ui.label(caption(format!(
                    "The links differ. This is player {id}'s; a change gives it to all."
                )));
            }
            _ => {}
        }
    }

    fn by_hand(
        &mut self,
        ui: &mut Ui,
        settings: &mut Settings,
        Subject { ids, player, here, .. }: Subject<'_>,
    ) {
        let id = short_id(ids, player);
        ui.horizontal(|ui| {
            ui.label(strong(format!("Player {id}'s next")));
            ui.add(DragValue::new(&mut self.length).range(1..=3600).suffix(" ticks"));
        });
        let Settings { late, outages, away, .. } = settings;
        let mut kinds = [
            ("Late", "Hold their inputs back until the tick after", late),
            ("Outage", "Lose every packet to or from them", outages),
            ("Away", "Have them leave the match, and come back", away),
        ];
        ui.horizontal(|ui| {
            for (name, hint, stretches) in &mut kinds {
                let stretch = Stretch { player, first: here, last: here + (self.length - 1) };
                if ui.add(Button::new(name)).on_hover_text(*hint).clicked() && !stretches.contains(&stretch) {
                    stretches.push(stretch);
                }
            }
        });
        for (name, _, stretches) in kinds {
            stretches.retain(|stretch| {
                let row = ui.horizontal(|ui| {
                    let removed = ui.add(Button::icon_only(Icon::Close, "Remove").quiet()).clicked();
                    let text = format!(
                        "{name} {}–{}, player {}",
                        stretch.first,
                        stretch.last,
                        short_id(ids, stretch.player)
                    );
                    ui.label(number(text).color(Palette::of(ui).player(stretch.player)));
                    !removed
                });
                row.inner
            });
        }
    }
}

fn model(ui: &mut Ui, settings: &mut Settings) {
    ui.horizontal(|ui| {
        let width = (ui.available_width() - 8.0) / 2.0;
        for (mode, name) in [(Mode::Server, "Server"), (Mode::Rollback, "Rollback")] {
            if ui.add(Button::new(name).selected(settings.mode == mode).min_width(width)).clicked() {
                settings.mode = mode;
            }
        }
    });
    let hint = "Ticks between sampling an input and the tick that it is for";
    // A slider pulls its value into its range, and a slow link can be recommended a longer delay.
    let longest = settings.input_delay.max(20);
    if settings.mode == Mode::Server {
        ui.label(caption("A late input is never used: the last one stands for its tick, for good."));
        slider(ui, "Input delay", hint, &mut settings.input_delay, 0..=longest, " ticks");
        let before = settings.margin_of(&settings.links[0]);
        let mut margin = before;
        slider(ui, "Margin", "How far a client runs ahead beyond its delay", &mut margin, 0..=20, " ticks");
        settings.margin = Some(margin).filter(|_| margin != before).or(settings.margin);
    } else {
        ui.label(caption("Peers guess a late input, then roll back and run again when it comes."));
        slider(ui, "Input delay", hint, &mut settings.input_delay, 0..=longest, " ticks");
        slider(
            ui,
            "Window",
            "How far a peer guesses before it stalls",
            &mut settings.window,
            0..=30,
            " ticks",
        );
    }
}

/// A label of a fixed width, so that the sliders line up.
fn label(ui: &mut Ui, name: &str, hint: &str) -> egui::Id {
    let (rect, response) = ui.allocate_exact_size(vec2(LABEL_WIDTH, 22.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name));
    let font = egui::FontId::proportional(12.0);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, font, Palette::of(ui).weak);
    response.on_hover_text(hint).id
}

fn slider<N: Numeric>(
    ui: &mut Ui,
    name: &str,
    hint: &str,
    value: &mut N,
    range: RangeInclusive<N>,
    unit: &str,
) {
    ui.horizontal(|ui| {
        let label = label(ui, name, hint);
        ui.add(Slider::new(value, range.clone()).show_value(false)).labelled_by(label);
        ui.spacing_mut().button_padding.x = 3.0;
        let unit = if value.to_f64() == 1.0 && unit == " ticks" { " tick" } else { unit };
        let short = |number: f64, _| format!("{}", (number * 10.0).round() / 10.0);
        ui.add_sized(
            [VALUE_WIDTH, 22.0],
            DragValue::new(value).range(range).suffix(unit).custom_formatter(short),
        );
    });
}
