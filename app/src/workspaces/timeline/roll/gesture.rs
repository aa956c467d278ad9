//! What the pointer does over the lanes: picking a press, selecting, moving, painting and erasing.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::{CursorIcon, Painter, PointerButton, Pos2, Rangef, Rect, Response, Stroke, StrokeKind, pos2};
use netinput_analysis::edit::{Edit, Track};
use netinput_analysis::story::Press;
use netinput_formats::devices::Control;
use netinput_formats::trace::Trace;
use netinput_formats::{PlayerId, Tick};

use super::super::session::{Order, Selection, Session, Tool};
use super::canvas::{Heights, nearest_word};
use super::rows::Row;
use crate::theme::Palette;
use crate::widgets::TimeAxis;

/// How many points a click can miss a press by.
const REACH: f32 = 3.0;

/// The rows as they lie on the screen.
pub struct Grid<'a> {
    pub rows: &'a [(Row, Rangef)],
    pub axis: TimeAxis,
}

pub enum Gesture {
    /// Marks out ticks and tracks, from a row and a tick, for the tool to act on.
    Sweep { row: usize, tick: Tick },
    /// Drags the selection. It holds the time at which the drag began.
    Move { from: f64 },
    /// Draws values by hand.
    Curve { track: Track, row: usize, last: Tick, points: BTreeMap<Tick, f64> },
}

