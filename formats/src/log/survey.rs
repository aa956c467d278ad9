//! Working out the schema that holds every input of a log, exactly as it was written.

use std::collections::HashMap;
use std::hash::Hash;

use super::path::{self, Form, Node};
use super::values::{float, scalar};
use super::{JsonError, JsonReader, LogError, Token};
use crate::input::{Field, Kind, NonFinite, Schema, Spelling};
use crate::{Value, limits};

/// Bytes of field names and strings that the inputs of one log may have between them.
const NAME_BYTES: usize = 16 << 20;

/// All that a log's inputs have been so far.
#[derive(Default)]
pub struct Survey {
    root: Node<Seen>,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    parts: usize,
    name_bytes: usize,
    /// The keys of the objects that are open, each by its place among its part's keys.
    open_keys: Vec<usize>,
}

/// All that one part of the input has been.
#[derive(Default)]
struct Seen {
    times: u64,
    times_as_object: u64,
    /// The form that it last had, which is most often the next too.
    last_form: Option<Form>,
    forms: Numbered<Form>,
    /// Each order of its keys that is not the order in which they first came.
    orders: Numbered<Vec<usize>>,
    bools: Numbered<bool>,
    texts: Numbered<String>,
    /// The lowest integer and the highest.
    ints: Option<(i128, i128)>,
    float: bool,
    /// Whether a whole number has been written as `1`, and whether one has been written as `1.0`.
    whole_as_integer: bool,
    whole_as_float: bool,
    non_finite: Option<NonFinite>,
}

/// A set that remembers the order in which its members came.
struct Numbered<T>(HashMap<T, usize>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Numbered<T> {
    /// Adds a member, and says whether it is new.
    fn add(&mut self, member: T) -> bool {
        let count = self.0.len();
        *self.0.entry(member).or_insert(count) == count
    }

    fn in_order(&self) -> impl Iterator<Item = &T> {
        let mut members: Vec<_> = self.0.iter().collect();
        members.sort_by_key(|member| member.1);
        members.into_iter().map(|member| member.0)
    }
}

/// Why a part of an input cannot be carried.
enum Unfit {
    Json(JsonError),
    /// What is wrong, and the keys and indexes from the part up to the whole input.
    Part(String, Vec<Result<String, usize>>),
}

impl Unfit {
    #[cold]
    fn new(fault: impl ToString) -> Self {
        Self::Part(fault.to_string(), Vec::new())
    }

    #[cold]
    fn within(mut self, step: Result<String, usize>) -> Self {
        if let Self::Part(_, steps) = &mut self {
            steps.push(step);
        }
        self
    }
}

impl From<JsonError> for Unfit {
    fn from(error: JsonError) -> Self {
        Self::Json(error)
    }
}

impl From<Unfit> for JsonError {
    fn from(unfit: Unfit) -> Self {
        match unfit {
            Unfit::Json(error) => error,
            Unfit::Part(fault, steps) if steps.is_empty() => Self::Unfit(format!("the input {fault}")),
            Unfit::Part(fault, steps) => {
                let path = steps.iter().rev().fold(String::new(), |path, step| match step {
                    Ok(key) => path::join(&path, key),
                    Err(index) => format!("{path}[{index}]"),
                });
                Self::Unfit(format!("the input's `{path}` {fault}"))
            }
        }
    }
}

impl Survey {
    /// Reads one more input.
    pub fn add(&mut self, json: &mut JsonReader<'_>) -> Result<(), JsonError> {
        Ok(self.totals.visit(&mut self.root, json, 0, limits::NESTING)?)
    }

    /// The fields that hold every input that was read.
    pub fn schema(&self) -> Result<Schema, LogError> {
        let mut fields = Vec::new();
        let Seen { times, times_as_object, .. } = self.root.own;
        if times > times_as_object || !self.root.keys.is_empty() {
            declare(&self.root, "", false, &mut fields);
        }
        if fields.len() > limits::FIELDS {
            let (parts, path) = widest(&self.root, String::new());
            let name = if path.is_empty() { "the input".into() } else { format!("the input's `{path}`") };
            return Err(LogError::Whole(format!(
                "{name} has {parts} different keys or items, which makes {} fields, more than the limit \
                 of {}: send what is keyed by entity as a command",
                fields.len(),
                limits::FIELDS
            )));
        }
        Ok(Schema::new(fields)?)
    }
}

impl Totals {
    /// Reads a part whose path is about `path_bytes` long.
    fn visit(
        &mut self,
        node: &mut Node<Seen>,
        json: &mut JsonReader<'_>,
        path_bytes: usize,
        levels: usize,
    ) -> Result<(), Unfit> {
        if node.own.times == 0 {
            self.add_part(path_bytes)?;
        }
        node.own.times += 1;
        match json.token()? {
            Token::Null => node.own.add_form(Form::Null),
            Token::Object => self.visit_object(node, json, path_bytes, json.inside(levels)?)?,
            Token::List => {
                let levels = json.inside(levels)?;
                let mut length = 0;
                while json.next_item()? {
                    let item = node.add_item(length).expect("items are added in order");
                    self.visit(item, json, path_bytes + 4, levels)
                        .map_err(|unfit| unfit.within(Err(length)))?;
                    length += 1;
                }
                node.own.add_form(Form::List(length));
            }
            token => {
                let new_bytes = node.own.add_scalar(token)?;
                self.add_name(new_bytes)?;
            }
        }
        Ok(())
    }

    fn visit_object(
        &mut self,
        node: &mut Node<Seen>,
        json: &mut JsonReader<'_>,
        path_bytes: usize,
        levels: usize,
    ) -> Result<(), Unfit> {
        node.own.times_as_object += 1;
        node.own.add_form(Form::Object);
        let first = self.open_keys.len();
        let mut likely = 0;
        while let Some(key) = json.next_key()? {
            let index = node.add_key(&key, likely);
            likely = index + 1;
            self.open_keys.push(index);
            self.visit(&mut node.keys[index].1, json, path_bytes + key.len() + 1, levels)
                .map_err(|unfit| unfit.within(Ok(key.into())))?;
        }
        let order = &self.open_keys[first..];
        if !order.is_sorted_by(|a, b| a < b) && !node.own.orders.0.contains_key(order) {
            let mut sorted = order.to_vec();
            sorted.sort_unstable();
            if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Unfit::new(format_args!("has the key `{}` twice", node.keys[twice[0]].0)));
            }
            node.own.orders.add(order.to_vec());
            if node.own.orders.0.len() > limits::LOG_STRINGS {
                let limit = limits::LOG_STRINGS;
                return Err(Unfit::new(format_args!("has its keys in over {limit} orders: sort them")));
            }
            self.add_name(order.iter().map(|&index| node.keys[index].0.len() + 8).sum())?;
        }
        self.open_keys.truncate(first);
        Ok(())
    }

    fn add_part(&mut self, path_bytes: usize) -> Result<(), Unfit> {
        self.parts += 1;
        if self.parts > 2 * limits::FIELDS {
            return Err(Unfit::new(format_args!("is past the limit of {} fields", limits::FIELDS)));
        }
        self.add_name(path_bytes)
    }

    #[inline]
    fn add_name(&mut self, bytes: usize) -> Result<(), Unfit> {
        self.name_bytes += bytes;
        if self.name_bytes > NAME_BYTES {
            let limit = NAME_BYTES >> 20;
            return Err(Unfit::new(format_args!("is past the limit of {limit} MiB of keys and strings")));
        }
        Ok(())
    }
}

