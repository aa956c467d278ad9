//! Building a frame of the window's Timeline, on ten hours of 16 players beside one minute.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, ensure};
use egui::{Event, Key, Modifiers, MouseWheelUnit, RawInput, Rect, TouchPhase, pos2, vec2};
use netinput::model::Document;
use netinput::workspaces::Timeline;
use netinput::{App, Launch};
use netinput_formats::Tick;
use netinput_formats::trace::Trace;

use crate::measure::{Row, Unit};
use crate::workload::{Scale, Workload};

const MINUTE: u64 = 3600;
const FRAMES: usize = 300;

/// The window with no screen, at 1920 by 1080.
struct Window {
    app: App,
    ctx: egui::Context,
    ticks: u64,
    frames: u32,
    _data: tempfile::TempDir,
}

pub fn rows(scale: Scale) -> anyhow::Result<Vec<Row>> {
    let mut long = Window::showing(Scale { ticks: 10 * scale.ticks, ..scale })?;
    let mut short = Window::showing(Scale { ticks: MINUTE, ..scale })?;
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

impl Window {
    /// Shows 16 players whose sticks turn on half the ticks, each with their lanes unfolded.
    fn showing(scale: Scale) -> anyhow::Result<Self> {
        let trace: Trace = Workload::new("sixteen", 16, 16, true, scale).trace();
        let (ctx, data) = (egui::Context::default(), tempfile::tempdir()?);
        let mut app = App::new(&ctx, Launch::new(data.path()), None)?;
        app.model.show_document(Document::new("sixteen.ron.zst".into(), Arc::new(trace), Err(String::new())));
        let mut window = Self { app, ctx, ticks: scale.ticks, frames: 0, _data: data };
        window.settle()?;
        window.press(Key::U);
        window.app.model.document.as_mut().context("the trace is open")?.seek(Tick(scale.ticks / 2));
        Ok(window)
    }

    fn zoom_to(&mut self, ticks: u64) -> anyhow::Result<()> {
        // The wheel glides on for a moment, and would call off the zoom.
        (0..60).for_each(|_| _ = self.frame(Vec::new()));
        self.press(Key::A);
        self.settle()?;
        // The roll takes the square of a pinch.
        let pinch = (self.ticks as f32 / ticks.min(self.ticks) as f32).sqrt();
        self.frame(vec![Event::PointerMoved(pos2(1000.0, 900.0))]);
        self.frame(vec![Event::Zoom(pinch)]);
        self.settle()?;
        let shown =
            self.app.workspace::<Timeline>().and_then(|timeline| timeline.ticks_in_view()).unwrap_or(0.0);
        ensure!(
            (shown / ticks.min(self.ticks) as f64 - 1.0).abs() < 0.01,
            "the view has {shown} ticks, not {ticks}"
        );
        Ok(())
    }

    fn pan(&mut self, points: f32) -> f64 {
        let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
        self.frame(vec![Event::MouseWheel {
            unit,
            delta: vec2(points, 0.0),
            phase,
            source: egui::MouseWheelSource::Trackpad,
            modifiers: Modifiers::NONE,
        }])
    }

    fn press(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true), event(false)]);
    }

    fn settle(&mut self) -> anyhow::Result<()> {
        (0..3).for_each(|_| _ = self.frame(Vec::new()));
        while !self.app.workspace::<Timeline>().context("the window has a Timeline")?.is_settled() {
            self.frame(Vec::new());
        }
        Ok(())
    }

    /// Builds a frame as far as its triangles, and returns the seconds that it took.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1920.0, 1080.0)));
        let input = RawInput {
            screen_rect,
            time: Some(f64::from(self.frames) / 60.0),
            events,
            ..RawInput::default()
        };
        let start = Instant::now();
        let mut output = self.ctx.run_ui(input, |ui| {
            self.app.update();
            self.app.draw(ui);
        });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64()
    }
}
