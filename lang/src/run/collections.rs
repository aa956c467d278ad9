//! What the code does to lists, maps and grids. None of it fails short of a limit: what is not
//! there reads as zero, and a write past the end does nothing.

use std::collections::HashMap;
use std::ops::Range;

use super::fault::{Ran, Stop};
use super::heap::{Heap, Object};
use super::words::Words;
use crate::limits;
use crate::model::{Collection, CollectionKind, CollectionOp, Type, WordRange};

/// The bytes of a grid's width and height. Its cells follow by rows, and zeros at their end are left off.
pub(super) const GRID_HEADER: usize = 8;

/// What each key counts as in a map's table of positions, in values.
const POSITION_VALUES: usize = 12;

/// A grid's width and height.
pub(super) fn grid_size(contents: &[u8]) -> [usize; 2] {
    if contents.len() < GRID_HEADER { [0; 2] } else { [0, 4].map(|address| contents.word(address) as usize) }
}

/// The number of a collection's entries or cells.
pub(super) fn count(collection: &Collection, contents: &[u8]) -> usize {
    match collection.kind {
        CollectionKind::Grid => grid_size(contents).iter().product(),
        _ => contents.len() / collection.stride,
    }
}

/// Fills `out` from `contents`, with zeros past their end.
pub(super) fn copy_or_zero(contents: &[u8], start: usize, out: &mut [u8]) {
    let there = contents.get(start..).unwrap_or_default();
    let (copied, rest) = out.split_at_mut(there.len().min(out.len()));
    copied.copy_from_slice(&there[..copied.len()]);
    rest.fill(0);
}

pub(super) fn within_limit(collection: &Collection, count: usize) -> Ran {
    if count.saturating_mul(collection.values) <= limits::COLLECTION_VALUES {
        return Ok(());
    }
    Err(Stop::new(format!(
        "made a list, a map or a grid of more than the limit of {} values",
        limits::COLLECTION_VALUES
    )))
}

/// Carries out an operation. `words` are its arguments, the handle first.
pub(super) fn apply(
    heap: &mut Heap,
    collection: &Collection,
    op: CollectionOp,
    words: &[u8],
    result: &mut [u8],
) -> Ran {
    let handle = words.word(0);
    let arguments = &words[4..];
    let rebuilt = heap.make_whole(handle)?;
    if rebuilt && collection.key_bytes > 0 {
        heap.reserve(POSITION_VALUES * count(collection, &heap.get(handle).bytes))?;
    }
    heap.work += collection.stride / 4;
    let mut it = Access { count: count(collection, &heap.get(handle).bytes), heap, collection, handle };
    let number = arguments.word(0).cast_signed();
    let word = match op {
        CollectionOp::Size if collection.kind == CollectionKind::Grid => {
            copy_or_zero(it.contents(), 0, &mut result[..GRID_HEADER]);
            return Ok(());
        }
        CollectionOp::Get => {
            let start = it.position(arguments).map_or(usize::MAX, |position| it.item_start(position));
            copy_or_zero(it.contents(), start, &mut result[..collection.item_bytes]);
            return Ok(());
        }
        CollectionOp::Entry => {
            copy_or_zero(
                it.contents(),
                number as usize * collection.stride,
                &mut result[..collection.stride],
            );
            return Ok(());
        }
        CollectionOp::Size => it.count as u32,
        CollectionOp::Find => it.find(arguments).map_or(u32::MAX, |position| position as u32),
        CollectionOp::NewGrid => it.new_grid([number, arguments.word(4).cast_signed()])?,
        CollectionOp::Put(range) => it.put(arguments, range)?,
        CollectionOp::Add(count) => it.insert(it.count, count, arguments)?,
        CollectionOp::Insert => it.insert((number.max(0) as usize).min(it.count), 1, &arguments[4..])?,
        CollectionOp::RemoveAt => it.remove(number)?,
        CollectionOp::Resize => it.resize(number.max(0) as usize)?,
        CollectionOp::Clear if collection.kind == CollectionKind::Grid => {
            it.new_grid(grid_size(it.contents()).map(|length| length as i32))?
        }
        CollectionOp::Clear => 0,
    };
    result.set_word(0, word);
    Ok(())
}

/// What tells a map's keys apart: a string's hash, or the words themselves.
pub(super) fn key_of(heap: &Heap, collection: &Collection, words: &[u8]) -> u128 {
    if collection.kind == CollectionKind::Map(Type::Text) {
        return heap.get(words.word(0)).hash();
    }
    let mut key = [0; 16];
    key[..collection.key_bytes].copy_from_slice(&words[..collection.key_bytes]);
    u128::from_le_bytes(key)
}

/// One collection during one operation. A method that changes it gives the new handle.
struct Access<'a> {
    heap: &'a mut Heap,
    collection: &'a Collection,
    handle: u32,
    count: usize,
}

