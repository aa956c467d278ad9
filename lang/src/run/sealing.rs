//! Moves the strings and collections that state holds into a [`Pool`].
//!
//! They are numbered in the order in which the state holds them, and each use gets a number of its
//! own. So equal states have equal handles and equal pools, whatever edits led to them.

use std::sync::Arc;

use super::collections::{self, GRID_HEADER};
use super::fault::{Ran, Stop};
use super::heap::{Heap, Object, Pool};
use super::words::Words;
use crate::limits;
use crate::model::memory::Keeper;
use crate::model::{CollectionKind, Record, Type, Types};

pub(super) struct Sealer<'a> {
    types: &'a Types,
    heap: &'a mut Heap,
    keeper: Keeper,
    pool: Pool,
}

impl<'a> Sealer<'a> {
    pub fn new(types: &'a Types, heap: &'a mut Heap, keeper: Keeper) -> Self {
        Self { types, heap, keeper, pool: Pool::default() }
    }

    /// Keeps what the record at the start of `bytes` holds, and writes the new handles into it.
    pub fn keep_record(&mut self, record: &Record, bytes: &mut [u8]) -> Ran {
        for &(offset, ty) in &record.objects {
            let address = 4 * offset as u32;
            bytes.set_word(address, self.keep(ty, bytes.word(address))?);
        }
        Ok(())
    }

    /// Counts values towards the limit on what is kept.
    pub fn count(&mut self, values: usize) -> Ran {
        self.pool.values += values;
        if self.pool.values <= limits::STATE_VALUES {
            return Ok(());
        }
        Err(Stop::new(format!(
            "keeps more than the limit of {} values in lists, maps, grids and strings",
            limits::STATE_VALUES
        )))
    }

    fn keep(&mut self, ty: Type, handle: u32) -> Ran<u32> {
        self.heap.upkeep += 50;
        self.heap.make_whole(handle)?;
        if self.heap.get(handle).bytes.is_empty() {
            return Ok(0);
        }
        let mut object = Arc::clone(self.heap.get(handle));
        let Type::Collection(index) = ty else {
            self.count(limits::OBJECT_VALUES + object.bytes.len() / 4)?;
            return Ok(self.push(object));
        };
        let collection = &self.types.collections[index];
        let count = collections::count(collection, &object.bytes);
        self.count(limits::OBJECT_VALUES + count * collection.values)?;
        if collection.kind == CollectionKind::Grid {
            let words = object.bytes.as_chunks::<4>().0;
            let length = (4 * words.iter().rposition(|&word| word != [0; 4]).map_or(0, |last| last + 1))
                .max(GRID_HEADER);
            if length < object.bytes.len() {
                Object::edit(&mut object).bytes.truncate(length);
            }
        }
        for entry in (0..count).take_while(|_| !collection.objects.is_empty()) {
            for &(offset, ty) in &collection.objects {
                let address = (entry * collection.stride + 4 * offset) as u32;
                let old = object.bytes.word(address);
                let new = self.keep(ty, old)?;
                if new != old {
                    Object::edit(&mut object).bytes.set_word(address, new);
                }
            }
        }
        Ok(self.push(object))
    }

    fn push(&mut self, object: Arc<Object>) -> u32 {
        self.pool.objects.push(object);
        self.keeper.handle(self.pool.objects.len() - 1)
    }

    /// The pool, which the heap now has in place of the keeper's last one.
    pub fn finish(self) -> Arc<Pool> {
        self.heap.upkeep += std::mem::take(&mut self.heap.work);
        let pool = Arc::new(self.pool);
        self.heap.set_pool(self.keeper, Arc::clone(&pool));
        pool
    }
}
