//! Between an input's flat fields and the nested JSON that a game knows.

use std::collections::HashMap;
use std::hash::Hash;
use std::io::Write;

use super::path::{self, Form, Node};
use super::tagged::tagged;
use super::values::{scalar, separate, write_key, write_value};
use super::{JsonError, JsonReader, Token};
use crate::input::{Field, Kind, NonFinite, Schema, SchemaError, Spelling, Word};
use crate::{Value, text};

/// The nesting that a schema's field names spell out.
///
/// ```
/// use netinput_formats::input::{Field, Kind, Schema, Word};
/// use netinput_formats::log::{JsonReader, Layout};
///
/// let schema = Schema::new(vec![Field::new("move.x", Kind::F64), Field::new("keys[0]", Kind::Bool)])?;
/// let layout = Layout::new(schema)?;
/// let json = r#"{"move":{"x":0.5},"keys":[true]}"#;
/// let mut input = layout.schema().defaults();
/// layout.read(&mut JsonReader::new(json), &mut input)?;
/// assert_eq!(input, [Word::from(0.5), Word::from(true)]);
/// assert_eq!(layout.to_json(&input), json.as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    schema: Schema,
    root: Node<Place>,
    is_tagged: bool,
}

/// The fields that hold one part of an input.
#[derive(Clone, Debug, Default)]
struct Place {
    /// The field that holds the part when it is a scalar.
    scalar: Option<usize>,
    /// That field's members, if it is an enum.
    members: Option<Choice<String>>,
    /// The field that is 1 where a whole float is written as an integer.
    number: Option<usize>,
    form: Option<Choice<Form>>,
    /// The order of an object's keys, where it is not the order of their fields.
    order: Option<Choice<Vec<usize>>>,
}

impl Place {
    fn differs(&self, input: &[Word], before: &[Word]) -> bool {
        let form = self.form.as_ref().map(|form| form.field);
        let order = self.order.as_ref().map(|order| order.field);
        [self.scalar, self.number, form, order]
            .into_iter()
            .flatten()
            .any(|field| input[field] != before[field])
    }
}

/// An enum field, and what each of its members stands for.
#[derive(Clone, Debug)]
struct Choice<T> {
    field: usize,
    words: HashMap<T, Word>,
    meanings: HashMap<Word, T>,
}

impl<T: Clone + Eq + Hash> Choice<T> {
    /// None unless the field is an enum whose members all have a meaning.
    fn new(index: usize, field: &Field, meaning: impl Fn(&str) -> Option<T>) -> Option<Self> {
        let Kind::Enum(members) = &field.kind else { return None };
        let member = |(name, number): &(String, i64)| Some((meaning(name)?, Word::from(*number)));
        let words: HashMap<T, Word> = members.iter().map(member).collect::<Option<_>>()?;
        let meanings = words.iter().map(|(meaning, &word)| (word, meaning.clone())).collect();
        Some(Self { field: index, words, meanings })
    }

    fn get(&self, input: &[Word]) -> Option<&T> {
        self.meanings.get(&input[self.field])
    }

    /// Sets the field, if it has a member with this meaning.
    fn set<M: Eq + Hash + ?Sized>(&self, meaning: &M, input: &mut [Word]) -> bool
    where
        T: std::borrow::Borrow<M>,
    {
        self.words.get(meaning).map(|&word| input[self.field] = word).is_some()
    }
}

impl Layout {
    /// Reads the names as paths.
    pub fn new(schema: Schema) -> Result<Self, SchemaError> {
        let mut root = Node::<Place>::default();
        for (index, field) in schema.fields().iter().enumerate() {
            add_field(&mut root, index, field).ok_or_else(|| {
                SchemaError::BadField(field.name.clone(), "is no path such as `move.x` or `keys[0]`")
            })?;
        }
        match clash(&root, "") {
            Some(path) => {
                Err(SchemaError::BadField(path, "is more than one of a value, an object and a list"))
            }
            None => Ok(Self { schema, root, is_tagged: false }),
        }
    }

    /// Sets whether it writes numbers as [`tagged`] strings. It always reads plain ones.
    pub fn with_tags(self, is_tagged: bool) -> Self {
        Self { is_tagged, ..self }
    }

    /// The flat fields.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// An input in its nested shape, written as the game wrote it.
    pub fn to_json(&self, input: &[Word]) -> Vec<u8> {
        let mut json = Vec::with_capacity(128);
        if !self.write(&self.root, input, &mut json) {
            json.extend(b"null");
        }
        json
    }

