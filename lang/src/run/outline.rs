//! Hashing a match as another version of its game would, so that two versions compare without
//! building their state trees.

use std::collections::HashMap;
use std::ops::Range;

use netinput_formats::Checksum;
use netinput_formats::game::StatePart;

use super::snapshot::chain;
use super::words::Words;
use super::world::World;
use crate::model::{Blueprint, Record, Type};
use crate::syntax::ast::Keyword;

/// Where a game keeps the parts of another version's state, in that version's order.
#[derive(Clone, Debug)]
pub struct Projection {
    /// Addresses. None, here and below, where a part is gone or has another type.
    singletons: Option<Vec<Range<u32>>>,
    /// For each component, offsets in it.
    components: Vec<Option<Vec<Range<u32>>>>,
    scratch: Vec<u8>,
}

/// A part, the record that holds it, and its bytes in that record.
type Placed<'a> = (StatePart, &'a Record, Range<u32>);

fn parts(game: &Blueprint) -> Vec<Placed<'_>> {
    fn walk<'a>(
        game: &Blueprint,
        record: &'a Record,
        path: String,
        ty: Type,
        at: u32,
        out: &mut Vec<Placed<'a>>,
    ) {
        let parts = game.types.parts(ty);
        let (shape, words) = match ty {
            _ if parts.is_some() => (String::new(), 0),
            Type::Enum(index) => {
                (game.types.enums[index].members.iter().map(|it| format!("{it:?}")).collect(), 1)
            }
            Type::Collection(_) => (game.types.name(ty).into(), 1),
            _ => (format!("{ty:?}"), game.types.size(ty) as u32),
        };
        let on_entities = record.keyword != Keyword::Singleton;
        out.push((StatePart { path: path.clone(), shape, on_entities }, record, at..at + 4 * words));
        for part in parts.unwrap_or_default() {
            walk(game, record, format!("{path}.{}", part.name), part.ty, at + 4 * part.offset as u32, out);
        }
    }
    let components =
        game.components.iter().map(|&record| (Type::Record(record), &game.types.records[record]));
    let mut out = Vec::new();
    for (ty, record) in game.singletons(Keyword::Singleton).chain(components) {
        walk(game, record, record.name.to_string(), ty, 0, &mut out);
    }
    out
}

impl World {
    /// Every singleton and component that the game declares, each followed by its parts.
    pub fn outline(&self) -> Vec<StatePart> {
        parts(&self.program.0.game).into_iter().map(|(part, ..)| part).collect()
    }

    /// Matches this game's state by name with another version's [outline](Self::outline).
    pub fn projection(&self, other: &[StatePart]) -> Projection {
        let game = &*self.program.0.game;
        let placed = parts(game);
        let by_path: HashMap<_, _> = placed.iter().map(|placed| (&placed.0.path, placed)).collect();
        let ours = |theirs: &StatePart| {
            let (ours, record, bytes) = by_path.get(&theirs.path)?;
            // An enum that has gained members at its end still keeps the old ones alike.
            let alike =
                ours.shape.starts_with(&theirs.shape) && ours.shape.is_empty() == theirs.shape.is_empty();
            (alike && ours.on_entities == theirs.on_entities).then(|| (*record, bytes.clone()))
        };
        let (mut singletons, mut components) = (Some(Vec::new()), vec![None; game.components.len()]);
        // Each singleton or component, with the parts inside it.
        let mut rest = other;
        while let [whole, inner @ ..] = rest {
            let prefix = format!("{}.", whole.path);
            let own = &inner[..inner.iter().take_while(|part| part.path.starts_with(&prefix)).count()];
            rest = &inner[own.len()..];
            let spans: Option<Vec<_>> = own.iter().map(|part| Some(ours(part)?.1)).collect();
            match (ours(whole).map(|found| found.0).zip(spans), &mut singletons) {
                (Some((record, spans)), _) if whole.on_entities => {
                    components[record.home as usize] = Some(spans)
                }
                (Some((record, spans)), Some(all)) => {
                    all.extend(spans.iter().map(|span| shifted(span, record.home)))
                }
                (None, _) if !whole.on_entities => singletons = None,
                _ => {}
            }
        }
        Projection { singletons, components, scratch: Vec::new() }
    }

    /// The [checksum](Self::checksum) that the other version has if, new fields aside, it is in the
    /// same state. None if the match holds something that the versions do not keep alike.
    pub fn checksum_as(&mut self, other: &mut Projection) -> Option<Checksum> {
        // Handles are numbered through the whole state, so a field that is new would shift them.
        if self.program.0.game.features.objects {
            return None;
        }
        let roster = self.roster_hash();
        let (bytes, Projection { singletons, components, scratch }) = (self.live.sandbox.bytes(), other);
        scratch.clear();
        for span in singletons.as_ref()? {
            scratch.extend_from_slice(bytes.span(span.start, span.end - span.start));
        }
        let mut hash = chain(roster, scratch);
        let mut spans = Vec::<Range<u32>>::new();
        for table in self.live.tables.iter() {
            spans.clear();
            for (component, offset, _) in table.components() {
                for span in components[component].as_ref()?.iter().filter(|span| !span.is_empty()) {
                    match (shifted(span, offset), spans.last_mut()) {
                        (span, Some(last)) if last.end == span.start => last.end = span.end,
                        (span, _) => spans.push(span),
                    }
                }
            }
            let rows = table.row_bytes(bytes);
            if rows.is_empty() || spans.first() == Some(&(0..table.stride)) {
                hash = chain(hash, rows);
                continue;
            }
            scratch.clear();
            for row in rows.chunks_exact(table.stride as usize) {
                spans
                    .iter()
                    .for_each(|span| scratch.extend_from_slice(&row[span.start as usize..span.end as usize]));
            }
            hash = chain(hash, scratch);
        }
        Some(Checksum(hash))
    }
}

fn shifted(span: &Range<u32>, by: u32) -> Range<u32> {
    span.start + by..span.end + by
}
