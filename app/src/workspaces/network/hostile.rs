//! The Hostile values panel: send what no honest player would, and watch the pipeline mend it.

use egui::{ComboBox, Grid, ScrollArea, Ui};
use netinput_analysis::netcode::Hostile;
use netinput_formats::Tick;
use netinput_formats::input::{Lane, Schema};
use netinput_formats::text::printable;
use netinput_runner::game::{Game, InputsOnly};
use netinput_runner::pipeline::{Stage, Stages};
use netinput_runner::playback::InputMap;

use super::Shown;
use super::setup::Forged;
use crate::model::{Job, Model};
use crate::theme::{Palette, ValueStyle, caption, number};
use crate::widgets::{Button, empty};
use crate::workspaces::Cx;

#[derive(Default)]
pub struct Form {
    field: usize,
    /// The last forged input at each stage, in the game's own fields.
    job: Option<Job<(Schema, Stages)>>,
    mended: Option<(Schema, Stages)>,
}

impl Form {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        shown: &Shown<'_>,
        forged: &mut Vec<Forged>,
        here: Tick,
    ) {
        let header = &shown.outcome.confirmed.header;
        let player = cx.model.player;
        let fields = header.input.fields();
        let can_be_bad = |&index: &usize| Hostile::ALL.iter().any(|way| way.word(&fields[index]).is_some());
        let choices: Vec<usize> = (0..fields.len()).filter(can_be_bad).collect();
        let Some(&first) = choices.first() else {
            return empty(
                ui,
                "Nothing to forge",
                "This input has only buttons, and a button has no bad value.",
                |_| {},
            );
        };
        self.field = if choices.contains(&self.field) { self.field } else { first };
        match Job::take_result(&mut self.job) {
            Some(Ok(mended)) => self.mended = Some(mended),
            Some(Err(failure)) => cx.act(|model| model.messages.error(failure)),
            None => {}
        }
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("For a second, have player {} send", header.player_ids.show(player)));
            ComboBox::from_id_salt("field").selected_text(printable(&fields[self.field].name)).show_ui(
                ui,
                |ui| {
                    choices.iter().for_each(|&it| {
                        drop(ui.selectable_value(&mut self.field, it, printable(&fields[it].name)))
                    });
                },
            );
            ui.label("as");
        });
        ui.horizontal_wrapped(|ui| {
            for (way, word) in
                Hostile::ALL.iter().filter_map(|way| Some((way, way.word(&fields[self.field])?)))
            {
                if ui.add(Button::new(way.label())).clicked() {
                    let ticks = here..here + header.tick_rate.rounded().into();
                    forged.push(Forged { player, field: self.field, word, ticks });
                    self.job = forged.last().map(|forged| mend(cx.model, shown, forged));
                }
            }
            if !forged.is_empty() && ui.add(Button::new("Take back").quiet()).clicked() {
                forged.clear();
            }
        });
        let (Some((schema, stages)), Some(last)) = (&self.mended, forged.last()) else {
            ui.label(caption("It crosses the link like any other input. No trace or recording is changed."));
            return;
        };
        ui.label(caption(format!(
            "Player {}, ticks {} to {}:",
            header.player_ids.show(last.player),
            last.ticks.start,
            last.ticks.end - 1
        )));
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| table(ui, schema, stages, &fields[last.field].name));
    }
}

fn mend(model: &Model, shown: &Shown<'_>, forged: &Forged) -> Job<(Schema, Stages)> {
    let header = shown.outcome.confirmed.header.clone();
    let fields = 0..header.input.fields().len();
    let mut input: Vec<_> =
        fields.map(|it| shown.outcome.sent(forged.player.into(), it, forged.ticks.start)).collect();
    input[forged.field] = forged.word;
    let document = model.document.as_ref().filter(|_| shown.cursor.is_some());
    let source = document.map_or(model.live.game(), |document| document.game().ok()).cloned();
    model.jobs.spawn("Mending the input", move |_| {
        let mut game: Box<dyn Game> = match source {
            Some(source) => source.open()?,
            None => Box::new(InputsOnly(header.interface())),
        };
        game.start(&header)?;
        let schema = game.interface().input.clone();
        let stages = Stages::of(&mut *game, InputMap::new(&header.input, &schema).convert(&input))?;
        Ok((schema, stages))
    })
}

/// The forged field, and any other that `Sanitize` changed because of it.
fn table(ui: &mut Ui, schema: &Schema, stages: &Stages, forged: &str) {
    Grid::new("stages").spacing([22.0, 4.0]).show(ui, |ui| {
        ["", "Sent", "Repaired", "Bounded", "Sanitized"]
            .into_iter()
            .for_each(|title| drop(ui.label(caption(title))));
        ui.end_row();
        let changed =
            |lane: &Lane| Stage::ALL.iter().any(|&stage| stages.rule(schema, lane, stage).is_some());
        for lane in schema.lanes().iter().filter(|lane| lane.name == forged || changed(lane)) {
            ui.label(number(printable(&lane.name)));
            for stage in Stage::ALL {
                let rule = stages.rule(schema, lane, stage);
                let style = if rule.is_some() { ValueStyle::Changed } else { ValueStyle::Sent };
                ui.horizontal(|ui| {
                    ui.label(style.text(ui, lane.value(stages.at(stage))));
                    rule.inspect(|rule| {
                        drop(ui.label(caption(rule.to_string()).color(Palette::of(ui).weak)))
                    });
                });
            }
            ui.end_row();
        }
    });
}
