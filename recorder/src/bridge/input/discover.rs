//! Finding the fields of an input type, by trying every case of each `Option` and enum in turn.

use std::ops::Range;

use netinput_formats::input::{Field, Kind, SchemaError, Word};
use netinput_formats::limits;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::InputError;
use super::leaves::{Leaf, LeafKind, Sample, WHOLE_INPUT};
use super::probe::Probe;
use super::reader::Read;
use super::steps::Step;

/// The fields of an input type, and the way through them.
pub(super) fn discover<I: Serialize + DeserializeOwned + Default>()
-> Result<(Vec<Field>, Vec<Step>), InputError> {
    let Sample { leaves, places } = Sample::of(&I::default())?;
    let mut probe = Probe::new(words(&leaves), Vec::new());
    let read = probe.read_whole::<I>();
    check_options(&leaves, &probe.progress.reads)?;
    if read.is_err() || probe.progress.reads.len() != leaves.len() {
        let place = places.get(probe.progress.reads.len() + probe.progress.units).or(places.last());
        let why = read.err().map_or("it is written and never read back".into(), |error| error.to_string());
        return Err(InputError::unsupported(place.map_or(WHOLE_INPUT, String::as_str), why));
    }
    let mut found = Discovery::default();
    found.add_leaves::<I>(&leaves, 0..leaves.len())?;
    Ok((found.fields, found.steps))
}

#[derive(Default)]
struct Discovery {
    fields: Vec<Field>,
    steps: Vec<Step>,
}

impl Discovery {
    /// Adds the fields of some of a sample's leaves, with those of all their other cases.
    fn add_leaves<I: Serialize + DeserializeOwned>(
        &mut self,
        sample: &[Leaf],
        mut range: Range<usize>,
    ) -> Result<(), InputError> {
        while let Some(index) = range.next() {
            let leaf = &sample[index];
            if self.fields.len() > limits::FIELDS {
                return Err(SchemaError::TooManyFields(self.fields.len()).into());
            }
            match &leaf.kind {
                LeafKind::Scalar(kind) => self.add_field(leaf, kind.clone()),
                _ => self.add_cases::<I>(sample, index)?,
            }
            range.start += leaf.data_length;
        }
        Ok(())
    }

    fn add_field(&mut self, leaf: &Leaf, kind: Kind) {
        self.fields.push(Field { default: leaf.word, ..Field::new(&leaf.path, kind) });
        self.steps.push(Step::Scalar(self.fields.len()));
    }

    /// Adds the field that picks a case of the leaf at `index`, and then the fields of each case.
    fn add_cases<I: Serialize + DeserializeOwned>(
        &mut self,
        sample: &[Leaf],
        index: usize,
    ) -> Result<(), InputError> {
        let leaf = &sample[index];
        let picker = self.fields.len();
        self.add_field(leaf, Kind::Enum(Vec::new()));
        let mut members: Vec<(String, i64)> = Vec::new();
        let mut case_fields = Vec::new();
        let mut has_data = false;
        while !(leaf.is_option() && members.len() == 2) {
            let case = Word(members.len() as u64);
            let Some(changed) = with_case::<I>(sample, index, case)? else { break };
            let name = changed[index].case_name().unwrap_or_default();
            if changed[index].word != case {
                // `#[serde(other)]` takes every number past the last.
                if !leaf.is_option() && members.iter().any(|member| member.0 == name) {
                    break;
                }
                return Err(InputError::unsupported(&leaf.path, NUMBERED_APART));
            }
            members.push((name.into(), case.int()));
            has_data |= matches!(changed[index].kind, LeafKind::Variant(_));
            let first = self.fields.len();
            self.add_leaves::<I>(&changed, index + 1..index + 1 + changed[index].data_length)?;
            case_fields.push(first..self.fields.len());
        }
        if leaf.word.0 >= members.len() as u64 || leaf.is_option() && members.len() < 2 {
            return Err(InputError::unsupported(&leaf.path, NUMBERED_APART));
        }
        self.fields[picker].kind = Kind::Enum(members);

        let end = self.fields.len();
        for fields in &case_fields {
            self.steps[fields.clone()].iter_mut().for_each(|step| step.redirect(fields.end, end));
        }
        let starts: Vec<_> =
            case_fields.iter().map(|fields| if fields.is_empty() { end } else { fields.start }).collect();
        self.steps[picker] = match starts[..] {
            [none, some] if leaf.is_option() => Step::Option([none, some]),
            _ if has_data => Step::Enum(starts),
            _ => Step::Scalar(end),
        };
        Ok(())
    }
}

const NUMBERED_APART: &str = "its members are not numbered alike when written and when read";

/// The sample with the leaf at `index` in another case. None if it has no such case.
fn with_case<I: Serialize + DeserializeOwned>(
    sample: &[Leaf],
    index: usize,
    case: Word,
) -> Result<Option<Vec<Leaf>>, InputError> {
    let leaf = &sample[index];
    if leaf.word == case {
        return Ok(Some(sample.to_vec()));
    }
    let refuse = |why: String| InputError::unsupported(leaf.path.trim_end_matches('?'), why);
    let before = &sample[..index];
    let after = &sample[index + 1 + leaf.data_length..];
    let mut probe = Probe::new([words(before), vec![case]].concat(), words(after));
    let read = probe.read_case::<I>().map_err(|error| refuse(format!("in one of its cases, {error}")))?;
    let Some(input) = read else { return Ok(None) };
    let changed = Sample::of(&input)?.leaves;
    check_options(&changed, &probe.progress.reads)?;
    let is_rest_alike = changed.get(index).is_some_and(|picked| {
        picked.path == leaf.path
            && same_fields(&changed[..index], before)
            && same_fields(&changed[index + 1 + picked.data_length..], after)
    });
    if !is_rest_alike {
        return Err(refuse("other fields change with it, as in an adjacently tagged enum".into()));
    }
    if probe.progress.reads.len() != changed.len() {
        return Err(refuse("in one of its cases, a field is written and never read back".into()));
    }
    Ok(Some(changed))
}

fn words(leaves: &[Leaf]) -> Vec<Word> {
    leaves.iter().map(|leaf| leaf.word).collect()
}

fn same_fields(a: &[Leaf], b: &[Leaf]) -> bool {
    a.iter().map(|leaf| (&leaf.path, &leaf.kind)).eq(b.iter().map(|leaf| (&leaf.path, &leaf.kind)))
}

/// Checks that the type reads an `Option` wherever it wrote one or left a field out, and nowhere else.
fn check_options(leaves: &[Leaf], reads: &[Read]) -> Result<(), InputError> {
    let misread = leaves.iter().zip(reads).find(|(leaf, read)| leaf.is_option() != (**read == Read::Option));
    let Some((leaf, _)) = misread else { return Ok(()) };
    let why = match leaf.kind {
        LeafKind::Skipped => "it is not always serialized",
        _ => "it is not read as it is written",
    };
    Err(InputError::unsupported(leaf.path.trim_end_matches('?'), why))
}
