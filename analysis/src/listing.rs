//! Every joined player's input on every tick, as CSV or JSON Lines.

use std::io::{self, Write};

use netinput_formats::input::{Inputs, Lane, Word};
use netinput_formats::state::Plain;
use netinput_formats::trace::{InputCursor, Trace};
use netinput_formats::{PerPlayer, PlayerName, Tick, Value};
use netinput_runner::game::{Game, GameError};
use netinput_runner::pipeline::{self, Stage};
use netinput_runner::playback::{InputMap, SanitizeAhead};

/// How a listing is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A header, then a row for each tick and player.
    #[default]
    Csv,
    /// A line for each tick and player, with the buttons that went down and up.
    Json,
}

/// A listing that could not be finished.
#[derive(Debug, thiserror::Error)]
pub enum ListingError {
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The game's `Sanitize` failed.
    #[error(transparent)]
    Game(#[from] GameError),
}

/// Lists a trace's inputs at one stage of the pipeline. Without the trace's game, pass
/// [`InputsOnly`](netinput_runner::game::InputsOnly), which has no `Sanitize`.
pub fn write_inputs(
    trace: &Trace,
    game: &mut dyn Game,
    stage: Stage,
    format: Format,
    out: impl Write,
) -> Result<(), ListingError> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    let Trace { header, body, .. } = trace;
    if let Some(declared) = game.declared() {
        declared.expect_ticks(body.tick_count());
    }
    game.start(header)?;
    let schema = game.interface().input.clone();
    let lanes = schema.lanes();
    if format == Format::Csv {
        let names = ["tick", "player"].into_iter().chain(lanes.iter().map(|lane| lane.name.as_str()));
        out.write_all(&csv_row(names.map(inert))?)?;
    }
    let mut input = schema.defaults();
    pipeline::run(game, &mut input, stage)?;
    let mut held = Inputs::filled(&input);
    for (slot, last) in header.start.resume.iter().flat_map(|resume| &resume.inputs) {
        held[*slot].copy_from_slice(&schema.from_value(last));
    }
    let mut cursor = InputCursor::new(&body.inputs, &header.input.defaults());
    let mut map = InputMap::new(&header.input, &schema);
    // Most rows repeat the one before, so each player's is spelt again only around a change.
    let mut rows: PerPlayer<Vec<u8>> = Default::default();
    let everyone = trace.players();
    let mut last_changed = everyone;
    let mut players = header.start.players();
    let mut presence = body.presence.iter().peekable();
    let mut sanitize_ahead = SanitizeAhead::new(&body.inputs, &header.input, game);
    for tick in Tick::each(trace.ticks()) {
        if stage == Stage::Sanitized {
            sanitize_ahead.reach(game, tick)?;
        }
        let moved = cursor.seek(&body.inputs, tick).players;
        let changed = if tick == body.ticks.start { everyone } else { moved };
        for player in (changed | std::mem::replace(&mut last_changed, changed)).iter() {
            input.copy_from_slice(map.convert(&cursor.inputs()[player]));
            pipeline::run(game, &mut input, stage)?;
            rows[player.index()] = match format {
                Format::Csv => csv_row(
                    [player_cell(&header.player_ids.name(player))]
                        .into_iter()
                        .chain(lanes.iter().map(|lane| cell(lane, &input))),
                )?,
                Format::Json => json_row(header.player_ids.show(player), lanes, &held[player], &input)?,
            };
            held[player].copy_from_slice(&input);
        }
        while let Some(change) = presence.next_if(|change| change.tick <= tick) {
            players.set(change.player, change.joined);
        }
        for player in players.iter() {
            write!(out, "{}{tick},", if format == Format::Json { "{\"tick\":" } else { "" })?;
            out.write_all(&rows[player.index()])?;
        }
    }
    Ok(out.flush()?)
}

/// A spreadsheet runs a cell that starts like a formula, unless a quote comes first.
fn inert(text: &str) -> String {
    let text = netinput_formats::text::printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into() }
}

/// A negative id is a number to a spreadsheet, and no formula.
pub(crate) fn player_cell(id: &str) -> String {
    if id.parse::<i64>().is_ok() { id.into() } else { inert(id) }
}

fn cell(lane: &Lane, input: &[Word]) -> String {
    match lane.value(input) {
        Value::Text(member) => inert(&member),
        scalar => scalar.to_string(),
    }
}

pub(crate) fn csv_row(cells: impl Iterator<Item = String>) -> io::Result<Vec<u8>> {
    let mut row = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    row.write_record(cells)?;
    row.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// A line of JSON, less its opening brace and its tick.
fn json_row(player: PlayerName, lanes: &[Lane], before: &[Word], input: &[Word]) -> io::Result<Vec<u8>> {
    #[derive(serde::Serialize)]
    struct Row<'a> {
        player: PlayerName,
        values: Plain,
        down: Vec<&'a str>,
        up: Vec<&'a str>,
    }
    let turned = |held: bool| {
        let buttons = lanes.iter().filter(|lane| lane.is_button());
        let turned = buttons.filter(|lane| lane.get(input).bool() == held && lane.get(before).bool() != held);
        turned.map(|lane| lane.name.as_str()).collect()
    };
    let values =
        Plain(Value::Map(lanes.iter().map(|lane| (lane.name.as_str().into(), lane.value(input))).collect()));
    let mut row = serde_json::to_vec(&Row { player, values, down: turned(true), up: turned(false) })?;
    row.remove(0);
    row.push(b'\n');
    Ok(row)
}
