//! Moving the cursor as time passes.

use std::ops::Range;
use std::time::Duration;

use netinput_formats::Tick;

use super::Heading;
use crate::model::Document;

/// The speeds to play at, as multiples of real time.
pub const SPEEDS: [f64; 9] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
/// A window that was hidden or held up does not leap ahead, in seconds.
const LONGEST_FRAME: f64 = 0.25;

pub struct Playhead {
    pub speed: f64,
    pub looping: bool,
    pub playing: bool,
    /// The time of the last frame, and the part of a tick that it left over.
    last: Option<(f64, f64)>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { speed: 1.0, looping: false, playing: false, last: None }
    }
}

impl Playhead {
    pub(super) fn pace(&mut self, heading: Heading) {
        let next = match heading {
            Heading::Forward => SPEEDS.into_iter().find(|&speed| speed > self.speed),
            Heading::Back => SPEEDS.into_iter().rfind(|&speed| speed < self.speed),
        };
        self.speed = next.unwrap_or(self.speed);
    }

    pub(super) fn advance(
        &mut self,
        document: &mut Document,
        selected: Option<&Range<Tick>>,
        ctx: &egui::Context,
    ) {
        let now = ctx.input(|input| input.time);
        let last = self.last.take();
        let all = document.trace().ticks();
        if document.playing {
            let per_second = self.speed * document.trace().header.tick_rate.per_second();
            let due = last.map_or(0.0, |(then, part)| part + (now - then).min(LONGEST_FRAME) * per_second);
            let ticks = selected.filter(|ticks| ticks.end - ticks.start > 1).unwrap_or(&all);
            let next = document.cursor() + due as u64;
            if self.looping && !ticks.contains(&next) {
                document.seek(ticks.start);
            } else {
                document.seek(next);
                document.playing = self.looping || next + 1 < all.end;
            }
            self.last = Some((now, due.fract()));
            ctx.request_repaint_after(Duration::from_secs_f64((1.0 - due.fract()) / per_second));
        }
        self.playing = document.playing;
    }
}
