//! Quaternions, with the formulas of Unity.Mathematics. Each is x, y, z and then w.

use super::body::Body;
use super::formulas::{cross, dot, each, length, lerp, normalize, normalize_safe, rsqrt, saturate};
use super::places::Value;
use crate::check::{Checked, all};
use crate::ir::{Builder, Op, Operand};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Expr, Name};

type Words = Vec<Operand>;
/// A function's parameters, its result and its formula.
type Function = (&'static [Type], Type, fn(&mut Builder, &[Words]) -> Words);

const ROTATION: Type = Type::QUATERNION;
const VECTOR: Type = Type::Float(3);
const ROTATE: Function = (&[ROTATION, VECTOR], VECTOR, |code, v| rotate(code, &v[0], &v[1]));

/// Those of `Math`.
const FUNCTIONS: [(&str, Function); 12] = [
    ("Mul", (&[ROTATION, ROTATION], ROTATION, |code, v| multiply(code, &v[0], &v[1]))),
    ("Rotate", ROTATE),
    ("Conjugate", (&[ROTATION], ROTATION, |code, v| conjugate(code, &v[0]))),
    ("Inverse", (&[ROTATION], ROTATION, inverse)),
    ("Normalize", (&[ROTATION], ROTATION, |code, v| unit(code, v[0].clone()))),
    ("Dot", (&[ROTATION, ROTATION], Type::FLOAT, |code, v| vec![dot(code, &v[0], &v[1])])),
    ("Nlerp", (&[ROTATION, ROTATION, Type::FLOAT], ROTATION, nlerp)),
    ("Slerp", (&[ROTATION, ROTATION, Type::FLOAT], ROTATION, slerp)),
    ("Angle", (&[ROTATION, ROTATION], Type::FLOAT, angle)),
    ("Right", (&[ROTATION], VECTOR, |code, v| rotate(code, &v[0], &floats([1.0, 0.0, 0.0])))),
    ("Up", (&[ROTATION], VECTOR, |code, v| rotate(code, &v[0], &floats([0.0, 1.0, 0.0])))),
    ("Forward", (&[ROTATION], VECTOR, |code, v| rotate(code, &v[0], &floats([0.0, 0.0, 1.0])))),
];

/// Those of `quaternion`.
const MAKERS: [(&str, Function); 3] = [
    ("AxisAngle", (&[VECTOR, Type::FLOAT], ROTATION, axis_angle)),
    ("Euler", (&[VECTOR], ROTATION, |code, v| euler(code, &v.concat()))),
    ("LookRotation", (&[VECTOR, VECTOR], ROTATION, look_rotation)),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.0)
}

pub(super) fn identity() -> Words {
    floats([0.0, 0.0, 0.0, 1.0])
}

impl Body<'_, '_> {
    /// `values` are those of the `arguments`.
    pub(super) fn quaternion_function(
        &mut self,
        name: &Name,
        values: Vec<Value>,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let turns_vector = name.text == "Mul" && values.get(1).is_some_and(|value| value.ty == VECTOR);
        let (parameters, ty, formula) =
            if turns_vector { ROTATE } else { self.look_up("Math", &FUNCTIONS, name)? };
        self.check_count(&format!("`Math.{}`", name.text), parameters.len(), arguments, span)?;
        let given = values.into_iter().zip(parameters).zip(arguments);
        let words =
            all(given.map(|((value, &ty), argument)| Ok(self.convert(value, ty, argument.span)?.words)))?;
        Ok(Value { ty, words: formula(&mut self.code, &words) })
    }

    pub(super) fn make_quaternion(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        let (parameters, ty, formula) = self.look_up("quaternion", &MAKERS, name)?;
        let parameters =
            if name.text == "Euler" && arguments.len() == 3 { &[Type::FLOAT; 3] } else { parameters };
        let values = self.arguments(&format!("`quaternion.{}`", name.text), parameters, arguments, span)?;
        let words: Vec<_> = values.into_iter().map(|value| value.words).collect();
        Ok(Value { ty, words: formula(&mut self.code, &words) })
    }
}

