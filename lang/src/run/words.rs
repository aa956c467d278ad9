//! Reading and writing a world's memory, and the budget of operations that is kept in it.

use super::fault::{Ran, Stop};
use crate::limits;
use crate::model::memory;

/// Words in a world's memory, by their addresses in bytes.
pub(super) trait Words {
    fn span(&self, address: u32, bytes: u32) -> &[u8];
    fn span_mut(&mut self, address: u32, bytes: u32) -> &mut [u8];

    #[inline]
    fn word(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.span(address, 4).as_chunks().0[0])
    }

    fn words(&self, address: u32, count: usize) -> impl Iterator<Item = u32> {
        self.span(address, 4 * count as u32).as_chunks().0.iter().map(|&word| u32::from_le_bytes(word))
    }

    #[inline]
    fn set_word(&mut self, address: u32, word: u32) {
        self.span_mut(address, 4).copy_from_slice(&word.to_le_bytes());
    }

    fn set_words(&mut self, address: u32, words: impl IntoIterator<Item = u32>) {
        words.into_iter().zip(0..).for_each(|(word, index)| self.set_word(address + 4 * index, word));
    }
}

impl Words for [u8] {
    #[inline]
    fn span(&self, address: u32, bytes: u32) -> &[u8] {
        &self[address as usize..][..bytes as usize]
    }

    #[inline]
    fn span_mut(&mut self, address: u32, bytes: u32) -> &mut [u8] {
        &mut self[address as usize..][..bytes as usize]
    }
}

/// Takes operations from the budget, and says whether there were that many.
pub(super) fn charge(memory: &mut [u8], operations: usize) -> Ran {
    let budget = &mut memory.span_mut(memory::BUDGET, 8).as_chunks_mut().0[0];
    let left = i64::from_le_bytes(*budget) - operations as i64;
    *budget = left.to_le_bytes();
    if left < 0 { Err(out_of_budget()) } else { Ok(()) }
}

fn out_of_budget() -> Box<Stop> {
    Stop::new(format!("ran past the limit of {} operations; does this ever end?", limits::OPERATIONS))
}
