//! `Random`: a PCG generator (XSH-RR, 64 bits of state), and the numbers that are made of its bits.

use std::f32::consts::TAU;

use super::body::Body;
use super::formulas::{lerp, max};
use super::longs::{self, Long};
use super::places::{Place, Value};
use crate::check::{Checked, Need};
use crate::ir::{Address, Builder, Op, Operand, WideOp};
use crate::model::{Type, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Name};

#[derive(Clone, Copy)]
enum Roll {
    /// Takes no bounds, the upper one, or both.
    Between(Type),
    Bool,
    Direction2,
    Direction3,
    Rotation,
}

const METHODS: [(&str, Roll); 8] = [
    ("NextInt", Roll::Between(Type::INT)),
    ("NextFloat", Roll::Between(Type::FLOAT)),
    ("NextFloat2", Roll::Between(Type::Float(2))),
    ("NextFloat3", Roll::Between(Type::Float(3))),
    ("NextBool", Roll::Bool),
    ("NextFloat2Direction", Roll::Direction2),
    ("NextFloat3Direction", Roll::Direction3),
    ("NextQuaternionRotation", Roll::Rotation),
];

impl Body<'_, '_> {
    /// `Random(seed)`, whose state is SplitMix64's first number for that seed, and never 0.
    pub(super) fn seeded_generator(&mut self, arguments: &[Expr], span: Span) -> Checked<Value> {
        let seed = self.arguments("`Random`", &[Type::Long], arguments, span)?[0].pair();
        let code = &mut self.code;
        let increment = longs::constant(0x9e37_79b9_7f4a_7c15);
        let mut state = code.wide(WideOp::Add, seed, increment);
        for (bits, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)] {
            let mixed = xor_shifted(code, state, bits);
            state = code.wide(WideOp::Multiply, mixed, longs::constant(factor));
        }
        let seeded = code.op(Op::Or, state[0], state[1]);
        let words = [0, 1].map(|half| code.select(seeded, state[half], increment[half]));
        Ok(Value { ty: Type::RANDOM, words: words.into() })
    }

    /// A method of a generator that can be written. With none, the host's generator for this run is used.
    pub(super) fn roll(
        &mut self,
        generator: Option<Place>,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        let roll = self.look_up("Random", &METHODS, name)?;
        let parameters =
            if let Roll::Between(ty) = roll { vec![ty; arguments.len().min(2)] } else { Vec::new() };
        let bounds = self.arguments(&format!("`{}`", name.text), &parameters, arguments, span)?;
        let shared = generator.is_none();
        if shared {
            self.need(Need::Random, span)?;
            self.checker.game.features.rolls = true;
        }
        let place =
            generator.unwrap_or_else(|| self.in_memory(Type::RANDOM, Address::fixed(memory::GENERATOR)));
        let state = self.read(&place).pair();
        let mut generator = Generator { code: &mut self.code, state };
        let value = generator.roll(roll, &bounds);
        let state = generator.state;
        self.write(&place, state);
        if shared {
            // A function that is called later may roll too.
            self.code.forget_stores(0);
        }
        Ok(value)
    }
}

fn xor_shifted(code: &mut Builder, long: Long, bits: u64) -> Long {
    let shifted = code.wide(WideOp::ShiftRightUnsigned, long, longs::constant(bits));
    [0, 1].map(|half| code.op(Op::Xor, long[half], shifted[half]))
}

struct Generator<'a> {
    code: &'a mut Builder,
    state: Long,
}

