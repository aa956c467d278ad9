//! Making a trace from a log.

use std::path::Path;

use super::line::{HeaderLine, TickLine};
use super::survey::Survey;
use super::{Layout, state_checksum};
use crate::input::{Command, Inputs, Presence, Schema, SchemaError};
use crate::text::{self, printable};
use crate::trace::{Header, Trace};
use crate::{PerPlayer, PlayerId, PlayerSet, Slot, Tick, Value, limits};

/// Why a log makes no trace. Every message is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It has no line at all.
    #[error("it is empty")]
    Empty,
    /// It has a header and nothing more.
    #[error("it has no whole line for a tick")]
    NoTicks,
    /// A line is wrong.
    #[error("line {line}: {}", printable(fault))]
    Line {
        /// Which, counting from 1.
        line: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// The inputs make no schema.
    #[error(transparent)]
    Schema(#[from] SchemaError),
}

/// Reads a log file. See [`parse`].
pub fn open(path: &Path) -> Result<Trace, LogError> {
    from_lines(text::lines(path, limits::LOG_BYTES)?)
}

/// Makes a trace from the text of a log. If its last line is cut short, the trace is incomplete.
pub fn parse(log: &str) -> Result<Trace, LogError> {
    from_lines(log.lines().map(|line| Ok(line.into())))
}

fn from_lines(lines: impl Iterator<Item = std::io::Result<String>>) -> Result<Trace, LogError> {
    // After a power cut, a file can end in zeros.
    let lines = lines.map(|text| {
        text.map(|mut text| {
            text.truncate(text.trim_end_matches('\0').len());
            text
        })
    });
    let is_blank = |text: &String| text.trim().is_empty();
    let mut lines = (1..).zip(lines).filter(|(_, text)| !text.as_ref().is_ok_and(is_blank)).peekable();
    let (line, text) = lines.next().ok_or(LogError::Empty)?;
    let text = &text?;
    let header = serde_json::from_str(text)
        .map_err(|error| json_fault(text, &error))
        .and_then(header)
        .map_err(|fault| LogError::Line {
            line,
            fault: format!("{fault} (the first line is the header, with `game` and `tick_rate`)"),
        })?;
    let mut import = Import::new(header);
    while let Some((line, text)) = lines.next() {
        let text = &text?;
        match serde_json::from_str(text) {
            Err(error) if lines.peek().is_none() && is_cut_short(text, &error) => {
                import.trace.complete = false
            }
            tick => {
                let added = tick.map_err(|error| json_fault(text, &error)).and_then(|tick| import.add(tick));
                added.map_err(|fault| LogError::Line { line, fault })?;
            }
        }
    }
    import.finish()
}

fn is_cut_short(line: &str, error: &serde_json::Error) -> bool {
    // Half a number is reported as a bad number.
    error.is_eof()
        || error.is_syntax() && error.column() >= line.len() && line.ends_with(['-', '+', '.', 'e', 'E'])
}

fn json_fault(line: &str, error: &serde_json::Error) -> String {
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let not_finite = ["NaN", "Inf", "inf"].iter().any(|word| rest.starts_with(word));
    let hint = if not_finite {
        r#": JSON has no such number, so write "NaN", "inf" or "-inf" in quotes"#
    } else {
        ""
    };
    error.to_string().replace(" at line 1 column ", ", at column ") + hint
}

fn header(line: HeaderLine) -> Result<Header, String> {
    let mut header = Header::new(line.game, line.tick_rate, Schema::default());
    header.game.build = match line.build.map(|build| build.0) {
        Some(Value::Text(build)) => build,
        build => build.map_or_else(String::new, |number| number.to_string()),
    };
    // The machine that imports a log need not be the one that played.
    [header.os, header.arch] = [line.os, line.arch].map(Option::unwrap_or_default);
    header.local_player = line.local_player.map(|player| player.0);
    header.start.setup = shallow(line.setup.0)?;
    Ok(header)
}

fn shallow(value: Value) -> Result<Value, String> {
    match value.depth() > limits::NESTING {
        true => Err(format!("a value nests deeper than the limit of {}", limits::NESTING)),
        false => Ok(value),
    }
}

struct Import {
    trace: Trace,
    survey: Survey,
    /// Each input that differs from its slot's last. Their types are only known at the end.
    inputs: Vec<(Tick, Slot, Value)>,
    /// Where in `inputs` each slot's last is.
    last: [Option<usize>; Slot::COUNT],
    /// The tick of each player's first input or command.
    first_seen: PerPlayer<Option<Tick>>,
    /// Who the log has said is in the match, and who it has said anything of.
    joined: PlayerSet,
    named: PlayerSet,
    /// Those whose first mention is a join. The others join when they are first seen.
    join_themselves: PlayerSet,
}

impl Import {
    fn new(header: Header) -> Self {
        Self {
            trace: Trace::new(header),
            survey: Survey::default(),
            inputs: Vec::new(),
            last: [None; Slot::COUNT],
            first_seen: Default::default(),
            joined: PlayerSet::EMPTY,
            named: PlayerSet::EMPTY,
            join_themselves: PlayerSet::EMPTY,
        }
    }

    fn add(&mut self, line: TickLine) -> Result<(), String> {
        let tick = line.tick.0;
        self.count(tick)?;
        let [joins, leaves] = [line.join, line.leave]
            .map(|players| players.into_iter().flatten().map(|player| player.0).collect::<Vec<_>>());
        self.add_presence(tick, &joins, &leaves);
        for (slot, input) in line.inputs.unwrap_or_default().0 {
            if self.last[slot.index()].is_none_or(|last| self.inputs[last].2 != input.0) {
                let input = shallow(input.0)?;
                self.survey.add(&input).map_err(|unfit| unfit.to_string())?;
                self.last[slot.index()] = Some(self.inputs.len());
                self.inputs.push((tick, slot, input));
            }
            if let Some(player) = slot.player() {
                self.first_seen[player.index()].get_or_insert(tick);
            }
        }
        let body = &mut self.trace.body;
        for command in line.commands.unwrap_or_default() {
            let (player, value) = (command.player.0, shallow(command.value.0)?);
            self.first_seen[player.index()].get_or_insert(tick);
            body.commands.push(Command { tick, player, name: String::new(), value });
        }
        if let Some(checksum) = line.checksum {
            body.checksums.push(tick, checksum.0);
        }
        if let Some(state) = line.state {
            body.states.push(tick, shallow(state.0)?).map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    fn count(&mut self, tick: Tick) -> Result<(), String> {
        let Trace { header, body, .. } = &mut self.trace;
        if body.ticks.is_empty() {
            if tick.0 > limits::FIRST_TICK {
                return Err(format!("the first tick is above the limit of {}", limits::FIRST_TICK));
            }
            (header.start.first_tick, body.ticks) = (tick, tick..tick);
        }
        if tick != body.ticks.end {
            let due = body.ticks.end;
            return Err(format!(
                "tick {tick} comes where tick {due} should: log each confirmed tick once, in order"
            ));
        }
        body.ticks.end += 1;
        Ok(())
    }

    fn add_presence(&mut self, tick: Tick, joins: &[PlayerId], leaves: &[PlayerId]) {
        // One who does both on a tick is reconnecting if they were in the match.
        let was_in = |player: PlayerId| {
            self.joined.contains(player)
                || !self.named.contains(player) && self.first_seen[player.index()].is_some()
        };
        let (early, late): (Vec<PlayerId>, _) =
            leaves.iter().partition(|&&player| joins.contains(&player) && was_in(player));
        for (players, joined) in [(&*early, false), (joins, true), (&*late, false)] {
            for &player in players {
                if !self.named.contains(player) {
                    self.join_themselves.set(player, joined);
                }
                self.named.set(player, true);
                self.joined.set(player, joined);
                self.trace.body.presence.push(Presence { tick, player, joined });
            }
        }
    }

    fn finish(self) -> Result<Trace, LogError> {
        let Self { mut trace, survey, inputs, first_seen, join_themselves, .. } = self;
        let Trace { header, body, .. } = &mut trace;
        if body.ticks.is_empty() {
            return Err(LogError::NoTicks);
        }
        let layout = Layout::new(survey.schema()?)?;
        header.input = layout.schema().clone();
        let mut held = Inputs::filled(&header.input.defaults());
        for (tick, slot, input) in inputs {
            let input = layout.flatten(&input)?;
            body.inputs.push(tick, slot, &held[slot], &input);
            held[slot].copy_from_slice(&input);
        }
        let unsaid = PlayerId::all().filter(|&player| !join_themselves.contains(player));
        let joins = unsaid.filter_map(|player| {
            let left = body.presence.iter().find(|change| change.player == player).map(|change| change.tick);
            let tick = first_seen[player.index()].filter(|&seen| left.is_none_or(|left| seen <= left))?;
            Some(Presence { tick, player, joined: true })
        });
        body.presence.splice(..0, joins.collect::<Vec<_>>());
        body.presence.sort_by_key(|change| change.tick);
        if body.checksums.is_empty() && !body.states.is_empty() {
            header.game.hashed_states = true;
            body.checksums = body
                .states
                .iter()
                .flatten()
                .map(|state| (state.tick, state_checksum(&state.value)))
                .collect();
        }
        Ok(trace)
    }
}
