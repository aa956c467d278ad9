//! A game's replies, for both ends of the protocol. See `docs/protocol.md`.

use std::sync::Arc;

use netinput_formats::game::{ProbeSite, ProbeSites, Shape, Suspect};
use netinput_formats::log::{JsonError, JsonReader, Token, ValueReader, parse_checksum, read_probes};
use netinput_formats::{Checksum, PlayerId, is_default};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::exact::{Exact, Verbatim};
use super::messages::CommandText;

/// One line from the game.
#[derive(Default, Serialize)]
pub(super) struct Reply {
    /// The id of the request.
    pub netinput: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub unsupported: bool,
    /// The hello, which is read once its version is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hello: Option<Box<serde_json::Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checksum: Option<Checksum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Exact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Verbatim>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<CommandText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<Shape>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub probes: Vec<ProbeText>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
}

/// A probe whose value is as the dialect spells it.
#[derive(Serialize)]
pub(super) struct ProbeText {
    #[serde(flatten)]
    pub site: Arc<ProbeSite>,
    pub value: Exact,
}

impl Reply {
    pub fn to(request: u64) -> Self {
        Self { netinput: request, ..Self::default() }
    }

    /// Reads the reply that a line starts with, by the rules for a log's JSON. Another of the game's
    /// threads may have logged on the same line, so its end is not read.
    pub fn read(line: &str, values: &mut ValueReader) -> Result<Self, JsonError> {
        let json = &mut JsonReader::new(line);
        let mut reply = Self::default();
        let mut id = None;
        open(json, &Token::Object, "a reply is an object")?;
        while let Some(key) = json.next_key()? {
            match &*key {
                "netinput" => id = Some(standard(json, &key)?),
                "checksum" | "state" | "input" if json.take_null()? => {}
                "checksum" => reply.checksum = Some(parse_checksum(json.raw()?)?),
                "state" => reply.state = Some(Exact(values.read(json)?)),
                "input" => reply.input = Some(Verbatim(json.raw()?.into())),
                "error" => reply.error = standard(json, &key)?,
                "unsupported" => reply.unsupported = standard(json, &key)?,
                "hello" => reply.hello = standard(json, &key)?,
                "suspects" => reply.suspects = standard(json, &key)?,
                "shapes" => reply.shapes = standard(json, &key)?,
                "probes" if json.take_null()? => {}
                "probes" => {
                    let probes = read_probes(json, values, &mut ProbeSites::default())?.into_iter();
                    reply.probes = probes
                        .map(|probe| ProbeText { site: probe.site, value: Exact(probe.value) })
                        .collect();
                }
                "commands" => {
                    open(json, &Token::List, "`commands` is a list")?;
                    while json.next_item()? {
                        reply.commands.push(command(json, values)?);
                    }
                }
                _ => return Err(unknown(&key)),
            }
        }
        reply.netinput = id.ok_or_else(|| JsonError::unfit("it has no `netinput`"))?;
        Ok(reply)
    }
}

/// A command that `sample` made. Its sender is the player who was sampled, whatever it says.
fn command(json: &mut JsonReader<'_>, values: &mut ValueReader) -> Result<CommandText, JsonError> {
    let mut name = String::new();
    let mut value = None;
    open(json, &Token::Object, "a command is an object")?;
    while let Some(key) = json.next_key()? {
        match &*key {
            "player" => drop(json.raw()?),
            "name" => name = standard(json, &key)?,
            "value" => value = Some(Exact(values.read(json)?)),
            _ => return Err(unknown(&key)),
        }
    }
    let value = value.ok_or_else(|| JsonError::unfit("a command has no `value`"))?;
    Ok(CommandText { player: PlayerId::FIRST.into(), name, value })
}

fn open(json: &mut JsonReader<'_>, bracket: &Token<'_>, fault: &str) -> Result<(), JsonError> {
    if json.token()? == *bracket { Ok(()) } else { Err(JsonError::unfit(fault)) }
}

/// A part of a reply that has none of the game's own values in it, and so is standard JSON.
fn standard<T: DeserializeOwned>(json: &mut JsonReader<'_>, key: &str) -> Result<T, JsonError> {
    serde_json::from_str(json.raw()?).map_err(|error| {
        JsonError::unfit(format_args!("in `{key}`, {}", error.to_string().replace(" line 1", "")))
    })
}

fn unknown(key: &str) -> JsonError {
    JsonError::unfit(format_args!("unknown field `{key}`"))
}
