//! The contents of strings, lists, maps and grids, by their handles.
//!
//! A handle's contents never change, so the generated code copies a value by copying its handle.
//! An edit gives a new handle. It is made in place all the same: the old handle keeps a note of how
//! to undo it, and gets a copy only if it is ever read again. When the code has run, what is still
//! in use is [sealed](super::sealing) into a [`Pool`], and the rest is dropped.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::fault::{Ran, Stop};
use crate::limits;
use crate::model::memory::Keeper;

/// What the note of one edit counts as, in values.
const EDIT_VALUES: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Object {
    /// A string's UTF-8, or a collection's words.
    pub bytes: Vec<u8>,
    /// The position of each of a map's keys, by its hash. It is built when it is first needed.
    pub positions: OnceLock<HashMap<u128, usize>>,
    hash: OnceLock<u128>,
}

impl Object {
    fn new(bytes: Vec<u8>) -> Arc<Self> {
        Arc::new(Self { bytes, ..Self::default() })
    }

    pub fn hash(&self) -> u128 {
        *self.hash.get_or_init(|| xxh3_128(&self.bytes))
    }

    /// The object to change, which is copied first if something else has it.
    pub fn edit(shared: &mut Arc<Self>) -> &mut Self {
        let object = Arc::make_mut(shared);
        object.hash.take();
        object
    }
}

/// Objects that outlast a run of the code. Snapshots share the pool, and pools share objects.
#[derive(Default)]
pub(super) struct Pool {
    pub objects: Vec<Arc<Object>>,
    /// What they count as, towards [`limits::STATE_VALUES`].
    pub values: usize,
}

impl Pool {
    /// Adds the contents of every object to a hash.
    pub fn hash(&self, start: u64) -> u64 {
        self.objects.iter().fold(start, |hash, object| xxh3_64_with_seed(&object.hash().to_le_bytes(), hash))
    }

    /// This pool's share of the memory that its objects take.
    pub fn bytes(&self) -> usize {
        let share =
            |object: &Arc<Object>| (size_of::<Object>() + object.bytes.len()) / Arc::strong_count(object);
        size_of_val(&*self.objects) + self.objects.iter().map(share).sum::<usize>()
    }
}

/// What a handle of [`Keeper::Running`] stands for.
enum Version {
    Whole(Arc<Object>),
    /// The version `next`, with the bytes `replaced` in it put back to those at `original` in the
    /// heap's store of them.
    Before {
        next: u32,
        replaced: Range<u32>,
        original: Range<u32>,
    },
}

