//! What a game says of itself when it starts.

use netinput_formats::devices::ControlSet;
use netinput_formats::game::Interface;
use netinput_formats::input::{Field, Kind, Schema, SchemaError};
use netinput_formats::state::{Plain, StateRules};
use netinput_formats::trace::GameIdentity;
use serde::{Deserialize, Serialize};

use super::VERSION;
use super::dialect::{from_ron, to_ron};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Hello {
    version: u32,
    pub game: String,
    #[serde(default)]
    pub build: String,
    #[serde(default)]
    can: Vec<Ability>,
    #[serde(default)]
    pub reusable: bool,
    /// It keeps replies back while it has requests to read, so a crash can lose some.
    #[serde(default)]
    pub buffers: bool,
    #[serde(default, skip_serializing)]
    numbers: Numbers,
    #[serde(default)]
    pub controls: ControlSet,
    #[serde(default, skip_serializing)]
    input: Option<Vec<FieldText>>,
    /// A Rust game's input and commands in RON. It then speaks the native dialect.
    #[serde(default)]
    native: Option<String>,
    /// In the native dialect: the newest rules that the game's checksums and states can follow.
    #[serde(default, skip_serializing_if = "netinput_formats::is_default")]
    pub state_rules: StateRules,
}

/// How a game wants the numbers in its requests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Numbers {
    #[default]
    Plain,
    /// As strings, since its JSON parser is inexact.
    Tagged,
}

/// An optional part of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ability {
    Checksum,
    State,
    Save,
    Resume,
    Sanitize,
    Sample,
    Draw,
    Probes,
    Changes,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldText {
    name: String,
    #[serde(rename = "type")]
    kind: KindText,
    default: Option<Plain>,
    min: Option<Plain>,
    max: Option<Plain>,
    #[serde(default)]
    members: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindText {
    Bool,
    Int,
    Uint,
    Float,
    Float32,
    Enum,
}

impl Hello {
    /// The hello of a game that this program serves. What it lacks, it says when it is asked.
    pub fn native(game: &GameIdentity, interface: &Interface) -> Result<Self, String> {
        use Ability::{Checksum, Draw, Probes, Resume, Sample, Sanitize, Save, State};
        Ok(Self {
            version: VERSION,
            game: game.name.clone(),
            build: game.build.clone(),
            state_rules: game.state_rules,
            can: vec![Checksum, State, Save, Resume, Sanitize, Sample, Draw, Probes],
            buffers: true,
            controls: interface.controls,
            native: Some(to_ron(&(&interface.input, &interface.commands))?),
            ..Self::default()
        })
    }

    /// Takes back the offer of something that the game is known to lack.
    pub fn withdraw(&mut self, lacked: Ability) {
        self.can.retain(|&ability| ability != lacked);
    }

    pub fn read(hello: serde_json::Value) -> Result<Self, String> {
        match hello["version"].as_u64() {
            Some(version) if version != u64::from(VERSION) => Err(format!(
                "it speaks version {version} of the protocol, and this netinput speaks {VERSION}: update the older"
            )),
            _ => serde_json::from_value(hello).map_err(|error| error.to_string()),
        }
    }

    pub fn can(&self, ability: Ability) -> bool {
        self.can.contains(&ability)
    }

    pub fn is_tagged(&self) -> bool {
        self.numbers == Numbers::Tagged
    }

    pub fn is_native(&self) -> bool {
        self.native.is_some()
    }

    /// What it takes from its players, if it declares that.
    pub fn interface(&self) -> Result<Option<Interface>, String> {
        let (input, commands) = match (&self.native, &self.input) {
            (Some(native), _) => from_ron(native)?,
            (None, Some(fields)) => {
                let fields: Result<_, _> = fields.iter().map(FieldText::field).collect();
                (fields.and_then(Schema::new).map_err(|error| error.to_string())?, Vec::new())
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(Interface { input, commands, controls: self.controls }))
    }
}

impl FieldText {
    fn field(&self) -> Result<Field, SchemaError> {
        if self.members.is_empty() == (self.kind == KindText::Enum) {
            return Err(SchemaError::BadField(
                self.name.clone(),
                "must have `members` if, and only if, it is an enum",
            ));
        }
        let kind = match self.kind {
            KindText::Bool => Kind::Bool,
            KindText::Int => Kind::Int(64),
            KindText::Uint => Kind::UInt(64),
            KindText::Float => Kind::F64,
            KindText::Float32 => Kind::F32,
            KindText::Enum => Kind::Enum(self.members.iter().cloned().zip(0..).collect()),
        };
        let field = Field::new(&self.name, kind);
        let word = |value: &Option<Plain>| value.as_ref().map(|value| field.word(&value.0)).transpose();
        let default = word(&self.default)?.unwrap_or_default();
        let min = word(&self.min)?;
        let max = word(&self.max)?;
        Ok(Field { default, min, max, ..field })
    }
}
