//! What the header's macros make, and a recording of a game that is described with it.

use std::ffi::{CStr, CString};
use std::ptr::null;

use netinput_c::*;
use netinput_formats::trace::Trace;

pub fn scalar(kind: i32, size: usize) -> abi::Type {
    abi::Type { kind, size, ..abi::Type::default() }
}

pub fn table(size: usize, rows: &[abi::Field]) -> abi::Type {
    abi::Type { fields: rows.as_ptr(), field_count: rows.len(), ..scalar(abi::KIND_STRUCT, size) }
}

pub fn row(name: &'static CStr, offset: usize, item: &abi::Type) -> abi::Field {
    abi::Field { name: name.as_ptr(), item_type: item, offset, item_size: item.size, rows: 0, columns: 0 }
}

/// Records a game whose input is a byte, and gives its trace. `play` makes the calls in between.
pub fn record(game: abi::Game, play: impl FnOnce(*mut RecorderHandle)) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match.ron.zst");
    let byte = scalar(abi::KIND_UINT, 1);
    let game = abi::Game { name: c"test".as_ptr(), tick_rate: 60.0, input_type: &byte, ..game };
    let c_path = CString::new(path.to_str().unwrap()).unwrap();
    // SAFETY: the tests' tables describe their states, which outlive this call.
    unsafe {
        let mut recorder = netinput_record(&game, c_path.as_ptr(), null(), 0);
        play(recorder);
        assert!(netinput_finish(&mut recorder), "{:?}", CStr::from_ptr(netinput_error()));
    }
    Trace::open(&path).unwrap()
}