    /// An object of only those members of an input that are not as they were `before`.
    ///
    /// None if that cannot say what changed: the input is not always an object, or a member may have
    /// come, gone or moved. It is also None if a key starts with `$` or `#`, as adapters mark their
    /// own types so.
    pub fn changes_to_json(&self, input: &[Word], before: &[Word]) -> Option<Vec<u8>> {
        let root = &self.root;
        if root.keys.is_empty() || root.own.form.is_some() || root.own.differs(input, before) {
            return None;
        }
        let mut json = Vec::with_capacity(128);
        json.push(b'{');
        for (key, member) in &root.keys {
            let has_changed = differs(member, input, before);
            if key.starts_with(['$', '#']) || has_changed && member.own.form.is_some() {
                return None;
            } else if has_changed {
                write_key(key, &mut json);
                self.write(member, input, &mut json);
            }
        }
        json.push(b'}');
        Some(json)
    }

    /// Reads a nested input into `input`, which must hold the defaults.
    pub fn read(&self, json: &mut JsonReader<'_>, input: &mut [Word]) -> Result<(), JsonError> {
        self.fill(&self.root, json, input)
    }

    /// Writes a part, unless it is absent.
    fn write(&self, node: &Node<Place>, input: &[Word], out: &mut Vec<u8>) -> bool {
        let place = &node.own;
        let scalar = place.scalar.map(|index| (&self.schema.fields()[index], input[index]));
        let form = match &place.form {
            // An edit that sets a value makes it present.
            _ if scalar.is_some_and(|(field, word)| word != field.default) => &Form::Scalar,
            Some(form) => form.get(input).unwrap_or(&Form::Absent),
            None if scalar.is_some() => &Form::Scalar,
            None if node.items.is_empty() => &Form::Object,
            None => &Form::List(node.items.len()),
        };
        match (form, scalar) {
            (Form::Absent, _) | (Form::Scalar, None) => return false,
            (Form::Null, _) => out.extend(b"null"),
            (Form::Literal(json), _) if self.is_tagged => write_value(&tagged(&read_scalar(json)), out),
            (Form::Literal(json), _) => out.extend(json.as_bytes()),
            (Form::Scalar, Some((field, word))) => {
                let as_integer = place.number.map_or(field.spelling.integers, |index| input[index].bool());
                let value = field.kind.value(word);
                let value = if as_integer { whole_as_integer(value) } else { value };
                match self.is_tagged {
                    true => write_value(&tagged(&value), out),
                    false => write_scalar(&value, as_integer, field.spelling.non_finite, out),
                }
            }
            (Form::Object, _) => self.write_object(node, input, out),
            (&Form::List(length), _) => {
                out.push(b'[');
                for item in node.items.iter().take(length) {
                    separate(out);
                    if !self.write(item, input, out) {
                        out.extend(b"null");
                    }
                }
                out.push(b']');
            }
        }
        true
    }

    fn write_object(&self, node: &Node<Place>, input: &[Word], out: &mut Vec<u8>) {
        let first = node.own.order.as_ref().and_then(|order| order.get(input)).map_or(&[][..], Vec::as_slice);
        let mut listed = first.to_vec();
        listed.sort_unstable();
        let others = (0..node.keys.len()).filter(|index| listed.binary_search(index).is_err());
        out.push(b'{');
        for (key, part) in first.iter().copied().chain(others).map(|index| &node.keys[index]) {
            let before = out.len();
            write_key(key, out);
            if !self.write(part, input, out) {
                out.truncate(before);
            }
        }
        out.push(b'}');
    }

    fn fill(
        &self,
        node: &Node<Place>,
        json: &mut JsonReader<'_>,
        input: &mut [Word],
    ) -> Result<(), JsonError> {
        let place = &node.own;
        let set_form =
            |form, input: &mut [Word]| place.form.as_ref().is_some_and(|field| field.set(&form, input));
        match json.token()? {
            Token::Null if set_form(Form::Null, input) => {}
            Token::Object => {
                set_form(Form::Object, input);
                let mut order = Vec::new();
                let mut likely = 0;
                while let Some(key) = json.next_key()? {
                    let index = node.find_key(&key, likely).ok_or_else(|| {
                        let hint = text::suggestion(&key, node.keys.iter().map(|known| &*known.0));
                        JsonError::unfit(SchemaError::UnknownField(key.into(), hint))
                    })?;
                    likely = index + 1;
                    if place.order.is_some() {
                        order.push(index);
                    }
                    self.fill(&node.keys[index].1, json, input)?;
                }
                if let Some(field) = &place.order {
                    field.set(&order, input);
                }
            }
            Token::List => {
                let mut length = 0;
                while json.next_item()? {
                    let too_long =
                        || JsonError::unfit(format_args!("a list has more than its {length} fields"));
                    self.fill(node.items.get(length).ok_or_else(too_long)?, json, input)?;
                    length += 1;
                }
                set_form(Form::List(length), input);
            }
            token => self.fill_scalar(place, token, input)?,
        }
        Ok(())
    }

