//! A simulation's findings, sorted out once so that no frame has to go through them.

use std::collections::BTreeMap;

use netinput_analysis::findings::{Finding, FindingKind, findings};
use netinput_analysis::netcode::Outcome;
use netinput_formats::trace::Trace;

pub struct FindingList {
    /// Every finding, in tick order.
    pub all: Vec<Finding>,
    pub headline: String,
    /// The places in `all` of each kind that it has.
    pub by_kind: BTreeMap<FindingKind, Vec<usize>>,
    /// The places of those that players would feel: all but late inputs and wrong guesses.
    pub felt: Vec<usize>,
}

impl FindingList {
    /// The findings of an outcome's confirmed match, or of one peer's trace of it.
    pub fn new(outcome: &Outcome, trace: &Trace) -> Self {
        let all = findings(trace);
        let mut by_kind: BTreeMap<FindingKind, Vec<usize>> = BTreeMap::new();
        all.iter().enumerate().for_each(|(place, it)| by_kind.entry(it.kind).or_default().push(place));
        let felt = (0..all.len()).filter(|&place| all[place].kind < FindingKind::WrongGuess).collect();
        Self { headline: outcome.headline(&all), all, by_kind, felt }
    }
}