impl Grid<'_> {
    /// The row at a height, or the nearest.
    fn index_at(&self, y: f32) -> usize {
        self.rows.partition_point(|(_, up)| up.max <= y).min(self.rows.len().saturating_sub(1))
    }

    pub fn row_at(&self, y: f32) -> Option<Row> {
        self.rows.get(self.index_at(y)).filter(|(_, up)| up.contains(y)).map(|(row, _)| *row)
    }

    fn swept(&self, trace: &Trace, row: usize, tick: Tick, pointer: Pos2, tool: Tool) -> Selection {
        let to_row = if tool == Tool::Paint { row } else { self.index_at(pointer.y) };
        let to = self.axis.tick_at(pointer.x);
        let rows = self.rows.get(row.min(to_row)..=row.max(to_row)).unwrap_or_default();
        let mut tracks: Vec<Track> = rows.iter().filter_map(|(row, _)| row.track()).collect();
        // A sweep along a player's own row takes all their lanes.
        if let (&[(Row::Slot(slot), _)], false) = (rows, tool == Tool::Paint) {
            tracks.extend(Track::all_of(trace, slot));
        }
        Selection { tracks, ticks: tick.min(to)..tick.max(to) + 1 }
    }

    fn heights(&self, session: &mut Session, track: Track, row: usize) -> Option<Heights> {
        let trace = session.editor.trace();
        let sent = session.summaries.track(trace, track)?.whole();
        Some(Heights::of_track(trace, track, sent, self.rows.get(row)?.1.shrink(3.0)))
    }

    /// Outlines some ticks of some tracks. With no tracks it shades every row.
    pub fn outline(&self, painter: &Painter, tracks: &[Track], ticks: &Range<Tick>, color: egui::Color32) {
        let across = self.axis.ticks(ticks).expand(0.5);
        if tracks.is_empty() {
            painter.rect_filled(
                Rect::from_x_y_ranges(across, painter.clip_rect().y_range()),
                0.0,
                color.gamma_multiply(0.08),
            );
        }
        let taken = |row: Row| row.track().is_some_and(|track| tracks.binary_search(&track).is_ok());
        for rows in self.rows.split(|(row, _)| !taken(*row)) {
            if let Some((first, last)) = rows.first().zip(rows.last()) {
                let rect = Rect::from_x_y_ranges(across, first.1.min..=last.1.max);
                painter.rect(
                    rect,
                    3.0,
                    color.gamma_multiply(0.06),
                    Stroke::new(1.5, color),
                    StrokeKind::Outside,
                );
            }
        }
    }

    fn is_on_selection(&self, session: &Session, pointer: Pos2) -> bool {
        let track = self.row_at(pointer.y).and_then(Row::track);
        session.selection.as_ref().zip(track).is_some_and(|(selection, track)| {
            selection.tracks.contains(&track)
                && self.axis.ticks(&selection.ticks).expand(REACH).contains(pointer.x)
        })
    }

    /// The press under the pointer, or within reach of it, and the tick that it began on.
    pub fn press_at(&self, trace: &Trace, pointer: Pos2) -> Option<(Press, Tick)> {
        let [before, at, after] = [-REACH, 0.0, REACH].map(|miss| self.axis.tick_at(pointer.x + miss));
        match self.row_at(pointer.y)? {
            Row::Track(track) => {
                let held = |&tick: &Tick| track.word(trace, tick) != track.default_word(trace);
                let near = || track.press_after(trace, before).filter(|&tick| tick <= after);
                let tick = Some(at).filter(held).or_else(near).or(Some(before).filter(held))?;
                let first = track.run_at(trace, tick).start;
                Some((Press::Input(track, first), first))
            }
            Row::Control(player, control) => self.event_at(trace, player, Some(control), pointer.x),
            Row::Devices(player) => self.event_at(trace, player, None, pointer.x),
            _ => None,
        }
    }

    /// The last event that is not to the right of a place. For a button, that is the press that it ended.
    fn event_at(
        &self,
        trace: &Trace,
        player: PlayerId,
        control: Option<Control>,
        x: f32,
    ) -> Option<(Press, Tick)> {
        let axis = self.axis.in_micros(trace.header.tick_rate);
        let events = &trace.body.events[player.index()];
        let from = axis.time_at(x - REACH) as u64;
        let to = axis.time_at(x + REACH) as u64;
        let earlier = events
            [..events.partition_point(|latched| latched.tick <= self.axis.tick_at(x + REACH) + 1)]
            .iter()
            .enumerate()
            .rev();
        let mut earlier = earlier.filter(|(_, e)| {
            e.event.time.0 <= to && control.is_none_or(|control| control == e.event.control)
        });
        let (index, latched) = earlier.next()?;
        let found = latched.event.control;
        let released = latched.event.control.index() >= Control::AXES && latched.event.value < 0.5;
        if latched.event.time.0 < from && (released || control.is_none()) {
            return None;
        } else if released {
            let (index, press) = earlier.find(|(_, e)| e.event.control == found)?;
            return Some((Press::Device(player, index), press.tick));
        }
        Some((Press::Device(player, index), latched.tick))
    }

    /// Moves the cursor to a place, and follows the press there if there is one.
    pub fn pick(&self, session: &mut Session, pointer: Pos2) {
        let row = self.row_at(pointer.y);
        let tick = self.axis.tick_at(pointer.x);
        if row == Some(Row::Rollbacks) {
            return session.order(Order::ShowRollback { peer: 0, near: tick });
        }
        let press = self.press_at(session.trace(), pointer);
        session.selection =
            row.and_then(Row::track).map(|track| Selection { tracks: vec![track], ticks: tick..tick + 1 });
        // The start of a long hold may be out of view, and then the cursor stays under the pointer.
        let first = press.map(|(_, first)| first).filter(|first| self.axis.shown().contains(&first.0));
        session.order(Order::Seek(first.unwrap_or(tick)));
        press.into_iter().for_each(|(press, _)| session.order(Order::FollowPress(press)));
        if let Some(player) = row.and_then(Row::player) {
            session.order(Order::FollowPlayer(player));
        }
    }
}

