//! One body as a WebAssembly function.

use wasm_encoder::{BlockType, Function, Ieee32, InstructionSink, MemArg, ValType};

use super::locals;
use crate::ir::{Address, CANONICAL_NAN, Code, Inst, Local, Op, Operand, Scalar, WideOp};
use crate::limits;
use crate::model::memory;
use crate::source::Span;

/// The indexes of the two imported functions.
const ACT: u32 = 0;
const MATH: u32 = 1;
/// The sign bit of a vector's first float.
const SIGN: i128 = 1 << 31;

pub(super) fn value_type(scalar: Scalar) -> ValType {
    match scalar {
        Scalar::Int => ValType::I32,
        Scalar::Float => ValType::F32,
    }
}

/// `indexes` gives each function's index in the module. A function that the game calls takes the
/// depth of the call after its own inputs; a routine takes nothing.
pub(super) fn encode(mut code: Code, called: bool, indexes: &[Option<u32>]) -> Function {
    let depth = called.then(|| {
        code.inputs.push(Local { index: code.locals, scalar: Scalar::Int });
        code.locals += 1;
        code.inputs.len() as u32 - 1
    });
    let ends = locals::block_ends(&code.insts);
    let added = locals::pack(&mut code, &ends);
    let mut function = Function::new_with_locals_types(added.into_iter().map(value_type));
    let mut costs = vec![0];
    for inst in &code.insts {
        costs.push(costs[costs.len() - 1] + cost(inst));
    }
    let mut out = Encoder(function.instructions());
    if let Some(depth) = depth {
        out.0.local_get(depth).i32_const(limits::CALL_DEPTH).i32_gt_s();
        out.stop_if(code.span);
        out.charge(code.span, 1.into(), costs[code.insts.len()] + 10);
    }
    let (mut height, mut heights) = (0, vec![0; code.labels as usize]);
    for (at, inst) in code.insts.iter().enumerate() {
        match *inst {
            Inst::Set(local, value) => _ = out.get(value).local_set(local.index),
            Inst::Op(local, op, operands) => _ = out.op(op, operands).local_set(local.index),
            Inst::Wide { result, op, high, operands } => {
                _ = out.wide(op, high, operands).local_set(result.index)
            }
            Inst::Select(local, [condition, yes, no]) => {
                out.get(yes);
                out.get(no);
                out.get(condition).select().local_set(local.index);
            }
            Inst::Load(local, address, _) => _ = out.load(local.scalar, address).local_set(local.index),
            Inst::Store(address, value) => out.store(address, value),
            Inst::Call { function, ref arguments, ref results } => {
                arguments.iter().for_each(|&argument| _ = out.get(argument));
                out.0.i32_const(1);
                if let Some(depth) = depth {
                    out.0.local_get(depth).i32_add();
                }
                out.0.call(indexes[function].expect("every callee is in the module"));
                results.iter().rev().for_each(|result| _ = out.0.local_set(result.index));
            }
            Inst::Act(action) => _ = out.0.i32_const(action as i32).call(ACT),
            Inst::Charge(span, times) => out.charge(span, times, costs[ends[at]] - costs[at]),
            Inst::Block(label) | Inst::Loop(label) => {
                height += 1;
                heights[label.0 as usize] = height;
                let begin = if matches!(inst, Inst::Loop(_)) {
                    InstructionSink::loop_
                } else {
                    InstructionSink::block
                };
                begin(&mut out.0, BlockType::Empty);
            }
            Inst::End => {
                height -= 1;
                out.0.end();
            }
            Inst::Jump(label) => _ = out.0.br(height - heights[label.0 as usize]),
            Inst::JumpIf(condition, truth, label) => {
                let levels = height - heights[label.0 as usize];
                match (truth, &code.insts[at.saturating_sub(1)]) {
                    (true, _) => out.get(condition).br_if(levels),
                    // Cranelift does not branch straight on a negated comparison of floats.
                    (false, Inst::Op(_, _, [compared, _])) if compared.scalar() == Scalar::Float => {
                        out.get(condition).if_(BlockType::Empty).else_().br(levels + 1).end()
                    }
                    (false, _) => out.get(condition).i32_eqz().br_if(levels),
                };
            }
        }
    }
    code.outputs.iter().for_each(|output| _ = out.0.local_get(output.index));
    out.0.end();
    function
}

/// What an operation takes from the budget. Leaving the module is slow.
fn cost(inst: &Inst) -> i64 {
    match inst {
        Inst::Act(_) | Inst::Op(_, Op::Library(_), _) => 30,
        _ => inst.size() as i64,
    }
}

fn word(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 2, memory_index: 0 }
}

struct Encoder<'a>(InstructionSink<'a>);