impl Seen {
    #[inline]
    fn add_form(&mut self, form: Form) {
        if self.last_form.as_ref() != Some(&form) {
            self.forms.add(form.clone());
            self.last_form = Some(form);
        }
    }

    /// Returns how many bytes it takes to remember the scalar.
    #[inline]
    fn add_scalar(&mut self, token: Token<'_>) -> Result<usize, Unfit> {
        let mut new_text = None;
        match token {
            Token::Bool(held) if self.bools.0.len() < 2 => drop(self.bools.add(held)),
            Token::Float(text) => self.add_float(text),
            Token::Text(text) if !self.texts.0.contains_key(&*text) => {
                new_text = Some(text.len());
                self.texts.add(text.into());
            }
            Token::Integer(digits) => match scalar(token) {
                Value::Int(int) => self.add_integer(int.into()),
                Value::UInt(int) => self.add_integer(int.into()),
                Value::F64(_) => {
                    self.float = true;
                    self.whole_as_integer = true;
                }
                _ if !self.forms.add(Form::Literal(digits.into())) => return Ok(0),
                _ if self.forms.0.len() <= limits::LOG_STRINGS => return Ok(digits.len() + 64),
                _ => {
                    return Err(Unfit::new(format_args!(
                        "has over {} different integers past 64 bits: split it, or send it as a command",
                        limits::LOG_STRINGS
                    )));
                }
            },
            _ => {}
        }
        self.add_form(Form::Scalar);
        if let Some((low, high)) = self.ints
            && (low < 0 && high > i64::MAX.into() || high.max(-low) > 1 << 53 && self.has_floats())
        {
            return Err(Unfit::new("has numbers that no one 64-bit type holds exactly"));
        } else if self.texts.0.len() > limits::LOG_STRINGS {
            return Err(Unfit::new(format_args!(
                "has over {} different strings: write a vector as numbers, and send free text as a command",
                limits::LOG_STRINGS
            )));
        }
        Ok(new_text.map_or(0, |bytes| bytes + 64))
    }