impl Gesture {
    /// Carries on whatever the pointer is doing, and draws what it would do if it ended now.
    pub fn follow(
        doing: &mut Option<Self>,
        response: &Response,
        grid: &Grid<'_>,
        session: &mut Session,
        painter: &Painter,
        palette: &Palette,
    ) {
        if let Some(pointer) = response.hover_pos() {
            let on_track = grid.row_at(pointer.y).and_then(Row::track).is_some();
            response.ctx.set_cursor_icon(match session.tool {
                Tool::Select if matches!(doing, Some(Self::Move { .. })) => CursorIcon::Grabbing,
                Tool::Select if grid.is_on_selection(session, pointer) => CursorIcon::Grab,
                Tool::Paint | Tool::Erase if on_track => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
        }
        let Some(pointer) = response.interact_pointer_pos() else { return *doing = None };
        if response.clicked() && session.tool == Tool::Select {
            return grid.pick(session, pointer);
        } else if response.clicked() || response.drag_started_by(PointerButton::Primary) {
            let origin = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            *doing = Some(Self::begin(grid, session, origin));
        }
        let Some(gesture) = doing else { return };
        gesture.drag(grid, session, pointer, painter, palette);
        if let Some(gesture) = doing.take_if(|_| response.clicked() || response.drag_stopped()) {
            gesture.end(grid, session, pointer);
        }
    }

    fn begin(grid: &Grid<'_>, session: &mut Session, origin: Pos2) -> Self {
        let row = grid.index_at(origin.y);
        let tick = grid.axis.tick_at(origin.x);
        match (session.tool, grid.row_at(origin.y).and_then(Row::track)) {
            (Tool::Select, _) if grid.is_on_selection(session, origin) => {
                Self::Move { from: grid.axis.time_at(origin.x) }
            }
            (Tool::Paint, Some(track)) if !track.lane(session.trace()).is_button() => {
                let first =
                    grid.heights(session, track, row).map(|heights| (tick, heights.value_at(origin.y)));
                Self::Curve { track, row, last: tick, points: first.into_iter().collect() }
            }
            _ => Self::Sweep { row, tick },
        }
    }

    fn drag(
        &mut self,
        grid: &Grid<'_>,
        session: &mut Session,
        pointer: Pos2,
        painter: &Painter,
        palette: &Palette,
    ) {
        match self {
            &mut Self::Sweep { row, tick } => {
                let swept = grid.swept(session.trace(), row, tick, pointer, session.tool);
                match session.tool {
                    Tool::Select => session.selection = Some(swept),
                    Tool::Paint | Tool::Erase if swept.tracks.is_empty() => {}
                    Tool::Paint => {
                        grid.outline(painter, &swept.tracks, &swept.ticks, palette.slot(swept.tracks[0].slot))
                    }
                    Tool::Erase => grid.outline(painter, &swept.tracks, &swept.ticks, palette.danger),
                }
            }
            &mut Self::Move { from } => {
                let by = session.room_to_move((grid.axis.time_at(pointer.x) - from).round() as i64);
                if let Some(Selection { tracks, ticks }) = &session.selection {
                    let [start, end] =
                        [ticks.start, ticks.end].map(|tick| Tick(tick.0.saturating_add_signed(by)));
                    grid.outline(painter, tracks, &(start..end), palette.accent);
                }
            }
            Self::Curve { track, row, last, points } => {
                let Some(heights) = grid.heights(session, *track, *row) else { return };
                let tick = grid.axis.tick_at(pointer.x);
                let before = *last;
                points.retain(|&at, _| at == before || at < tick.min(before) || at > tick.max(before));
                points.insert(tick, heights.value_at(pointer.y));
                *last = tick;
                let line = points
                    .iter()
                    .map(|(&tick, &value)| pos2(grid.axis.middle(tick), heights.y(value as f32)));
                painter.line(line.collect(), Stroke::new(2.0, palette.text));
            }
        }
    }

    fn end(self, grid: &Grid<'_>, session: &mut Session, pointer: Pos2) {
        let order = match self {
            Self::Sweep { row, tick } => {
                let Selection { tracks, ticks } =
                    grid.swept(session.trace(), row, tick, pointer, session.tool);
                match (session.tool, tracks.first()) {
                    (Tool::Paint, Some(&track)) => {
                        Order::Edit(Edit::Paint { track, ticks, word: true.into() })
                    }
                    (Tool::Erase, Some(_)) => Order::Edit(Edit::Erase { tracks, ticks }),
                    _ => return,
                }
            }
            Self::Move { from } => Order::MoveSelection((grid.axis.time_at(pointer.x) - from).round() as i64),
            Self::Curve { track, points, .. } => {
                let Some((&first, &value)) = points.first_key_value() else { return };
                let mut numbers = vec![value];
                for ((&from, &low), (&to, &high)) in points.iter().zip(points.iter().skip(1)) {
                    numbers.extend(
                        (1..=to - from).map(|step| low + (high - low) * step as f64 / (to - from) as f64),
                    );
                }
                let field = &session.trace().header.input.fields()[track.lane(session.trace()).field];
                Order::Edit(Edit::Draw {
                    track,
                    first,
                    words: numbers.into_iter().map(|number| nearest_word(field, number)).collect(),
                })
            }
        };
        session.order(order);
    }
}
