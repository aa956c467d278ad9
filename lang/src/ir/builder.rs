//! Appends operations to a body, folding constants and keeping track of what can be reached.

use netinput_formats::devices::Control;

use super::code::{Address, Code, Inst, Label, Local, Operand};
use super::op::{Op, Scalar, WideOp};

/// A local that comes back inside an [`Operand`] is never written again; a [`Local`] may be.
#[derive(Default)]
pub(crate) struct Builder {
    pub code: Code,
    /// How many operations have been appended.
    pub size: usize,
    /// Whether control cannot get to the next operation.
    pub unreachable: bool,
    /// For each label, whether a jump that can be reached goes to it.
    targeted: Vec<bool>,
    /// The open blocks' labels and starts, and None for each open loop.
    open: Vec<Option<(Label, usize)>>,
    /// For each local, whether it was loaded, and so holds no NaN but the canonical one.
    loaded: Vec<bool>,
    /// The last few stores that are sure to have run: where, what, and the number of the operation.
    stored: Vec<(Address, Local, usize)>,
}

impl Builder {
    pub fn push(&mut self, inst: Inst) {
        self.size += inst.size();
        self.code.insts.push(inst);
    }

    pub fn local(&mut self, scalar: Scalar) -> Local {
        self.code.locals += 1;
        self.loaded.push(false);
        Local { index: self.code.locals - 1, scalar }
    }

    pub fn input(&mut self, scalar: Scalar) -> Local {
        let local = self.local(scalar);
        self.code.inputs.push(local);
        local
    }

    /// A new local that starts with this value.
    pub fn variable(&mut self, value: impl Into<Operand>) -> Local {
        let value = value.into();
        let local = self.local(value.scalar());
        self.set(local, value);
        local
    }

    pub fn set(&mut self, local: Local, value: impl Into<Operand>) {
        self.push(Inst::Set(local, value.into()));
    }

    pub fn op(&mut self, op: Op, a: impl Into<Operand>, b: impl Into<Operand>) -> Operand {
        let a = a.into();
        let b = b.into();
        let scalar = op.result(a.scalar());
        if let (Some(x), Some(y)) = (a.bits(), b.bits()) {
            return Operand::Const(op.apply(a.scalar(), x, y), scalar);
        }
        let local = self.local(scalar);
        self.push(Inst::Op(local, op, [a, b]));
        local.into()
    }

    /// An operation on two `long`s.
    pub fn wide(&mut self, op: WideOp, a: [Operand; 2], b: [Operand; 2]) -> [Operand; 2] {
        let operands = [a[0], a[1], b[0], b[1]];
        [false, true].map(|high| {
            let scalar = if op == WideOp::ToFloat && !high { Scalar::Float } else { Scalar::Int };
            if let [Some(a), Some(b), Some(c), Some(d)] = operands.map(Operand::bits) {
                return Operand::Const(op.apply([a, b, c, d])[usize::from(high)], scalar);
            }
            let result = self.local(scalar);
            self.push(Inst::Wide { result, op, high, operands });
            result.into()
        })
    }

    pub fn unary(&mut self, op: Op, a: Operand) -> Operand {
        self.op(op, a, Operand::Const(0, a.scalar()))
    }

    pub fn negate(&mut self, a: Operand) -> Operand {
        match a.scalar() {
            Scalar::Int => self.op(Op::Subtract, 0, a),
            Scalar::Float => self.unary(Op::Negate, a),
        }
    }

    pub fn not(&mut self, truth: Operand) -> Operand {
        self.op(Op::Equal, truth, 0)
    }

    pub fn select(&mut self, condition: Operand, yes: impl Into<Operand>, no: impl Into<Operand>) -> Operand {
        let yes = yes.into();
        let no = no.into();
        if let Some(truth) = condition.bits() {
            return if truth != 0 { yes } else { no };
        }
        let local = self.local(yes.scalar());
        self.push(Inst::Select(local, [condition, yes, no]));
        local.into()
    }