impl Access<'_> {
    fn contents(&self) -> &[u8] {
        &self.heap.get(self.handle).bytes
    }

    fn item_start(&self, position: usize) -> usize {
        let header = if self.collection.kind == CollectionKind::Grid { GRID_HEADER } else { 0 };
        header + position * self.collection.stride + self.collection.key_bytes
    }

    /// The entry that an index or a key names.
    fn position(&self, index: &[u8]) -> Option<usize> {
        // A negative index is past any end.
        let first = index.word(0) as usize;
        match self.collection.kind {
            CollectionKind::List => (first < self.count).then_some(first),
            CollectionKind::Grid => {
                let [width, height] = grid_size(self.contents());
                let row = index.word(4) as usize;
                (first < width && row < height).then(|| row * width + first)
            }
            // Handle 0 is shared by every type, so it keeps no positions.
            CollectionKind::Map(_) if self.count == 0 => None,
            CollectionKind::Map(_) => {
                let key = |entry| key_of(self.heap, self.collection, entry);
                let build =
                    || self.contents().chunks_exact(self.collection.stride).map(key).zip(0..).collect();
                let positions: &HashMap<_, _> = self.heap.get(self.handle).positions.get_or_init(build);
                positions.get(&key(index)).copied()
            }
        }
    }

    fn find(&mut self, sought: &[u8]) -> Option<usize> {
        let Collection { kind, item, stride, .. } = *self.collection;
        if kind != CollectionKind::List {
            return self.position(sought);
        }
        let float = |bytes: &[u8]| f32::from_bits(bytes.word(0));
        let text = |bytes: &[u8]| self.heap.get(bytes.word(0)).hash();
        let found = self.contents().chunks_exact(stride).position(|entry| match item {
            Type::FLOAT => float(entry) == float(sought),
            Type::Text => text(entry) == text(sought),
            _ => *entry == sought[..stride],
        });
        self.heap.work += 4 * found.unwrap_or(self.count);
        found
    }

    fn new_grid(&mut self, size: [i32; 2]) -> Ran<u32> {
        if size.iter().any(|&length| length <= 0) {
            return Ok(0);
        }
        within_limit(self.collection, (size[0] as usize).saturating_mul(size[1] as usize))?;
        self.heap.add(size.map(i32::to_le_bytes).concat())
    }

    fn put(&mut self, arguments: &[u8], range: WordRange) -> Ran<u32> {
        let Collection { kind, key_bytes, stride, .. } = *self.collection;
        let index_bytes = match kind {
            CollectionKind::List => 4,
            CollectionKind::Map(_) => key_bytes,
            CollectionKind::Grid => 8,
        };
        let written = &arguments[index_bytes..][..4 * range.count];
        match (self.position(arguments), kind) {
            (Some(position), _) => self.overwrite(self.item_start(position) + 4 * range.first, written),
            (None, CollectionKind::Map(_)) => {
                within_limit(self.collection, self.count + 1)?;
                let mut entry = vec![0; stride];
                entry[..key_bytes].copy_from_slice(&arguments[..key_bytes]);
                entry[key_bytes + 4 * range.first..][..written.len()].copy_from_slice(written);
                let key = key_of(self.heap, self.collection, &entry);
                self.heap.reserve(POSITION_VALUES)?;
                let position = self.count;
                let end = position * stride;
                let (handle, map) = self.splice(end..end, &entry)?;
                map.positions.get_mut().into_iter().for_each(|positions| _ = positions.insert(key, position));
                Ok(handle)
            }
            (None, CollectionKind::Grid) if self.count == 0 => Err(Stop::new(
                "wrote to a grid that has no size; give it one with `Grid2(width, height)`".into(),
            )),
            (None, _) => Ok(self.handle),
        }
    }

    fn splice(&mut self, range: Range<usize>, with: &[u8]) -> Ran<(u32, &mut Object)> {
        if self.collection.key_bytes > 0 && self.heap.is_sealed(self.handle) {
            self.heap.reserve(POSITION_VALUES * self.count)?;
        }
        self.heap.splice(self.handle, range, with)
    }

    fn overwrite(&mut self, start: usize, written: &[u8]) -> Ran<u32> {
        let contents = self.contents();
        let end = start + written.len();
        let edited = match contents.get(start..end) {
            Some(old) if old == written => return Ok(self.handle),
            Some(_) => self.splice(start..end, written),
            None => {
                let kept = start.min(contents.len());
                let padded = [&vec![0; start - kept], written].concat();
                self.splice(kept..contents.len(), &padded)
            }
        };
        Ok(edited?.0)
    }

    fn insert(&mut self, position: usize, count: usize, items: &[u8]) -> Ran<u32> {
        within_limit(self.collection, self.count + count)?;
        let Collection { item_bytes, stride, .. } = *self.collection;
        let entries = if item_bytes == 0 { &vec![0; count * stride] } else { &items[..count * stride] };
        Ok(self.splice(position * stride..position * stride, entries)?.0)
    }

    fn remove(&mut self, position: i32) -> Ran<u32> {
        let Some(position) = usize::try_from(position).ok().filter(|&position| position < self.count) else {
            return Ok(self.handle);
        };
        let stride = self.collection.stride;
        self.heap.work += if self.collection.key_bytes > 0 { 4 * self.count } else { 0 };
        let (handle, object) = self.splice(position * stride..(position + 1) * stride, &[])?;
        if let Some(positions) = object.positions.get_mut() {
            positions.retain(|_, other| {
                let kept = *other != position;
                *other -= usize::from(*other > position);
                kept
            });
        }
        Ok(handle)
    }

    fn resize(&mut self, count: usize) -> Ran<u32> {
        within_limit(self.collection, count)?;
        let stride = self.collection.stride;
        let added = vec![0; count.saturating_sub(self.count) * stride];
        Ok(self.splice(count.min(self.count) * stride..self.count * stride, &added)?.0)
    }
}
