//! What a trace knows before its first tick.

use serde::{Deserialize, Serialize};

use crate::devices::ControlSet;
use crate::game::{Interface, SourceFile};
use crate::input::{CommandSchema, Schema};
use crate::state::StateRules;
use crate::{Checksum, PlayerId, PlayerIds, PlayerSet, Slot, Tick, TickRate, Value, is_default};

/// The start of a trace. It holds no absolute path, user name or host name, and never a command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// The game that was played.
    pub game: GameIdentity,
    /// The recording machine's operating system.
    pub os: String,
    /// The recording machine's processor family.
    pub arch: String,
    /// Ticks a second.
    pub tick_rate: TickRate,
    /// The players' own ids, if the game knows them by anything but their slots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub player_ids: PlayerIds,
    /// The player on the recording machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local_player: Option<PlayerId>,
    /// The player whose input is also the server's. With none, the server has its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub host: Option<PlayerId>,
    /// The input's fields.
    pub input: Schema,
    /// The commands that the game declared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub commands: Vec<CommandSchema>,
    /// The controls whose events are stored.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controls: ControlSet,
    /// Choices that stored more than the default does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub capture: Capture,
    /// How the match began.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Start,
    /// In a report: the desync that was found when it was made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub verdict: Option<KeptVerdict>,
}

/// A desync's cause, kept for someone who cannot run the game to find it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptVerdict {
    /// The first bad tick.
    pub tick: Tick,
    /// The cause's name, such as `rollback`.
    pub cause: String,
    /// What showed it, in sentences.
    pub evidence: String,
}

/// Which game, and which version of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameIdentity {
    /// The name that `netinput.ron` knows it by.
    pub name: String,
    /// A version, a commit or a hash of the source.
    #[serde(skip_serializing_if = "is_default")]
    pub build: String,
    /// Where a declared game was, below the working directory, with `/` between the parts.
    #[serde(skip_serializing_if = "is_default")]
    pub path: Option<String>,
    /// A declared game's source.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Vec<SourceFile>,
    /// The version of the game language that gives the source its meaning.
    #[serde(skip_serializing_if = "is_default")]
    pub language: u32,
    /// The game gave no checksums, so they are [worked out](crate::log::state_checksum) from its
    /// states as JSON. A process that replays it is asked for states too.
    #[serde(skip_serializing_if = "is_default")]
    pub hashed_states: bool,
    /// The rules that the checksums and stored states follow.
    #[serde(skip_serializing_if = "is_default")]
    pub state_rules: StateRules,
    /// The game's log has its players' ids as strings even where they are numbers, so the game is
    /// given strings.
    #[serde(skip_serializing_if = "is_default")]
    pub quoted_ids: bool,
}

/// Explicit choices to store more. Whoever shares the trace should be told of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Capture {
    /// Controls that the game does not read were stored too.
    pub all_controls: bool,
    /// Keys and mouse were stored whichever window had the focus.
    pub any_window: bool,
    /// Pictures of the window were taken. Their file has this number too.
    #[serde(skip_serializing_if = "is_default")]
    pub pictures: Option<u64>,
}

/// How a match begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    /// The first tick to run.
    #[serde(skip_serializing_if = "is_default")]
    pub first_tick: Tick,
    /// The seed, the map, the characters: whatever the game starts from.
    #[serde(skip_serializing_if = "is_default")]
    pub setup: Value,
    /// The checksum before the first tick.
    #[serde(skip_serializing_if = "is_default")]
    pub checksum: Option<Checksum>,
    /// The state before the first tick, to show and to compare.
    #[serde(skip_serializing_if = "is_default")]
    pub state: Option<Value>,
    /// For a late join or a trimmed trace: the match to carry on from.
    #[serde(skip_serializing_if = "is_default")]
    pub resume: Option<Resume>,
}

/// A match in progress.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    /// The game's whole state, as it exported it.
    pub game: Value,
    /// Who is in the match.
    pub players: PlayerSet,
    /// Each slot's last sanitized input, as a flat map, where it is not the default.
    pub inputs: Vec<(Slot, Value)>,
}

impl Header {
    /// A header for a match on this machine that starts at tick 0.
    pub fn new(game: impl Into<String>, tick_rate: TickRate, input: Schema) -> Self {
        Self {
            game: GameIdentity {
                name: game.into(),
                state_rules: StateRules::CURRENT,
                ..GameIdentity::default()
            },
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            tick_rate,
            player_ids: PlayerIds::default(),
            local_player: None,
            host: None,
            input,
            commands: Vec::new(),
            controls: ControlSet::default(),
            capture: Capture::default(),
            start: Start::default(),
            verdict: None,
        }
    }

    /// A header for a new match of a game, which stores the controls that it reads.
    pub fn for_game(game: &GameIdentity, interface: &Interface, tick_rate: TickRate) -> Self {
        let Interface { input, commands, controls } = interface.clone();
        Self { game: game.clone(), commands, controls, ..Self::new("", tick_rate, input) }
    }

    /// What the recorded game took from its players.
    pub fn interface(&self) -> Interface {
        Interface { input: self.input.clone(), commands: self.commands.clone(), controls: self.controls }
    }
}

/// One line, which is not yet safe to print.
impl std::fmt::Display for KeptVerdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "desync at tick {} ({}). {}", self.tick, self.cause, self.evidence)
    }
}

impl Start {
    /// Who is in the match before the first tick.
    pub fn players(&self) -> PlayerSet {
        self.resume.as_ref().map_or(PlayerSet::EMPTY, |resume| resume.players)
    }
}
