//! Between an input's flat fields and the nested JSON that a game knows.

use super::path::{self, Form, Node};
use crate::input::{Field, Kind, Schema, SchemaError, Word};
use crate::{Value, text};

/// The nesting that a schema's field names spell out.
///
/// ```
/// use netinput_formats::input::{Field, Kind, Schema};
/// use netinput_formats::log::Layout;
///
/// let schema = Schema::new(vec![Field::new("move.x", Kind::F64), Field::new("keys[0]", Kind::Bool)])?;
/// let layout = Layout::new(schema)?;
/// let nested = layout.nest(&[0.5.into(), true.into()]);
/// assert_eq!(nested.to_string(), "{move: {x: 0.5}, keys: [true]}");
/// assert_eq!(layout.flatten(&nested)?, [0.5.into(), true.into()]);
/// # Ok::<(), netinput_formats::input::SchemaError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    schema: Schema,
    root: Node<Place>,
}

#[derive(Clone, Debug, Default)]
struct Place {
    /// The field that holds the part when it is a scalar.
    scalar: Option<usize>,
    /// The field that holds its form, and the word for each form.
    forms: Option<(usize, Vec<(Form, Word)>)>,
}

impl Layout {
    /// Reads the names as paths.
    pub fn new(schema: Schema) -> Result<Self, SchemaError> {
        let mut root = Node::<Place>::default();
        for (index, field) in schema.fields().iter().enumerate() {
            let forms = forms_of(field);
            let path = &field.name[..field.name.len() - usize::from(forms.is_some())];
            let bad =
                || SchemaError::BadField(field.name.clone(), "is no path such as `move.x` or `keys[0]`");
            let place = &mut root.add_path(path).ok_or_else(bad)?.own;
            match forms {
                Some(forms) => place.forms = Some((index, forms)),
                None => place.scalar = Some(index),
            }
        }
        match clash(&root, "") {
            Some(path) => {
                Err(SchemaError::BadField(path, "is more than one of a value, an object and a list"))
            }
            None => Ok(Self { schema, root }),
        }
    }

    /// The flat fields.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// An input in its nested shape.
    pub fn nest(&self, input: &[Word]) -> Value {
        self.build(&self.root, input).unwrap_or_default()
    }

    /// A nested input as words. What it leaves out takes its default.
    pub fn flatten(&self, nested: &Value) -> Result<Vec<Word>, SchemaError> {
        let mut input = self.schema.defaults();
        self.fill(&self.root, nested, &mut input)?;
        Ok(input)
    }

    fn build(&self, node: &Node<Place>, input: &[Word]) -> Option<Value> {
        let scalar = node.own.scalar.map(|index| (&self.schema.fields()[index], input[index]));
        let form = match &node.own.forms {
            // An edit that sets a value makes it present.
            _ if scalar.is_some_and(|(field, word)| word != field.default) => Form::Scalar,
            Some((index, forms)) => forms.iter().find(|form| form.1 == input[*index])?.0,
            None if scalar.is_some() => Form::Scalar,
            None if node.items.is_empty() => Form::Object,
            None => Form::List(node.items.len()),
        };
        Some(match form {
            Form::Absent => return None,
            Form::Null => Value::Null,
            Form::Scalar => scalar.map(|(field, word)| field.kind.value(word))?,
            Form::Object => {
                let entries =
                    node.keys.iter().filter_map(|(key, part)| Some((key.clone(), self.build(part, input)?)));
                Value::Map(entries.collect())
            }
            Form::List(length) => {
                let items = node.items.iter().take(length);
                Value::List(items.map(|item| self.build(item, input).unwrap_or_default()).collect())
            }
        })
    }

    fn fill(&self, node: &Node<Place>, value: &Value, input: &mut [Word]) -> Result<(), SchemaError> {
        let form = Form::of(value);
        let chosen = node
            .own
            .forms
            .as_ref()
            .and_then(|(index, forms)| Some((*index, forms.iter().find(|known| known.0 == form)?.1)));
        if let Some((index, word)) = chosen {
            input[index] = word;
        }
        match (value, node.own.scalar) {
            (Value::Null, _) if chosen.is_some() => {}
            (Value::Map(entries) | Value::OrderedMap(entries), _) => {
                for (key, value) in entries {
                    let unknown = || {
                        let hint = text::suggestion(key, node.keys.iter().map(|known| &*known.0));
                        SchemaError::UnknownField(key.to_string(), hint)
                    };
                    self.fill(node.key(key).ok_or_else(unknown)?, value, input)?;
                }
            }
            (Value::List(items), _) if items.len() <= node.items.len() => {
                node.items.iter().zip(items).try_for_each(|(node, item)| self.fill(node, item, input))?;
            }
            (_, Some(index)) => {
                let field = &self.schema.fields()[index];
                input[index] = match value {
                    Value::Text(text) if field.kind.is_float() => {
                        field.word(&path::spelt_float(text).map_or_else(|| value.clone(), Value::F64))?
                    }
                    _ => field.word(value)?,
                };
            }
            (_, None) => return Err(SchemaError::UnknownField(value.to_string(), String::new())),
        }
        Ok(())
    }
}

fn forms_of(field: &Field) -> Option<Vec<(Form, Word)>> {
    match &field.kind {
        Kind::Enum(members) if field.name.ends_with('?') => {
            members.iter().map(|(name, number)| Some((Form::parse(name)?, (*number).into()))).collect()
        }
        _ => None,
    }
}

/// The path of a part that has several forms, and no field to say which it is in.
fn clash(node: &Node<Place>, path: &str) -> Option<String> {
    let forms = [node.own.scalar.is_some(), !node.keys.is_empty(), !node.items.is_empty()];
    if node.own.forms.is_none() && forms.into_iter().filter(|&has| has).count() > 1 {
        return Some(path.into());
    }
    let mut items = node.items.iter().enumerate();
    (node.keys.iter().find_map(|(key, part)| clash(part, &path::join(path, key))))
        .or_else(|| items.find_map(|(index, item)| clash(item, &format!("{path}[{index}]"))))
}