    #[inline]
    fn fill_scalar(&self, place: &Place, token: Token<'_>, input: &mut [Word]) -> Result<(), JsonError> {
        let is_integer = matches!(token, Token::Integer(_));
        let value = scalar(token);
        let field = place.scalar.map(|index| &self.schema.fields()[index]);
        let word = field.and_then(|field| match (&value, &place.members) {
            (Value::Text(text), Some(members)) => members.words.get(text).copied(),
            (Value::Text(text), None) => field.kind.word(&Value::F64(path::spelt_float(text)?)),
            (Value::BigInt(_), _) if place.form.is_some() => None,
            _ => field.kind.word(&value),
        });
        if let Some((index, word)) = place.scalar.zip(word) {
            input[index] = word;
            if let Some(number) = place.number {
                input[number] = is_integer.into();
            }
            if let Some(form) = &place.form {
                form.set(&Form::Scalar, input);
            }
        } else if !place.form.as_ref().is_some_and(|form| form.set(&Form::literal(&value), input)) {
            return Err(match field.map(|field| field.word(&value)) {
                Some(Err(bad_value)) => JsonError::unfit(bad_value),
                _ => JsonError::unfit(format_args!("no field takes {value} there")),
            });
        }
        Ok(())
    }
}

/// Gives a field its place. None if its name is no path.
fn add_field(root: &mut Node<Place>, index: usize, field: &Field) -> Option<()> {
    if let Some(path) = field.name.strip_suffix(Spelling::NUMBER) {
        root.add_path(path)?.own.number = Some(index);
    } else if let Some(path) = field.name.strip_suffix(Spelling::ORDER) {
        let node = root.add_path(path)?;
        let order = |member: &str| {
            let keys: Vec<String> = serde_json::from_str(member).unwrap_or_default();
            Some(keys.iter().filter_map(|key| node.find_key(key, 0)).collect())
        };
        node.own.order = Choice::new(index, field, order);
    } else if let Some(path) = field.name.strip_suffix('?')
        && let Some(form) = Choice::new(index, field, Form::parse)
    {
        root.add_path(path)?.own.form = Some(form);
    } else {
        let place = &mut root.add_path(&field.name)?.own;
        place.scalar = Some(index);
        place.members = Choice::new(index, field, |member| Some(member.into()));
    }
    Some(())
}

/// Whether any field of a part differs between two inputs.
fn differs(node: &Node<Place>, input: &[Word], before: &[Word]) -> bool {
    let mut parts = node.keys.iter().map(|(_, part)| part).chain(&node.items);
    node.own.differs(input, before) || parts.any(|part| differs(part, input, before))
}

fn read_scalar(json: &str) -> Value {
    JsonReader::new(json).token().map(scalar).unwrap_or_default()
}

/// The integer that a whole float is. No integer has a negative zero, so that stays a float.
fn whole_as_integer(value: Value) -> Value {
    match value {
        // Formatting a float to a set number of places is slow, and most whole ones are small.
        Value::F64(float) if f64::from(float as i32).to_bits() == float.to_bits() => (float as i32).into(),
        Value::F64(float) if float.fract() == 0.0 => read_scalar(&format!("{float:.0}")),
        other => other,
    }
}

fn write_scalar(value: &Value, as_integer: bool, non_finite: Option<NonFinite>, out: &mut Vec<u8>) {
    let &Value::F64(float) = value else { return write_value(value, out) };
    // Writing to memory cannot fail.
    let _ = match non_finite {
        _ if as_integer && float == 0.0 => write!(out, "-0"),
        Some(NonFinite::Quoted) if !float.is_finite() => write!(out, "\"{float}\""),
        Some(NonFinite::Word) if float.is_infinite() => {
            write!(out, "{}Infinity", if float < 0.0 { "-" } else { "" })
        }
        _ => return write_value(value, out),
    };
}

/// The path of a part that has several forms, and no field to say which it is in.
fn clash(node: &Node<Place>, path: &str) -> Option<String> {
    let forms = [node.own.scalar.is_some(), !node.keys.is_empty(), !node.items.is_empty()];
    if node.own.form.is_none() && forms.into_iter().filter(|&has| has).count() > 1 {
        return Some(path.into());
    }
    let mut items = node.items.iter().enumerate();
    (node.keys.iter().find_map(|(key, part)| clash(part, &path::join(path, key))))
        .or_else(|| items.find_map(|(index, item)| clash(item, &format!("{path}[{index}]"))))
}
