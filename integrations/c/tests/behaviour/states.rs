//! Which bytes of a state count, and how they are named.

use netinput_c::{abi, netinput_advanced};
use netinput_formats::state::differences;
use netinput_formats::trace::Trace;
use netinput_formats::{Tick, Value};

use crate::tables::{record, row, scalar, table};

/// A trace of one tick, after which the state is these bytes.
fn trace_of(state_type: &abi::Type, mut state: Vec<u8>) -> Trace {
    assert_eq!(state.len(), state_type.size);
    let game = abi::Game { state_type, state: state.as_mut_ptr().cast(), ..abi::Game::default() };
    // SAFETY: the recorder is live, and the input has one byte.
    record(game, |recorder| assert!(unsafe { netinput_advanced(recorder, [0_u8].as_ptr().cast(), 1, 0) }))
}

/// How two states differ. Their checksums must differ if, and only if, something is named.
fn compare(a: &Trace, b: &Trace) -> Vec<String> {
    let [first, second] = [a, b].map(|trace| trace.body.states.get(Tick(0)).unwrap().unwrap());
    let found: Vec<_> = differences(&first, &second).iter().map(ToString::to_string).collect();
    assert_eq!(a.body.checksums == b.body.checksums, found.is_empty(), "{found:?}");
    found
}

#[test]
fn each_byte_belongs_to_its_member_and_padding_to_none() {
    let flag = scalar(abi::KIND_BOOL, 1);
    let short = scalar(abi::KIND_INT, 2);
    let bits = abi::Type { bits: c"low:8".as_ptr(), ..scalar(abi::KIND_BITS, 2) };
    let ship_rows = [row(c"alive", 0, &flag), row(c"hp", 2, &short)];
    let ship = table(4, &ship_rows);
    let rows = [
        abi::Field { rows: 2, ..row(c"ships", 0, &ship) },
        abi::Field { rows: 2, columns: 2, ..row(c"walls", 12, &flag) },
        row(c"flags", 8, &bits),
    ];
    let state = table(16, &rows);
    let owners = "ships[0].alive - ships[0].hp ships[0].hp ships[1].alive - ships[1].hp ships[1].hp \
                  flags.low - - - walls[0][0] walls[0][1] walls[1][0] walls[1][1]";
    let ones = trace_of(&state, vec![1; 16]);
    for (offset, owner) in owners.split(' ').enumerate() {
        let mut bytes = vec![1; 16];
        bytes[offset] = 2;
        let found = compare(&ones, &trace_of(&state, bytes));
        let paths: Vec<_> = found.iter().map(|line| line.split_once(':').unwrap().0).collect();
        assert_eq!(paths, Vec::from_iter(Some(owner).filter(|&owner| owner != "-")), "byte {offset}");
    }
}

#[test]
fn two_compilers_layouts_of_one_struct_agree() {
    let byte = scalar(abi::KIND_INT, 1);
    let long = scalar(abi::KIND_INT, 8);
    let laid_out = |offset: usize| {
        let mut bytes = vec![0xaa; offset];
        bytes[0] = 0xff;
        bytes.extend(i64::MIN.to_ne_bytes());
        trace_of(&table(offset + 8, &[row(c"a", 0, &byte), row(c"b", offset, &long)]), bytes)
    };
    assert!(compare(&laid_out(4), &laid_out(8)).is_empty());
    let expected = Value::Map(vec![("a".into(), (-1).into()), ("b".into(), i64::MIN.into())]);
    assert_eq!(laid_out(4).header.start.state, Some(expected));
}

#[test]
fn the_sign_of_a_zero_counts_and_the_bits_of_a_nan_do_not() {
    let single = |float: f32| trace_of(&scalar(abi::KIND_FLOAT, 4), float.to_ne_bytes().into());
    let double = |float: f64| trace_of(&scalar(abi::KIND_FLOAT, 8), float.to_ne_bytes().into());
    assert!(compare(&single(f32::NAN), &single(f32::from_bits(u32::MAX))).is_empty());
    assert!(compare(&double(f64::NAN), &double(f64::from_bits(u64::MAX))).is_empty());
    assert_eq!(compare(&single(0.0), &single(-0.0)).len(), 1);
    assert_eq!(compare(&double(f64::NAN), &double(f64::INFINITY)).len(), 1);
}

#[test]
fn with_no_table_a_difference_is_a_range_of_bytes() {
    let state = scalar(abi::KIND_BYTES, 202);
    let mut changed = vec![0; 202];
    changed[161] = 0x7f;
    changed[201] = 1;
    assert_eq!(
        compare(&trace_of(&state, vec![0; 202]), &trace_of(&state, changed)),
        [
            "bytes 160-163: expected 00 00 00 00, actual 00 7f 00 00",
            "bytes 200-201: expected 00 00, actual 00 01"
        ]
    );
}
