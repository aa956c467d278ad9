//! The syntax tree. Chains of operators and of `else if` are lists, so length never adds depth.

use crate::diagnostics::Problem;
use crate::source::Span;

/// A name as written, with its dots if it is qualified.
#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
    /// The types in `<...>` after a type's name.
    pub arguments: Vec<Self>,
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, arguments: Vec::new() }
    }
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
    /// The `local` fields of the component that is declared just before.
    LocalFields,
    /// A local component, event or scene. These are outside the subset.
    Local,
    /// These are outside the subset too, and nothing can refer to them.
    LocalHandler,
    MenuOverride,
    Settings,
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
            Self::LocalFields => "local part",
            Self::LocalHandler => "local handler",
            Self::MenuOverride => "override",
            Self::Settings => "`settings`",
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
    Routine { trigger: Option<Trigger>, parameters: Vec<Parameter>, body: Option<Block> },
    Settings(Vec<(Name, Expr)>),
}

/// What is in the first parentheses of a handler.
#[derive(Debug)]
pub(crate) struct Trigger {
    /// Whether the handler starts with `command`, and not with `event`.
    pub command: bool,
    pub event: Name,
    /// What the handler calls its event, and a command's sender.
    pub name: Option<Name>,
    pub sender: Option<Name>,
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
    pub local: bool,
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
    pub verified: bool,
    /// What is in the parentheses of a `query`. `ty` is then that word.
    pub query: Option<Vec<Self>>,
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
    /// `foreach`. `ty` is None for `var`.
    Each {
        ty: Option<Name>,
        name: Name,
        source: Expr,
        body: Box<Statement>,
    },
    /// Calls with a block after them, as in `Draw.Tint(color) { ... }`.
    Scoped {
        calls: Vec<Expr>,
        body: Block,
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
    Long(i64),
    Float(f32),
    Text(Vec<Piece<Expr>>),
    This,
    Default,
    /// `[a, b]`.
    List(Vec<Expr>),
    Index(Box<Expr>, Vec<Expr>),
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
        Some(Name::new(text, self.span))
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
