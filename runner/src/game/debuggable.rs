//! Stopping a game for the user's own debugger.

/// A game whose own code a debugger can step through.
pub trait Debuggable {
    /// The process that runs the game's code, which may be this one.
    fn process_id(&self) -> u32;

    /// Has the game stop just before its next step, if a debugger is attached to it by then. It is
    /// given all the time that it takes from now on.
    fn break_before_next_step(&mut self);
}

/// The [`Debuggable`] of a game that runs in this process.
#[derive(Debug, Default)]
pub struct Breakpoint {
    is_set: bool,
}

impl Breakpoint {
    /// Stops an attached debugger, if that was asked for. Call it just before the game's own step.
    #[inline]
    pub fn pass(&mut self) {
        if self.is_set {
            self.is_set = false;
            dbg_breakpoint::breakpoint_if_debugging();
        }
    }

    /// Whether a debugger is attached to this process.
    pub fn has_debugger() -> bool {
        matches!(dbg_breakpoint::is_debugger_present(), Some(dbg_breakpoint::DebuggerPresence::Detected))
    }
}

impl Debuggable for Breakpoint {
    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn break_before_next_step(&mut self) {
        self.is_set = true;
    }
}
