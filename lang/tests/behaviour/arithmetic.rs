//! Generated expressions give the bits that the same arithmetic gives in Rust, folded or run.

use netinput_formats::Value;
use proptest::prelude::*;
use proptest::sample::select;

use crate::running::check_values;
use crate::running::refused;
use crate::running::start;

/// An expression and its value. Each int literal is followed by `#` and each float by `@`.
type Term<T> = (String, T);
type Terms<T> = BoxedStrategy<Term<T>>;
type Unary<A, R> = (&'static str, fn(A) -> R);
type Binary<A, R> = (&'static str, fn(A, A) -> R);

const INTS: [i32; 12] = [0, 1, -1, 2, -2, 31, 32, 33, 16_777_217, i32::MAX, i32::MIN, i32::MIN + 1];
#[rustfmt::skip]
const FLOATS: [f32; 17] = [
    0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, 1e-45, f32::MIN_POSITIVE, f32::MAX, f32::MIN, 2_147_483_648.0,
    -2_147_483_904.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN,
];

const INT_UNARY: [Unary<i32, i32>; 4] =
    [("-", i32::wrapping_neg), ("~", |a| !a), ("Math.Abs", i32::wrapping_abs), ("Math.Sign", i32::signum)];
const INT_BINARY: [Binary<i32, i32>; 12] = [
    ("+", i32::wrapping_add),
    ("-", i32::wrapping_sub),
    ("*", i32::wrapping_mul),
    ("/", |a, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
    ("%", |a, b| if b == 0 { 0 } else { a.wrapping_rem(b) }),
    ("&", |a, b| a & b),
    ("|", |a, b| a | b),
    ("^", |a, b| a ^ b),
    ("<<", |a, b| a << (b & 31)),
    (">>", |a, b| a >> (b & 31)),
    ("Math.Min", i32::min),
    ("Math.Max", i32::max),
];
const FLOAT_UNARY: [Unary<f32, f32>; 11] = [
    ("-", |a| -a),
    ("Math.Abs", f32::abs),
    ("Math.Sqrt", f32::sqrt),
    ("Math.Floor", f32::floor),
    ("Math.Ceil", f32::ceil),
    ("Math.Trunc", f32::trunc),
    ("Math.Round", f32::round_ties_even),
    ("Math.Frac", |a| a - a.floor()),
    ("Math.Saturate", |a| if a.is_nan() { 0.0 } else { a.clamp(0.0, 1.0) }),
    ("Math.Sin", libm::sinf),
    ("Math.Log", libm::logf),
];
const FLOAT_BINARY: [Binary<f32, f32>; 9] = [
    ("+", |a, b| a + b),
    ("-", |a, b| a - b),
    ("*", |a, b| a * b),
    ("/", |a, b| a / b),
    ("%", |a, b| a % b),
    ("Math.Min", |a, b| if b.is_nan() || a < b { a } else { b }),
    ("Math.Max", |a, b| if b.is_nan() || a > b { a } else { b }),
    ("Math.Pow", libm::powf),
    ("Math.Atan2", libm::atan2f),
];
const LOGIC: [Binary<bool, bool>; 3] = [("&&", |a, b| a && b), ("||", |a, b| a || b), ("^", |a, b| a ^ b)];

fn comparisons<T: PartialOrd>() -> [Binary<T, bool>; 6] {
    [
        ("<", |a, b| a < b),
        ("<=", |a, b| a <= b),
        (">", |a, b| a > b),
        (">=", |a, b| a >= b),
        ("==", |a, b| a == b),
        ("!=", |a, b| a != b),
    ]
}

trait Scalar: Copy + std::fmt::Debug + 'static {}
impl<T: Copy + std::fmt::Debug + 'static> Scalar for T {}

fn unary<A: Scalar, R: Scalar>(table: &[Unary<A, R>], operand: &Terms<A>) -> Terms<R> {
    (select(table.to_vec()), operand.clone())
        .prop_map(|((name, apply), a)| (format!("({name}({}))", a.0), apply(a.1)))
        .boxed()
}

fn binary<A: Scalar, R: Scalar>(table: &[Binary<A, R>], operand: &Terms<A>) -> Terms<R> {
    let term = |((name, apply), a, b): (Binary<A, R>, Term<A>, Term<A>)| {
        let text = if name.starts_with("Math") {
            format!("{name}({}, {})", a.0, b.0)
        } else {
            format!("({} {name} {})", a.0, b.0)
        };
        (text, apply(a.1, b.1))
    };
    (select(table.to_vec()), operand.clone(), operand.clone()).prop_map(term).boxed()
}

fn choice<T: Scalar>(condition: &Terms<bool>, side: &Terms<T>) -> Terms<T> {
    let term = |(c, a, b): (Term<bool>, Term<T>, Term<T>)| {
        (format!("({} ? {} : {})", c.0, a.0, b.0), if c.1 { a.1 } else { b.1 })
    };
    (condition.clone(), side.clone(), side.clone()).prop_map(term).boxed()
}

fn terms(depth: usize) -> (Terms<i32>, Terms<f32>) {
    if depth == 0 {
        let int =
            prop_oneof![select(&INTS[..]), -9..9, any::<i32>()].prop_map(|int| (format!("({int}#)"), int));
        let float = prop_oneof![select(&FLOATS[..]), -9.0..9.0_f32, prop::num::f32::ANY].prop_map(|float| {
            let text = format!("({float:e}@)").replace("NaN", "0.0 / 0.0").replace("inf", "1.0 / 0.0");
            (text, float)
        });
        return (int.boxed(), float.boxed());
    }
    let (int, float) = terms(depth - 1);
    let compared = prop_oneof![binary(&comparisons(), &int), binary(&comparisons(), &float)].boxed();
    let truth =
        prop_oneof![compared.clone(), binary(&LOGIC, &compared), unary(&[("!", |a: bool| !a)], &compared)]
            .boxed();
    let mixed =
        (int.clone(), float.clone()).prop_map(|(a, b)| (format!("({} * {})", a.0, b.0), a.1 as f32 * b.1));
    let ints = prop_oneof![
        1 => int.clone(), 1 => unary(&INT_UNARY, &int), 5 => binary(&INT_BINARY, &int),
        1 => unary(&[("int", |a: f32| a as i32)], &float), 1 => choice(&truth, &int),
    ];
    let floats = prop_oneof![
        1 => float.clone(), 2 => unary(&FLOAT_UNARY, &float), 5 => binary(&FLOAT_BINARY, &float),
        1 => unary(&[("float", |a: i32| a as f32)], &int), 1 => mixed, 1 => choice(&truth, &float),
    ];
    (ints.boxed(), floats.boxed())
}

fn any_term() -> impl Strategy<Value = Term<Value>> {
    (1..=3_usize).prop_flat_map(|depth| {
        let (int, float) = terms(depth);
        prop_oneof![int.prop_map(|it| (it.0, it.1.into())), float.prop_map(|it| (it.0, it.1.into()))]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, max_shrink_iters: 0, ..crate::seeded(1) })]

    #[test]
    fn generated_arithmetic_matches_rust_bit_for_bit(terms in prop::collection::vec(any_term(), 80)) {
        let (mut fields, mut statements) = (String::new(), String::new());
        for (index, (text, value)) in terms.iter().enumerate() {
            let ty = if matches!(value, Value::Int(_)) { "int" } else { "float" };
            fields += &format!("{ty} folded{index} = {}; {ty} run{index};\n", text.replace(['#', '@'], ""));
            statements += &format!("r.run{index} = {};\n", text.replace('#', " + r.zero").replace('@', " * r.one"));
        }
        let mut game = start(&format!("singleton R {{ int zero; float one = 1; {fields} }} system S(mut R r) {{ {statements} }}"));
        let state = game.step().world.state();
        for (index, (text, value)) in terms.iter().enumerate() {
            prop_assert_eq!(state.at(&format!("R.folded{index}")), Some(value), "folding {}", text);
            prop_assert_eq!(state.at(&format!("R.run{index}")), Some(value), "running {}", text);
        }
    }
}

#[test]
fn longs_work_as_rusts_do_whether_or_not_they_are_constants() {
    let numbers = [0, -1, 7, -0x1_0000_0003, 0x7654_3210_8fed_cba9, i64::MIN];
    let mut rows = Vec::new();
    for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
        let results = [
            ("+", a.wrapping_add(b)),
            ("-", a.wrapping_sub(b)),
            ("*", a.wrapping_mul(b)),
            ("/", if b == 0 { 0 } else { a.wrapping_div(b) }),
            ("%", if b == 0 { 0 } else { a.wrapping_rem(b) }),
            ("<<", a.wrapping_shl(b as u32)),
            (">>", a.wrapping_shr(b as u32)),
            ("^", a ^ b),
        ];
        let truths =
            [("<", a < b), ("<=", a <= b), (">", a > b), (">=", a >= b), ("==", a == b), ("!=", a != b)];
        let all = results
            .map(|it| ("long", it.0, it.1.to_string()))
            .into_iter()
            .chain(truths.map(|it| ("bool", it.0, it.1.to_string())));
        rows.extend(
            all.map(|(ty, symbol, result)| (ty, format!("{a:#x}L {symbol} ({b:#x}L UNKNOWN)"), result)),
        );
    }
    for unknown in ["", "+ zero"] {
        let rows: Vec<_> =
            rows.iter().map(|row| (row.0, row.1.replace("UNKNOWN", unknown), &*row.2)).collect();
        check_values("", &rows.iter().map(|row| (row.0, &*row.1, row.2)).collect::<Vec<_>>());
    }
}

#[test]
fn a_long_converts_to_and_from_ints_and_floats() {
    check_values(
        "",
        &[
            ("long", "zero - 3", "-3"),
            ("long", "-(5_000_000_000L + zero)", "-5000000000"),
            ("long", "~long(zero)", "-1"),
            ("int", "int(0x1_0000_0005L + zero)", "5"),
            ("float", "(1L + zero) << 33", &format!("{:?}", 2f32.powi(33))),
            ("long", "long(-4.5e9 * one)", &(-4.5e9f32 as i64).to_string()),
            ("long", "long(1e30 * one)", "9223372036854775807"),
        ],
    );
    refused("const int N = 1L;", "expected `int`, found `long`");
    refused("const long N = Math.Max(1L, 2);", "takes ints or floats");
    refused("input I { long n; }", "`long` cannot be sent");
}
