//! The requests of the protocol, for both of its ends. See `docs/protocol.md`.

use netinput_formats::state::StateRules;
use netinput_formats::{Tick, TickRate, is_default};
use serde::{Deserialize, Serialize};

use super::devices::Devices;
use super::exact::Exact;
use super::who::{BySlot, Who};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Op {
    Hello,
    Start,
    Step,
    Save,
    Load,
    Forget,
    Checksum,
    State,
    Export,
    Sanitize,
    Sample,
    Setting,
    Draw,
    /// This and the next two are of the native dialect alone.
    Suspects,
    Vary,
    /// It is unsupported unless the game [hashes its whole state](crate::game::Game::hashes_whole_state).
    WholeHash,
    /// A request that only a later release knows.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Op {
    /// What a game that does not support it cannot do.
    pub fn ability(self) -> &'static str {
        match self {
            Self::Save | Self::Load | Self::Forget => "save and load",
            Self::Checksum | Self::WholeHash => "give a checksum",
            Self::State => "show its state",
            Self::Export => "carry on from an exported state",
            Self::Sanitize => "sanitize an input",
            Self::Sample => "sample devices",
            Self::Setting => "change that setting",
            Self::Draw => "draw",
            Self::Suspects | Self::Vary => "say what may be wrong with it",
            Self::Hello | Self::Start | Self::Step | Self::Unknown => "run this match",
        }
    }
}

/// One line to the game. `I` is how an input is held. Each `op` has only a few of the keys.
#[derive(Serialize, Deserialize)]
#[serde(default, bound(deserialize = "I: Deserialize<'de>"))]
pub(super) struct Request<I> {
    pub id: u64,
    pub op: Op,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// In a hello, a NaN, to find out whether the game's parser takes one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nan: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_rate: Option<TickRate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Exact>,
    /// For a start: whose machine the run stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub local_player: Option<Who>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Exact>,
    /// For a start in the native dialect: the rules of the trace's checksums and states.
    #[serde(skip_serializing_if = "is_default")]
    pub state_rules: StateRules,
    #[serde(skip_serializing_if = "BySlot::is_empty")]
    pub inputs: BySlot<I>,
    /// For a game that takes them: the members that change in inputs which it holds.
    #[serde(skip_serializing_if = "BySlot::is_empty")]
    pub changes: BySlot<I>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<Vec<Who>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guessed: Vec<Who>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub presence: Vec<PresenceText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<CommandText>,
    /// The number of a saved state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<I>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Who>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub devices: Option<Box<Devices>>,
    /// A local singleton's field, and its new value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<(String, Exact)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub variation: String,
    /// What a step answers with: a checksum or a state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<Op>,
    /// Whether a step or a drawing is to reply with its probes.
    #[serde(skip_serializing_if = "is_default")]
    pub probes: bool,
    /// Whether a step is to begin by stopping the game's debugger.
    #[serde(rename = "break", skip_serializing_if = "is_default")]
    pub breaks: bool,
}

impl<I> Default for Request<I> {
    fn default() -> Self {
        Self::new(Op::Unknown)
    }
}

impl<I> Request<I> {
    pub fn new(op: Op) -> Self {
        Self {
            id: 0,
            op,
            version: None,
            nan: None,
            tick: None,
            tick_rate: None,
            setup: None,
            local_player: None,
            resume: None,
            state_rules: StateRules::default(),
            inputs: BySlot(Vec::new()),
            changes: BySlot(Vec::new()),
            players: None,
            guessed: Vec::new(),
            presence: Vec::new(),
            commands: Vec::new(),
            save: None,
            input: None,
            player: None,
            devices: None,
            setting: None,
            variation: String::new(),
            then: None,
            probes: false,
            breaks: false,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PresenceText {
    pub player: Who,
    pub joined: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommandText {
    pub player: Who,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub value: Exact,
}
