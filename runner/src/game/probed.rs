//! Asking a game what happens inside a tick.

use netinput_formats::game::Probe;
use netinput_recorder::probes;

/// A game that can give the probes of a tick.
pub trait Probed {
    /// Asks for the probes of the next step, and of any drawing before it.
    fn ask_for_probes(&mut self);

    /// Takes the probes that were asked for, once that step has run.
    fn take_probes(&mut self) -> Vec<Probe>;
}

/// A game's [`Probed`]: whether it has been asked, and what it has given.
#[derive(Debug, Default)]
pub struct ProbeRequest {
    is_open: bool,
    probes: Vec<Probe>,
}

impl ProbeRequest {
    /// Whether the next step's probes are wanted.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Adds probes that came before the step.
    pub fn add(&mut self, probes: Vec<Probe>) {
        self.probes.extend(probes);
    }

    /// Adds the step's own probes, which ends the request.
    pub fn close(&mut self, probes: Vec<Probe>) {
        self.add(probes);
        self.is_open = false;
    }

    /// Runs the drawing of a game whose probes are [`netinput_recorder::probe`] calls on this thread.
    pub fn during_drawing<T>(&mut self, draw: impl FnOnce() -> T) -> T {
        if !self.is_open {
            return draw();
        }
        let (result, probes) = probes::collect(draw);
        self.add(probes);
        result
    }

    /// Runs the step of such a game.
    #[inline]
    pub fn during_step<T>(&mut self, step: impl FnOnce() -> T) -> T {
        if !self.is_open {
            return step();
        }
        let (result, probes) = probes::collect(step);
        self.close(probes);
        result
    }
}

impl Probed for ProbeRequest {
    fn ask_for_probes(&mut self) {
        self.is_open = true;
        self.probes.clear();
    }

    fn take_probes(&mut self) -> Vec<Probe> {
        std::mem::take(&mut self.probes)
    }
}
