//! Operations, their operands, and the body that they add up to.

use netinput_formats::devices::Control;

use super::op::{Op, Scalar, WideOp};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Local {
    pub index: u32,
    pub scalar: Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Const(u32, Scalar),
    Local(Local),
}

impl Operand {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Const(_, scalar) | Self::Local(Local { scalar, .. }) => scalar,
        }
    }

    /// The bits, if it is a constant.
    pub fn bits(self) -> Option<u32> {
        match self {
            Self::Const(bits, _) => Some(bits),
            Self::Local(_) => None,
        }
    }
}

impl From<i32> for Operand {
    fn from(int: i32) -> Self {
        Self::Const(int.cast_unsigned(), Scalar::Int)
    }
}

impl From<u32> for Operand {
    fn from(int: u32) -> Self {
        Self::Const(int, Scalar::Int)
    }
}

impl From<f32> for Operand {
    fn from(float: f32) -> Self {
        Self::Const(float.to_bits(), Scalar::Float)
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

/// A word of the module's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub base: Operand,
    pub offset: u32,
}

impl Address {
    pub fn fixed(offset: u32) -> Self {
        Self::at(0, offset)
    }

    pub fn at(base: impl Into<Operand>, offset: u32) -> Self {
        Self { base: base.into(), offset }
    }

    /// The address this many words further on.
    pub fn word(self, index: usize) -> Self {
        Self { offset: self.offset + 4 * index as u32, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(pub u32);

#[derive(Clone, Debug)]
pub(crate) enum Inst {
    Set(Local, Operand),
    /// An operation on one operand ignores the second.
    Op(Local, Op, [Operand; 2]),
    /// The low word of the result, or with `high` the other. Cranelift merges the two.
    Wide {
        result: Local,
        op: WideOp,
        high: bool,
        operands: [Operand; 4],
    },
    /// The condition, the value if it holds, and the value if not.
    Select(Local, [Operand; 3]),
    /// Names the control when it reads a device, so that the controls in use can be listed.
    Load(Local, Address, Option<Control>),
    Store(Address, Operand),
    Call {
        function: usize,
        arguments: Vec<Operand>,
        results: Vec<Local>,
    },
    /// Asks the host to carry out the action with this index, on the words at `STAGING`.
    Act(usize),
    /// Takes the rest of the enclosing block from the budget, this many times over.
    Charge(Span, Operand),
    Block(Label),
    Loop(Label),
    End,
    Jump(Label),
    /// Jumps if the operand's truth is the one given.
    JumpIf(Operand, bool, Label),
}

impl Inst {
    pub fn written(&mut self) -> &mut [Local] {
        match self {
            Self::Set(local, _)
            | Self::Op(local, ..)
            | Self::Select(local, _)
            | Self::Load(local, ..)
            | Self::Wide { result: local, .. } => std::slice::from_mut(local),
            Self::Call { results, .. } => results,
            _ => &mut [],
        }
    }

    /// Visits each local that it reads.
    pub fn for_each_read(&mut self, mut visit: impl FnMut(&mut Local)) {
        let mut read = |operand: &mut Operand| {
            if let Operand::Local(local) = operand {
                visit(local);
            }
        };
        match self {
            Self::Set(_, operand) | Self::Charge(_, operand) | Self::JumpIf(operand, ..) => read(operand),
            Self::Op(_, _, operands) => operands.iter_mut().for_each(read),
            Self::Select(_, operands) => operands.iter_mut().for_each(read),
            Self::Wide { operands, .. } => operands.iter_mut().for_each(read),
            Self::Call { arguments, .. } => arguments.iter_mut().for_each(read),
            Self::Load(_, address, _) => read(&mut address.base),
            Self::Store(address, value) => [&mut address.base, value].into_iter().for_each(read),
            Self::Act(_) | Self::Block(_) | Self::Loop(_) | Self::End | Self::Jump(_) => {}
        }
    }

    /// Whether it does nothing but give its local a value.
    pub fn is_pure(&self) -> bool {
        matches!(self, Self::Set(..) | Self::Op(..) | Self::Wide { .. } | Self::Select(..) | Self::Load(..))
    }

    /// How many operations it counts as, towards the limits on size.
    pub fn size(&self) -> usize {
        match self {
            Self::Call { arguments, results, .. } => 1 + arguments.len() + results.len(),
            _ => 1,
        }
    }
}

/// The body of a function or a routine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    /// The name in its declaration.
    pub span: Span,
    pub inputs: Vec<Local>,
    pub outputs: Vec<Local>,
    pub insts: Vec<Inst>,
    pub locals: u32,
    pub labels: u32,
}

impl Code {
    pub fn size(&self) -> usize {
        self.insts.iter().map(Inst::size).sum()
    }

    pub fn callees(&self) -> impl Iterator<Item = usize> {
        self.insts.iter().filter_map(|inst| match inst {
            Inst::Call { function, .. } => Some(*function),
            _ => None,
        })
    }

    pub fn controls(&self) -> impl Iterator<Item = Control> {
        self.insts.iter().filter_map(|inst| match inst {
            Inst::Load(_, _, control) => *control,
            _ => None,
        })
    }
}
