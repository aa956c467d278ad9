//! What one line of a log says.

use std::borrow::Cow;

use super::checksum::{parse_checksum, whole};
use super::keys::{ExtraKeys, KeySet};
use super::values::float;
use super::{JsonError, JsonReader, Token, ValueReader};
use crate::input::Schema;
use crate::text::counted;
use crate::trace::Header;
use crate::{Checksum, PlayerId, PlayerIds, Tick, TickRate, Value, limits};

const HEADER_KEYS: [&str; 8] =
    ["game", "tick_rate", "setup", "build", "players", "local_player", "os", "arch"];
/// The keys that tell what a tick was given or came to.
const RUN_KEYS: [&str; 8] = ["inputs", "checksum", "state", "guessed", "commands", "join", "leave", "probes"];
const PLAY_KEYS: [&str; 12] = [
    "tick", "inputs", "checksum", "state", "guessed", "commands", "join", "leave", "probes", "confirm",
    "desync", "note",
];

/// A player's id, as the log has it.
pub type Id<'a> = Cow<'a, str>;

/// One line of a log.
#[derive(Debug)]
pub enum Line<'a> {
    /// The header, which has no input and no local player yet, and the local player's id.
    Header(Box<Header>, Option<Id<'a>>),
    /// What happened in the match.
    Play(Play<'a>),
    /// A line of the engine's own.
    Foreign,
}

/// A line after the header. Its inputs are handed over while it is read.
#[derive(Debug, Default)]
pub struct Play<'a> {
    /// The tick that ran, if the line tells of one.
    pub tick: Option<Tick>,
    /// The checksum after the tick.
    pub checksum: Option<Checksum>,
    /// The JSON of the state after the tick.
    pub state: Option<&'a str>,
    /// The JSON of the tick's probes.
    pub probes: Option<&'a str>,
    /// Who joined on the tick.
    pub join: Vec<Id<'a>>,
    /// Who left on the tick.
    pub leave: Vec<Id<'a>>,
    /// Whose input was a guess.
    pub guessed: Vec<Id<'a>>,
    /// The sender and the JSON of each of the tick's commands.
    pub commands: Vec<(Id<'a>, &'a str)>,
    /// Whether the line may only mention its tick: it says nothing of a run, and does say something else.
    pub may_be_a_remark: bool,
    /// The end of the ticks that will never run again.
    pub confirmed_end: Option<Tick>,
    /// The tick on which the game noticed a desync.
    pub desync: Option<Tick>,
    /// A marker's text.
    pub note: Option<Cow<'a, str>>,
}

