//! Running with and without a peer's rollbacks, and with and without its guesses.

use netinput_formats::input::Inputs;
use netinput_formats::trace::{History, Request, in_ticks};
use netinput_formats::{PlayerId, PlayerSet, Tick};

use super::trial::Trial;
use crate::desync::differing_fields::FieldsSeen;
use crate::desync::experiment_runner::{ExperimentRunner, lasting_steps};
use crate::desync::{Desync, Explanation, RunKind, SearchError};

impl Trial<'_> {
    /// The desync that the trace's history causes, if it comes no later than the failure.
    pub(super) fn rollback(&self, notes: &mut Vec<String>) -> Result<Option<Desync>, SearchError> {
        if self.runner.history.is_empty() {
            return Ok(None);
        }
        let replayed = self.runner.checksums(RunKind::Rollbacks, self.end)?;
        let Some(tick) = self.plain.compare(&replayed).first_bad.filter(|&tick| tick <= self.failure.tick)
        else {
            return Ok(None);
        };
        let reproduced = self.runner.recorded(self.end)?.compare(&replayed).first_bad.is_none();
        let mut explanation = Explanation::LoadIncomplete { reproduced };
        let (wrong, unguessed) = without_lasting_guesses(self.runner, tick);
        if unguessed != *self.runner.history {
            let righted = ExperimentRunner { history: &unguessed, ..self.runner }
                .checksums(RunKind::Rollbacks, tick + 1)?;
            if self.plain.compare(&righted).first_bad.is_none() {
                explanation = wrong.map_or(Explanation::ActsOnGuess, |(player, tick)| {
                    Explanation::GuessKept { player: self.runner.trace.header.player_ids.show(player), tick }
                });
            }
        }
        let mut desync = Desync::new(tick, explanation, [RunKind::Plain, RunKind::Rollbacks]);
        if self.read_fields(tick, &mut desync, notes)? == FieldsSeen::ChecksumsAlone {
            notes.push(
                "the states look equal, so what differs is in the checksum and not in the state.".into(),
            );
        }
        Ok(Some(desync))
    }
}

/// Of the guesses up to `until` that no rollback undid: the last wrong one, and the history
/// with the true inputs in place of them all.
fn without_lasting_guesses(runner: ExperimentRunner<'_>, until: Tick) -> (Option<(PlayerId, Tick)>, History) {
    let trace = runner.trace;
    let first = trace.ticks().start;
    let mut lasting = lasting_steps(runner.history, first).into_iter().peekable();
    let mut assumed = Inputs::filled(&trace.header.input.defaults());
    let mut step = 0;
    let mut kept = None;
    let mut righted = History::default();
    for (tick, mut request) in runner.history.requests(first) {
        match &mut request {
            Request::Assume(player, input) => assumed[*player].copy_from_slice(input),
            Request::Step(guessed) => {
                if lasting.next_if_eq(&step).is_some() && tick <= until {
                    let now = tick..tick + 1;
                    let presence = in_ticks(&trace.body.presence, &now, |p| p.tick).iter().map(|p| p.player);
                    let commands = in_ticks(&trace.body.commands, &now, |c| c.tick).iter().map(|c| c.player);
                    let unseen: PlayerSet = presence.chain(commands).collect();
                    let wrong =
                        |&p: &PlayerId| unseen.contains(p) || assumed[p] != *trace.sent(p.into(), tick);
                    kept = guessed.iter().find(wrong).map(|player| (player, tick)).or(kept);
                    *guessed = PlayerSet::EMPTY;
                }
                step += 1;
            }
            _ => {}
        }
        righted.push(request);
    }
    (kept, righted)
}