impl<'a> Encoder<'a> {
    fn get(&mut self, operand: Operand) -> &mut InstructionSink<'a> {
        match operand {
            Operand::Const(bits, Scalar::Int) => self.0.i32_const(bits.cast_signed()),
            Operand::Const(bits, Scalar::Float) => self.0.f32_const(Ieee32::new(bits)),
            Operand::Local(local) => self.0.local_get(local.index),
        }
    }

    fn load(&mut self, scalar: Scalar, address: Address) -> &mut InstructionSink<'a> {
        match scalar {
            Scalar::Int => self.get(address.base).i32_load(word(address.offset)),
            Scalar::Float => self.get(address.base).f32_load(word(address.offset)),
        }
    }

    fn store(&mut self, address: Address, value: Operand) {
        self.get(address.base);
        match value.scalar() {
            Scalar::Int => self.get(value).i32_store(word(address.offset)),
            Scalar::Float => self.get(value).f32_store(word(address.offset)),
        };
    }

    fn charge(&mut self, span: Span, times: Operand, cost: i64) {
        self.0.i32_const(0).i32_const(0).i64_load(word(memory::BUDGET));
        self.get(times)
            .i64_extend_i32_u()
            .i64_const(cost)
            .i64_mul()
            .i64_sub()
            .i64_store(word(memory::BUDGET));
        self.0.i32_const(0).i64_load(word(memory::BUDGET)).i64_const(0).i64_lt_s();
        self.stop_if(span);
    }

    /// Traps if the value on the stack is true, leaving the place for the host to report.
    fn stop_if(&mut self, span: Span) {
        self.0.if_(BlockType::Empty);
        self.store(Address::fixed(memory::STOPPED_AT), span.start.into());
        self.0.unreachable().end();
    }

    fn long(&mut self, low: Operand, high: Operand) -> &mut InstructionSink<'a> {
        self.get(low).i64_extend_i32_u();
        self.get(high).i64_extend_i32_u().i64_const(32).i64_shl().i64_or()
    }

    fn wide(&mut self, op: WideOp, high: bool, [a, b, c, d]: [Operand; 4]) -> &mut InstructionSink<'a> {
        if op != WideOp::FromFloat {
            self.long(a, b);
        }
        match op {
            WideOp::FromFloat => self.get(a).i64_trunc_sat_f32_s(),
            WideOp::ToFloat if high => return self.0.drop().i32_const(0),
            WideOp::ToFloat => return self.0.f32_convert_i64_s(),
            WideOp::Add => self.long(c, d).i64_add(),
            WideOp::Subtract => self.long(c, d).i64_sub(),
            WideOp::Multiply => self.long(c, d).i64_mul(),
            WideOp::Divide => self.long(c, d).i64_div_s(),
            WideOp::Remainder => self.long(c, d).i64_rem_s(),
            WideOp::ShiftLeft => self.long(c, d).i64_shl(),
            WideOp::ShiftRight => self.long(c, d).i64_shr_s(),
            WideOp::ShiftRightUnsigned => self.long(c, d).i64_shr_u(),
            WideOp::Less => self.long(c, d).i64_lt_s().i64_extend_i32_u(),
        };
        if high {
            self.0.i64_const(32).i64_shr_u();
        }
        self.0.i32_wrap_i64()
    }

    fn op(&mut self, op: Op, [a, b]: [Operand; 2]) -> &mut InstructionSink<'a> {
        let float = a.scalar() == Scalar::Float;
        self.get(a);
        match op {
            // Cranelift builds the scalar instructions' masks anew at every use, and keeps a vector's.
            Op::Negate => self.0.f32x4_splat().v128_const(SIGN).v128_xor().f32x4_extract_lane(0),
            Op::Abs => self.0.f32x4_splat().v128_const(!SIGN).v128_and().f32x4_extract_lane(0),
            Op::Sqrt => self.0.f32_sqrt(),
            Op::Floor => self.0.f32_floor(),
            Op::Ceil => self.0.f32_ceil(),
            Op::Round => self.0.f32_nearest(),
            Op::Trunc => self.0.f32_trunc(),
            Op::ToFloat => self.0.f32_convert_i32_s(),
            Op::ToInt => self.0.i32_trunc_sat_f32_s(),
            // In a vector this needs no branch and no trip through the integer registers.
            Op::Canonical => {
                self.0.f32x4_splat().f32_const(Ieee32::new(CANONICAL_NAN)).f32x4_splat();
                self.get(a).f32x4_splat();
                self.get(a).f32x4_splat().f32x4_eq().v128_bitselect().f32x4_extract_lane(0)
            }
            Op::Add if float => self.get(b).f32_add(),
            Op::Subtract if float => self.get(b).f32_sub(),
            Op::Multiply if float => self.get(b).f32_mul(),
            Op::Divide if float => self.get(b).f32_div(),
            Op::Equal if float => self.get(b).f32_eq(),
            Op::NotEqual if float => self.get(b).f32_ne(),
            Op::Less if float => self.get(b).f32_lt(),
            Op::LessEqual if float => self.get(b).f32_le(),
            Op::Add => self.get(b).i32_add(),
            Op::Subtract => self.get(b).i32_sub(),
            Op::Multiply => self.get(b).i32_mul(),
            Op::Divide => self.get(b).i32_div_s(),
            Op::IntRemainder => self.get(b).i32_rem_s(),
            Op::And => self.get(b).i32_and(),
            Op::Or => self.get(b).i32_or(),
            Op::Xor => self.get(b).i32_xor(),
            Op::ShiftLeft => self.get(b).i32_shl(),
            Op::ShiftRight => self.get(b).i32_shr_s(),
            Op::ShiftRightUnsigned => self.get(b).i32_shr_u(),
            Op::Equal => self.get(b).i32_eq(),
            Op::NotEqual => self.get(b).i32_ne(),
            Op::Less => self.get(b).i32_lt_s(),
            Op::LessEqual => self.get(b).i32_le_s(),
            Op::LessUnsigned => self.get(b).i32_lt_u(),
            Op::Library(index) => self.get(b).i32_const(index.into()).call(MATH),
        }
    }
}
