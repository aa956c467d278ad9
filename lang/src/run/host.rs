//! What happens when the generated code calls out.

use netinput_formats::game::Shape;

use super::entities::{Entities, Id};
use super::fault::{Ran, Stop};
use super::pen;
use super::words::Words;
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
    /// What `Sample` has sent: each command's record and words.
    pub commands: Vec<(usize, Vec<u32>)>,
    pub shapes: Vec<Shape>,
    pub texts: Vec<String>,
    pub text_bytes: usize,
}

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
                self.commands.push((
                    record,
                    bytes.words(memory::STAGING, game.types.records[record].scalars.len()).collect(),
                ));
            }
            &Action::Draw(figure) => {
                within(self.shapes.len(), limits::SHAPES, || {
                    format!("drew more than the limit of {} shapes", limits::SHAPES)
                })?;
                let shape = pen::shape(figure, bytes, &self.texts);
                if let Shape::Text { text, .. } = &shape {
                    self.count_text(text)?;
                }
                self.shapes.push(shape);
            }
            Action::Text(pieces) => {
                let mut text = String::new();
                let mut address = memory::STAGING;
                for piece in pieces {
                    let start = text.len();
                    pen::write_piece(&game.types, piece, bytes, &mut address, &self.texts, &mut text);
                    self.count_text(&text[start..])?;
                }
                bytes.set_word(memory::RESULT, self.texts.len() as u32);
                self.texts.push(text);
            }
        }
        Ok(())
    }

    fn count_text(&mut self, text: &str) -> Ran {
        self.text_bytes += text.len() + 1;
        within(self.text_bytes, limits::TEXT_BYTES, || {
            format!("made more than the limit of {} MiB of text", limits::TEXT_BYTES >> 20)
        })
    }
}
