//! Which ticks are final, for netcode that does not say.

use netinput_formats::Tick;

/// The ticks that a load may undo, unless the game says. GGPO's go back 8.
const DEFAULT_WINDOW: u64 = 32;

/// Takes a tick as final once it is further back than any load can go.
#[derive(Default)]
pub struct Finality {
    /// The most ticks that the game said a load can undo.
    window: u64,
    /// Whether the game has saved. One that has not cannot roll back.
    saves: bool,
    /// The end of the furthest tick that has run.
    furthest: Tick,
    /// The most that a load has gone back from there.
    deepest: u64,
    /// The end of the ticks that the game confirmed itself, if it does.
    confirmed: Option<Tick>,
    /// The end of the last tick about which peers compared their states.
    compared: Tick,
}

impl Finality {
    pub fn new(max_rollback: u32) -> Self {
        let window = if max_rollback == 0 { DEFAULT_WINDOW } else { max_rollback.into() };
        Self { window, ..Self::default() }
    }

    #[inline]
    pub fn advanced(&mut self, next_tick: Tick) {
        self.furthest = self.furthest.max(next_tick);
    }

    pub fn saved(&mut self) {
        self.saves = true;
    }

    pub fn loaded(&mut self, next_tick: Tick) {
        self.deepest = self.deepest.max(self.furthest - next_tick);
    }

    /// The game says that every tick before `end` is final.
    pub fn confirmed(&mut self, end: Tick) {
        self.confirmed = self.confirmed.max(Some(end));
    }

    pub fn compared(&mut self, tick: Tick) {
        self.compared = self.compared.max(tick + 1);
    }

    /// The last tick that can be written while the match goes on.
    ///
    /// A tick's history holds earlier runs of the ticks after it, and nothing says which of those
    /// had guesses but their final inputs. So it waits for those too.
    #[inline]
    pub fn writable(&self) -> Option<Tick> {
        (self.end() - self.deepest).previous()
    }

    /// The last tick that is kept when the match ends.
    pub fn last(&self) -> Option<Tick> {
        self.end().max(self.compared).previous()
    }

    /// The end of the final ticks.
    #[inline]
    fn end(&self) -> Tick {
        let open = if self.saves { self.window.max(self.deepest) } else { 0 };
        self.confirmed.unwrap_or(self.furthest - open)
    }
}
