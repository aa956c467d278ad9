//! `Math`, with the formulas and the order of operations of Unity.Mathematics.

use super::body::Body;
use super::conversions::unify;
use super::places::Value;
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::{Builder, Op, Operand, Scalar};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Expr, Name};

/// What a function does with its arguments, once they are all of one type.
#[derive(Clone, Copy)]
enum Form {
    /// This instruction, on each component.
    Instruction(Op),
    /// The library function of the same name, on each component.
    Library,
    /// A formula of each component of every argument.
    Each(fn(&mut Builder, &[Operand]) -> Operand),
    /// A formula of whole vectors that gives a scalar.
    Reduce(fn(&mut Builder, &[Vec<Operand>]) -> Operand),
    /// A formula of whole vectors that gives another.
    Whole(fn(&mut Builder, &[Vec<Operand>]) -> Vec<Operand>),
}

use Form::{Each, Instruction, Library, Reduce, Whole};

/// Each function's number of arguments, whether it keeps ints as ints, and its form.
const FUNCTIONS: [(&str, (usize, bool, Form)); 44] = [
    ("Abs", (1, true, Each(|code, x| abs(code, x[0])))),
    ("Sign", (1, true, Each(|code, x| sign(code, x[0])))),
    ("Min", (2, true, Each(|code, x| min(code, x[0], x[1])))),
    ("Max", (2, true, Each(|code, x| max(code, x[0], x[1])))),
    ("Clamp", (3, true, Each(|code, x| clamp(code, x[0], x[1], x[2])))),
    ("Floor", (1, false, Instruction(Op::Floor))),
    ("Ceil", (1, false, Instruction(Op::Ceil))),
    ("Round", (1, false, Instruction(Op::Round))),
    ("Trunc", (1, false, Instruction(Op::Trunc))),
    ("Frac", (1, false, Each(|code, x| frac(code, x[0])))),
    ("Sqrt", (1, false, Instruction(Op::Sqrt))),
    ("Rsqrt", (1, false, Each(|code, x| rsqrt(code, x[0])))),
    ("Saturate", (1, false, Each(|code, x| saturate(code, x[0])))),
    ("Radians", (1, false, Each(|code, x| code.op(Op::Multiply, x[0], 0.017_453_292)))),
    ("Degrees", (1, false, Each(|code, x| code.op(Op::Multiply, x[0], 57.295_78)))),
    ("Sin", (1, false, Library)),
    ("Cos", (1, false, Library)),
    ("Tan", (1, false, Library)),
    ("Asin", (1, false, Library)),
    ("Acos", (1, false, Library)),
    ("Atan", (1, false, Library)),
    ("Atan2", (2, false, Library)),
    ("Exp", (1, false, Library)),
    ("Exp2", (1, false, Library)),
    ("Log", (1, false, Library)),
    ("Log2", (1, false, Library)),
    ("Log10", (1, false, Library)),
    ("Pow", (2, false, Library)),
    ("Step", (2, false, Each(step))),
    ("Lerp", (3, false, Each(lerp))),
    ("Unlerp", (3, false, Each(unlerp))),
    ("SmoothStep", (3, false, Each(smooth_step))),
    ("Dot", (2, true, Reduce(|code, v| dot(code, &v[0], &v[1])))),
    ("Cross", (2, false, Whole(cross))),
    ("Length", (1, false, Reduce(|code, v| length(code, &v[0])))),
    ("LengthSq", (1, false, Reduce(|code, v| dot(code, &v[0], &v[0])))),
    ("Distance", (2, false, Reduce(|code, v| between(code, v, length)))),
    ("DistanceSq", (2, false, Reduce(|code, v| between(code, v, |code, gap| dot(code, gap, gap))))),
    ("Normalize", (1, false, Whole(|code, v| normalize(code, &v[0]).1))),
    ("NormalizeSafe", (1, false, Whole(normalize_safe))),
    ("Reflect", (2, false, Whole(reflect))),
    ("Csum", (1, true, Reduce(|code, v| pairwise(code, &v[0], |code, a, b| code.op(Op::Add, a, b))))),
    ("Cmin", (1, true, Reduce(|code, v| pairwise(code, &v[0], min)))),
    ("Cmax", (1, true, Reduce(|code, v| pairwise(code, &v[0], max)))),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.0)
}

impl Body<'_, '_> {
    pub(super) fn math(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        let (count, keeps_ints, form) = self.look_up("Math", &FUNCTIONS, name)?;
        let has_fallback = name.text == "NormalizeSafe" && arguments.len() == 2;
        let called = format!("`Math.{}`", name.text);
        self.check_count(&called, count + usize::from(has_fallback), arguments, span)?;
        let values = all(arguments.iter().map(|argument| self.value(argument)))?;
        let narrowest = if keeps_ints { Type::INT } else { Type::FLOAT };
        let ty = values.iter().try_fold(narrowest, |ty, value| unify(ty, value.ty));
        let Some(ty) = ty.filter(|&ty| name.text != "Cross" || ty == Type::Float(3)) else {
            let found: Vec<_> = values.iter().map(|value| self.types().name(value.ty)).collect();
            let wanted = if name.text == "Cross" { "`float3`s" } else { "numbers, or vectors of one size" };
            return self
                .fail(Problem::new(span, format!("{called} takes {wanted}, not {}", found.join(" and "))));
        };
        let vectors: Vec<_> = values.into_iter().map(|value| self.widen(value, ty).words).collect();
        let code = &mut self.code;
        let lanes =
            (0..vectors[0].len()).map(|lane| vectors.iter().map(|vector| vector[lane]).collect::<Vec<_>>());
        let words = match form {
            Instruction(op) => lanes.map(|x| code.unary(op, x[0])).collect(),
            Library => lanes.map(|x| code.op(Op::library(&name.text), x[0], x[count - 1])).collect(),
            Each(formula) => lanes.map(|x| formula(code, &x)).collect(),
            Whole(formula) => formula(code, &vectors),
            Reduce(formula) => {
                let word = formula(code, &vectors);
                return Ok(Value::one(Type::vector(word.scalar(), 1), word));
            }
        };
        Ok(Value { ty, words })
    }
}

