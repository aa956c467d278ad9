//! Operators on numbers, vectors, bools, enums and ids, and those that structs declare.

use super::body::Body;
use super::conversions::{unify, widens};
use super::longs;
use super::places::Value;
use crate::check::{Checked, Reported};
use crate::diagnostics::Problem;
use crate::ir::{Builder, Op, Operand};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::Operator;

impl Body<'_, '_> {
    pub(super) fn unary(&mut self, operator: Operator, operand: Value, span: Span) -> Checked<Value> {
        let apply: fn(&mut Builder, Operand) -> Operand = match (operator, operand.ty) {
            (Operator::Add, Type::Int(_) | Type::Float(_)) => |_, word| word,
            (Operator::Subtract, Type::Int(_) | Type::Float(_)) => Builder::negate,
            (Operator::Add | Operator::Subtract, Type::Long) => {
                return self.binary(operator, Value::one(Type::INT, 0), operand, span);
            }
            (Operator::Not, Type::Bool) => Builder::not,
            (Operator::Complement, Type::Int(_) | Type::Long | Type::Enum(_)) => {
                |code, word| code.op(Op::Xor, word, -1)
            }
            _ => return self.declared_operator(operator, vec![operand], span),
        };
        Ok(Value {
            ty: operand.ty,
            words: operand.words.into_iter().map(|word| apply(&mut self.code, word)).collect(),
        })
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Checked<Value> {
        if let Some(result) = self.text_operator(operator, &left, &right, span) {
            return result;
        }
        let Some(ty) = unify(left.ty, right.ty).filter(|&ty| applies(operator, ty)) else {
            return self.declared_operator(operator, vec![left, right], span);
        };
        let left = self.widen(left, ty);
        let right = self.widen(right, ty);
        let by_word = matches!(
            operator,
            Operator::Equal | Operator::NotEqual | Operator::BitAnd | Operator::BitOr | Operator::BitXor
        );
        if ty == Type::Long && !by_word {
            let words = longs::apply(&mut self.code, operator, left.pair(), right.pair());
            return Ok(Value { ty: if operator.compares() { Type::Bool } else { ty }, words });
        }
        let words: Vec<_> = left
            .words
            .into_iter()
            .zip(right.words)
            .map(|(a, b)| apply(&mut self.code, operator, a, b))
            .collect();
        if !operator.compares() {
            return Ok(Value { ty, words });
        }
        // An entity and a `long` have two words.
        let join = if operator == Operator::NotEqual { Op::Or } else { Op::And };
        Ok(Value::one(
            Type::Bool,
            words[1..].iter().fold(words[0], |all, &word| self.code.op(join, all, word)),
        ))
    }

    /// Calls the overload that needs the least widening.
    fn declared_operator(&mut self, operator: Operator, operands: Vec<Value>, span: Span) -> Checked<Value> {
        if operands.iter().any(|operand| matches!(operand.ty, Type::Record(_))) {
            self.refuse_in_constant(span)?;
        }
        let name = format!("operator {}", operator.symbol());
        let mut owners: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        owners.dedup();
        let lists: Vec<_> = owners.iter().filter_map(|&ty| self.checker.methods(ty, &name)).collect();
        if lists.iter().any(|list| list.is_empty()) {
            return Err(Reported);
        }
        let candidates = lists.concat();
        self.checker.spend(candidates.len(), span)?;
        let cost = |function: usize| {
            let parameters = &self.checker.functions[function].parameters;
            let mut costs =
                operands.iter().zip(parameters).map(|(operand, &(ty, _))| widening_cost(operand.ty, ty));
            let total = costs.try_fold(0, |total, cost| Some(total + cost?))?;
            (parameters.len() == operands.len()).then_some((total, function))
        };
        let mut fitting: Vec<_> = candidates.into_iter().filter_map(cost).collect();
        fitting.sort_unstable();
        match fitting[..] {
            [] => self.fail(self.misapplied(operator, &operands, span)),
            [(best, _), (next, other), ..] if best == next => {
                let problem = Problem::new(span, format!("more than one `{name}` fits these operands"));
                self.fail(problem.related(self.checker.functions[other].syntax.name.span, "this is one"))
            }
            [(_, function), ..] => {
                let parameters = self.checker.functions[function].parameters.clone();
                let places = operands
                    .into_iter()
                    .zip(parameters)
                    .map(|(operand, (ty, _))| self.widen(operand, ty).into());
                let places = places.collect();
                self.invoke(function, places, span)
            }
        }
    }

    fn misapplied(&self, operator: Operator, operands: &[Value], span: Span) -> Problem {
        let types: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        let names: Vec<_> = types.iter().map(|&ty| self.types().name(ty)).collect();
        let symbol = operator.symbol();
        let problem = Problem::new(span, format!("`{symbol}` cannot be used on {}", names.join(" and ")));
        let any = |test: fn(&Type) -> bool| types.iter().any(test);
        if any(|ty| *ty == Type::QUATERNION) {
            problem.help("combine rotations with `Math.Mul`, and turn a vector with `Math.Rotate`")
        } else if any(|ty| matches!(ty, Type::Record(_))) {
            problem.help(format!("declare an `operator {symbol}` for them in the struct"))
        } else if any(|ty| *ty == Type::Button) {
            problem.help("read the button's `.pressed`, `.down` or `.up`")
        } else if any(|ty| matches!(ty, Type::Enum(_))) && any(|ty| ty.numeric().is_some()) {
            problem.help("`int(x)` gives a member's value")
        } else if operator.compares() && any(|ty| matches!(ty.numeric(), Some((_, 2..)))) {
            problem.help("comparisons are for scalars: compare components, or a length")
        } else {
            problem
        }
    }
}

/// Making an int a float costs less than making a scalar a vector.
fn widening_cost(from: Type, to: Type) -> Option<usize> {
    let spread = from.numeric().map(|shape| shape.1) != to.numeric().map(|shape| shape.1);
    widens(from, to).then_some(usize::from(from != to) + usize::from(spread))
}

/// Whether the operator is built in for two operands of this type.
fn applies(operator: Operator, ty: Type) -> bool {
    let ordered = matches!(ty, Type::INT | Type::FLOAT | Type::Enum(_));
    match operator {
        _ if ty == Type::Long => true,
        Operator::Equal | Operator::NotEqual => {
            ordered || matches!(ty, Type::Bool | Type::Entity | Type::Player)
        }
        Operator::BitAnd | Operator::BitOr | Operator::BitXor => {
            matches!(ty, Type::Int(_) | Type::Bool | Type::Enum(_))
        }
        Operator::ShiftLeft | Operator::ShiftRight => matches!(ty, Type::Int(_)),
        _ if operator.compares() => ordered,
        _ => ty.numeric().is_some(),
    }
}

fn apply(code: &mut Builder, operator: Operator, a: Operand, b: Operand) -> Operand {
    let op = match operator {
        Operator::Divide => return code.divide(a, b),
        Operator::Remainder => return code.remainder(a, b),
        Operator::Greater => return code.op(Op::Less, b, a),
        Operator::GreaterEqual => return code.op(Op::LessEqual, b, a),
        Operator::BitOr => Op::Or,
        Operator::BitXor => Op::Xor,
        Operator::BitAnd => Op::And,
        Operator::Equal => Op::Equal,
        Operator::NotEqual => Op::NotEqual,
        Operator::Less => Op::Less,
        Operator::LessEqual => Op::LessEqual,
        Operator::ShiftLeft => Op::ShiftLeft,
        Operator::ShiftRight => Op::ShiftRight,
        Operator::Add => Op::Add,
        Operator::Subtract => Op::Subtract,
        Operator::Multiply => Op::Multiply,
        Operator::And | Operator::Or | Operator::Not | Operator::Complement => {
            unreachable!("`{}` never has two evaluated operands", operator.symbol())
        }
    };
    code.op(op, a, b)
}
