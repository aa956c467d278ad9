//! A command's exit code.

use netinput_analysis::desync::Verdict;

/// How a command ended. In a batch the highest wins.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Exit {
    #[default]
    Ok = 0,
    Desync = 1,
    Error = 2,
}

impl From<&Verdict> for Exit {
    fn from(verdict: &Verdict) -> Self {
        [Self::Ok, Self::Desync, Self::Error][usize::from(verdict.exit_code())]
    }
}
