//! The syntax tree. Chains of operators and of `else if` are lists, so length never adds depth.

use crate::diagnostics::Problem;
use crate::source::Span;

/// A name as written, with its dots if it is qualified.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct File {
    pub namespace: String,
    pub usings: Vec<Name>,
    pub declarations: Vec<Declaration>,
    /// Syntax errors that hide what the file declares.
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub keyword: Keyword,
    pub name: Name,
    pub attributes: Vec<Attribute>,
    /// None if syntax errors leave nothing but the name.
    pub item: Option<Item>,
    pub problems: Vec<Problem>,
    /// The first use of each name in it, which is known even if it cannot be parsed.
    pub mentions: Vec<Name>,
}

/// What a declaration declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Input,
    Component,
    Singleton,
    Struct,
    Event,
    Command,
    LocalSingleton,
    /// Any other `local` declaration. These are outside the subset.
    Local,
    Enum,
    Const,
    Function,
    System,
    Handler,
    View,
}

impl Keyword {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Component => "component",
            Self::Singleton => "singleton",
            Self::Struct => "struct",
            Self::Event => "event",
            Self::Command => "command",
            Self::LocalSingleton => "local singleton",
            Self::Local => "local declaration",
            Self::Enum => "enum",
            Self::Const => "constant",
            Self::Function => "function",
            Self::System => "system",
            Self::Handler => "handler",
            Self::View => "view",
        }
    }
}

#[derive(Debug)]
pub(crate) enum Item {
    Record { fields: Vec<Field>, methods: Vec<Function> },
    Enum(Vec<(Name, Option<Expr>)>),
    Const { ty: Name, value: Expr },
    Function(Function),
    Routine { trigger: Option<(Name, Option<Name>)>, parameters: Vec<Parameter>, body: Option<Block> },
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub name: Name,
    pub arguments: Vec<Expr>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub attributes: std::rc::Rc<[Attribute]>,
    pub ty: Name,
    pub name: Name,
    pub default: Option<Expr>,
}

/// A function, a method, an operator, `Sample` or `Sanitize`.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub operator: Option<Operator>,
    pub mutable: bool,
    /// None for `Sample` and `Sanitize`.
    pub returns: Option<Name>,
    pub parameters: Vec<Parameter>,
    /// None if it has syntax errors.
    pub body: Option<Block>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub mode: Mode,
    pub ty: Name,
    pub name: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Mut,
    With,
    Without,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) enum Statement {
    Block(Block),
    /// `ty` is None for `var`.
    Locals {
        mutable: bool,
        ty: Option<Name>,
        names: Vec<(Name, Option<Expr>)>,
    },
    Expr(Expr),
    If {
        branches: Vec<(Expr, Statement)>,
        otherwise: Option<Box<Statement>>,
    },
    Switch {
        subject: Expr,
        sections: Vec<Section>,
    },
    /// A `for`, or a `while` with no start and no steps.
    Loop {
        span: Span,
        start: Block,
        condition: Option<Expr>,
        steps: Vec<Expr>,
        body: Box<Statement>,
    },
    Break(Span),
    Continue(Span),
    Return(Span, Option<Expr>),
}

/// The labels of a `switch` that share statements. `default` has no expression.
#[derive(Debug)]
pub(crate) struct Section {
    pub labels: Vec<(Span, Option<Expr>)>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(Vec<Piece<Expr>>),
    This,
    Name(String),
    Member(Box<Expr>, Name),
    Call(Box<Expr>, Vec<Expr>),
    Build(Name, Vec<(Name, Expr)>),
    Unary(Operator, Box<Expr>),
    /// Operators of one precedence, applied from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Conditional(Box<[Expr; 3]>),
    Assign {
        target: Box<Expr>,
        operator: Option<Operator>,
        value: Box<Expr>,
    },
    /// `++` or `--`.
    Step {
        target: Box<Expr>,
        operator: Operator,
        prefix: bool,
    },
}

impl Expr {
    /// The dotted name that the expression is, if it is one.
    pub fn path(&self) -> Option<Name> {
        let text = match &self.kind {
            ExprKind::Name(name) => name.clone(),
            ExprKind::Member(base, name) => base.path()?.text + "." + &name.text,
            _ => return None,
        };
        Some(Name { text, span: self.span })
    }
}

/// A part of a piece of text.
#[derive(Clone, Debug)]
pub(crate) enum Piece<T> {
    Literal(String),
    Hole(T, Format),
}

/// How a number in text is written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Format {
    pub digits: usize,
    pub decimals: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Not,
    Complement,
}

impl Operator {
    /// Each operator's symbol and its precedence between two operands, in the enum's order.
    const TABLE: [(Self, &str, u8); 20] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::BitOr, "|", 3),
        (Self::BitXor, "^", 4),
        (Self::BitAnd, "&", 5),
        (Self::Equal, "==", 6),
        (Self::NotEqual, "!=", 6),
        (Self::Less, "<", 7),
        (Self::LessEqual, "<=", 7),
        (Self::Greater, ">", 7),
        (Self::GreaterEqual, ">=", 7),
        (Self::ShiftLeft, "<<", 8),
        (Self::ShiftRight, ">>", 8),
        (Self::Add, "+", 9),
        (Self::Subtract, "-", 9),
        (Self::Multiply, "*", 10),
        (Self::Divide, "/", 10),
        (Self::Remainder, "%", 10),
        (Self::Not, "!", 0),
        (Self::Complement, "~", 0),
    ];

    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == symbol).map(|row| row.0)
    }

    pub fn symbol(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// Higher binds tighter. It is 0 for an operator that takes one operand only.
    pub fn precedence(self) -> u8 {
        Self::TABLE[self as usize].2
    }

    pub fn compares(self) -> bool {
        matches!(self.precedence(), 6 | 7)
    }
}
