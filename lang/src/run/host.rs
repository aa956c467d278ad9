//! What happens when the generated code calls out.

use std::collections::BTreeMap;

use super::entities::{Entities, Id};
use super::fault::{Ran, Stop};
use super::heap::Heap;
use super::pen::Pen;
use super::words::{Words, charge};
use super::{collections, generators, text};
use crate::limits;
use crate::model::{Action, Blueprint, Change, memory};

/// A change or an event that waits for the end of the tick.
#[derive(Clone, Copy)]
pub(super) struct Queued {
    pub action: usize,
    /// The routine that queued it.
    pub by: usize,
    pub target: Id,
    /// Where its words start in [`Host::payloads`].
    pub payload: usize,
}

#[derive(Default)]
pub(super) struct Host {
    pub memory: Option<wasmtime::Memory>,
    /// Why the last call out failed.
    pub stop: Option<Box<Stop>>,
    pub entities: Entities,
    pub queue: Vec<Queued>,
    pub payloads: Vec<u8>,
    pub commands: Vec<SentCommand>,
    pub heap: Heap,
    pub pen: Pen,
    /// Those of the machine whose views are running.
    pub local_fields: LocalFields,
}

/// A command that `Sample` or a view has sent.
pub(super) struct SentCommand {
    pub record: usize,
    pub target: Id,
    /// Its fields, without the sender.
    pub words: Vec<u32>,
}

/// The bytes of components' `local` fields, by their entity and their record.
pub(super) type LocalFields = BTreeMap<(Id, usize), Vec<u8>>;

fn within(count: usize, limit: usize, reason: impl FnOnce() -> String) -> Ran {
    if count < limit { Ok(()) } else { Err(Stop::new(reason())) }
}

impl Host {
    pub fn act(&mut self, game: &Blueprint, action: usize, bytes: &mut [u8]) -> Ran {
        match &game.actions[action].1 {
            Action::Queue(change, words) => {
                let target = if let Change::Spawn(_) = change {
                    self.entities.reserve()?
                } else {
                    Id::read(bytes, memory::STAGING)
                };
                within(self.queue.len(), limits::QUEUED, || {
                    format!(
                        "queued more than the limit of {} events and changes in one tick; does this chain end?",
                        limits::QUEUED
                    )
                })?;
                within(self.payloads.len() / 4, limits::STATE_VALUES, || {
                    format!(
                        "queued more than the limit of {} values in one tick; does this chain end?",
                        limits::STATE_VALUES
                    )
                })?;
                self.queue.push(Queued {
                    action,
                    by: bytes.word(memory::ROUTINE) as usize,
                    target,
                    payload: self.payloads.len(),
                });
                self.payloads.extend_from_slice(bytes.span(memory::STAGING + Id::SIZE, 4 * *words as u32));
                target.write(bytes, memory::RESULT);
            }
            &Action::Command(record) => {
                within(self.commands.len(), limits::COMMANDS, || {
                    format!("sent more than the limit of {} commands in one tick", limits::COMMANDS)
                })?;
                let words = bytes
                    .words(memory::STAGING + Id::SIZE, game.types.records[record].scalars.len() - 1)
                    .collect();
                self.commands.push(SentCommand { record, target: Id::read(bytes, memory::STAGING), words });
            }
            action => {
                self.use_heap(game, action, bytes)?;
                charge(bytes, std::mem::take(&mut self.heap.work))?;
            }
        }
        Ok(())
    }

    fn use_heap(&mut self, game: &Blueprint, action: &Action, bytes: &mut [u8]) -> Ran {
        let (before, result) = bytes.split_at_mut(memory::RESULT as usize);
        let words = &before[memory::STAGING as usize..];
        let heap = &mut self.heap;
        match *action {
            Action::Collection(index, op) => {
                collections::apply(heap, &game.types.collections[index], op, words, result)?
            }
            Action::Text(op) => result.set_word(0, text::apply(heap, op, words)?),
            Action::Format(ref pieces) => result.set_word(0, text::format(heap, &game.types, pieces, words)?),
            Action::Draw(figure) => result.set_words(0, self.pen.apply(figure, words, heap)?),
            Action::GetLocalFields(record) => {
                let fields = self.local_fields(game, record, before)?;
                result[..fields.len()].copy_from_slice(fields);
            }
            Action::PutLocalFields(record, range) => {
                let written = &words[Id::SIZE as usize..][..4 * range.count];
                self.local_fields(game, record, before)?[4 * range.first..][..written.len()]
                    .copy_from_slice(written);
            }
            Action::Queue(..) | Action::Command(_) => {}
        }
        Ok(())
    }

    /// The local fields of the entity at `STAGING`, which start as their defaults.
    fn local_fields(&mut self, game: &Blueprint, record: usize, memory: &[u8]) -> Ran<&mut Vec<u8>> {
        let id = Id::read(memory, memory::STAGING);
        let described = &game.types.records[record];
        self.heap.work += 50 + described.defaults.len();
        if !self.local_fields.contains_key(&(id, record)) {
            self.heap.reserve(limits::OBJECT_VALUES + described.values)?;
        }
        Ok(self.local_fields.entry((id, record)).or_insert_with(|| {
            let mut words = described.defaults.clone();
            for &offset in described.generators.iter().filter(|&&at| described.defaults[at..at + 2] == [0; 2])
            {
                words[offset..offset + 2]
                    .copy_from_slice(&generators::first_state(memory, id, "local", offset));
            }
            words.into_iter().flat_map(u32::to_le_bytes).collect()
        }))
    }
}
