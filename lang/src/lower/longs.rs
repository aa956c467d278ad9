//! Arithmetic on `long`s, each of which is two words with the low one first.

use crate::ir::{Builder, Op, Operand, Scalar, WideOp};
use crate::syntax::ast::Operator;

pub(super) type Long = [Operand; 2];

pub(super) fn constant(bits: u64) -> Long {
    [(bits as u32).into(), ((bits >> 32) as u32).into()]
}

/// An int or a float as a `long`. A float loses its fraction and saturates.
pub(super) fn widen(code: &mut Builder, word: Operand) -> Long {
    match word.scalar() {
        Scalar::Int => [word, code.op(Op::ShiftRight, word, 31)],
        Scalar::Float => code.wide(WideOp::FromFloat, [word, 0.into()], constant(0)),
    }
}

/// The low word, or the nearest float.
pub(super) fn narrow(code: &mut Builder, long: Long, to: Scalar) -> Operand {
    if to == Scalar::Int { long[0] } else { code.wide(WideOp::ToFloat, long, constant(0))[0] }
}

/// One word for a comparison, and two for anything else.
pub(super) fn apply(code: &mut Builder, operator: Operator, a: Long, b: Long) -> Vec<Operand> {
    let op = match operator {
        Operator::Less => return vec![code.wide(WideOp::Less, a, b)[0]],
        Operator::Greater => return apply(code, Operator::Less, b, a),
        Operator::LessEqual => return apply(code, Operator::GreaterEqual, b, a),
        Operator::GreaterEqual => {
            let less = code.wide(WideOp::Less, a, b)[0];
            return vec![code.not(less)];
        }
        Operator::Divide | Operator::Remainder => return divide(code, operator, a, b).into(),
        Operator::Add => WideOp::Add,
        Operator::Subtract => WideOp::Subtract,
        Operator::Multiply => WideOp::Multiply,
        Operator::ShiftLeft => WideOp::ShiftLeft,
        Operator::ShiftRight => WideOp::ShiftRight,
        _ => unreachable!("`{}` works on each word alone", operator.symbol()),
    };
    code.wide(op, a, b).into()
}

/// As for ints, dividing by zero gives 0, and the lowest `long` by -1 wraps.
fn divide(code: &mut Builder, operator: Operator, a: Long, b: Long) -> Long {
    let [low, high] = code.wide(WideOp::Add, b, constant(1));
    let small = code.op(Op::LessUnsigned, low, 2);
    let traps = code.select(high, 0, small);
    let divisor = [code.select(traps, 1, b[0]), code.select(traps, 0, b[1])];
    if operator == Operator::Remainder {
        return code.wide(WideOp::Remainder, a, divisor);
    }
    let product = code.wide(WideOp::Multiply, a, b);
    let quotient = code.wide(WideOp::Divide, a, divisor);
    [0, 1].map(|half| code.select(traps, product[half], quotient[half]))
}
