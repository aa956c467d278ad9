//! The top-level tabs, by name.

/// A top-level tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tab {
    /// Playing, and watching input go through the pipeline.
    Live,
    /// Scrubbing, inspecting and editing a trace.
    Timeline,
    /// Simulating what latency and loss do to inputs.
    Network,
    /// Finding where two runs of a match begin to differ.
    Desync,
    /// Pairing and checking devices, and recording another program.
    Playtest,
}

impl Tab {
    /// The tab's label.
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
