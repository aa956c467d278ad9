//! One rollback of a peer: what it had guessed, and what putting that right did to its state.

use std::ops::{ControlFlow, Range};

use netinput_formats::input::{Inputs, Word};
use netinput_formats::state::{Comparison, Differences};
use netinput_formats::trace::{History, Request, Trace, in_ticks};
use netinput_formats::{PlayerId, Tick, Value, limits};
use netinput_runner::game::GameError;

use crate::seek::Seeker;

/// One load in a trace's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rollback {
    /// How many rollbacks came before it.
    pub index: usize,
    /// The tick that the peer would have run next.
    position: Tick,
    depth: u32,
}

/// Something that a peer had wrong about a player, on ticks that it then ran again.
#[derive(Clone, Debug, PartialEq)]
pub struct WrongGuess {
    /// The ticks.
    pub ticks: Range<Tick>,
    /// The player who was guessed.
    pub player: PlayerId,
    /// The field or the command, or `present` for a join or a leave.
    pub subject: String,
    /// What the peer ran the ticks with. It is null for a command, which is never guessed.
    pub guessed: Value,
    /// What the player really sent.
    pub real: Value,
}

impl Rollback {
    /// Each of a trace's rollbacks, in the order that they were made.
    pub fn all(trace: &Trace) -> impl Iterator<Item = Self> {
        let loads = trace.body.history.rollbacks(trace.body.ticks.start);
        loads.enumerate().map(|(index, (position, depth))| Self { index, position, depth })
    }

    /// The rollback whose last tick is nearest to a tick.
    pub fn nearest(trace: &Trace, tick: Tick) -> Option<Self> {
        Self::all(trace).min_by_key(|rollback| rollback.last_tick().0.abs_diff(tick.0))
    }

    /// The ticks that it undid.
    pub fn ticks(&self) -> Range<Tick> {
        self.position - u64::from(self.depth)..self.position
    }

    /// The last tick that ran before it.
    pub fn last_tick(&self) -> Tick {
        self.position - 1
    }

    /// What the peer had wrong on the ticks that it undid, by first tick. It needs no game.
    pub fn wrong_guesses(&self, trace: &Trace) -> Vec<WrongGuess> {
        let body = &trace.body;
        let schema = &trace.header.input;
        let steps = standing_steps(trace, self.ticks().start, |loads, _| loads > self.index);
        let mut assumed = Inputs::filled(&schema.defaults());
        let mut found: Vec<WrongGuess> = Vec::new();
        for (tick, request) in steps.requests(self.ticks().start).filter(|step| step.0 < body.ticks.end) {
            let guessed = match request {
                Request::Assume(player, input) => {
                    assumed[player].copy_from_slice(&input);
                    continue;
                }
                Request::Step(guessed) => guessed,
                Request::Save | Request::Load(_) => continue,
            };
            let ticks = tick..tick + 1;
            for player in guessed.iter() {
                let mut add = |subject: &str, guessed: Value, real: Value| {
                    let guess =
                        WrongGuess { ticks: ticks.clone(), player, subject: subject.into(), guessed, real };
                    add_to_runs(&mut found, guess);
                };
                let sent: Vec<Word> = trace.sent(player.into(), tick);
                for lane in schema.lanes().iter().filter(|lane| lane.get(&sent) != lane.get(&assumed[player]))
                {
                    add(&lane.name, lane.value(&assumed[player]), lane.value(&sent));
                }
                for change in
                    in_ticks(&body.presence, &ticks, |it| it.tick).iter().filter(|it| it.player == player)
                {
                    add("present", Value::Bool(!change.joined), Value::Bool(change.joined));
                }
                for command in
                    in_ticks(&body.commands, &ticks, |it| it.tick).iter().filter(|it| it.player == player)
                {
                    let name = if command.name.is_empty() { "command" } else { &command.name };
                    add(name, Value::Null, command.value.clone());
                }
            }
        }
        found
    }

    /// How the state after its last tick differs from before the rollback (expected) to once the
    /// ticks have run again (actual), with whatever was still being guessed then.
    ///
    /// # Errors
    ///
    /// If the game stops or cannot show its state, or the history ends before the ticks have run again.
    pub fn changes(&self, seeker: &mut Seeker) -> Result<Differences, GameError> {
        let trace = std::sync::Arc::clone(seeker.trace());
        let from = settled_before(&trace, self.position);
        let before = standing_steps(&trace, from, |loads, _| loads > self.index);
        let after = standing_steps(&trace, from, |loads, next| loads > self.index && next >= self.position);
        let mut state_after = |steps: &History| {
            let playback = seeker.branch(from)?;
            playback.run_history(steps, |_, _| Ok(ControlFlow::Continue(())))?;
            match playback.next_tick() == self.position {
                true => playback.running().game().state(),
                false => {
                    Err(GameError::Failed("the recording ends before these ticks have run again".into()))
                }
            }
        };
        let states = [state_after(&before)?, state_after(&after)?];
        Ok(Comparison::ignoring(seeker.source().ignored()).differences(&states[0], &states[1]))
    }
}

/// The most wrong guesses that are listed for one rollback.
const MOST_GUESSES: usize = 2000;

/// Adds a tick's wrong guess, as part of the same guess on the tick before if there is one.
fn add_to_runs(found: &mut Vec<WrongGuess>, guess: WrongGuess) {
    let is_full = found.len() == MOST_GUESSES;
    let goes_on = |run: &&mut WrongGuess| {
        run.ticks.end == guess.ticks.start
            && (run.player, &run.subject, &run.guessed, &run.real)
                == (guess.player, &guess.subject, &guess.guessed, &guess.real)
    };
    match found.iter_mut().rev().find(goes_on) {
        Some(run) => run.ticks.end = guess.ticks.end,
        None if is_full => {}
        None => found.push(guess),
    }
}

/// A tick before which every guess was right, for a peer that is about to run `position`.
pub(crate) fn settled_before(trace: &Trace, position: Tick) -> Tick {
    let deepest = trace.body.history.deepest().min(limits::ROLLBACK);
    trace.body.ticks.start.max(position - u64::from(deepest))
}

/// The steps from the tick `from` on that no rollback has undone, each with its guesses, at the
/// first moment of a peer's history that `is_reached`. That is asked before each load takes effect
/// and after each step, with the number of loads so far, and the next tick to run.
pub(crate) fn standing_steps(trace: &Trace, from: Tick, is_reached: impl Fn(usize, Tick) -> bool) -> History {
    let mut assumed = Inputs::filled(&trace.header.input.defaults());
    let mut standing: Vec<(Tick, Request)> = Vec::new();
    let mut loads = 0;
    for (position, request) in trace.body.history.requests(trace.body.ticks.start) {
        match request {
            Request::Assume(player, input) => assumed[player].copy_from_slice(&input),
            Request::Load(back) => {
                loads += 1;
                let target = position - u64::from(back);
                if is_reached(loads, target) {
                    break;
                }
                while standing.pop_if(|step| step.0 >= target).is_some() {}
            }
            Request::Step(guessed) if position >= from => {
                let guesses = guessed.iter().map(|player| Request::Assume(player, assumed[player].into()));
                standing.extend(guesses.chain([request]).map(|request| (position, request)));
                if is_reached(loads, position + 1) {
                    break;
                }
            }
            Request::Save | Request::Step(_) => {}
        }
    }
    standing.into_iter().map(|step| step.1).collect()
}
