//! The ways in which one machine's process can be started as another's would be.

use std::fmt;

/// One change to what a game's process finds around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Environment {
    /// No change: a new process, even of a game whose processes are reused.
    Unchanged,
    /// Another locale, by its POSIX name.
    Language(&'static str),
    /// Another time zone, by its IANA name.
    TimeZone(&'static str),
    /// An empty working directory.
    EmptyFolder,
    /// A single core.
    OneCore,
}

impl Environment {
    /// The changes worth trying. There are two of a kind, so that one differs from any machine's own.
    ///
    /// Turkish has a decimal comma and its own upper case of `i`. The two zones are a day apart,
    /// and one of them is not a whole number of hours from UTC.
    pub const OTHERS: [Self; 6] = [
        Self::Language("tr_TR.UTF-8"),
        Self::Language("en_US.UTF-8"),
        Self::TimeZone("Pacific/Chatham"),
        Self::TimeZone("Pacific/Pago_Pago"),
        Self::EmptyFolder,
        Self::OneCore,
    ];
}

/// The end of a sentence about a run, with what it takes to make that run by hand.
impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unchanged => f.write_str("in a new process"),
            Self::Language(locale) => write!(f, "in another language (LC_ALL={locale})"),
            Self::TimeZone(zone) => write!(f, "in another time zone (TZ={zone})"),
            Self::EmptyFolder => f.write_str("in an empty folder"),
            Self::OneCore => f.write_str("on one core"),
        }
    }
}
