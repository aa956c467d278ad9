//! The whole window with no screen, at 1920 by 1080.

use std::time::Instant;

use egui::{Event, Key, Modifiers, RawInput, Rect, pos2, vec2};
use netinput::{App, Launch};

pub struct Window {
    pub app: App,
    ctx: egui::Context,
    frames: u32,
    _data: tempfile::TempDir,
}

impl Window {
    pub fn open(configure: impl FnOnce(&mut Launch)) -> anyhow::Result<Self> {
        let ctx = egui::Context::default();
        let data = tempfile::tempdir()?;
        let mut launch = Launch::new(data.path());
        configure(&mut launch);
        Ok(Self { app: App::new(&ctx, launch, None)?, ctx, frames: 0, _data: data })
    }

    pub fn press(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true), event(false)]);
    }

    /// Builds a frame as far as its triangles, and returns the seconds that it took.
    pub fn frame(&mut self, events: Vec<Event>) -> f64 {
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
