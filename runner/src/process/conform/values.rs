//! Checks that an echo game hands back exactly what it is given.

use netinput_formats::Value;
use netinput_formats::text::{abridged, printable};

use super::echo::{EchoMatch, held_inputs, input, object};
use super::outcome::{Checked, Shortfall};
use super::subject::{NO_PROBES, Subject, step_with_probes};
use crate::process::hello::Ability;
use crate::process::link::Link;

const ASK_FOR_TAGS: &str = "If its JSON parser rounds, say \"numbers\":\"tagged\" in the hello. Its writer must keep every digit too.";

/// An echo game that works, and its state after one ordinary tick, which tells what it shows.
struct EchoGame<'a> {
    subject: &'a Subject<'a>,
    first_state: Value,
}

type Check = fn(&EchoGame<'_>) -> Checked;

/// Each is a name, the check, and what usually makes it fail.
const CHECKS: [(&str, Check, &str); 9] = [
    ("integers", integers, ASK_FOR_TAGS),
    ("floats", floats, ASK_FOR_TAGS),
    ("NaN and infinity", non_finite, "Write them bare, as NaN, Infinity and -Infinity."),
    ("strings and nesting", strings, "Lines are UTF-8, and a string needs JSON's escapes."),
    ("a long reply", long_reply, "Decode a line only once it is whole, and write until all of it has gone."),
    (
        "held inputs",
        held,
        "A player who is left out of a step's `inputs` repeats their last, with any `changes`.",
    ),
    ("players' ids", ids, "Give the game each id as `players` has it. The keys of `inputs` are their text."),
    ("the local player", local_player, "Give the game the `local_player` of `start`."),
    ("probes", probes, "Reply with the probes of that step alone, in order, each with its caller's place."),
];

pub(super) fn check(subject: &Subject<'_>, tell: &mut dyn FnMut(&str, &Checked)) {
    let echoed = match subject.hello.can(Ability::State) {
        true => echo(subject, &EchoMatch::default()),
        false => Err(Shortfall::failed("an echo game needs `state` in its hello's `can`")),
    };
    tell("one tick", &echoed.clone().map(drop));
    let Ok(first_state) = echoed else {
        return tell("exact values", &Err(Shortfall::skipped("they need an echo game that works")));
    };
    let game = EchoGame { subject, first_state };
    for (name, check, advice) in CHECKS {
        tell(name, &check(&game).map_err(|shortfall| shortfall.advising(advice)));
    }
}

/// Bits that are spread evenly, and the same on every run.
fn scattered(count: u64) -> impl Iterator<Item = u64> {
    (1..=count).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn integers(game: &EchoGame<'_>) -> Checked {
    let edges = [0, 1, -1, 1 << 31, 1 << 32, 1 << 53, (1 << 53) + 1, -(1 << 53) - 1, i64::MAX, i64::MIN];
    let all: Vec<_> = edges.into_iter().chain(scattered(50).map(u64::cast_signed)).collect();
    let inputs = all.iter().map(|&whole| [input(whole, 0.5, true), input(!whole, 0.5, false)]).collect();
    echo_everywhere(game, all.into_iter().map(Value::Int).collect(), Some(inputs))
}

fn floats(game: &EchoGame<'_>) -> Checked {
    let edges = [0.1, 0.1 + 0.2, 1.0, 0.0, -0.0, 1e21, 1e-7, 5e-324, f64::MIN_POSITIVE, f64::MAX, f64::MIN];
    let everyday = scattered(200).map(|bits| bits as f64 / 1e16);
    let any = scattered(200).map(f64::from_bits).filter(|real| real.is_finite());
    let all: Vec<_> = edges.into_iter().chain(everyday).chain(any).collect();
    echo_everywhere(game, all.iter().copied().map(Value::F64).collect(), Some(real_inputs(&all)))
}

fn non_finite(game: &EchoGame<'_>) -> Checked {
    let hello = &game.subject.hello;
    if !hello.is_tagged() && !hello.is_native() && !Link::takes_nan(game.subject.launch) {
        return Err(Shortfall::skipped(
            "it is not tagged and cannot read a bare NaN, so no log may give it one",
        ));
    }
    let all = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    // A declared input is repaired before it is sent.
    let is_declared = matches!(hello.interface(), Ok(Some(_)));
    echo_everywhere(game, all.map(Value::F64).into(), (!is_declared).then(|| real_inputs(&all)))
}

fn real_inputs(reals: &[f64]) -> Vec<[Value; 2]> {
    reals.iter().map(|&real| [input(0, real, true), input(0, -real, false)]).collect()
}

fn strings(game: &EchoGame<'_>) -> Checked {
    let texts =
        ["", "\"\\/", "\n\r\t\u{1}\u{1f}\u{7f}", "é€\u{2028}", "🎮", "#", "#i7", "#s#f", "NaN", "7", " a "];
    let mut all: Vec<_> = texts.map(|text| Value::Text(text.into())).into();
    all.push(Value::Map(texts.into_iter().zip(0..).map(|(key, at)| (key.into(), Value::Int(at))).collect()));
    all.push(object([("list", Value::List(Vec::new())), ("object", object([])), ("nothing", Value::Null)]));
    all.push(Value::List(vec![Value::List(vec![Value::Bool(true), Value::Null]), Value::Bool(false)]));
    echo_everywhere(game, all, None)
}

/// Its characters have three bytes, so some of them lie across the ends of the game's reads.
fn long_reply(game: &EchoGame<'_>) -> Checked {
    echo_everywhere(game, vec![Value::Text("€".repeat((1 << 20) / 3))], None)
}

fn held(game: &EchoGame<'_>) -> Checked {
    echo(game.subject, &EchoMatch { inputs: held_inputs(), ..EchoMatch::default() }).map(drop)
}

fn ids(game: &EchoGame<'_>) -> Checked {
    let numbers = [1_804_289_383, 76_561_198_000_000_001].map(Value::Int);
    let names = ["zoë", "#ann"].map(|name| Value::Text(name.into()));
    for players in [EchoMatch::default().players, numbers, names] {
        let sent = Value::List(players.to_vec());
        let state = echo(game.subject, &EchoMatch { players, ..EchoMatch::default() })?;
        compare("players", &sent, offered(&state, "players")?)?;
    }
    Ok(())
}

fn local_player(game: &EchoGame<'_>) -> Checked {
    for slot in [0, 1] {
        let played = EchoMatch { local_player: Some(slot), ..EchoMatch::default() };
        compare(
            "local_player",
            &played.players[slot],
            offered(&echo(game.subject, &played)?, "local_player")?,
        )?;
    }
    Ok(())
}

/// The first tick's probes are not asked for, and must not turn up in the second's.
fn probes(game: &EchoGame<'_>) -> Checked {
    game.subject.needs(Ability::Probes, NO_PROBES)?;
    let reals = [0.5, 0.1 + 0.2, -0.0];
    let trace = EchoMatch { inputs: real_inputs(&reals), ..EchoMatch::default() }.trace();
    let mut playback = game.subject.play(&trace)?;
    playback.step()?;
    for (ticks, real) in (1..).zip(reals).skip(1) {
        let probes = step_with_probes(&mut playback)?;
        let named = |name: &str, value: Value| object([("name", name.into()), ("value", value)]);
        let expected = vec![named("ticks", Value::Int(ticks)), named("real", real.into())];
        let given = probes.iter().map(|probe| named(&probe.site.name, probe.value.clone())).collect();
        compare("probes", &Value::List(expected), &Value::List(given))?;
        if let Some(probe) = probes.iter().find(|probe| probe.site.file.is_empty() || probe.site.line == 0) {
            return Err(Shortfall::failed(format_args!(
                "the probe {} lacks a `file` or a `line`",
                probe.site
            )));
        } else if probes[0].site.place() == probes[1].site.place() {
            return Err(Shortfall::failed(format_args!(
                "{} has the place of the other probe",
                probes[1].site
            )));
        }
    }
    Ok(())
}

fn offered<'a>(state: &'a Value, key: &str) -> Result<&'a Value, Shortfall> {
    state.get(key).ok_or_else(|| Shortfall::skipped(format_args!("its state has no `{key}`")))
}