/// Takes a slot's input from the JSON: that of the player with this id, or else the server's.
pub type OnInput<'f> = &'f mut dyn FnMut(Option<&str>, &mut JsonReader<'_>) -> Result<(), JsonError>;

/// Reads a log's lines in order.
#[derive(Default)]
pub struct LineReader {
    /// The id for each place in a list of inputs. None until the header has been read.
    places: Option<Vec<String>>,
    extra_keys: ExtraKeys,
    /// Whether an id has been written as a string, where it could have been a number.
    pub quoted_ids: bool,
    /// Whether some line has its inputs as a list.
    pub listed_inputs: bool,
    /// How many JSON values the last line had.
    pub values: usize,
}

impl LineReader {
    /// The keys that have been passed over, in the order in which they came.
    pub fn extra_keys(&self) -> &[String] {
        self.extra_keys.passed_over()
    }

    /// Reads a line that has no white space around it.
    pub fn read<'a>(&mut self, text: &'a str, on_input: OnInput<'_>) -> Result<Line<'a>, JsonError> {
        self.values = 0;
        if !is_json_object(text) {
            return check_foreign(text).map(|()| Line::Foreign);
        }
        let mut json = JsonReader::new(text);
        json.token()?;
        let line =
            if self.places.is_some() { self.play(&mut json, on_input) } else { self.header(&mut json) }?;
        self.values = json.values_read();
        json.end().map(|()| line)
    }

    fn header<'a>(&mut self, json: &mut JsonReader<'a>) -> Result<Line<'a>, JsonError> {
        let mut keys = KeySet::new(&HEADER_KEYS);
        let mut values = Vec::new();
        while let Some(key) = json.next_key()? {
            let raw = json.raw()?;
            values.extend(keys.add(key)?.filter(|_| raw != "null").map(|known| (known, raw)));
        }
        let before_header = "the header, with `game` and `tick_rate`, must come first";
        if !keys.has("game") && !keys.has("tick_rate") {
            return match keys.has_extra("tick") {
                true => Err(JsonError::unfit(format_args!("this is a tick, and {before_header}"))),
                false => Ok(Line::Foreign),
            };
        }
        self.extra_keys.check(&keys)?;
        if let Some(key) =
            ["game", "tick_rate"].iter().find(|&&key| values.iter().all(|given| given.0 != key))
        {
            return Err(JsonError::unfit(format_args!("`{key}` is missing: {before_header}")));
        }
        let mut header = Header::new("", TickRate::default(), Schema::default());
        // The machine that imports a log need not be the one that played.
        header.os.clear();
        header.arch.clear();
        let mut local_player = None;
        for (key, raw) in values {
            let json = &mut JsonReader::new(raw);
            match key {
                "game" => header.game.name = text(json, key)?.into(),
                "tick_rate" => header.tick_rate = tick_rate(json)?,
                "setup" => header.start.setup = ValueReader::default().read(json)?,
                "build" => {
                    header.game.build = match ValueReader::default().read(json)? {
                        Value::Text(build) => build,
                        number => number.to_string(),
                    }
                }
                "players" => {
                    header.player_ids = PlayerIds::new(self.ids(json, key)?).map_err(JsonError::unfit)?
                }
                "local_player" => local_player = Some(self.id(json)?),
                "os" => header.os = text(json, key)?.into(),
                _ => header.arch = text(json, key)?.into(),
            }
        }
        self.places = Some(match header.player_ids.as_slice() {
            [] => PlayerId::all().map(|player| player.to_string()).collect(),
            ids => ids.to_vec(),
        });
        Ok(Line::Header(header.into(), local_player))
    }

    fn play<'a>(&mut self, json: &mut JsonReader<'a>, on_input: OnInput<'_>) -> Result<Line<'a>, JsonError> {
        let mut keys = KeySet::new(&PLAY_KEYS);
        let mut play = Play::default();
        while let Some(key) = json.next_key()? {
            let key = keys.add(key)?;
            if json.take_null()? {
                continue;
            }
            match key.unwrap_or_default() {
                "tick" => play.tick = Some(tick(json, "tick")?),
                "inputs" => self.inputs(json, on_input)?,
                // A serializer that cannot leave a field out writes an empty one.
                "checksum" => {
                    let given = Some(json.raw()?).filter(|raw| !matches!(*raw, "\"\"" | "[]"));
                    play.checksum = given.map(parse_checksum).transpose()?;
                }
                "state" => play.state = Some(json.raw()?),
                "probes" => play.probes = Some(json.raw()?),
                "guessed" => play.guessed = self.ids(json, "guessed")?,
                "commands" => play.commands = list(json, "commands", |json| self.command(json))?,
                "join" => play.join = self.ids(json, "join")?,
                "leave" => play.leave = self.ids(json, "leave")?,
                "confirm" => play.confirmed_end = Some(confirmed_end(json)?),
                "desync" => play.desync = Some(tick(json, "desync")?),
                "note" => play.note = Some(text(json, "note")?),
                _ => drop(json.raw()?),
            }
        }
        if play.tick.is_none() && keys.has_extra("game") && keys.has_extra("tick_rate") {
            return Err(JsonError::unfit("this is a second header: write each match to a file of its own"));
        } else if keys.has_none_known() && !self.extra_keys.are_all_misspelt(&keys) {
            return Ok(Line::Foreign);
        }
        self.extra_keys.check(&keys)?;
        let of_a_run = RUN_KEYS.into_iter().find(|key| keys.has(key));
        if let Some(key) = of_a_run.or(keys.has("tick").then_some("tick")).filter(|_| play.tick.is_none()) {
            return Err(JsonError::unfit(format_args!("it has `{key}`, and no number under `tick`")));
        }
        play.may_be_a_remark = of_a_run.is_none() && keys.count() > 1;
        Ok(Line::Play(play))
    }

    fn inputs(&mut self, json: &mut JsonReader<'_>, on_input: OnInput<'_>) -> Result<(), JsonError> {
        match json.token()? {
            Token::Object => {
                while let Some(key) = json.next_key()? {
                    on_input(Some(without_point(&key)).filter(|&id| id != "server"), json)?;
                }
            }
            Token::List => {
                let mut places = self.places.iter().flatten();
                while json.next_item()? {
                    let id = places.next().ok_or_else(|| {
                        let players = self.places.as_ref().map_or(0, Vec::len);
                        JsonError::unfit(format_args!(
                            "`inputs` lists more than {}",
                            counted(players as u64, "player")
                        ))
                    })?;
                    self.listed_inputs = true;
                    if !json.take_null()? {
                        on_input(Some(id), json)?;
                    }
                }
            }
            _ => {
                return Err(JsonError::unfit(
                    r#"`inputs` is an object such as {"0":{"jump":true}}, or a list"#,
                ));
            }
        }
        Ok(())
    }

    fn command<'a>(&mut self, json: &mut JsonReader<'a>) -> Result<(Id<'a>, &'a str), JsonError> {
        let misshapen = || JsonError::unfit(r#"a command has two keys, as in {"player":0,"value":1}"#);
        let mut player = None;
        let mut value = None;
        if json.token()? != Token::Object {
            return Err(misshapen());
        }
        while let Some(key) = json.next_key()? {
            match &*key {
                "player" if player.is_none() => player = Some(self.id(json)?),
                "value" if value.is_none() => value = Some(json.raw()?),
                _ => {
                    return Err(JsonError::unfit(format_args!(
                        "{}, and `{key}` is one too many",
                        misshapen()
                    )));
                }
            }
        }
        player.zip(value).ok_or_else(misshapen)
    }

    fn ids<'a>(&mut self, json: &mut JsonReader<'a>, key: &str) -> Result<Vec<Id<'a>>, JsonError> {
        list(json, key, |json| self.id(json))
    }

    fn id<'a>(&mut self, json: &mut JsonReader<'a>) -> Result<Id<'a>, JsonError> {
        match json.token()? {
            Token::Integer(digits) => Ok(digits.into()),
            Token::Float(text) if let Some(int) = whole(float(text)) => Ok(int.to_string().into()),
            Token::Text(id) if id == "server" => Err(JsonError::unfit("`server` is not a player's id")),
            Token::Text(id) => {
                self.quoted_ids = true;
                Ok(without_point(&id).to_owned().into())
            }
            _ => Err(JsonError::unfit("a player's id is a whole number or a string")),
        }
    }
}

