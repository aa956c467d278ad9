//! A few lines of the game's source.

use egui::{Frame, Label, Ui};
use netinput_formats::game::Place;
use netinput_formats::text::{abridged, printable};

use super::case::Case;
use crate::theme::{Palette, number};

/// Characters of a line that are shown.
const LONGEST_LINE: usize = 200;

/// The line at a place and `context` more on either side, each with its number and without the
/// indent that they share. None where the file is not at hand, or has no such line.
pub(super) fn lines(case: &Case, place: &Place, context: usize) -> Vec<(u32, String)> {
    let numbered = (1..).zip(case.source(&place.file).unwrap_or_default().lines());
    let first = place.line.saturating_sub(context as u32);
    let last = place.line.saturating_add(context as u32);
    let near: Vec<_> = numbered.skip_while(|line| line.0 < first).take_while(|line| line.0 <= last).collect();
    if near.iter().all(|line| line.0 != place.line) {
        return Vec::new();
    }
    let indent = |text: &str| text.bytes().position(|byte| !matches!(byte, b' ' | b'\t'));
    let shared = near.iter().filter_map(|line| indent(line.1)).min().unwrap_or(0);
    let shown = |text: &str| {
        let text = abridged(text.get(shared..).unwrap_or_default(), LONGEST_LINE).replace('\t', "    ");
        printable(&text).into_owned()
    };
    near.into_iter().map(|(number, text)| (number, shown(text))).collect()
}

/// Draws numbered lines, with the one that is `marked` set off.
pub(super) fn draw(lines: &[(u32, String)], marked: u32, ui: &mut Ui) {
    let palette = Palette::of(ui);
    let digits = lines.last().map_or(0, |last| last.0.to_string().len());
    Frame::new().fill(palette.sunken).corner_radius(6).inner_margin(7).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        for (line, text) in lines {
            let (bar, ink) = if *line == marked { ('>', palette.text) } else { ('|', palette.weak) };
            ui.add(Label::new(number(format!("{line:digits$} {bar} {text}")).color(ink)).truncate());
        }
    });
}