    /// Division that never traps: by zero an int gives 0, and the lowest int by -1 wraps.
    pub fn divide(&mut self, a: Operand, b: Operand) -> Operand {
        if a.scalar() == Scalar::Float {
            return self.op(Op::Divide, a, b);
        }
        let (traps, divisor) = self.safe_divisor(b);
        let product = self.op(Op::Multiply, a, b);
        let quotient = self.op(Op::Divide, a, divisor);
        self.select(traps, product, quotient)
    }

    pub fn remainder(&mut self, a: Operand, b: Operand) -> Operand {
        if a.scalar() == Scalar::Float {
            return self.op(Op::FLOAT_REMAINDER, a, b);
        }
        let (_, divisor) = self.safe_divisor(b);
        self.op(Op::IntRemainder, a, divisor)
    }

    /// Whether a divisor is 0 or -1, and the divisor with 1 in place of those.
    fn safe_divisor(&mut self, divisor: Operand) -> (Operand, Operand) {
        let next = self.op(Op::Add, divisor, 1);
        let traps = self.op(Op::LessUnsigned, next, 2);
        (traps, self.select(traps, 1, divisor))
    }

    /// A body stores no word through two addresses, and neither a call nor the host writes a word
    /// that the body stores and then loads. So a word that was just stored need not be loaded.
    pub fn load(&mut self, scalar: Scalar, address: Address) -> Operand {
        if let Some(store) = self.stored.iter().find(|store| store.0 == address) {
            return store.1.into();
        }
        let local = self.local(scalar);
        self.loaded[local.index as usize] = true;
        self.push(Inst::Load(local, address, None));
        local.into()
    }

    pub fn load_int(&mut self, base: impl Into<Operand>, offset: u32) -> Operand {
        self.load(Scalar::Int, Address::at(base, offset))
    }

    /// Reads a control from the block of devices at `devices`.
    pub fn load_control(&mut self, scalar: Scalar, devices: Operand, control: Control) -> Operand {
        let local = self.local(scalar);
        self.push(Inst::Load(local, Address::at(devices, 0).word(control.index()), Some(control)));
        local.into()
    }

    /// Stops relying on the stores from this operation on, which may turn out not to run.
    pub fn forget_stores(&mut self, since: usize) {
        self.stored.retain(|store| store.2 < since);
    }

    pub fn store(&mut self, address: Address, value: Operand) {
        const REMEMBERED: usize = 8;
        self.stored.retain(|store| store.0 != address);
        if let Operand::Local(local) = value {
            self.stored.insert(0, (address, local, self.size));
            self.stored.truncate(REMEMBERED);
        }
        let loaded = matches!(value, Operand::Local(local) if self.loaded[local.index as usize]);
        let value =
            if value.scalar() == Scalar::Float && !loaded { self.unary(Op::Canonical, value) } else { value };
        self.push(Inst::Store(address, value));
    }

    fn label(&mut self) -> Label {
        self.code.labels += 1;
        self.targeted.push(false);
        Label(self.code.labels - 1)
    }

    pub fn begin_block(&mut self) -> Label {
        let label = self.label();
        self.open.push(Some((label, self.size)));
        self.push(Inst::Block(label));
        label
    }

    pub fn begin_loop(&mut self) -> Label {
        let label = self.label();
        self.open.push(None);
        self.forget_stores(0);
        self.push(Inst::Loop(label));
        label
    }

    pub fn end(&mut self) {
        let block = self.open.pop().flatten();
        self.forget_stores(block.map_or(0, |block| block.1));
        if let Some((label, _)) = block {
            self.unreachable &= !self.targeted[label.0 as usize];
        }
        self.push(Inst::End);
    }

    pub fn jump(&mut self, label: Label) {
        self.targeted[label.0 as usize] |= !self.unreachable;
        self.unreachable = true;
        self.push(Inst::Jump(label));
    }

    pub fn jump_if(&mut self, condition: impl Into<Operand>, truth: bool, label: Label) {
        let condition = condition.into();
        match condition.bits() {
            Some(bits) if (bits != 0) == truth => self.jump(label),
            Some(_) => {}
            None => {
                self.targeted[label.0 as usize] |= !self.unreachable;
                self.push(Inst::JumpIf(condition, truth, label));
            }
        }
    }
}
