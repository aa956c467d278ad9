//! The structs of `netinput.h`, field for field.
#![expect(missing_docs, reason = "the header documents each field")]

use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

pub const KIND_BYTES: i32 = 1;
pub const KIND_BOOL: i32 = 2;
pub const KIND_INT: i32 = 3;
pub const KIND_UINT: i32 = 4;
pub const KIND_FLOAT: i32 = 5;
pub const KIND_BITS: i32 = 6;
pub const KIND_STRUCT: i32 = 7;

/// `netinput_type`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Type {
    pub size: usize,
    pub fields: *const Field,
    pub field_count: usize,
    pub bits: *const c_char,
    pub kind: i32,
}

/// `netinput_field`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub name: *const c_char,
    pub item_type: *const Type,
    pub offset: usize,
    pub item_size: usize,
    pub rows: usize,
    pub columns: usize,
}

/// `netinput_turn`.
#[repr(C)]
pub struct Turn {
    pub inputs: *const c_void,
    pub present: u64,
    pub tick: i64,
}

/// `netinput_buffer`, which C sees only by its address. A save may hold padding that was never set.
#[derive(Default)]
pub struct Buffer {
    pub(crate) bytes: Vec<MaybeUninit<u8>>,
    /// Whether a write was refused, so that the save is not whole.
    pub(crate) is_broken: bool,
}

/// `netinput_game`. The callbacks may unwind only so that a C++ exception ends the process, where it
/// would otherwise be undefined behaviour.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Game {
    pub name: *const c_char,
    pub build: *const c_char,
    pub tick_rate: f64,
    pub input_type: *const Type,
    pub setup_type: *const Type,
    pub state_type: *const Type,
    pub state: *mut c_void,
    pub context: *mut c_void,
    pub start: Option<unsafe extern "C-unwind" fn(*mut c_void, *const c_void, c_int)>,
    pub step: Option<unsafe extern "C-unwind" fn(*mut c_void, *const Turn)>,
    pub save: Option<unsafe extern "C-unwind" fn(*mut c_void, *mut Buffer)>,
    pub load: Option<unsafe extern "C-unwind" fn(*mut c_void, *const c_void, usize)>,
    pub checksum: Option<unsafe extern "C-unwind" fn(*mut c_void) -> u64>,
    pub max_rollback: u32,
    pub black_box_seconds: u32,
    pub replace_existing: bool,
    pub without_probes: bool,
}
