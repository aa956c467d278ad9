//! Operations on scalars, and their values. Constants are folded with the same arithmetic that runs.

/// What a word holds. Bools, enums, addresses and ids are ints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Int,
    Float,
}

/// The only NaN that memory ever holds, so that equal states have equal bytes.
pub(crate) const CANONICAL_NAN: u32 = 0x7fc0_0000;

/// An operation whose operands are all ints or all floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    /// For ints the divisor is never 0 or -1; see `Builder::divide`.
    Divide,
    IntRemainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    LessUnsigned,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Trunc,
    ToFloat,
    ToInt,
    /// The same float, with every NaN made [`CANONICAL_NAN`].
    Canonical,
    /// The function at this index of [`LIBRARY`].
    Library(u8),
}

type Function = fn(f32, f32) -> f32;

/// What WebAssembly has no instruction for. `libm` gives the same bits on every platform.
const LIBRARY: [(&str, Function); 14] = [
    ("%", libm::fmodf),
    ("Atan2", libm::atan2f),
    ("Pow", libm::powf),
    ("Sin", |x, _| libm::sinf(x)),
    ("Cos", |x, _| libm::cosf(x)),
    ("Tan", |x, _| libm::tanf(x)),
    ("Asin", |x, _| libm::asinf(x)),
    ("Acos", |x, _| libm::acosf(x)),
    ("Atan", |x, _| libm::atanf(x)),
    ("Exp", |x, _| libm::expf(x)),
    ("Exp2", |x, _| libm::exp2f(x)),
    ("Log", |x, _| libm::logf(x)),
    ("Log2", |x, _| libm::log2f(x)),
    ("Log10", |x, _| libm::log10f(x)),
];

impl Op {
    pub const FLOAT_REMAINDER: Self = Self::Library(0);

    /// The library function with this name in `Math`.
    pub fn library(name: &str) -> Self {
        Self::Library(LIBRARY.iter().position(|entry| entry.0 == name).expect("the library has it") as u8)
    }

    pub fn call_library(index: u32, x: f32, y: f32) -> f32 {
        LIBRARY[index as usize].1(x, y)
    }

    pub fn result(self, operands: Scalar) -> Scalar {
        match self {
            Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual | Self::ToInt => Scalar::Int,
            Self::ToFloat => Scalar::Float,
            _ => operands,
        }
    }

    /// The bits of the result.
    pub fn apply(self, operands: Scalar, a: u32, b: u32) -> u32 {
        match operands {
            Scalar::Int => self.on_ints(a.cast_signed(), b.cast_signed()).cast_unsigned(),
            Scalar::Float => self.on_floats(f32::from_bits(a), f32::from_bits(b)),
        }
    }

    fn on_ints(self, a: i32, b: i32) -> i32 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a / b,
            Self::IntRemainder => a % b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b.cast_unsigned()),
            Self::ShiftRight => a.wrapping_shr(b.cast_unsigned()),
            Self::ShiftRightUnsigned => a.cast_unsigned().wrapping_shr(b.cast_unsigned()).cast_signed(),
            Self::Equal => (a == b).into(),
            Self::NotEqual => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::LessEqual => (a <= b).into(),
            Self::LessUnsigned => (a.cast_unsigned() < b.cast_unsigned()).into(),
            Self::ToFloat => (a as f32).to_bits().cast_signed(),
            _ => unreachable!("{self:?} takes floats"),
        }
    }

    fn on_floats(self, a: f32, b: f32) -> u32 {
        let float = match self {
            Self::Equal => return (a == b).into(),
            Self::NotEqual => return (a != b).into(),
            Self::Less => return (a < b).into(),
            Self::LessEqual => return (a <= b).into(),
            Self::ToInt => return (a as i32).cast_unsigned(),
            Self::Canonical => a,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Negate => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round_ties_even(),
            Self::Trunc => a.trunc(),
            Self::Library(index) => Self::call_library(index.into(), a, b),
            _ => unreachable!("{self:?} takes ints"),
        };
        if float.is_nan() { CANONICAL_NAN } else { float.to_bits() }
    }
}

/// An operation on two 64-bit ints, each of which is two words with the low one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WideOp {
    Add,
    Subtract,
    Multiply,
    /// For these two the divisor is never 0 or -1.
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// The low word of the result is a bool.
    Less,
    /// The low word of the result is a float.
    ToFloat,
    /// The first word of the operands is a float.
    FromFloat,
}

impl WideOp {
    /// The bits of the result.
    pub fn apply(self, words: [u32; 4]) -> [u32; 2] {
        let [a, b] =
            [0, 2].map(|low| (u64::from(words[low]) | u64::from(words[low + 1]) << 32).cast_signed());
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::ShiftLeft => a.wrapping_shl(words[2]),
            Self::ShiftRight => a.wrapping_shr(words[2]),
            Self::ShiftRightUnsigned => a.cast_unsigned().wrapping_shr(words[2]).cast_signed(),
            Self::Less => (a < b).into(),
            Self::ToFloat => (a as f32).to_bits().into(),
            Self::FromFloat => f32::from_bits(words[0]) as i64,
        };
        [result as u32, (result >> 32) as u32]
    }
}
