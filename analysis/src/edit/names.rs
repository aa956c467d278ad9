//! Carrying recorded inputs and commands over to a game that has renamed them.

use std::collections::{BTreeSet, HashMap};
use std::str::FromStr;

use netinput_formats::Value;
use netinput_formats::game::Interface;
use netinput_formats::input::{CommandSchema, Field, Kind, Lane, Schema, SchemaError, Word};
use netinput_formats::trace::Trace;
use netinput_runner::playback::InputMap;

/// A name that the game has changed. It is written `OLD=NEW`.
///
/// It can be an input field or a named bit, a command, `Command.field`, or a member of an enum.
/// Renaming `aim` renames `aim.x` too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    /// The name in the trace.
    pub old: String,
    /// The name in today's game.
    pub new: String,
}

impl FromStr for Rename {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names = text.split_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
        let (old, new) = names.ok_or("write it as OLD=NEW, such as jump=hop")?;
        Ok(Self { old: old.into(), new: new.into() })
    }
}

/// Whether `name` is `whole`, or a part of it.
pub fn is_within(name: &str, whole: &str) -> bool {
    name.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// A name after the most specific rename that covers it.
fn new_name(name: &str, renames: &[Rename]) -> String {
    let fitting = renames.iter().filter(|rename| is_within(name, &rename.old));
    let rename = fitting.max_by_key(|rename| rename.old.len());
    rename.map_or_else(|| name.into(), |rename| format!("{}{}", rename.new, &name[rename.old.len()..]))
}

/// The new name of a part of `whole`, without the name of the whole.
fn new_part_name(whole: &str, part: &str, renames: &[Rename]) -> String {
    if whole.is_empty() {
        return new_name(part, renames);
    }
    let path = new_name(&format!("{whole}.{part}"), renames);
    path.strip_prefix(&format!("{}.", new_name(whole, renames))).unwrap_or(part).into()
}

/// The fields of the input, or of the command that is named, under their new names.
fn renamed_fields(command: &str, schema: &Schema, renames: &[Rename]) -> Result<Schema, SchemaError> {
    let rename = |old: &Field| {
        let mut field = old.clone();
        field.name = new_part_name(command, &old.name, renames);
        field.bits.iter_mut().for_each(|bit| bit.0 = new_part_name(&old.name, &bit.0, renames));
        if let Kind::Enum(members) = &mut field.kind {
            members.iter_mut().for_each(|member| member.0 = new_name(&member.0, renames));
        }
        field
    };
    Schema::new(schema.fields().iter().map(rename).collect())
}

/// A trace with the same inputs and commands under their new names.
///
/// # Errors
///
/// If two fields would have one name.
pub fn renamed(trace: &Trace, renames: &[Rename]) -> Result<Trace, SchemaError> {
    let mut trace = trace.clone();
    let Trace { header, body, .. } = &mut trace;
    header.input = renamed_fields("", &header.input, renames)?;
    for CommandSchema { name, fields } in &mut header.commands {
        *fields = renamed_fields(name, fields, renames)?;
        *name = new_name(name, renames);
    }
    let rename_entries = |whole: &str, flat: &mut Value| {
        let Value::Map(entries) = flat else { return };
        for (key, value) in entries {
            *key = new_part_name(whole, key, renames).into();
            if let Value::Text(member) = value {
                *member = new_name(member, renames);
            }
        }
    };
    for (_, last_input) in header.start.resume.iter_mut().flat_map(|resume| &mut resume.inputs) {
        rename_entries("", last_input);
    }
    for command in body.commands.iter_mut().filter(|command| !command.name.is_empty()) {
        rename_entries(&command.name, &mut command.value);
        command.name = new_name(&command.name, renames);
    }
    Ok(trace)
}

/// What the players used that today's game would not be given: fields and commands that it lacks,
/// enum members that it lacks, and fields whose new type cannot hold what they held.
pub fn lost_names(trace: &Trace, today: &Interface) -> Vec<String> {
    let Trace { header, body, .. } = trace;
    let removed: BTreeSet<String> = InputMap::new(&header.input, &today.input).removed.into_iter().collect();
    let mut lost = BTreeSet::new();
    for lane in header.input.lanes() {
        let field = &header.input.fields()[lane.field];
        let columns = body.inputs.columns().filter(|column| column.1 == lane.field);
        let mut words = columns.flat_map(|(.., changes)| changes.stream()).map(|change| lane.of(change.word));
        match today.input.find(&lane.name) {
            Some(now) if now.kind != lane.kind => {
                lost.extend(words.filter_map(|word| misfit(lane, now, word)))
            }
            None if removed.contains(&lane.name) && words.any(|word| word != lane.of(field.default)) => {
                lost.insert(lane.name.clone());
            }
            _ => {}
        }
    }
    let recorded = by_name(&header.commands);
    let current = by_name(&today.commands);
    for command in &body.commands {
        let Some(was) = recorded.get(command.name.as_str()) else { continue };
        let Some(now) = current.get(command.name.as_str()) else {
            lost.insert(command.name.clone());
            continue;
        };
        for (key, value) in command.value.entries() {
            let fits = |fields: &Schema| fields.find(key).is_some_and(|lane| lane.kind.word(value).is_some());
            if fits(was) && !fits(now) {
                lost.insert(match value {
                    Value::Text(member) if now.find(key).is_some() => member.clone(),
                    _ => format!("{}.{key}", command.name),
                });
            }
        }
    }
    lost.into_iter().collect()
}

/// The enum member, or else the field, of a recorded value that the field's new type cannot hold.
fn misfit(was: &Lane, now: &Lane, word: Word) -> Option<String> {
    match was.kind.value(word) {
        value if now.kind.word(&value).is_some() => None,
        Value::Text(member) if matches!(now.kind, Kind::Enum(_)) => Some(member),
        _ => Some(was.name.clone()),
    }
}

fn by_name(commands: &[CommandSchema]) -> HashMap<&str, &Schema> {
    commands.iter().map(|command| (command.name.as_str(), &command.fields)).collect()
}

/// The names that today's game has and the trace lacks, one of which a lost name may have become.
pub fn gained_names(trace: &Trace, today: &Interface) -> Vec<String> {
    let gained = &names(today) - &names(&trace.header.interface());
    // A new command stands for its fields.
    let is_part = |name: &str| name.split_once('.').is_some_and(|(whole, _)| gained.contains(whole));
    gained.iter().filter(|name| !is_part(name)).cloned().collect()
}

fn names(interface: &Interface) -> BTreeSet<String> {
    let mut names: BTreeSet<String> = interface.commands.iter().map(|command| command.name.clone()).collect();
    let commands = interface.commands.iter().map(|command| (format!("{}.", command.name), &command.fields));
    for (prefix, schema) in commands.chain([(String::new(), &interface.input)]) {
        for lane in schema.lanes() {
            names.insert(format!("{prefix}{}", lane.name));
            if let Kind::Enum(members) = &lane.kind {
                names.extend(members.iter().map(|member| member.0.clone()));
            }
        }
    }
    names
}