fn abs(code: &mut Builder, x: Operand) -> Operand {
    if x.scalar() == Scalar::Float {
        return code.unary(Op::Abs, x);
    }
    let negated = code.negate(x);
    max(code, negated, x)
}

fn sign(code: &mut Builder, x: Operand) -> Operand {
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

fn min(code: &mut Builder, a: Operand, b: Operand) -> Operand {
    let lower = code.op(Op::Less, a, b);
    winner(code, lower, a, b)
}

fn max(code: &mut Builder, a: Operand, b: Operand) -> Operand {
    let higher = code.op(Op::Less, b, a);
    winner(code, higher, a, b)
}

fn clamp(code: &mut Builder, x: Operand, low: Operand, high: Operand) -> Operand {
    // Unlike `min`, this lets a NaN through, so that `max` takes it to the lower bound.
    let above = code.op(Op::Less, high, x);
    let capped = code.select(above, high, x);
    max(code, low, capped)
}

fn saturate(code: &mut Builder, x: Operand) -> Operand {
    clamp(code, x, 0.0.into(), 1.0.into())
}

fn frac(code: &mut Builder, x: Operand) -> Operand {
    let whole = code.unary(Op::Floor, x);
    code.op(Op::Subtract, x, whole)
}

fn rsqrt(code: &mut Builder, x: Operand) -> Operand {
    let root = code.unary(Op::Sqrt, x);
    code.op(Op::Divide, 1.0, root)
}

fn step(code: &mut Builder, x: &[Operand]) -> Operand {
    let reached = code.op(Op::LessEqual, x[0], x[1]);
    code.unary(Op::ToFloat, reached)
}

fn lerp(code: &mut Builder, x: &[Operand]) -> Operand {
    let range = code.op(Op::Subtract, x[1], x[0]);
    let part = code.op(Op::Multiply, x[2], range);
    code.op(Op::Add, x[0], part)
}

fn unlerp(code: &mut Builder, x: &[Operand]) -> Operand {
    let part = code.op(Op::Subtract, x[2], x[0]);
    let range = code.op(Op::Subtract, x[1], x[0]);
    code.op(Op::Divide, part, range)
}

fn smooth_step(code: &mut Builder, x: &[Operand]) -> Operand {
    let t = unlerp(code, x);
    let t = saturate(code, t);
    let squared = code.op(Op::Multiply, t, t);
    let doubled = code.op(Op::Multiply, 2.0, t);
    let rest = code.op(Op::Subtract, 3.0, doubled);
    code.op(Op::Multiply, squared, rest)
}

fn each(code: &mut Builder, op: Op, a: &[Operand], b: &[Operand]) -> Vec<Operand> {
    a.iter().zip(b.iter().cycle()).map(|(&a, &b)| code.op(op, a, b)).collect()
}

fn dot(code: &mut Builder, a: &[Operand], b: &[Operand]) -> Operand {
    let products = each(code, Op::Multiply, a, b);
    products[1..].iter().fold(products[0], |sum, &product| code.op(Op::Add, sum, product))
}

fn cross(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let turned = |vector: &[Operand], by: usize| [0, 1, 2].map(|lane| vector[(lane + by) % 3]);
    let forward = each(code, Op::Multiply, &turned(&v[0], 1), &turned(&v[1], 2));
    let backward = each(code, Op::Multiply, &turned(&v[0], 2), &turned(&v[1], 1));
    each(code, Op::Subtract, &forward, &backward)
}

fn length(code: &mut Builder, vector: &[Operand]) -> Operand {
    if let [scalar] = *vector {
        return abs(code, scalar);
    }
    let squared = dot(code, vector, vector);
    code.unary(Op::Sqrt, squared)
}

fn between(
    code: &mut Builder,
    v: &[Vec<Operand>],
    measure: fn(&mut Builder, &[Operand]) -> Operand,
) -> Operand {
    let gap = each(code, Op::Subtract, &v[1], &v[0]);
    measure(code, &gap)
}

/// The squared length, and the vector at length 1.
fn normalize(code: &mut Builder, vector: &[Operand]) -> (Operand, Vec<Operand>) {
    let squared = dot(code, vector, vector);
    let scale = rsqrt(code, squared);
    (squared, each(code, Op::Multiply, vector, &[scale]))
}

fn normalize_safe(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let (squared, unit) = normalize(code, &v[0]);
    let long_enough = code.op(Op::Less, f32::MIN_POSITIVE, squared);
    let fallback = |lane: usize| v.get(1).map_or(0.0.into(), |fallback| fallback[lane]);
    unit.into_iter().enumerate().map(|(lane, word)| code.select(long_enough, word, fallback(lane))).collect()
}

fn reflect(code: &mut Builder, v: &[Vec<Operand>]) -> Vec<Operand> {
    let doubled = each(code, Op::Multiply, &v[1], &[2.0.into()]);
    let along = dot(code, &v[0], &v[1]);
    let turn = each(code, Op::Multiply, &doubled, &[along]);
    each(code, Op::Subtract, &v[0], &turn)
}

/// Joins the first two components, the rest, and then those two.
fn pairwise(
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
