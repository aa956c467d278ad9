//! The document as format 1 spells it, and what that means today.
//!
//! Format 1 is released, so nothing here may change. It stores each state whole, inside a chunk.

use serde::Deserialize;

use super::format_2;
use crate::devices::ControlSet;
use crate::game::SourceFile;
use crate::input::{Command, CommandSchema, Presence, Schema};
use crate::state::StateRules;
use crate::trace::body::{Arrival, Marker, Setting, Span};
use crate::trace::file::chunk::{self, Column, Events};
use crate::trace::file::list::List;
use crate::trace::header::{self, Capture, GameIdentity, Start};
use crate::trace::history::Entry;
use crate::trace::incident::Incident;
use crate::{PlayerId, Tick, TickRate, Value};

/// The document, less its chunks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    format: u32,
    header: Header,
    chunks: Vec<()>,
    #[serde(default)]
    ticks: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    game: Game,
    os: String,
    arch: String,
    tick_rate: TickRate,
    #[serde(default)]
    local_player: Option<PlayerId>,
    #[serde(default)]
    host: Option<PlayerId>,
    input: Schema,
    #[serde(default)]
    commands: Vec<CommandSchema>,
    #[serde(default)]
    controls: ControlSet,
    #[serde(default)]
    capture: Capture,
    #[serde(default)]
    start: Start,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "GameIdentity")]
struct Game {
    name: String,
    build: String,
    path: Option<String>,
    source: Vec<SourceFile>,
    hashed_states: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Chunk {
    first: Tick,
    ticks: u64,
    presence: Vec<Presence>,
    inputs: Vec<Column>,
    commands: Vec<Command>,
    events: Vec<Events>,
    sampled: Vec<Span>,
    edited: Vec<Span>,
    settings: Vec<Setting>,
    history: Vec<Entry>,
    arrivals: Vec<Arrival>,
    incidents: Vec<Incident>,
    markers: Vec<Marker>,
    digests: Vec<(Tick, String)>,
    windows: Vec<Option<u64>>,
    states: Vec<StoredState>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredState {
    pub tick: Tick,
    pub value: Value,
}

impl Outline {
    /// Format 1 does not say whether a file was finished, so one that lost its end was cut short.
    pub fn upgrade(self) -> format_2::Outline {
        let Header {
            game,
            os,
            arch,
            tick_rate,
            local_player,
            host,
            input,
            commands,
            controls,
            capture,
            start,
        } = self.header;
        let Game { name, build, path, source, hashed_states } = game;
        let language = u32::from(!source.is_empty());
        let game = GameIdentity {
            name,
            build,
            path,
            source,
            language,
            hashed_states,
            state_rules: StateRules::Format1,
            quoted_ids: false,
        };
        let rest = header::Header::new("", tick_rate, input);
        let header =
            header::Header { game, os, arch, local_player, host, commands, controls, capture, start, ..rest };
        format_2::Outline {
            _format: self.format,
            finished: false,
            header,
            _chunks: self.chunks,
            ticks: self.ticks,
        }
    }
}

impl Chunk {
    pub fn upgrade(self) -> (chunk::Chunk, Vec<StoredState>) {
        let chunk = chunk::Chunk {
            first: self.first,
            ticks: self.ticks,
            presence: self.presence,
            inputs: self.inputs,
            commands: self.commands,
            events: self.events,
            focus: Vec::new(),
            sampled: self.sampled,
            edited: self.edited,
            settings: self.settings,
            history: List(self.history),
            arrivals: List(self.arrivals),
            incidents: self.incidents,
            markers: self.markers,
            probes: Vec::new(),
            digests: self.digests,
            windows: self.windows,
        };
        (chunk, self.states)
    }
}