/// Whether a line was meant as a JSON object. An engine may print braces of its own.
fn is_json_object(text: &str) -> bool {
    let inside = text.strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '}']))
}

/// Whether a line is the start of one of ours, and stops before its end.
pub fn is_cut_short(text: &str) -> bool {
    is_json_object(text) && JsonReader::new(text).raw_within(2 * limits::NESTING) == Err(JsonError::Ends)
}

/// Refuses a line that must not be passed over as the engine's own.
fn check_foreign(text: &str) -> Result<(), JsonError> {
    if text.contains('\0') {
        Err(JsonError::unfit("it has zero bytes in it, and so is not text: write the log as UTF-8"))
    } else if text.contains("\"tick\":") || text.contains("\"tick_rate\":") {
        Err(JsonError::unfit("it has other text before its JSON: put each object on a line of its own"))
    } else {
        Ok(())
    }
}

/// Some engines write every number as a float, even in a key, so `1.0` is player `1`.
fn without_point(id: &str) -> &str {
    let is_digits = |number: &&str| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    id.strip_suffix(".0").filter(is_digits).unwrap_or(id)
}

pub(super) fn list<'a, T>(
    json: &mut JsonReader<'a>,
    key: &str,
    mut item: impl FnMut(&mut JsonReader<'a>) -> Result<T, JsonError>,
) -> Result<Vec<T>, JsonError> {
    let mut items = Vec::new();
    match json.token()? {
        Token::List => {
            while json.next_item()? {
                items.push(item(json)?);
            }
        }
        // Lua cannot tell an empty list from an empty object.
        Token::Object if json.next_key()?.is_none() => {}
        _ => return Err(JsonError::unfit(format_args!("`{key}` is not a list"))),
    }
    Ok(items)
}

pub(super) fn text<'a>(json: &mut JsonReader<'a>, key: &str) -> Result<Cow<'a, str>, JsonError> {
    match json.token()? {
        Token::Text(text) => Ok(text),
        _ => Err(JsonError::unfit(format_args!("`{key}` is not a string"))),
    }
}

/// A number's text. Some writers put every 64-bit number in quotes.
fn number<'a>(json: &mut JsonReader<'a>, key: &str) -> Result<Cow<'a, str>, JsonError> {
    match json.token()? {
        Token::Integer(text) | Token::Float(text) => Ok(text.into()),
        Token::Text(text) if text.parse::<f64>().is_ok() => Ok(text),
        _ => Err(JsonError::unfit(format_args!("`{key}` is not a number"))),
    }
}

fn tick_rate(json: &mut JsonReader<'_>) -> Result<TickRate, JsonError> {
    TickRate::from_per_second(float(&number(json, "tick_rate")?)).map_err(JsonError::unfit)
}

pub(super) fn integer(json: &mut JsonReader<'_>, key: &str) -> Result<i128, JsonError> {
    let text = number(json, key)?;
    let int = text.parse::<u64>().ok().map(i128::from).or_else(|| whole(float(&text)));
    int.ok_or_else(|| {
        JsonError::unfit(format_args!("`{key}` is {text}, which is not a whole number of 64 bits"))
    })
}

fn tick(json: &mut JsonReader<'_>, key: &str) -> Result<Tick, JsonError> {
    let int = integer(json, key)?;
    u64::try_from(int).map(Tick).map_err(|_| {
        JsonError::unfit(format_args!(
            "`{key}` is {int}, and ticks count from 0 up: what a match starts from goes in the header's `setup`"
        ))
    })
}

/// Rollback libraries say that tick -1 is confirmed until tick 0 is.
fn confirmed_end(json: &mut JsonReader<'_>) -> Result<Tick, JsonError> {
    Ok(u64::try_from(integer(json, "confirm")?).map_or(Tick(0), |last| Tick(last) + 1))
}
