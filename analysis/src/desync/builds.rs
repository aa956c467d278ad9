//! Two builds of one game, and which of them is the older version.

use netinput_formats::trace::Trace;
use netinput_runner::game::GameSource;

/// One of the two builds that are run in step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Build {
    /// The game that any replay would choose.
    First,
    /// The one that `--against` starts.
    Second,
}

impl Build {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// What to call it in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            Self::First => "the first build",
            Self::Second => "the second build",
        }
    }

    pub(super) fn index(self) -> usize {
        self as usize
    }

    pub(super) fn other(self) -> Self {
        Self::BOTH[1 - self.index()]
    }
}

/// Two builds of one game. The first says which parts of the state are ignored.
#[derive(Clone, Copy)]
pub struct Builds<'a> {
    /// The game that any replay would choose.
    pub first: &'a dyn GameSource,
    /// The build to compare it with.
    pub second: &'a dyn GameSource,
}

impl<'a> Builds<'a> {
    /// One of the two.
    pub fn get(self, build: Build) -> &'a dyn GameSource {
        [self.first, self.second][build.index()]
    }

    /// The older version, unless both have one build id: the first if it recorded the trace's
    /// checksums, and otherwise the second.
    pub(super) fn older(self, trace: &Trace) -> Option<Build> {
        let [first, second] = Build::BOTH.map(|build| &self.get(build).identity().build);
        let first_recorded = *first == trace.header.game.build && !trace.body.checksums.is_empty();
        (first != second).then_some(if first_recorded { Build::First } else { Build::Second })
    }
}
