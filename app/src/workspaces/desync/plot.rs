//! One field on both sides, over the ticks around the cursor.

use egui::Ui;
use egui_plot::{Line, LineStyle, VLine};
use netinput_formats::text::printable;
use netinput_formats::{Tick, Value};

use super::case::Case;
use super::excerpt::Excerpts;
use crate::theme::{Palette, caption, number};
use crate::widgets;
use crate::workspaces::Cx;

pub(super) fn draw(
    excerpts: &Excerpts,
    case: &Case,
    path: Option<&str>,
    cursor: Tick,
    ui: &mut Ui,
    cx: &mut Cx<'_>,
) {
    let series = |side: usize| -> Vec<[f64; 2]> {
        let point = |(tick, state): (&Tick, &std::sync::Arc<Value>)| {
            let value = state.at(path?)?;
            let height =
                value.as_f64().or(if let &Value::Bool(held) = value { Some(held.into()) } else { None })?;
            height.is_finite().then_some([tick.0 as f64, height])
        };
        excerpts.states.iter().flat_map(|states| &states.sides[side]).filter_map(point).collect()
    };
    let [expected, actual] = [0, 1].map(series);
    let Some(path) = path.filter(|_| !(expected.is_empty() && actual.is_empty())) else {
        return widgets::empty(
            ui,
            "Nothing to plot",
            "Click a number in States to see it on both sides.",
            |_| {},
        );
    };
    let palette = Palette::of(ui);
    let [expected_name, actual_name] = case.side_names();
    ui.horizontal_wrapped(|ui| {
        ui.label(number(printable(path)));
        ui.label(caption(format!("— {expected_name}")).color(palette.accent));
        ui.label(caption(format!("- - {actual_name}")).color(palette.danger));
    });
    let shown = widgets::plot(ui, ("desync", path)).show(ui, |plot| {
        plot.line(Line::new(expected_name, expected).color(palette.accent).width(2.0));
        plot.line(
            Line::new(actual_name, actual).color(palette.danger).width(2.0).style(LineStyle::dashed_dense()),
        );
        plot.vline(VLine::new("", cursor.0 as f64).color(palette.text).width(1.0));
        plot.pointer_coordinate()
    });
    if let Some(point) = shown.inner.filter(|_| shown.response.is_pointer_button_down_on()) {
        let within = excerpts.states.as_ref().map_or(cursor..cursor + 1, |states| states.ticks.clone());
        let tick = Tick(point.x.round() as u64).clamp(within.start, within.end - 1);
        cx.act(move |model| model.seek(tick));
    }
}
