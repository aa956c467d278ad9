//! A rollback history in a form that stays sound when ticks, presses or rollbacks are taken out.

use std::ops::Range;

use netinput_formats::input::Inputs;
use netinput_formats::trace::{History, Request, Trace};
use netinput_formats::{PlayerId, PlayerSet, Tick};

/// The runs of steps between loads. It keeps who was guessed and not what was guessed, which is
/// always their last known input.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Rounds(Vec<Round>);

#[derive(Clone, PartialEq)]
struct Round {
    first: Tick,
    /// For each step, whose input had not arrived.
    guessed: Vec<PlayerSet>,
}

impl Round {
    fn end(&self) -> Tick {
        self.first + self.guessed.len() as u64
    }
}

impl Rounds {
    pub fn of(history: &History, first: Tick) -> Self {
        let mut rounds = Vec::new();
        let mut round = Round { first, guessed: Vec::new() };
        for (position, request) in history.requests(first) {
            match request {
                Request::Step(guessed) => round.guessed.push(guessed),
                Request::Load(back) => {
                    let next = Round { first: position - u64::from(back), guessed: Vec::new() };
                    rounds.push(std::mem::replace(&mut round, next));
                }
                Request::Save | Request::Assume(..) => {}
            }
        }
        rounds.push(round);
        Self(rounds)
    }

    pub fn rollbacks(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The tick after the latest that any step runs.
    pub fn reach(&self) -> Tick {
        self.0.iter().map(Round::end).max().unwrap_or_default()
    }

    /// These rounds without some rollbacks, and without the steps that those undid.
    pub fn without_rollbacks(&self, dropped: Range<usize>) -> Self {
        let mut kept = Self::default();
        for (index, round) in self.0.iter().enumerate() {
            kept.push(round.clone(), index > 0 && dropped.contains(&(index - 1)));
        }
        kept
    }

    /// These rounds without the steps of some ticks, or the rollbacks that then go back no distance.
    pub fn without_ticks(&self, ticks: &Range<Tick>) -> Self {
        let mut kept = Self::default();
        for round in &self.0 {
            let steps = Tick::each(round.first..round.end()).zip(&round.guessed);
            let guessed =
                steps.filter(|(tick, _)| !ticks.contains(tick)).map(|(_, &guessed)| guessed).collect();
            let first = closed_up(round.first, ticks);
            kept.push(Round { first, guessed }, kept.0.last().is_some_and(|last| last.end() == first));
        }
        kept
    }

    fn push(&mut self, round: Round, joined: bool) {
        match self.0.last_mut().filter(|_| joined) {
            Some(last) => {
                last.guessed.truncate((round.first - last.first) as usize);
                last.first = last.first.min(round.first);
                last.guessed.extend(round.guessed);
            }
            None => self.0.push(round),
        }
    }

    /// The history of a peer that plays `trace` in these rounds, and keeps no wrong guess.
    pub fn history(&self, trace: &Trace) -> History {
        let Range { start, end } = trace.ticks();
        let everyone = trace.players();
        let news = news(trace);
        let mut undone_from = vec![end; self.0.len()];
        for index in (1..self.0.len()).rev() {
            undone_from[index - 1] = undone_from[index].min(self.0[index].first);
        }
        let mut assumed = Inputs::filled(&trace.header.input.defaults());
        let mut history = History::default();
        // For each tick of the match as it now stands, whose input there may be wrong.
        let mut unknown: Vec<PlayerSet> = Vec::new();
        for (round, undone_from) in self.0.iter().zip(undone_from) {
            let back = (start + unknown.len() as u64) - round.first;
            if back > 0 {
                history.push(Request::Load(back as u32));
                unknown.truncate((round.first - start) as usize);
            }
            for (tick, guessed) in Tick::each(round.first..end).zip(&round.guessed) {
                let lasts = tick < undone_from;
                let arrived = if lasts { news[(tick - start) as usize].0 } else { 0 };
                let guessed = PlayerSet(guessed.0 & everyone.0 & !arrived);
                for player in guessed.iter() {
                    let input = match unknown.iter().rposition(|unknown| !unknown.contains(player)) {
                        Some(known) => trace.sent(player.into(), start + known as u64),
                        None => trace.header.input.defaults(),
                    };
                    if assumed[player] != *input {
                        assumed[player].copy_from_slice(&input);
                        history.push(Request::Assume(player, input.into()));
                    }
                }
                history.push(Request::Save);
                history.push(Request::Step(guessed));
                unknown.push(if lasts { PlayerSet::EMPTY } else { guessed });
            }
        }
        for _ in Tick::each(start + unknown.len() as u64..end) {
            history.push(Request::Save);
            history.push(Request::Step(PlayerSet::EMPTY));
        }
        history
    }
}

/// For each tick, the players for whom repeating the last tick would be a wrong guess.
fn news(trace: &Trace) -> Vec<PlayerSet> {
    let body = &trace.body;
    let mut news = vec![PlayerSet::EMPTY; body.tick_count() as usize];
    let mut add = |tick: Tick, player: PlayerId| news[(tick - body.ticks.start) as usize].set(player, true);
    for (slot, _, column) in body.inputs.columns() {
        slot.player()
            .into_iter()
            .for_each(|player| column.iter().for_each(|change| add(change.tick, player)));
    }
    body.presence.iter().for_each(|change| add(change.tick, change.player));
    body.commands.iter().for_each(|command| add(command.tick, command.player));
    news
}

/// Where a tick ends up when the `gap` is taken out.
pub(super) fn closed_up(tick: Tick, gap: &Range<Tick>) -> Tick {
    tick - (tick.clamp(gap.start, gap.end) - gap.start)
}
