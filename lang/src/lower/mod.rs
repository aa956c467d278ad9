//! Checks the types in a body and lowers it to scalar operations, in one pass.
//!
//! An error ends the statement that it is in. The code is then thrown away, so nothing is undone.

mod actions;
mod calls;
mod conversions;
mod expressions;
mod functions;
mod math;
mod members;
mod operators;
mod places;
mod routines;
mod rows;
mod statements;

pub(crate) use functions::functions;
pub(crate) use places::Value;
use places::{Lock, Place};
pub(crate) use routines::routines;

use crate::check::{Checked, Checker, Need, Reported, Uses};
use crate::diagnostics::Problem;
use crate::ir::{Builder, Code, Label, Local};
use crate::limits;
use crate::model::{Role, Type, Types};
use crate::source::Span;
use crate::syntax::ast::{Expr, Name};

/// What kind of code a body is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Constant,
    Function,
    ComponentMethod,
    Routine(Role),
}

/// Where `return` goes.
#[derive(Clone)]
struct Exit {
    label: Label,
    ty: Type,
    results: Vec<Local>,
}

/// A local or a parameter. Its place is an error if its declaration has one.
struct Binding {
    name: Name,
    place: Checked<Place>,
}

struct Body<'c, 'a> {
    checker: &'c mut Checker<'a>,
    context: Context,
    code: Builder,
    uses: Uses,
    bindings: Vec<Binding>,
    /// Where the innermost scope's bindings start.
    scope: usize,
    /// The record whose fields and methods go by their bare names.
    receiver: Option<Place>,
    /// The entity that the code runs for.
    entity: Option<Value>,
    exit: Option<Exit>,
    /// Where `break` and `continue` go.
    breaks: Option<Label>,
    continues: Option<Label>,
    /// Whether it has passed the limit on operations.
    full: bool,
}

/// The value of a constant expression. In an enum, its earlier members go by their bare names.
pub(crate) fn constant(
    checker: &mut Checker<'_>,
    expr: &Expr,
    ty: Type,
    within: Option<usize>,
) -> Checked<Value> {
    let mut body = Body::new(checker, Context::Constant, expr.span);
    if let Some(index) = within {
        let members = body.types().enums[index].members.clone();
        body.bindings.extend(members.into_iter().map(|(text, value)| Binding {
            name: Name { text, span: expr.span },
            place: Ok(Value::one(Type::INT, value).into()),
        }));
    }
    let mut value = body.value(expr)?;
    if within.is_some_and(|index| value.ty == Type::Enum(index)) {
        value.ty = Type::INT;
    }
    let value = body.convert(value, ty, expr.span)?;
    body.require_constant(value, expr.span)
}

impl<'c, 'a> Body<'c, 'a> {
    fn new(checker: &'c mut Checker<'a>, context: Context, span: Span) -> Self {
        let mut code = Builder::default();
        code.code.span = span;
        let (uses, bindings, receiver, entity, exit, breaks, continues) = Default::default();
        Self {
            checker,
            context,
            code,
            uses,
            bindings,
            scope: 0,
            receiver,
            entity,
            exit,
            breaks,
            continues,
            full: false,
        }
    }

    fn types(&self) -> &Types {
        &self.checker.game.types
    }

    fn fail<T>(&mut self, problem: Problem) -> Checked<T> {
        Err(self.checker.report(problem))
    }

    fn need(&mut self, need: Need, span: Span) -> Checked<()> {
        self.refuse_in_constant(span)?;
        self.uses.needs.push((need, span));
        Ok(())
    }

    fn refuse_in_constant(&mut self, span: Span) -> Checked<()> {
        if self.context == Context::Constant { self.not_constant(span) } else { Ok(()) }
    }

    fn require_constant(&mut self, value: Value, span: Span) -> Checked<Value> {
        if value.words.iter().all(|word| word.bits().is_some()) { Ok(value) } else { self.not_constant(span) }
    }

    fn not_constant<T>(&mut self, span: Span) -> Checked<T> {
        let help = "a constant is made of literals, other constants, operators and `Math`";
        self.fail(Problem::new(span, "this is not a constant").help(help))
    }

    /// Fails from the moment that the body is too long, with one error.
    fn check_size(&mut self) -> Checked<()> {
        if self.code.size <= limits::BODY_OPERATIONS && !self.full {
            return Ok(());
        }
        if std::mem::replace(&mut self.full, true) {
            return Err(Reported);
        }
        let message =
            format!("this compiles to more than the limit of {} operations", limits::BODY_OPERATIONS);
        self.fail(Problem::new(self.code.code.span, message).help("move parts of it into functions"))
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.scope, self.bindings.len()), self.breaks, self.continues);
        let result = lower(self);
        self.bindings.truncate(self.scope);
        (self.scope, self.breaks, self.continues) = outer;
        result
    }

    fn bind(&mut self, name: &Name, place: Checked<Place>) {
        if self.checker.spend(self.bindings.len() / 8, name.span).is_err() {
            return;
        }
        if let Some(first) = self.bindings[self.scope..].iter().find(|binding| binding.name.text == name.text)
        {
            let problem = Problem::new(name.span, format!("`{}` is declared twice", name.text));
            self.checker.report(problem.related(first.name.span, "first declared here"));
        }
        self.bindings.push(Binding { name: name.clone(), place });
    }

    fn finish(mut self) -> (Code, Uses) {
        let _ = self.check_size();
        let mut code = self.code.code;
        code.prune();
        let before = self.checker.operations;
        self.checker.operations += code.size();
        if (before..self.checker.operations).contains(&limits::GAME_OPERATIONS) {
            self.checker.too_large(code.span, &format!("{} operations", limits::GAME_OPERATIONS));
        }
        (code, self.uses)
    }
}