fn floats<const N: usize>(values: [f32; N]) -> Words {
    values.map(Operand::from).into()
}

fn swizzle(vector: &[Operand], letters: &str) -> Words {
    letters.chars().filter_map(|letter| Some(vector["xyzw".find(letter)?])).collect()
}

/// The product by component, from left to right. A factor of one word scales every component.
fn product(code: &mut Builder, factors: &[&[Operand]]) -> Words {
    factors[1..]
        .iter()
        .fold(factors[0].to_vec(), |product, factor| each(code, Op::Multiply, &product, factor))
}

fn library(code: &mut Builder, name: &str, words: &[Operand]) -> Words {
    words.iter().map(|&word| code.unary(Op::library(name), word)).collect()
}

fn choose(code: &mut Builder, condition: Operand, yes: &[Operand], no: &[Operand]) -> Words {
    yes.iter().zip(no).map(|(&yes, &no)| code.select(condition, yes, no)).collect()
}

fn unit(code: &mut Builder, rotation: Words) -> Words {
    normalize_safe(code, &[rotation, identity()])
}

fn conjugate(code: &mut Builder, rotation: &[Operand]) -> Words {
    product(code, &[rotation, &floats([-1.0, -1.0, -1.0, 1.0])])
}

fn inverse(code: &mut Builder, v: &[Words]) -> Words {
    let squared = dot(code, &v[0], &v[0]);
    let scale = code.op(Op::Divide, 1.0, squared);
    let scaled = product(code, &[&v[0], &[scale]]);
    conjugate(code, &scaled)
}

fn multiply(code: &mut Builder, a: &[Operand], b: &[Operand]) -> Words {
    let [scaled, first, second, last] =
        [("wwww", "xyzw"), ("xyzx", "wwwx"), ("yzxy", "zxyy"), ("zxyz", "yzxz")]
            .map(|(of_a, of_b)| product(code, &[&swizzle(a, of_a), &swizzle(b, of_b)]));
    let middle = each(code, Op::Add, &first, &second);
    let middle = product(code, &[&middle, &floats([1.0, 1.0, 1.0, -1.0])]);
    let sum = each(code, Op::Add, &scaled, &middle);
    each(code, Op::Subtract, &sum, &last)
}

fn rotate(code: &mut Builder, rotation: &[Operand], vector: &[Operand]) -> Words {
    let axis = rotation[..3].to_vec();
    let across = cross(code, &[axis.clone(), vector.to_vec()]);
    let across = product(code, &[&across, &floats([2.0])]);
    let along = product(code, &[&across, &rotation[3..]]);
    let sum = each(code, Op::Add, vector, &along);
    let inward = cross(code, &[axis, across]);
    each(code, Op::Add, &sum, &inward)
}

/// The dot product and the second rotation, both negated if that makes the way between them shorter.
fn nearer(code: &mut Builder, v: &[Words]) -> (Operand, Words) {
    let cosine = dot(code, &v[0], &v[1]);
    let opposed = code.op(Op::Less, cosine, 0.0);
    let negated: Vec<_> = v[1].iter().map(|&word| code.negate(word)).collect();
    (code.unary(Op::Abs, cosine), choose(code, opposed, &negated, &v[1]))
}

fn nlerp(code: &mut Builder, v: &[Words]) -> Words {
    let (_, to) = nearer(code, v);
    let mixed = v[0].iter().zip(to).map(|(&from, to)| lerp(code, &[from, to, v[2][0]])).collect();
    unit(code, mixed)
}