    #[inline]
    fn add_integer(&mut self, int: i128) {
        self.whole_as_integer = true;
        self.ints = Some(self.ints.map_or((int, int), |(low, high)| (low.min(int), high.max(int))));
    }

    #[inline]
    fn add_float(&mut self, text: &str) {
        self.float = true;
        // Most floats are short and end in a digit from 1 to 9, and so are finite and not whole.
        if text.len() < 16 && matches!(text.as_bytes(), [.., b'1'..=b'9']) && !text.contains(['e', 'E']) {
            return;
        }
        let number = float(text);
        if !number.is_finite() {
            let in_digits = text.ends_with(|last: char| last.is_ascii_digit());
            self.non_finite =
                self.non_finite.max(Some(if in_digits { NonFinite::Overflow } else { NonFinite::Word }));
        }
        self.whole_as_float |= number.fract() == 0.0;
    }

    fn has_quoted_float(&self) -> bool {
        !self.texts.0.is_empty() && ["NaN", "inf", "-inf"].iter().any(|&text| self.texts.0.contains_key(text))
    }

    fn has_floats(&self) -> bool {
        self.float || self.ints.is_some() && self.has_quoted_float()
    }

    /// The type of the part's own field. Numbers come before strings, and strings before bools.
    fn kind(&self) -> Kind {
        match self.ints {
            _ if self.has_floats() => Kind::F64,
            Some((_, high)) if high > i64::MAX.into() => Kind::UInt(64),
            Some(_) => Kind::Int(64),
            None if self.texts.0.is_empty() => Kind::Bool,
            None => enumeration(self.texts.in_order().cloned()),
        }
    }

    /// The forms of the scalars that a field of this type cannot hold.
    fn literals(&self, kind: &Kind) -> Vec<Form> {
        let bools = self.bools.in_order().filter(|_| *kind != Kind::Bool).map(|&held| Value::Bool(held));
        let is_number = !matches!(kind, Kind::Enum(_));
        let words = self.texts.in_order().filter(|text| is_number && path::spelt_float(text).is_none());
        bools.chain(words.map(|text| text.as_str().into())).map(|value| Form::literal(&value)).collect()
    }
}

/// The part that has the most keys and items: how many, and its path.
fn widest(node: &Node<Seen>, path: String) -> (usize, String) {
    let keys = node.keys.iter().map(|(key, part)| widest(part, path::join(&path, key)));
    let items = node.items.iter().enumerate().map(|(index, item)| widest(item, format!("{path}[{index}]")));
    let below = keys.chain(items).max().unwrap_or_default();
    below.max((node.keys.len() + node.items.len(), path))
}

fn enumeration(members: impl IntoIterator<Item = String>) -> Kind {
    Kind::Enum(members.into_iter().zip(0..).collect())
}

fn declare(node: &Node<Seen>, path: &str, optional: bool, fields: &mut Vec<Field>) {
    let seen = &node.own;
    let before = fields.len();
    // The first form is the default.
    let mut forms: Vec<Form> =
        optional.then_some(&Form::Absent).into_iter().chain(seen.forms.in_order()).cloned().collect();
    if forms.contains(&Form::Scalar) {
        let mut field = Field::new(path, seen.kind());
        forms.extend(seen.literals(&field.kind));
        if field.kind.is_float() {
            let non_finite = seen.non_finite.or(seen.has_quoted_float().then_some(NonFinite::Quoted));
            field.spelling = Spelling { integers: seen.whole_as_integer && !seen.whole_as_float, non_finite };
        }
        fields.push(field);
        if seen.whole_as_integer && seen.whole_as_float {
            let kind = enumeration(["float", "integer"].map(String::from));
            fields.push(Field::new(format!("{path}{}", Spelling::NUMBER), kind));
        }
    }
    for (key, part) in &node.keys {
        declare(part, &path::join(path, key), part.own.times < seen.times_as_object, fields);
    }
    for (index, item) in node.items.iter().enumerate() {
        declare(item, &format!("{path}[{index}]"), false, fields);
    }
    // A part with no field of its own, such as `{}`, needs this one.
    if forms.len() > 1 || fields.len() == before {
        fields.push(Field::new(format!("{path}?"), enumeration(forms.iter().map(Form::to_string))));
    }
    if !seen.orders.0.is_empty() {
        let keys = |order: &Vec<usize>| {
            serde_json::Value::from_iter(order.iter().map(|&index| &*node.keys[index].0)).to_string()
        };
        let orders = ["usual".into()].into_iter().chain(seen.orders.in_order().map(keys));
        fields.push(Field::new(format!("{path}{}", Spelling::ORDER), enumeration(orders)));
    }
}