fn widened(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn replace(bytes: &mut Vec<u8>, range: Range<usize>, with: &[u8]) {
    if range.len() == with.len() {
        bytes[range].copy_from_slice(with);
    } else {
        let tail = bytes.split_off(range.end);
        bytes.truncate(range.start);
        bytes.extend_from_slice(with);
        bytes.extend_from_slice(&tail);
    }
}

#[derive(Default)]
pub(super) struct Heap {
    /// By their keepers. That of the running code stays empty.
    pools: [Arc<Pool>; Keeper::COUNT],
    versions: Vec<Version>,
    originals: Vec<u8>,
    empty: Arc<Object>,
    /// The values made or copied since the last [`Heap::release`].
    made: usize,
    /// Operations that are still to be taken from the budget. Like `made`, they depend on nothing
    /// but the state and the code, so that every machine reaches a limit at the same moment.
    pub work: usize,
    /// About the operations that sealing has taken, which no budget pays for.
    pub upkeep: usize,
    /// See [`World::limit_bytes`](crate::World::limit_bytes).
    pub most_bytes: Option<u64>,
}

impl Heap {
    pub fn new(literals: &[Vec<u8>]) -> Self {
        let mut heap = Self::default();
        heap.set_pool(
            Keeper::Source,
            Arc::new(Pool { objects: literals.iter().cloned().map(Object::new).collect(), values: 0 }),
        );
        heap
    }

    /// About the bytes of the match's objects, and of the room that is kept for edits.
    pub fn bytes(&self) -> usize {
        4 * self.pool(Keeper::Match).values
            + size_of::<Version>() * self.versions.capacity()
            + self.originals.capacity()
    }

    pub fn pool(&self, keeper: Keeper) -> &Arc<Pool> {
        &self.pools[keeper as usize]
    }

    pub fn set_pool(&mut self, keeper: Keeper, pool: Arc<Pool>) {
        self.pools[keeper as usize] = pool;
    }

    /// Drops whatever the code made. Nothing may hold one of its handles any more.
    #[inline]
    pub fn release(&mut self) {
        self.versions.clear();
        self.originals.clear();
        self.made = 0;
        self.work = 0;
    }

    /// Counts values that are about to be made or copied.
    pub fn reserve(&mut self, values: usize) -> Ran {
        self.made += values;
        self.work += values;
        if let Some(most) = self.most_bytes.filter(|&most| 4 * self.made as u64 > most) {
            return Err(Stop::over_allowance(most, "for lists, maps, grids and strings"));
        }
        if self.made <= limits::MADE_VALUES {
            return Ok(());
        }
        Err(Stop::new(format!(
            "made or copied more than the limit of {} values in lists, maps, grids and strings at once",
            limits::MADE_VALUES
        )))
    }

    fn push(&mut self, object: Arc<Object>) -> u32 {
        self.versions.push(Version::Whole(object));
        Keeper::Running.handle(self.versions.len() - 1)
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> Ran<u32> {
        if bytes.is_empty() {
            return Ok(0);
        }
        self.reserve(2 * limits::OBJECT_VALUES + bytes.len() / 4)?;
        Ok(self.push(Object::new(bytes)))
    }

    fn version(&self, handle: u32) -> Option<usize> {
        let (keeper, index) = Keeper::locate(handle);
        (keeper == Keeper::Running as usize && index < self.versions.len()).then_some(index)
    }

    /// Whether the first edit of this handle copies its contents.
    pub fn is_sealed(&self, handle: u32) -> bool {
        self.version(handle).is_none()
    }

    /// The object of a string, or of a collection that has been [made whole](Heap::make_whole).
    pub fn get(&self, handle: u32) -> &Arc<Object> {
        if let Some(Version::Whole(object)) = self.version(handle).map(|index| &self.versions[index]) {
            return object;
        }
        let (keeper, index) = Keeper::locate(handle);
        self.pools.get(keeper).and_then(|pool| pool.objects.get(index)).unwrap_or(&self.empty)
    }

    pub fn text(&self, handle: u32) -> &str {
        str::from_utf8(&self.get(handle).bytes).unwrap_or_default()
    }

    /// Any handle's contents, and the bytes of work that it took to get them.
    pub fn contents(&self, handle: u32) -> (Cow<'_, [u8]>, usize) {
        let mut edits = Vec::new();
        let mut newest = handle;
        while let Some(Version::Before { next, replaced, original }) =
            self.version(newest).map(|index| &self.versions[index])
        {
            edits.push((replaced, original));
            newest = *next;
        }
        let mut bytes = Cow::from(&self.get(newest).bytes);
        let mut work = bytes.len();
        for (replaced, original) in edits.into_iter().rev() {
            let moved =
                if replaced.len() == original.len() { 0 } else { bytes.len() - replaced.end as usize };
            work += 4 * EDIT_VALUES + original.len() + moved / 16;
            replace(bytes.to_mut(), widened(replaced), &self.originals[widened(original)]);
        }
        (bytes, work)
    }

    /// Gives a handle that has since been edited its own copy of what it held, and says whether it had to.
    pub fn make_whole(&mut self, handle: u32) -> Ran<bool> {
        let Some(index) =
            self.version(handle).filter(|&index| matches!(self.versions[index], Version::Before { .. }))
        else {
            return Ok(false);
        };
        let (bytes, work) = self.contents(handle);
        self.versions[index] = Version::Whole(Object::new(bytes.into_owned()));
        self.reserve(2 * limits::OBJECT_VALUES + work / 4).map(|()| true)
    }

    /// The handle of a whole object's contents with `range` replaced, and the object that now has them.
    pub fn splice(&mut self, handle: u32, range: Range<usize>, with: &[u8]) -> Ran<(u32, &mut Object)> {
        let length = self.get(handle).bytes.len();
        self.reserve(EDIT_VALUES + (range.len() + with.len()) / 4)?;
        self.work += if range.len() == with.len() { 0 } else { (length - range.end) / 16 };
        let version = self.version(handle);
        if version.is_none() {
            self.reserve(2 * limits::OBJECT_VALUES + length / 4)?;
        }
        let object = Arc::clone(self.get(handle));
        let next = Keeper::Running.handle(self.versions.len());
        if let Some(index) = version {
            let start = self.originals.len() as u32;
            self.originals.extend_from_slice(&object.bytes[range.clone()]);
            let replaced = range.start as u32..(range.start + with.len()) as u32;
            self.versions[index] =
                Version::Before { next, replaced, original: start..self.originals.len() as u32 };
        }
        self.push(object);
        let Some(Version::Whole(object)) = self.versions.last_mut() else {
            unreachable!("it was just pushed")
        };
        let object = Object::edit(object);
        replace(&mut object.bytes, range, with);
        Ok((next, object))
    }
}