fn slerp(code: &mut Builder, v: &[Words]) -> Words {
    let (cosine, to) = nearer(code, v);
    let angle = library(code, "Acos", &[cosine]);
    let squared = code.op(Op::Multiply, cosine, cosine);
    let sine_squared = code.op(Op::Subtract, 1.0, squared);
    let scale = rsqrt(code, sine_squared);
    let rest = code.op(Op::Subtract, 1.0, v[2][0]);
    let angles = product(code, &[&[rest, v[2][0]], &angle]);
    let sines = library(code, "Sin", &angles);
    let weights = product(code, &[&sines, &[scale]]);
    let from = product(code, &[&v[0], &weights[..1]]);
    let to = product(code, &[&to, &weights[1..]]);
    let along_arc = each(code, Op::Add, &from, &to);
    // Rotations that are almost the same have no arc to divide by.
    let apart = code.op(Op::Less, cosine, 0.9995);
    let straight = nlerp(code, v);
    choose(code, apart, &along_arc, &straight)
}

fn angle(code: &mut Builder, v: &[Words]) -> Words {
    let back = conjugate(code, &v[0]);
    let difference = multiply(code, &back, &v[1]);
    let difference = unit(code, difference);
    let sine = length(code, &difference[..3]);
    // Rounding can leave a half turn's sine just over 1.
    let sine = saturate(code, sine);
    let half = library(code, "Asin", &[sine]);
    each(code, Op::Add, &half, &half)
}

fn axis_angle(code: &mut Builder, v: &[Words]) -> Words {
    let half = product(code, &[&v[1], &floats([0.5])]);
    let sine = library(code, "Sin", &half);
    [product(code, &[&v[0], &sine]), library(code, "Cos", &half)].concat()
}

/// About z first, then x, then y.
fn euler(code: &mut Builder, angles: &[Operand]) -> Words {
    let halves = product(code, &[angles, &floats([0.5])]);
    let s = library(code, "Sin", &halves);
    let c = library(code, "Cos", &halves);
    let first = product(code, &[&[s[0], s[1], s[2], c[0]], &swizzle(&c, "yxxy"), &swizzle(&c, "zzyz")]);
    let signs = floats([1.0, -1.0, -1.0, 1.0]);
    let second =
        product(code, &[&swizzle(&s, "yxxy"), &swizzle(&s, "zzyz"), &[c[0], c[1], c[2], s[0]], &signs]);
    each(code, Op::Add, &first, &second)
}

/// The rotation whose matrix has the columns right, up and forward.
fn look_rotation(code: &mut Builder, v: &[Words]) -> Words {
    let forward = &v[0];
    let right = cross(code, &[v[1].clone(), forward.clone()]);
    let (_, right) = normalize(code, &right);
    let up = cross(code, &[forward.clone(), right.clone()]);
    let above = [up[2], forward[0], right[1]];
    let below = [forward[1], right[2], up[0]];
    let sums = each(code, Op::Add, &above, &below);
    let gaps = each(code, Op::Subtract, &above, &below);
    let sides = [code.op(Op::Add, 1.0, right[0]), code.op(Op::Subtract, 1.0, right[0])];
    let traces = [code.op(Op::Add, up[1], forward[2]), code.op(Op::Subtract, up[1], forward[2])];
    let plus = each(code, Op::Add, &sides, &traces);
    let minus = each(code, Op::Subtract, &sides, &traces);
    // Each of these four is the rotation times one of its own components. The largest is safest.
    let by_w = [gaps[0], gaps[1], gaps[2], plus[0]];
    let by_x = [minus[0], sums[2], sums[1], gaps[0]];
    let by_y = [sums[2], plus[1], sums[0], gaps[1]];
    let by_z = [sums[1], sums[0], minus[1], gaps[2]];
    let negative = each(code, Op::Less, &[right[0], traces[0], traces[1]], &floats([0.0]));
    let facing = choose(code, negative[1], &by_x, &by_w);
    let turned = choose(code, negative[2], &by_z, &by_y);
    let chosen = choose(code, negative[0], &turned, &facing);
    unit(code, chosen)
}
