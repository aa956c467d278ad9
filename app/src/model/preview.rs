//! A picture of the match, for the time that the rest of a long trace takes to load.

use egui::Vec2;
use netinput_formats::Tick;
use netinput_formats::devices::DeviceFrame;
use netinput_formats::game::Shape;
use netinput_formats::trace::Trace;
use netinput_runner::Playback;
use netinput_runner::game::SharedGame;

use super::viewer;

/// One tick of a trace that is still being read.
#[derive(Debug)]
pub struct Preview {
    /// The tick that is drawn.
    pub tick: Tick,
    /// What the game drew of it, for a picture of [`Preview::SIZE`].
    pub picture: Vec<Shape>,
}

impl Preview {
    /// The size of the picture.
    pub const SIZE: Vec2 = Vec2::new(640.0, 360.0);

    /// Draws `wanted` if it has been read, or else the first tick. A game that fails gives no
    /// preview, and is reported once the trace is open.
    pub(super) fn of(so_far: &Trace, game: &SharedGame, wanted: Option<Tick>) -> Option<Self> {
        // A game in another process can be slow to start or hang, which must not hold up the reading.
        game.sandbox()?;
        let ticks = so_far.ticks();
        let tick = wanted.filter(|tick| ticks.contains(tick)).unwrap_or(ticks.start);
        let mut playback = Playback::new(game.open().ok()?, so_far).ok()?;
        playback.run_until(tick + 1).ok()?;
        let viewer = viewer(so_far.header.local_player, DeviceFrame::default(), Self::SIZE);
        let mut picture = Vec::new();
        playback.running().game().draw(&viewer, &mut picture).ok()?;
        (!picture.is_empty()).then_some(Self { tick, picture })
    }
}