/// Sends values as the set-up and as commands, if the game shows those, and sends any `inputs`.
fn echo_everywhere(game: &EchoGame<'_>, values: Vec<Value>, inputs: Option<Vec<[Value; 2]>>) -> Checked {
    let places: Vec<_> =
        ["setup", "commands"].into_iter().filter(|key| game.first_state.get(key).is_some()).collect();
    if places.is_empty() && inputs.is_none() {
        return Err(Shortfall::skipped("its state has neither `setup` nor `commands`"));
    }
    let mut played = EchoMatch::default();
    played.inputs = inputs.unwrap_or(played.inputs);
    let sent = Value::List(values.clone());
    if places.contains(&"setup") {
        played.setup = sent.clone();
    }
    if places.contains(&"commands") {
        played.commands = values;
    }
    let state = echo(game.subject, &played)?;
    places.into_iter().try_for_each(|key| compare(key, &sent, state.get(key).unwrap_or(&Value::Null)))
}

/// Plays a match, checks `ticks` and `inputs` after each tick, and gives the state after the first.
fn echo(subject: &Subject<'_>, played: &EchoMatch) -> Result<Value, Shortfall> {
    let trace = played.trace();
    let mut playback = subject.play(&trace)?;
    let mut first = None;
    for (ticks, inputs) in (1..).zip(&played.inputs) {
        playback.step()?;
        let state = playback.running().game().state()?;
        let expected = [("ticks", Value::Int(ticks)), ("inputs", Value::List(inputs.to_vec()))];
        for (key, sent) in expected {
            let back =
                state.get(key).ok_or_else(|| Shortfall::failed(format_args!("its state has no `{key}`")));
            compare(key, &sent, back?)?;
        }
        first.get_or_insert(state);
    }
    Ok(first.unwrap_or_default())
}

/// Fails at the first part of `sent` that did not come `back`. The order of an object's keys is free.
fn compare(path: &str, sent: &Value, back: &Value) -> Checked {
    let is_same = match (sent, back) {
        (Value::List(sent), Value::List(back)) if sent.len() == back.len() => {
            let mut pairs = sent.iter().zip(back).enumerate();
            return pairs.try_for_each(|(at, (sent, back))| compare(&format!("{path}[{at}]"), sent, back));
        }
        (Value::Map(entries), _)
            if back.is_map()
                && entries.len() == back.entries().len()
                && entries.iter().all(|(key, _)| back.get(key).is_some()) =>
        {
            let mut pairs = entries.iter().filter_map(|(key, sent)| Some((key, sent, back.get(key)?)));
            return pairs.try_for_each(|(key, sent, back)| compare(&format!("{path}.{key}"), sent, back));
        }
        // A language with one kind of number writes a whole float as an integer.
        (Value::F64(real), Value::Int(_) | Value::UInt(_) | Value::BigInt(_)) => {
            back.as_f64().map(f64::to_bits) == Some(real.to_bits())
        }
        _ => sent == back,
    };
    if is_same {
        return Ok(());
    }
    let [sent, back] = [sent, back].map(|value| abridged(&value.to_string(), 72).into_owned());
    Err(Shortfall::failed(printable(&format!("{path} should be {sent}, and came back as {back}"))))
}
