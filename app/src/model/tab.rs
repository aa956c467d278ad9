//! The top-level tabs, by name.

/// A top-level tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tab {
    /// Playing, and watching input go through the pipeline.
    Live,
    /// Scrubbing, inspecting and editing a trace.
    Timeline,
    /// Late inputs.
    Network,
    /// Where two runs part.
    Desync,
    /// Pairing and checking devices, and recording another program.
    Playtest,
}

impl Tab {
    /// What the tab says.
    pub fn title(self) -> &'static str {
        match self {
            Self::Live => "Live",
            Self::Timeline => "Timeline",
            Self::Network => "Network",
            Self::Desync => "Desync",
            Self::Playtest => "Playtest",
        }
    }
}
