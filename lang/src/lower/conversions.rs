//! Widening, which happens by itself, and conversions such as `int(x)` and `float3(v, 1)`.

use netinput_formats::text::counted;

use super::body::Body;
use super::longs;
use super::places::Value;
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::{Op, Operand, Scalar};
use crate::model::{Type, builtin};
use crate::source::Span;
use crate::syntax::ast::Expr;

/// Whether a value of one type can stand where another is expected.
pub(super) fn widens(from: Type, to: Type) -> bool {
    match (from.numeric(), to.numeric()) {
        (Some((scalar, width)), Some((wider, full))) => {
            (scalar == wider || wider == Scalar::Float) && (width == full || width == 1 && to != Type::Color)
        }
        _ if matches!((from, to), (Type::INT, Type::Long) | (Type::Long, Type::FLOAT)) => true,
        _ => from == to || from == Type::Null && matches!(to, Type::Entity | Type::Player),
    }
}

/// The narrowest type that both can be taken as. In arithmetic a scalar spreads over a colour too.
pub(super) fn unify(a: Type, b: Type) -> Option<Type> {
    let (Some((one, width)), Some((other, other_width))) = (a.numeric(), b.numeric()) else {
        return [a, b].into_iter().find(|&ty| widens(a, ty) && widens(b, ty));
    };
    let scalar = if one == other { one } else { Scalar::Float };
    let colored = a == Type::Color || b == Type::Color;
    let ty = if colored { Type::Color } else { Type::vector(scalar, width.max(other_width)) };
    (width == other_width || width == 1 || other_width == 1).then_some(ty)
}

impl Body<'_, '_> {
    fn change_scalar(&mut self, word: Operand, to: Scalar) -> Operand {
        match (word.scalar(), to) {
            (Scalar::Int, Scalar::Float) => self.code.unary(Op::ToFloat, word),
            (Scalar::Float, Scalar::Int) => self.code.unary(Op::ToInt, word),
            _ => word,
        }
    }

    /// Converts with no check: `ty` is one that the value widens to, or that [`unify`] gave.
    pub(super) fn widen(&mut self, value: Value, ty: Type) -> Value {
        let words = match ty.numeric() {
            Some((scalar, _)) if value.ty == Type::Long => {
                vec![longs::narrow(&mut self.code, value.pair(), scalar)]
            }
            None if ty == Type::Long && value.ty != ty => longs::widen(&mut self.code, value.words[0]).into(),
            Some((scalar, width)) => {
                let words: Vec<_> =
                    value.words.into_iter().map(|word| self.change_scalar(word, scalar)).collect();
                words.into_iter().cycle().take(width).collect()
            }
            None if value.ty == Type::Null => vec![0.into(); self.types().size(ty)],
            None => value.words,
        };
        Value { ty, words }
    }

    pub(super) fn convert(&mut self, value: Value, ty: Type, span: Span) -> Checked<Value> {
        if widens(value.ty, ty) {
            return Ok(self.widen(value, ty));
        }
        let expected = self.types().name(ty);
        let found = self.types().name(value.ty);
        let problem = Problem::new(span, format!("expected {expected}, found {found}"));
        let call = format!("convert it with `{}(...)`", expected.trim_matches('`'));
        self.fail(match (value.ty, ty) {
            (Type::Float(from), Type::Int(to)) if from == to => {
                problem.help(call + ", which drops the fraction")
            }
            (Type::Enum(_) | Type::Long, Type::INT)
            | (Type::FLOAT, Type::Long)
            | (Type::INT, Type::Enum(_) | Type::Player) => problem.help(call),
            (Type::Button, Type::Bool) => problem.help("read its `.pressed`, `.down` or `.up`"),
            (Type::INT | Type::FLOAT, Type::Bool) => problem.help("compare it, as in `x != 0`"),
            (Type::Bool, Type::INT | Type::FLOAT) => problem.help("choose a number, as in `x ? 1 : 0`"),
            (Type::Int(from) | Type::Float(from), Type::Int(to) | Type::Float(to)) if from > to => {
                problem.help(format!("pick components, as in `.{}`", &"xyzw"[..to.into()]))
            }
            _ => problem,
        })
    }

    pub(super) fn value_as(&mut self, expr: &Expr, ty: Type) -> Checked<Value> {
        let value = self.value_for(expr, Some(ty))?;
        self.convert(value, ty, expr.span)
    }

    /// A type's name, called.
    pub(super) fn construct(&mut self, ty: Type, arguments: &[Expr], span: Span) -> Checked<Value> {
        let name = self.types().name(ty);
        if matches!(ty, Type::Player | Type::Enum(_)) {
            let number = self.arguments(&name, &[Type::INT], arguments, span)?[0].words[0];
            return Ok(Value::one(ty, self.code.op(Op::Add, number, i32::from(ty == Type::Player))));
        }
        match ty {
            Type::RANDOM => return self.seeded_generator(arguments, span),
            Type::QUATERNION | Type::Record(builtin::RECT) => {
                return self.construct(Type::Float(4), arguments, span).map(|value| Value { ty, ..value });
            }
            Type::Long => {
                self.check_count(&name, 1, arguments, span)?;
                return match self.value(&arguments[0])? {
                    value if matches!(value.ty, Type::FLOAT | Type::Enum(_)) => Ok(self.widen(value, ty)),
                    value => self.convert(value, ty, arguments[0].span),
                };
            }
            _ => {}
        }
        let Some((scalar, width)) = ty.numeric() else {
            let problem = Problem::new(span, format!("{name} cannot be called"));
            let help = format!("write a value as `{} {{ field = 1 }}`", name.trim_matches('`'));
            return self.fail(if matches!(ty, Type::Record(_)) { problem.help(help) } else { problem });
        };
        let parts = all(arguments.iter().map(|argument| match self.value(argument)? {
            value if value.ty.numeric().is_some() || matches!(value.ty, Type::Enum(_)) => Ok(value.words),
            value if value.ty == Type::Long => Ok(self.widen(value, Type::vector(scalar, 1)).words),
            value => self.convert(value, Type::vector(scalar, 1), argument.span).map(|value| value.words),
        }))?;
        let mut words = parts.concat();
        if ty == Type::Color && words.len() == 3 {
            words.push(1.0.into());
        }
        if words.len() != width && (words.len() != 1 || ty == Type::Color) {
            let wanted =
                if ty == Type::Color { "3 or 4 numbers".into() } else { counted(width as u64, "number") };
            let message = format!("{name} takes {wanted}, and these add up to {}", words.len());
            return self.fail(Problem::new(span, message));
        }
        Ok(self.widen(Value { ty, words }, ty))
    }
}
