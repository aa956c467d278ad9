//! Strings: literals, `$"..."`, joining, comparing, and their members.

use super::body::Body;
use super::places::Value;
use crate::check::{Checked, all};
use crate::diagnostics::Problem;
use crate::ir::Operand;
use crate::model::{Action, TextOp, Type};
use crate::source::Span;
use crate::syntax::ast::{Expr, Format, Name, Operator, Piece};

/// An operation on a string, the types that it takes and the type that it gives.
type Method = (TextOp, &'static [Type], Type);

/// Each method's operation, parameters and result.
const METHODS: [(&str, Method); 9] = [
    ("Contains", (TextOp::Contains, &[Type::Text], Type::Bool)),
    ("StartsWith", (TextOp::StartsWith, &[Type::Text], Type::Bool)),
    ("EndsWith", (TextOp::EndsWith, &[Type::Text], Type::Bool)),
    ("IndexOf", (TextOp::IndexOf, &[Type::Text], Type::INT)),
    ("Substring", (TextOp::Substring, &[Type::INT, Type::INT], Type::Text)),
    ("ToUpper", (TextOp::ToUpper, &[], Type::Text)),
    ("ToLower", (TextOp::ToLower, &[], Type::Text)),
    ("Trim", (TextOp::Trim, &[], Type::Text)),
    ("Replace", (TextOp::Replace, &[Type::Text, Type::Text], Type::Text)),
];

fn can_be_written(ty: Type) -> bool {
    !matches!(ty, Type::Record(_) | Type::Collection(_) | Type::Device(_) | Type::Button | Type::Null)
}

impl Body<'_, '_> {
    pub(super) fn text(&mut self, pieces: &[Piece<Expr>], span: Span) -> Checked<Value> {
        if let [Piece::Literal(text)] = pieces {
            return Ok(self.literal(Type::Text, text.clone().into_bytes()));
        }
        let mut words = Vec::new();
        let pieces = all(pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => Ok(Piece::Literal(text.clone())),
            Piece::Hole(expr, format) => {
                let value = self.value(expr)?;
                if !can_be_written(value.ty) {
                    let message = format!("{} cannot be written as text", self.types().name(value.ty));
                    let outside = matches!(value.ty, Type::Collection(_));
                    let problem = Problem::new(expr.span, message).help("name one of its fields or items");
                    return self.fail(Problem { outside, ..problem });
                }
                words.extend(value.words);
                Ok(Piece::Hole(value.ty, *format))
            }
        }))?;
        self.act(Action::Format(pieces), &words, Type::Text, span)
    }

    /// `+`, `==` and `!=`, if the operands are those that they take for strings.
    pub(super) fn text_operator(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Option<Checked<Value>> {
        let types = [left.ty, right.ty];
        let words = || [&left.words[..], &right.words].concat();
        match operator {
            Operator::Add if types.contains(&Type::Text) && types.into_iter().all(can_be_written) => {
                let pieces = types.map(|ty| Piece::Hole(ty, Format::default()));
                Some(self.act(Action::Format(pieces.into()), &words(), Type::Text, span))
            }
            Operator::Equal | Operator::NotEqual if types == [Type::Text; 2] => {
                let equal = self.act(Action::Text(TextOp::Equals), &words(), Type::Bool, span);
                Some(if operator == Operator::Equal {
                    equal
                } else {
                    equal.and_then(|equal| self.unary(Operator::Not, equal, span))
                })
            }
            _ => None,
        }
    }

    pub(super) fn text_member(&mut self, text: &Value, name: &Name) -> Checked<Value> {
        self.look_up("string", &[("length", ()), ("Length", ())], name)?;
        self.act(Action::Text(TextOp::Length), &text.words, Type::INT, name.span)
    }

    pub(super) fn text_method(
        &mut self,
        text: Value,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let (op, parameters, result) = self.look_up("string", &METHODS, name)?;
        let to_the_end = op == TextOp::Substring && arguments.len() == 1;
        let parameters = if to_the_end { &parameters[..1] } else { parameters };
        let mut words = text.words;
        for value in self.arguments(&format!("`{}`", name.text), parameters, arguments, span)? {
            words.extend(value.words);
        }
        words.extend(to_the_end.then_some(Operand::from(i32::MAX)));
        self.act(Action::Text(op), &words, result, span)
    }
}