impl Generator<'_> {
    fn roll(&mut self, roll: Roll, bounds: &[Value]) -> Value {
        let (ty, words) = match roll {
            Roll::Between(ty) => {
                let lanes = 0..ty.numeric().map_or(1, |(_, width)| width);
                let between = |lane: usize| {
                    let high = bounds.last().map(|bound| bound.words[lane]);
                    let low = (bounds.len() == 2).then(|| bounds[0].words[lane]);
                    if ty == Type::INT { self.int(low, high) } else { self.float(low, high) }
                };
                (ty, lanes.map(between).collect())
            }
            Roll::Bool => (Type::Bool, vec![self.top_bits(1)]),
            Roll::Direction2 => (Type::Float(2), self.on_circle().into()),
            Roll::Direction3 => (Type::Float(3), self.on_sphere()),
            Roll::Rotation => (Type::QUATERNION, self.rotation()),
        };
        Value { ty, words }
    }

    /// Steps the state, and gives this many of the 32 bits that come of the new one.
    fn top_bits(&mut self, count: u32) -> Operand {
        let code = &mut *self.code;
        let scaled = code.wide(WideOp::Multiply, self.state, longs::constant(6_364_136_223_846_793_005));
        self.state = code.wide(WideOp::Add, scaled, longs::constant(1_442_695_040_888_963_407));
        let mixed = xor_shifted(code, self.state, 18);
        let [word, _] = code.wide(WideOp::ShiftRightUnsigned, mixed, longs::constant(27));
        let turn = code.op(Op::ShiftRightUnsigned, self.state[1], 27);
        // Shifting two copies side by side rotates.
        let [rotated, _] = code.wide(WideOp::ShiftRightUnsigned, [word, word], [turn, 0.into()]);
        code.op(Op::ShiftRightUnsigned, rotated, 32 - count)
    }

    fn int(&mut self, low: Option<Operand>, high: Option<Operand>) -> Operand {
        let Some(high) = high else { return self.top_bits(31) };
        let low = low.unwrap_or(0.into());
        let bits = self.top_bits(32);
        let code = &mut *self.code;
        let range = code.op(Op::Subtract, high, low);
        let [_, offset] = code.wide(WideOp::Multiply, [bits, 0.into()], [range, 0.into()]);
        let int = code.op(Op::Add, low, offset);
        let has_any = code.op(Op::Less, low, high);
        code.select(has_any, int, low)
    }

    /// From 0 up to 1.
    fn fraction(&mut self) -> Operand {
        let bits = self.top_bits(24);
        let whole = self.code.unary(Op::ToFloat, bits);
        self.code.op(Op::Multiply, whole, 1.0 / 16_777_216.0)
    }

    fn float(&mut self, low: Option<Operand>, high: Option<Operand>) -> Operand {
        let fraction = self.fraction();
        let Some(high) = high else { return fraction };
        let low = low.unwrap_or(0.0.into());
        let float = lerp(self.code, &[low, high, fraction]);
        let below = self.code.op(Op::Less, float, high);
        self.code.select(below, float, low)
    }

    /// The cosine and the sine of an angle.
    fn on_circle(&mut self) -> [Operand; 2] {
        let fraction = self.fraction();
        let angle = self.code.op(Op::Multiply, fraction, TAU);
        ["Cos", "Sin"].map(|name| self.code.unary(Op::library(name), angle))
    }

    fn on_sphere(&mut self) -> Vec<Operand> {
        let fraction = self.fraction();
        let [x, y] = self.on_circle();
        let code = &mut *self.code;
        let doubled = code.op(Op::Multiply, fraction, 2.0);
        let z = code.op(Op::Subtract, doubled, 1.0);
        let squared = code.op(Op::Multiply, z, z);
        let rest = code.op(Op::Subtract, 1.0, squared);
        let rest = max(code, rest, 0.0.into());
        let radius = code.unary(Op::Sqrt, rest);
        vec![code.op(Op::Multiply, x, radius), code.op(Op::Multiply, y, radius), z]
    }

    /// Shoemake's method, with w made positive.
    fn rotation(&mut self) -> Vec<Operand> {
        let circles = [self.on_circle(), self.on_circle()];
        let share = self.fraction();
        let code = &mut *self.code;
        let shares = [code.op(Op::Subtract, 1.0, share), share];
        let mut words = Vec::new();
        for ([cosine, sine], share) in circles.into_iter().zip(shares) {
            let radius = code.unary(Op::Sqrt, share);
            words.extend([sine, cosine].map(|word| code.op(Op::Multiply, radius, word)));
        }
        let negative = code.op(Op::Less, words[3], 0.0);
        let sign = code.select(negative, -1.0, 1.0);
        words.into_iter().map(|word| code.op(Op::Multiply, word, sign)).collect()
    }
}
