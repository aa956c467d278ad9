//! A tick's probes in the form that is cheap to take: most are never looked at.

use std::ops::Range;

use netinput_formats::game::{Probe, ProbeSites};
use netinput_formats::{Value, limits};
use serde::Serialize;

use crate::bridge::{SnapshotList, SnapshotPlace};

/// About how many bytes of a [`Value`] each unit of a snapshot's size becomes.
const BYTES_PER_SIZE: usize = 32;

/// Some probes, in order. Once it holds [`limits::TICK_PROBE_BYTES`], it takes no more.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    notes: Vec<Note>,
    /// Every name and file.
    text: String,
    snapshots: SnapshotList,
    /// About how much memory the notes will take as probes.
    bytes: usize,
}

#[derive(Clone)]
struct Note {
    name: Range<usize>,
    file: Range<usize>,
    line: u32,
    value: NotedValue,
}

#[derive(Clone)]
enum NotedValue {
    Serialized(SnapshotPlace),
    Ready(Value),
}

impl Notes {
    pub fn serialize(&mut self, name: &str, file: &str, line: u32, value: &(impl Serialize + ?Sized)) {
        if self.has_room() {
            let value = match self.snapshots.push(value) {
                Ok(place) => NotedValue::Serialized(place),
                Err(error) => NotedValue::Ready(unserialized(error)),
            };
            self.push(name, file, line, value);
        }
    }

    pub fn add(&mut self, name: &str, file: &str, line: u32, value: impl FnOnce() -> Value) {
        if self.has_room() {
            let value = Some(value()).filter(|value| value.depth() <= limits::NESTING);
            let value = value.unwrap_or_else(|| unserialized("it nests too deeply"));
            self.push(name, file, line, NotedValue::Ready(value));
        }
    }

    /// Moves all of `later` to the end of these.
    #[inline]
    pub fn append(&mut self, later: &mut Self) {
        if later.is_empty() {
            return;
        } else if self.is_empty() {
            return std::mem::swap(self, later);
        }
        for Probe { site, value } in later.to_probes(&mut ProbeSites::default()) {
            self.add(&site.name, &site.file, site.line, || value);
        }
        later.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline]
    pub fn clear(&mut self) {
        self.notes.clear();
        self.text.clear();
        self.snapshots.clear();
        self.bytes = 0;
    }

    pub fn to_probes(&self, sites: &mut ProbeSites) -> Vec<Probe> {
        let probe = |note: &Note| Probe {
            site: sites.site(&self.text[note.name.clone()], &self.text[note.file.clone()], note.line),
            value: match &note.value {
                NotedValue::Serialized(place) => {
                    self.snapshots.get(place).to_value().unwrap_or_else(unserialized)
                }
                NotedValue::Ready(value) => value.clone(),
            },
        };
        self.notes.iter().map(probe).collect()
    }

    fn has_room(&self) -> bool {
        self.bytes < limits::TICK_PROBE_BYTES
    }

    fn push(&mut self, name: &str, file: &str, line: u32, value: NotedValue) {
        // The file is not counted, since its path differs from one machine to the next.
        self.bytes += size_of::<Note>() + name.len();
        self.bytes += match &value {
            NotedValue::Serialized(place) => place.size() * BYTES_PER_SIZE,
            NotedValue::Ready(value) => value.memory(),
        };
        let [name, file] = [name, file].map(|part| {
            self.text.push_str(part);
            self.text.len() - part.len()..self.text.len()
        });
        self.notes.push(Note { name, file, line, value });
    }
}

fn unserialized(why: impl std::fmt::Display) -> Value {
    format!("(cannot be serialized: {why})").into()
}
