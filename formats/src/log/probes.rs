//! A tick's probes, as a log and a game's reply spell them.

use super::line::{integer, list, text};
use super::{JsonError, JsonReader, Token, ValueReader};
use crate::game::{Probe, ProbeSites};
use crate::text::nearest;

const KEYS: [&str; 4] = ["name", "file", "line", "value"];

/// Reads a list such as `[{"name":"roll","file":"loot.py","line":41,"value":7}]`. An engine's own keys
/// are passed over, unless they look like one of these.
pub fn read_probes(
    json: &mut JsonReader<'_>,
    values: &mut ValueReader,
    sites: &mut ProbeSites,
) -> Result<Vec<Probe>, JsonError> {
    list(json, "probes", |json| {
        if json.token()? != Token::Object {
            return Err(JsonError::unfit(r#"a probe is an object such as {"name":"roll","value":7}"#));
        }
        let mut name = None;
        let mut file = "".into();
        let mut line = 0;
        let mut value = Default::default();
        while let Some(key) = json.next_key()? {
            match &*key {
                _ if json.take_null()? => {}
                "name" => name = Some(text(json, "name")?),
                "file" => file = text(json, "file")?,
                // Some languages give -1 for a line that they do not know.
                "line" => line = integer(json, "line")?.try_into().unwrap_or(0),
                "value" => value = values.read(json)?,
                _ => match nearest(&key, KEYS) {
                    Some(meant) => {
                        let fault = format!("a probe has no key `{key}` (did you mean `{meant}`?)");
                        return Err(JsonError::unfit(fault));
                    }
                    None => drop(json.raw()?),
                },
            }
        }
        let name = name.ok_or_else(|| JsonError::unfit("a probe has no `name`"))?;
        Ok(Probe { site: sites.site(&name, &file, line), value })
    })
}
