//! The formulas of `Math`, with the order of operations of Unity.Mathematics.

use crate::ir::{Builder, Op, Operand, Scalar};

pub(super) fn abs(code: &mut Builder, x: Operand) -> Operand {
    if x.scalar() == Scalar::Float {
        return code.unary(Op::Abs, x);
    }
    let negated = code.negate(x);
    max(code, negated, x)
}

pub(super) fn sign(code: &mut Builder, x: Operand) -> Operand {
    let zero = Operand::Const(0, x.scalar());
    let above = code.op(Op::Less, zero, x);
    let below = code.op(Op::Less, x, zero);
    let sign = code.op(Op::Subtract, above, below);
    if x.scalar() == Scalar::Float { code.unary(Op::ToFloat, sign) } else { sign }
}

/// `a` if it beats `b` or `b` is NaN; otherwise `b`.
fn winner(code: &mut Builder, beats: Operand, a: Operand, b: Operand) -> Operand {
    let winner = code.select(beats, a, b);
    if b.scalar() == Scalar::Int {
        return winner;
    }
    let is_nan = code.op(Op::NotEqual, b, b);
    code.select(is_nan, a, winner)
}

pub(super) fn min(code: &mut Builder, a: Operand, b: Operand) -> Operand {
    let lower = code.op(Op::Less, a, b);
    winner(code, lower, a, b)
}

pub(super) fn max(code: &mut Builder, a: Operand, b: Operand) -> Operand {
    let higher = code.op(Op::Less, b, a);
    winner(code, higher, a, b)
}

pub(super) fn clamp(code: &mut Builder, x: Operand, low: Operand, high: Operand) -> Operand {
    // Unlike `min`, this lets a NaN through, so that `max` takes it to the lower bound.
    let above = code.op(Op::Less, high, x);
    let capped = code.select(above, high, x);
    max(code, low, capped)
}

pub(super) fn saturate(code: &mut Builder, x: Operand) -> Operand {
    clamp(code, x, 0.0.into(), 1.0.into())
}

pub(super) fn frac(code: &mut Builder, x: Operand) -> Operand {
    let whole = code.unary(Op::Floor, x);
    code.op(Op::Subtract, x, whole)
}

pub(super) fn rsqrt(code: &mut Builder, x: Operand) -> Operand {
    let root = code.unary(Op::Sqrt, x);
    code.op(Op::Divide, 1.0, root)
}

pub(super) fn step(code: &mut Builder, x: &[Operand]) -> Operand {
    let reached = code.op(Op::LessEqual, x[0], x[1]);
    code.unary(Op::ToFloat, reached)
}

pub(super) fn lerp(code: &mut Builder, x: &[Operand]) -> Operand {
    let range = code.op(Op::Subtract, x[1], x[0]);
    let part = code.op(Op::Multiply, x[2], range);
    code.op(Op::Add, x[0], part)
}

pub(super) fn unlerp(code: &mut Builder, x: &[Operand]) -> Operand {
    let part = code.op(Op::Subtract, x[2], x[0]);
    let range = code.op(Op::Subtract, x[1], x[0]);
    code.op(Op::Divide, part, range)
}

pub(super) fn smooth_step(code: &mut Builder, x: &[Operand]) -> Operand {
    let t = unlerp(code, x);
    let t = saturate(code, t);
    let squared = code.op(Op::Multiply, t, t);
    let doubled = code.op(Op::Multiply, 2.0, t);
    let rest = code.op(Op::Subtract, 3.0, doubled);
    code.op(Op::Multiply, squared, rest)
}

pub(super) fn each(code: &mut Builder, op: Op, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
    a.iter().zip(b.iter().cycle()).map(|(&a, &b)| code.op(op, a, b)).collect()
}

pub(super) fn dot(code: &mut Builder, a: &[Operand], b: &[Operand]) -> Operand {
    let products = each(code, Op::Multiply, a, b);
    products[1..].iter().fold(products[0], |sum, &product| code.op(Op::Add, sum, product))
}

pub(super) fn cross(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let turned = |vector: &[Operand], by: usize| [0, 1, 2].map(|lane| vector[(lane + by) % 3]);
    let forward = each(code, Op::Multiply, &turned(&v[0], 1), &turned(&v[1], 2));
    let backward = each(code, Op::Multiply, &turned(&v[0], 2), &turned(&v[1], 1));
    each(code, Op::Subtract, &forward, &backward)
}

