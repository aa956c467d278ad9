//! Building a frame of the window's Timeline, on ten hours of 16 players beside one minute.

use std::sync::Arc;

use anyhow::{Context as _, ensure};
use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, pos2, vec2};
use netinput::model::Document;
use netinput::workspaces::Timeline;
use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use crate::measure::{Row, Unit};
use crate::window::Window;
use crate::workload::{Scale, Workload};

const MINUTE: u64 = 3600;
const FRAMES: usize = 300;

/// The Timeline of a trace of this many ticks.
struct Roll {
    window: Window,
    ticks: u64,
}

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut long = Roll::showing(Scale { ticks: 10 * scale.ticks, ..scale })?;
    let mut short = Roll::showing(Scale { ticks: MINUTE, ..scale })?;
    let mut rows = Vec::new();
    // A view that is longer than the minute is set beside the whole minute.
    for (view, ticks) in [
        ("all of it", u64::MAX),
        ("an hour", 60 * MINUTE),
        ("ten minutes", 10 * MINUTE),
        ("two minutes", 2 * MINUTE),
        // The zoom with the most buckets across the roll.
        ("78 seconds", 4680),
        ("a minute", MINUTE),
        ("ten seconds", 600),
        ("three ticks", 3),
    ] {
        let mut times = [Vec::new(), Vec::new()];
        long.zoom_to(ticks)?;
        short.zoom_to(ticks)?;
        for frame in 0..FRAMES {
            for (window, times) in [&mut long, &mut short].into_iter().zip(&mut times) {
                times.push(window.pan(if frame % 100 < 50 { -9.0 } else { 9.0 }));
            }
        }
        let [ours, theirs] =
            times.map(|mut times| *times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1);
        rows.push(Row {
            what: format!("Timeline frame of a long trace, showing {view}"),
            unit: Unit::Seconds,
            ours,
            beside: "A one-minute trace",
            theirs,
            target: Some(1.5),
        });
    }
    Ok(rows)
}

impl Roll {
    /// Shows 16 players whose sticks turn on half the ticks, each with their lanes unfolded.
    fn showing(scale: Scale) -> anyhow::Result<Self> {
        let trace: Trace = Workload::new("sixteen", 16, 16, true, scale).trace();
        let mut roll = Self { window: Window::open(|_| {})?, ticks: scale.ticks };
        let document = Document::new("sixteen.ron.zst".into(), Arc::new(trace), Err(String::new()));
        roll.window.app.model.show_document(document);
        roll.settle()?;
        roll.window.press(Key::U);
        roll.window.app.model.document.as_mut().context("the trace is open")?.seek(Tick(scale.ticks / 2));
        Ok(roll)
    }

    fn zoom_to(&mut self, ticks: u64) -> anyhow::Result<()> {
        // Scrolling goes on for a few frames after the wheel stops, and would cancel the zoom.
        (0..60).for_each(|_| _ = self.window.frame(Vec::new()));
        self.window.press(Key::A);
        self.settle()?;
        // The roll zooms by the square of a pinch gesture.
        let pinch = (self.ticks as f32 / ticks.min(self.ticks) as f32).sqrt();
        self.window.frame(vec![Event::PointerMoved(pos2(1000.0, 900.0))]);
        self.window.frame(vec![Event::Zoom(pinch)]);
        self.settle()?;
        let shown = self
            .window
            .app
            .workspace::<Timeline>()
            .and_then(|timeline| timeline.ticks_in_view())
            .unwrap_or(0.0);
        ensure!(
            (shown / ticks.min(self.ticks) as f64 - 1.0).abs() < 0.01,
            "the view has {shown} ticks, not {ticks}"
        );
        Ok(())
    }

    fn pan(&mut self, points: f32) -> f64 {
        let unit = MouseWheelUnit::Point;
        let phase = TouchPhase::Move;
        self.window.frame(vec![Event::MouseWheel {
            unit,
            delta: vec2(points, 0.0),
            phase,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: Modifiers::NONE,
        }])
    }

    fn settle(&mut self) -> anyhow::Result<()> {
        (0..3).for_each(|_| _ = self.window.frame(Vec::new()));
        while !self.window.app.workspace::<Timeline>().context("the window has a Timeline")?.is_settled() {
            self.window.frame(Vec::new());
        }
        Ok(())
    }
}
