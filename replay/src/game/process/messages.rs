//! The requests and replies of the protocol, for both of its ends. See `docs/protocol.md`.

use netinput_formats::game::Shape;
use netinput_formats::log::{BySlot, JsonChecksum};
use netinput_formats::state::{Plain, StateRules};
use netinput_formats::{PlayerId, PlayerSet, Tick, TickRate, is_default};
use serde::{Deserialize, Serialize};

use super::devices::Devices;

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
    /// One from a later release.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Op {
    /// What a game that does not support it cannot do.
    pub fn ability(self) -> &'static str {
        match self {
            Self::Save | Self::Load | Self::Forget => "save and load",
            Self::Checksum => "give a checksum",
            Self::State => "show its state",
            Self::Export => "carry on from an exported state",
            Self::Sanitize => "sanitize an input",
            Self::Sample => "sample devices",
            Self::Setting => "change that setting",
            Self::Draw => "draw",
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<Tick>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_rate: Option<TickRate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Plain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Plain>,
    /// For a start in the native dialect: the rules of the trace's checksums and states.
    #[serde(skip_serializing_if = "is_default")]
    pub state_rules: StateRules,
    #[serde(skip_serializing_if = "BySlot::is_empty")]
    pub inputs: BySlot<I>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<PlayerSet>,
    #[serde(skip_serializing_if = "is_default")]
    pub guessed: PlayerSet,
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
    pub player: Option<PlayerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub devices: Option<Box<Devices>>,
    /// A local singleton's field, and its new value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting: Option<(String, Plain)>,
    /// What a step answers with: a checksum or a state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<Op>,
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
            tick: None,
            tick_rate: None,
            setup: None,
            resume: None,
            state_rules: StateRules::default(),
            inputs: BySlot::default(),
            players: None,
            guessed: PlayerSet::EMPTY,
            presence: Vec::new(),
            commands: Vec::new(),
            save: None,
            input: None,
            player: None,
            devices: None,
            setting: None,
            then: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct PresenceText {
    pub player: PlayerId,
    pub joined: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommandText {
    #[serde(default)]
    pub player: PlayerId,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub value: Plain,
}

/// One line from the game. `C` is how a checksum is held.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Reply<C = JsonChecksum> {
    /// The id of the request.
    pub netinput: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsupported: bool,
    /// Read once its version is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hello: Option<Box<serde_json::Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checksum: Option<C>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Plain>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Plain>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<CommandText>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<Shape>,
}

impl<C> Reply<C> {
    pub fn to(request: u64) -> Self {
        Self {
            netinput: request,
            error: None,
            unsupported: false,
            hello: None,
            checksum: None,
            state: None,
            input: None,
            commands: Vec::new(),
            shapes: Vec::new(),
        }
    }
}
