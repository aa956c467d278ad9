//! Which ticks the Network tab shows, and playing a trace in it.

use std::ops::Range;
use std::time::Instant;

use netinput_formats::Tick;

use crate::model::Model;

/// The numbers of ticks that the strip can span.
pub const SPANS: [u64; 6] = [30, 90, 240, 600, 1800, 3600];

pub struct Transport {
    /// An index into [`SPANS`].
    pub zoom: usize,
    first_shown: Tick,
    /// While a trace plays: when it began to, and from which tick.
    pub playing: Option<(Instant, Tick)>,
}

impl Default for Transport {
    fn default() -> Self {
        Self { zoom: 2, first_shown: Tick(0), playing: None }
    }
}

impl Transport {
    /// The ticks to show: the latest, or a page that turns when the cursor leaves it.
    pub fn visible(&mut self, ticks: Range<Tick>, cursor: Option<Tick>) -> Range<Tick> {
        let span = SPANS[self.zoom];
        let first = match cursor {
            Some(cursor) if (self.first_shown..self.first_shown + span).contains(&cursor) => self.first_shown,
            Some(cursor) => cursor - span / 4,
            None => ticks.end,
        };
        self.first_shown = first.min(ticks.end - span).max(ticks.start);
        self.first_shown..self.first_shown + span
    }

    pub fn pause(&mut self) {
        self.playing = None;
    }

    pub fn update(&mut self, model: &mut Model) {
        let (Some((since, from)), Some(document)) = (self.playing, &mut model.document) else { return };
        let tick = from + document.trace().header.tick_rate.tick_at(since.elapsed().into()).0;
        document.seek(tick);
        self.playing = self.playing.filter(|_| document.cursor() == tick);
        model.ctx.request_repaint();
    }
}
