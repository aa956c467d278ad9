//! The desync search, on Rust games that run in this process and on declared ones.

mod by_chance;
mod causes;
mod declared;
mod differences;
mod hunts;
mod peers;
mod shrinking;
mod verdicts;

use std::ops::Range;

use netinput_analysis::desync::{Desync, Verdict};
use netinput_analysis::edit::{InputsFrom, rerecord};
use netinput_formats::input::Presence;
use netinput_formats::trace::{Change, Header, History, Request, Trace};
use netinput_formats::{PlayerSet, Tick, TickRate};
use netinput_runner::Playback;
use netinput_runner::game::GameSource;
use netinput_runner::game::rust::{RustGame, Saves, Turn};
use netinput_runner::game::rust::{Status, source};
use netinput_runner::progress::UNWATCHED;
use serde::{Deserialize, Serialize};

use crate::player;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Pad {
    a: bool,
    b: bool,
    c: bool,
    walk: bool,
}

const SOUND: u8 = 0;
/// A load leaves `coins` as it is.
const UNSAVED: u8 = 1;
/// A load sets `coins` to 0, which every run after a load then agrees on.
const RESET: u8 = 2;
/// A coin is worth 2, under another build id.
const CHANGED: u8 = 3;
/// The same, with no build id.
const CHANGED_UNNAMED: u8 = 4;
/// A coin counts only if its input is not marked as a guess.
const WARY: u8 = 5;
/// A load leaves `finishers` as it is, which only changes once a player has pressed a, b and c.
const COMBO: u8 = 6;

/// A player gets a coin on each tick on which they hold `a`.
#[derive(Clone, Default, Serialize)]
struct Coins<const FAULT: u8> {
    steps: u64,
    coins: u32,
    combo: [u8; 2],
    finishers: u32,
}

impl<const FAULT: u8> RustGame for Coins<FAULT> {
    const NAME: &str = "coins";
    const BUILD: &str = match FAULT {
        CHANGED => "2",
        CHANGED_UNNAMED => "",
        _ => "1",
    };
    type Input = Pad;
    type Setup = ();

    fn start((): ()) -> Self {
        Self::default()
    }

    fn step(&mut self, turn: &Turn<'_, Pad>) {
        for (player, pad) in turn.inputs(2).iter().enumerate() {
            self.steps += u64::from(pad.walk);
            if pad.a && !(FAULT == WARY && turn.status(player) == Status::Guessed) {
                self.coins += if matches!(FAULT, CHANGED | CHANGED_UNNAMED) { 2 } else { 1 };
            }
            let combo = &mut self.combo[player];
            *combo += u8::from([pad.a, pad.b, pad.c][usize::from(*combo)]);
            self.finishers += u32::from(*combo / 3);
            *combo %= 3;
        }
    }

    fn saves() -> Saves<Self> {
        Saves::with(Self::clone, |game, saved| {
            *game = match FAULT {
                UNSAVED => Self { coins: game.coins, ..saved.clone() },
                RESET => Self { coins: 0, ..saved.clone() },
                COMBO => Self { finishers: game.finishers, ..saved.clone() },
                _ => saved.clone(),
            }
        })
    }
}

fn coins<const FAULT: u8>() -> netinput_runner::game::SharedGame {
    source::<Coins<FAULT>>()
}

/// Two players' inputs, with no checksums: who holds which button, over which ticks, in order.
fn inputs(game: &dyn GameSource, ticks: u64, presses: &[(usize, &str, Range<u64>)]) -> Trace {
    let header = Header::for_game(game.identity(), game.open().unwrap().interface(), TickRate::default());
    let mut trace = Trace::new(header);
    trace.body.ticks.end = Tick(ticks);
    trace.body.presence = [0, 1].map(|n| Presence { tick: Tick(0), player: player(n), joined: true }).into();
    for (who, button, held) in presses {
        let field = trace.header.input.lane(button).unwrap().field;
        let changes = [(held.start, true), (held.end, false)].into_iter().filter(|change| change.0 < ticks);
        let column = trace.body.inputs.column_mut(player(*who).into(), field);
        column.extend(changes.map(|(tick, held)| Change { tick: Tick(tick), word: held.into() }));
    }
    trace
}

/// What a machine that never rolls back records.
fn recorded(game: &dyn GameSource, ticks: u64, presses: &[(usize, &str, Range<u64>)]) -> Trace {
    let trace = inputs(game, ticks, presses);
    rerecord(&trace, game, InputsFrom::Stored, UNWATCHED).unwrap()
}

/// What a peer that makes these requests records.
fn with_history(game: &dyn GameSource, mut trace: Trace, history: History) -> Trace {
    let mut playback = Playback::new(game.open().unwrap(), &trace).unwrap();
    trace.body.checksums = playback.history_checksums(&history, |_| true).unwrap();
    trace.body.history = history;
    trace
}

/// A history that goes back `back` ticks whenever it reaches a multiple of `every`.
fn rolling_back(ticks: u64, every: u64, back: u32) -> History {
    let play = [Request::Save, Request::Step(PlayerSet::EMPTY)];
    let mut history = History::default();
    for reached in 1..=ticks {
        let again = if reached % every == 0 { back as usize } else { 0 };
        let load = (again > 0).then_some(Request::Load(back));
        let requests = play.iter().cloned().chain(load).chain(play.iter().cloned().cycle().take(2 * again));
        requests.for_each(|request| history.push(request));
    }
    history
}

fn with_state(game: &dyn GameSource, mut trace: Trace, tick: u64) -> Trace {
    let mut playback = Playback::new(game.open().unwrap(), &trace).unwrap();
    playback.run_until(Tick(tick + 1)).unwrap();
    let value = playback.running().game().state().unwrap();
    trace.body.states.push(Tick(tick), value).unwrap();
    trace
}

#[track_caller]
fn desync(verdict: &Verdict) -> &Desync {
    verdict.desync().unwrap_or_else(|| panic!("{verdict}"))
}

/// A desync's tick, cause and fields, as `12 rollback [coins: expected 1, actual 2]`.
#[track_caller]
fn told(verdict: &Verdict) -> String {
    let desync = desync(verdict);
    let fields: Vec<_> = desync.fields.iter().map(ToString::to_string).collect();
    format!("{} {} [{}]", desync.tick, desync.cause(), fields.join("; "))
}
