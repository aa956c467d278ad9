//! Drawing summaries: bars, curves and marks, as one mesh for all the lanes.

use std::ops::Range;

use crate::widgets::TimeAxis;
use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Rangef, pos2};
use netinput_analysis::edit::Track;
use netinput_analysis::summary::{Cell, Series};
use netinput_formats::input::{Field, Kind, Word};
use netinput_formats::trace::Trace;

const LINE: f32 = 1.5;

#[derive(Default)]
pub struct Canvas(pub Mesh);

/// Maps values to heights in a lane.
#[derive(Clone, Copy)]
pub struct Heights {
    low: f32,
    high: f32,
    lane: Rangef,
}

impl Heights {
    /// A scale with room for 0 and for every value of a cell.
    pub fn of(all: Cell, lane: Rangef) -> Self {
        let low = all.min.min(0.0);
        let high = all.max.max(0.0);
        Self::between(low, if high > low { high } else { 1.0 }, lane)
    }

    pub fn between(low: f32, high: f32, lane: Rangef) -> Self {
        Self { low, high, lane }
    }

    /// A scale with room for a track's bounds, and for what it sent unless that is far beyond them.
    pub fn of_track(trace: &Trace, track: Track, sent: Cell, lane: Rangef) -> Self {
        let field = &trace.header.input.fields()[track.lane(trace).field];
        let [min, max] = match &field.kind {
            Kind::Enum(members) => {
                let values = members.iter().map(|member| member.1);
                [values.clone().min(), values.max()].map(|value| value.map(|value| value as f32))
            }
            kind => [field.min, field.max].map(|bound| bound.map(|word| kind.number(word) as f32)),
        };
        let slack = max.zip(min).map_or(f32::INFINITY, |(max, min)| max - min);
        let low = min.map_or(sent.min, |min| sent.min.min(min).max(min - slack));
        let high = max.map_or(sent.max, |max| sent.max.max(max).min(max + slack));
        let unused = low >= high && field.kind.is_float();
        Self::of(
            Cell {
                min: if unused { low.min(-1.0) } else { low },
                max: if unused { high.max(1.0) } else { high },
                mean: 0.0,
            },
            lane,
        )
    }

    #[inline]
    pub fn y(&self, value: f32) -> f32 {
        self.lane.max - ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * self.lane.span()
    }

    /// The value at a height. It snaps to 0 near there.
    pub fn value_at(&self, y: f32) -> f64 {
        let share = ((self.lane.max - y) / self.lane.span()).clamp(0.0, 1.0);
        if (y - self.y(0.0)).abs() < 1.5 { 0.0 } else { (self.low + share * (self.high - self.low)).into() }
    }
}

/// The value within a field's bounds that is nearest to a number. Floats keep three decimals.
pub fn nearest_word(field: &Field, number: f64) -> Word {
    let [min, max] = [field.min, field.max].map(|bound| bound.map(|word| field.kind.number(word)));
    let number = number.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX));
    let rounded = (number * 1000.0).round() / 1000.0 + 0.0;
    match &field.kind {
        Kind::F32 => (rounded as f32).into(),
        Kind::F64 => rounded.into(),
        Kind::Enum(members) => {
            let values = members.iter().map(|member| member.1);
            values.min_by_key(|value| value.abs_diff(number.round() as i64)).unwrap_or_default().into()
        }
        Kind::Int(_) => (number.round() as i64).into(),
        Kind::Bool | Kind::UInt(_) => Word(number.round() as u64),
    }
}

impl Canvas {
    #[inline]
    pub fn fill(&mut self, across: Rangef, up: Rangef, color: Color32) {
        let mesh = &mut self.0;
        let corner = |x, y| Vertex { pos: pos2(x, y), uv: WHITE_UV, color };
        let first = mesh.vertices.len() as u32;
        mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first + 2, first + 1, first + 3]);
        mesh.vertices.extend_from_slice(&[
            corner(across.min, up.min),
            corner(across.max, up.min),
            corner(across.min, up.max),
            corner(across.max, up.max),
        ]);
    }

    /// Takes cells, and draws a bar where they are not 0: a paler one where a cell is 0 for part of its time.
    pub fn bars(&mut self, axis: TimeAxis, up: Rangef, color: Color32) -> impl FnMut(Range<u64>, Cell) {
        const SHADES: usize = 6;
        let shades: [Color32; SHADES + 1] =
            std::array::from_fn(|shade| color.gamma_multiply(0.34 + 0.66 * shade as f32 / SHADES as f32));
        let mut last = (u64::MAX, 0);
        move |time, cell| {
            if cell.max > 0.0 {
                let shade = ((cell.mean / cell.max * SHADES as f32 + 0.5) as usize).min(SHADES);
                if std::mem::replace(&mut last, (time.end, shade)) == (time.start, shade) {
                    self.stretch(axis.x(time.end as f64));
                } else {
                    self.fill(axis.extent(&time), up, shades[shade]);
                }
            }
        }
    }

    /// Takes cells, and draws a line where they hold one value and a band where they hold many.
    pub fn curve(
        &mut self,
        axis: TimeAxis,
        heights: Heights,
        color: Color32,
    ) -> impl FnMut(Range<u64>, Cell) {
        let under = color.gamma_multiply(0.16);
        let band = color.gamma_multiply(0.6);
        let rest = color.gamma_multiply(0.45);
        let zero = heights.y(0.0);
        let mut last = None::<Rangef>;
        move |time, cell| {
            if cell.is_empty() {
                return last = None;
            }
            let across = axis.extent(&time);
            let up = Rangef::new(
                heights.y(cell.max).round() - LINE / 2.0,
                heights.y(cell.min).round() + LINE / 2.0,
            );
            match last.replace(up) {
                Some(last) if last == up && cell.min < cell.max && up.span() > 2.0 * LINE => {
                    return self.stretch(across.max);
                }
                Some(last) if last.min > up.max || last.max < up.min => {
                    let between = Rangef::new(last.max.min(up.max), last.min.max(up.min));
                    self.fill(Rangef::new(across.min - 0.5, across.min + 0.5), between, band);
                }
                _ => {}
            }
            if up.span() > 2.0 * LINE {
                self.fill(across, up, band);
            } else if cell.min == 0.0 && cell.max == 0.0 {
                self.fill(across, up.shrink(0.25), rest);
            } else {
                self.fill(across, Rangef::new(zero.min(up.center()), zero.max(up.center())), under);
                self.fill(across, up, color);
            }
        }
    }

    /// Draws a series as [`Canvas::bars`] does.
    pub fn marks(&mut self, series: Option<&Series>, axis: TimeAxis, up: Rangef, color: Color32) {
        if let Some(series) = series {
            series.cells(axis.scale(), axis.shown(), self.bars(axis, up, color));
        }
    }

    /// Draws a series as columns that stand on the bottom of `up`.
    pub fn columns(&mut self, series: &Series, axis: TimeAxis, up: Rangef, color: Color32) {
        let heights = Heights::of(series.whole(), up);
        series.cells(axis.scale(), axis.shown(), |time, cell| {
            if cell.max > 0.0 {
                self.fill(
                    axis.extent(&time),
                    Rangef::new(heights.y(cell.max).min(up.max - 1.0), up.max),
                    color,
                );
            }
        });
    }

    /// Moves the right edge of the last rectangle.
    #[inline]
    fn stretch(&mut self, right: f32) {
        if let [.., top, _, bottom] = &mut self.0.vertices[..] {
            top.pos.x = right;
            bottom.pos.x = right;
        }
    }
}
