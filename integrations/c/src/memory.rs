//! The game's memory as Rust may see it, and memory that Rust makes for the game.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Range;

use anyhow::{Result, ensure};

/// Some of the game's memory. Its padding may never have been set, so it is no `&[u8]`.
#[derive(Clone, Copy)]
pub struct Memory<'a>(&'a [MaybeUninit<u8>]);

impl<'a> Memory<'a> {
    /// The memory that an argument points to.
    ///
    /// # Safety
    ///
    /// `start` is null, or has `size` bytes that do not change during `'a`. Those that are
    /// [read](Self::read) have been set.
    #[inline]
    pub unsafe fn new(start: *const c_void, size: usize, what: &str) -> Result<Self> {
        if size == 0 {
            return Ok(Self(&[]));
        }
        ensure!(!start.is_null(), "{what} is NULL");
        ensure!(isize::try_from(size).is_ok(), "{what} cannot have {size} bytes");
        // SAFETY: the caller promises what has not been checked.
        Ok(Self(unsafe { std::slice::from_raw_parts(start.cast(), size) }))
    }

    /// Every byte, to copy.
    pub fn whole(self) -> &'a [MaybeUninit<u8>] {
        self.0
    }

    /// Bytes that a table names.
    #[inline]
    pub fn read(self, range: Range<usize>) -> &'a [u8] {
        // SAFETY: whoever made this promised that they are set.
        unsafe { self.0[range].assume_init_ref() }
    }

    /// The items of an array.
    #[inline]
    pub fn items(self, size: usize) -> impl Iterator<Item = Self> {
        self.0.chunks_exact(size).map(Self)
    }
}

/// Bytes that are aligned for any type which a game may take them for.
pub struct Aligned {
    blocks: Vec<Block>,
    size: usize,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Block([u8; 64]);

impl Aligned {
    pub fn zeroed(size: usize) -> Self {
        Self { blocks: vec![Block([0; _]); size.div_ceil(size_of::<Block>())], size }
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: a block is all bytes, and the blocks hold at least `size`.
        unsafe { std::slice::from_raw_parts_mut(self.blocks.as_mut_ptr().cast(), self.size) }
    }

    /// Its address, through which the game may write too.
    pub fn address(&mut self) -> *mut c_void {
        self.blocks.as_mut_ptr().cast()
    }
}
