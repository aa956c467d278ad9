//! The functions behind the header's `NETINPUT_PROBE` macros.
#![expect(clippy::missing_safety_doc, reason = "each pointer is null, or is as the header says")]

use std::ffi::{CStr, c_char, c_int, c_void};

use anyhow::{Context, Result};
use netinput_formats::Value;
use netinput_recorder::probes::{are_wanted, note};

use crate::abi;
use crate::boundary::{guarded, text};
use crate::layout::{StateLayout, read_type};
use crate::memory::Memory;

/// Notes a probe that is wanted. `name` and `file` are null, or end with a NUL.
#[cold]
#[inline(never)]
unsafe fn probe(
    name: *const c_char,
    file: *const c_char,
    line: c_int,
    value: impl FnOnce() -> Result<Value>,
) -> bool {
    let add = || {
        // SAFETY: the caller promises this.
        let name = unsafe { text(name, "the probe's name") }?;
        // SAFETY: as above. A compiler spells `__FILE__` in the system's encoding, which may not be UTF-8.
        let file = if file.is_null() { c"" } else { unsafe { CStr::from_ptr(file) } };
        let value = value()?;
        note(name, &file.to_string_lossy(), line.try_into().unwrap_or(0), || value);
        Ok(())
    };
    guarded(add).is_some()
}

/// A probe of an integer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_probe_int(
    name: *const c_char,
    file: *const c_char,
    line: c_int,
    value: i64,
) -> bool {
    // SAFETY: the header asks this of the caller.
    !are_wanted() || unsafe { probe(name, file, line, move || Ok(value.into())) }
}

/// A probe of a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_probe_float(
    name: *const c_char,
    file: *const c_char,
    line: c_int,
    value: f64,
) -> bool {
    // SAFETY: the header asks this of the caller.
    !are_wanted() || unsafe { probe(name, file, line, move || Ok(value.into())) }
}

/// A probe of memory that a type describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn netinput_probe_memory(
    name: *const c_char,
    file: *const c_char,
    line: c_int,
    address: *const c_void,
    table: *const abi::Type,
) -> bool {
    let value = move || {
        // SAFETY: the header asks this of the caller.
        let shape = unsafe { read_type(table, "the probe's type") }?.context("the probe's type is NULL")?;
        // SAFETY: as above.
        let memory = unsafe { Memory::new(address, shape.size, "the probe's address") }?;
        Ok(StateLayout::new(Some(shape)).show(memory))
    };
    // SAFETY: the header asks this of the caller.
    !are_wanted() || unsafe { probe(name, file, line, value) }
}
