//! The functions of `Math`, and the types that each takes.

use super::body::Body;
use super::conversions::unify;
use super::formulas::{
    abs, between, clamp, cross, dot, frac, hash, length, lerp, max, min, normalize, normalize_safe, pairwise,
    reflect, rsqrt, saturate, sign, smooth_step, step, unlerp,
};
use super::places::Value;
use super::quaternions;
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::{Builder, Op, Operand};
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
    FUNCTIONS.iter().map(|function| function.0).chain(["Hash"]).chain(quaternions::names())
}

impl Body<'_, '_> {
    fn hash(&mut self, arguments: &[Expr], span: Span) -> Checked<Value> {
        self.check_count("`Math.Hash`", 1, arguments, span)?;
        let value = self.value(&arguments[0])?;
        if !matches!(value.ty, Type::Int(_) | Type::Long) {
            return self.fail(self.types().wrong_kind(
                value.ty,
                "an `int` to `int4`, or a `long`",
                arguments[0].span,
            ));
        }
        Ok(Value::one(Type::INT, hash(&mut self.code, &value.words)))
    }

    pub(super) fn math(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        let known: Vec<_> = names().map(|name| (name, ())).collect();
        self.look_up("Math", &known, name)?;
        let called = format!("`Math.{}`", name.text);
        if name.text == "Hash" {
            return self.hash(arguments, span);
        }
        let values = all(arguments.iter().map(|argument| self.value(argument)))?;
        let rotates = values.first().is_some_and(|value| value.ty == Type::QUATERNION)
            && quaternions::names().any(|it| it == name.text);
        let function = FUNCTIONS.iter().find(|function| function.0 == name.text).filter(|_| !rotates);
        let Some(&(_, (count, keeps_ints, mut form))) = function else {
            return self.quaternion_function(name, values, arguments, span);
        };
        if name.text == "Normalize" && self.checker.version > 1 {
            form = Whole(normalize_safe);
        }
        let has_fallback = name.text == "NormalizeSafe" && arguments.len() == 2;
        self.check_count(&called, count + usize::from(has_fallback), arguments, span)?;
        let narrowest = if keeps_ints { Type::INT } else { Type::FLOAT };
        let ty = values.iter().try_fold(narrowest, |ty, value| unify(ty, value.ty));
        let Some(ty) = ty.filter(|&ty| ty != Type::Long && (name.text != "Cross" || ty == Type::Float(3)))
        else {
            let found: Vec<_> = values.iter().map(|value| self.types().name(value.ty)).collect();
            let wanted = match ty {
                _ if name.text == "Cross" => "`float3`s",
                Some(Type::Long) => "ints or floats",
                _ => "numbers, or vectors of one size",
            };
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