pub(super) fn length(code: &mut Builder, vector: &[Operand]) -> Operand {
    if let [scalar] = *vector {
        return abs(code, scalar);
    }
    let squared = dot(code, vector, vector);
    code.unary(Op::Sqrt, squared)
}

pub(super) fn between(
    code: &mut Builder,
    v: &[Vec<Operand>],
    measure: fn(&mut Builder, &[Operand]) -> Operand,
) -> Operand {
    let gap = each(code, Op::Subtract, &v[1], &v[0]);
    measure(code, &gap)
}

/// The squared length, and the vector at length 1.
pub(super) fn normalize(code: &mut Builder, vector: &[Operand]) -> (Operand, Vec<Operand>) {
    let squared = dot(code, vector, vector);
    let scale = rsqrt(code, squared);
    (squared, each(code, Op::Multiply, vector, &[scale]))
}

pub(super) fn normalize_safe(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let (squared, unit) = normalize(code, &v[0]);
    let long_enough = code.op(Op::Less, f32::MIN_POSITIVE, squared);
    let fallback = |lane: usize| v.get(1).map_or(0.0.into(), |fallback| fallback[lane]);
    unit.into_iter().enumerate().map(|(lane, word)| code.select(long_enough, word, fallback(lane))).collect()
}

pub(super) fn reflect(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let doubled = each(code, Op::Multiply, &v[1], &[2.0.into()]);
    let along = dot(code, &v[0], &v[1]);
    let turn = each(code, Op::Multiply, &doubled, &[along]);
    each(code, Op::Subtract, &v[0], &turn)
}

/// Joins the first two components, the rest, and then those two.
pub(super) fn pairwise(
    code: &mut Builder,
    vector: &[Operand],
    join: fn(&mut Builder, Operand, Operand) -> Operand,
) -> Operand {
    if let [only] = *vector {
        return only;
    }
    let (front, back) = vector.split_at(vector.len().div_ceil(2));
    let front = pairwise(code, front, join);
    let back = pairwise(code, back, join);
    join(code, front, back)
}

/// xxHash32 with seed 0 over one to four words, without its top bit.
pub(super) fn hash(code: &mut Builder, words: &[Operand]) -> Operand {
    const PRIMES: [u32; 5] = [2_654_435_761, 2_246_822_519, 3_266_489_917, 668_265_263, 374_761_393];
    fn rotate(code: &mut Builder, word: Operand, bits: u32) -> Operand {
        let upper = code.op(Op::ShiftLeft, word, bits);
        let lower = code.op(Op::ShiftRightUnsigned, word, 32 - bits);
        code.op(Op::Or, upper, lower)
    }
    let absorb = |code: &mut Builder, sum: Operand, word: Operand, [before, bits, after]: [u32; 3]| {
        let scaled = code.op(Op::Multiply, word, before);
        let sum = code.op(Op::Add, sum, scaled);
        let sum = rotate(code, sum, bits);
        code.op(Op::Multiply, sum, after)
    };
    let length = 4 * words.len() as u32;
    let mut hash: Operand = if words.len() == 4 {
        let starts = [PRIMES[0].wrapping_add(PRIMES[1]), PRIMES[1], 0, PRIMES[0].wrapping_neg()];
        let lanes = words.iter().zip(starts).zip([1, 7, 12, 18]);
        lanes.fold(length.into(), |sum, ((&word, start), bits)| {
            let lane = absorb(code, start.into(), word, [PRIMES[1], 13, PRIMES[0]]);
            let lane = rotate(code, lane, bits);
            code.op(Op::Add, sum, lane)
        })
    } else {
        words.iter().fold((PRIMES[4] + length).into(), |sum, &word| {
            absorb(code, sum, word, [PRIMES[2], 17, PRIMES[3]])
        })
    };
    for (bits, factor) in [(15, PRIMES[1]), (13, PRIMES[2]), (16, 1)] {
        let shifted = code.op(Op::ShiftRightUnsigned, hash, bits);
        let mixed = code.op(Op::Xor, hash, shifted);
        hash = code.op(Op::Multiply, mixed, factor);
    }
    code.op(Op::And, hash, i32::MAX)
}
