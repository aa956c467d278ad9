//! Working out the schema that holds every input of a log.

use std::collections::HashMap;

use super::path::{self, Form, Node};
use crate::input::{Field, Kind, Schema, SchemaError};
use crate::{Value, limits};

/// All that the inputs so far have been.
#[derive(Default)]
pub(super) struct Survey {
    root: Node<Seen>,
    parts: usize,
}

#[derive(Default)]
struct Seen {
    times: u64,
    times_as_object: u64,
    forms: Vec<Form>,
    bool: bool,
    float: bool,
    /// The lowest integer and the highest.
    ints: Option<(i128, i128)>,
    /// Each string, and how many others came before it.
    texts: HashMap<String, i64>,
    /// Whether any of those is more than a spelling of NaN or an infinity.
    words: bool,
}

/// Why a part of an input cannot be carried.
pub(super) struct Unfit {
    /// The way from the part up to the whole input.
    steps: Vec<Result<String, usize>>,
    fault: String,
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path = self.steps.iter().rev().fold(String::new(), |path, step| match step {
            Ok(key) => path::join(&path, key),
            Err(index) => format!("{path}[{index}]"),
        });
        match path.is_empty() {
            true => write!(f, "the input {}", self.fault),
            false => write!(f, "the input's `{path}` {}", self.fault),
        }
    }
}

impl Survey {
    pub fn add(&mut self, input: &Value) -> Result<(), Unfit> {
        visit(&mut self.root, input, &mut self.parts)
    }

    pub fn schema(&self) -> Result<Schema, SchemaError> {
        let mut fields = Vec::new();
        let always_empty = self.root.own.forms == [Form::Object] && self.root.keys.is_empty();
        if self.root.own.times > 0 && !always_empty {
            declare(&self.root, "", false, &mut fields);
        }
        Schema::new(fields)
    }
}

fn visit(node: &mut Node<Seen>, value: &Value, parts: &mut usize) -> Result<(), Unfit> {
    let unfit = |fault: String| Unfit { steps: Vec::new(), fault };
    let within = |step, mut unfit: Unfit| {
        unfit.steps.push(step);
        unfit
    };
    *parts += usize::from(node.own.times == 0);
    if *parts > 2 * limits::FIELDS {
        return Err(unfit(format!("is past the limit of {} fields", limits::FIELDS)));
    }
    node.own.add(value).map_err(unfit)?;
    for (key, value) in value.entries() {
        visit(node.add_key(key), value, parts).map_err(|unfit| within(Ok(key.to_string()), unfit))?;
    }
    if let Value::List(items) = value {
        for (index, item) in items.iter().enumerate() {
            let Some(part) = node.add_item(index) else { break };
            visit(part, item, parts).map_err(|unfit| within(Err(index), unfit))?;
        }
    }
    Ok(())
}

impl Seen {
    fn add(&mut self, value: &Value) -> Result<(), String> {
        self.times += 1;
        if !self.forms.contains(&Form::of(value)) {
            self.forms.push(Form::of(value));
        }
        let mut widen = |int: i128| {
            self.ints = Some(self.ints.map_or((int, int), |(low, high)| (low.min(int), high.max(int))));
        };
        match value {
            Value::Map(_) | Value::OrderedMap(_) => self.times_as_object += 1,
            Value::Bool(_) => self.bool = true,
            &Value::Int(int) => widen(int.into()),
            &Value::UInt(int) => widen(int.into()),
            Value::BigInt(_) => return Err("has an integer that does not fit 64 bits".into()),
            Value::F32(_) | Value::F64(_) => self.float = true,
            Value::Text(text) if !self.texts.contains_key(text) => {
                self.words |= path::spelt_float(text).is_none();
                self.texts.insert(text.clone(), self.texts.len() as i64);
            }
            _ => {}
        }
        let (low, high) = self.ints.unwrap_or_default();
        let (number, text) = (self.float || self.ints.is_some(), !self.texts.is_empty());
        if self.bool && (number || text) || number && self.words {
            Err(format!("is {value} here, and of another type earlier: keep it a bool, a number or a string"))
        } else if self.texts.len() > limits::LOG_STRINGS {
            Err(format!("has over {} different strings: send free text as a command", limits::LOG_STRINGS))
        } else if low < 0 && high > i64::MAX.into() || (self.float || text) && high.max(-low) > 1 << 53 {
            Err("has numbers that no one 64-bit type holds exactly".into())
        } else {
            Ok(())
        }
    }

    fn kind(&self) -> Kind {
        match self.ints {
            _ if self.bool => Kind::Bool,
            _ if self.float => Kind::F64,
            Some(_) if !self.texts.is_empty() => Kind::F64,
            Some((_, high)) if high > i64::MAX.into() => Kind::UInt(64),
            Some(_) => Kind::Int(64),
            None => {
                let mut members: Vec<_> = self.texts.clone().into_iter().collect();
                members.sort_by_key(|member| member.1);
                Kind::Enum(members)
            }
        }
    }
}

fn declare(node: &Node<Seen>, path: &str, optional: bool, fields: &mut Vec<Field>) {
    let before = fields.len();
    if node.own.forms.contains(&Form::Scalar) {
        fields.push(Field::new(path, node.own.kind()));
    }
    for (key, part) in &node.keys {
        declare(part, &path::join(path, key), part.own.times < node.own.times_as_object, fields);
    }
    for (index, item) in node.items.iter().enumerate() {
        declare(item, &format!("{path}[{index}]"), false, fields);
    }
    // The first form is the default. A part with no field of its own, such as `{}`, needs this one.
    let forms: Vec<_> = optional.then_some(&Form::Absent).into_iter().chain(&node.own.forms).collect();
    if forms.len() > 1 || fields.len() == before {
        let members = forms.into_iter().map(Form::to_string).zip(0..).collect();
        fields.push(Field::new(format!("{path}?"), Kind::Enum(members)));
    }
}
