//! One body while it is lowered: its code so far, its scopes and its limits.

use super::places::{Element, Meaning, Place, Value};
use crate::check::{Checked, Checker, Need, Reported, Uses};
use crate::diagnostics::Problem;
use crate::ir::{Builder, Code, Label, Local, Operand};
use crate::limits;
use crate::model::{Role, Type, Types};
use crate::source::Span;
use crate::syntax::ast::Name;

/// What kind of code a body is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Constant,
    Function,
    ComponentMethod,
    Routine(Role),
}

/// Where `return` goes.
#[derive(Clone)]
pub(super) struct Exit {
    pub label: Label,
    pub ty: Type,
    pub results: Vec<Local>,
}

/// A local or a parameter. Its meaning is an error if its declaration has one.
pub(super) struct Binding {
    pub name: Name,
    pub meaning: Checked<Meaning>,
}

pub(super) struct Body<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub context: Context,
    pub code: Builder,
    pub uses: Uses,
    pub bindings: Vec<Binding>,
    /// Where the innermost scope's bindings start.
    pub scope: usize,
    /// The record whose fields and methods go by their bare names.
    pub receiver: Option<Place>,
    /// The entity that the code runs for.
    pub entity: Option<Value>,
    pub exit: Option<Exit>,
    /// Where `break` and `continue` go.
    pub breaks: Option<Label>,
    pub continues: Option<Label>,
    pub elements: Vec<Element>,
    /// For each open block such as `Draw.Tint(color) { ... }`: the first label inside it, and what
    /// restores the drawing's state when it is left.
    pub drawing_scopes: Vec<(Label, Operand)>,
    /// Whether it has passed the limit on operations.
    pub full: bool,
}

impl<'c, 'a> Body<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, context: Context, span: Span) -> Self {
        let mut code = Builder::default();
        code.code.span = span;
        Self {
            checker,
            context,
            code,
            uses: Uses::default(),
            bindings: Vec::new(),
            scope: 0,
            receiver: None,
            entity: None,
            exit: None,
            breaks: None,
            continues: None,
            elements: Vec::new(),
            drawing_scopes: Vec::new(),
            full: false,
        }
    }

    pub fn types(&self) -> &Types {
        &self.checker.game.types
    }

    pub fn fail<T>(&mut self, problem: Problem) -> Checked<T> {
        Err(self.checker.report(problem))
    }

    pub fn need(&mut self, need: Need, span: Span) -> Checked<()> {
        self.refuse_in_constant(span)?;
        self.uses.needs.push((need, span));
        Ok(())
    }

    pub fn refuse_in_constant(&mut self, span: Span) -> Checked<()> {
        if self.context == Context::Constant { self.not_constant(span) } else { Ok(()) }
    }

    pub fn require_constant(&mut self, value: Value, span: Span) -> Checked<Value> {
        if value.words.iter().all(|word| word.bits().is_some()) { Ok(value) } else { self.not_constant(span) }
    }

    pub fn not_constant<T>(&mut self, span: Span) -> Checked<T> {
        let help = "a constant is made of literals, other constants, operators and `Math`";
        self.fail(Problem::new(span, "this is not a constant").help(help))
    }

    /// Fails from the moment that the body is too long, with one error.
    pub fn check_size(&mut self) -> Checked<()> {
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

    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = std::mem::replace(&mut self.scope, self.bindings.len());
        let breaks = self.breaks;
        let continues = self.continues;
        let result = lower(self);
        self.bindings.truncate(self.scope);
        self.scope = scope;
        self.breaks = breaks;
        self.continues = continues;
        result
    }

    pub fn bind(&mut self, name: &Name, place: Checked<Place>) {
        self.bind_meaning(name, place.map(Meaning::Place));
    }

    pub fn bind_meaning(&mut self, name: &Name, meaning: Checked<Meaning>) {
        if self.checker.spend(self.bindings.len() / 8, name.span).is_err() {
            return;
        }
        if let Some(first) = self.bindings[self.scope..].iter().find(|binding| binding.name.text == name.text)
        {
            let problem = Problem::new(name.span, format!("`{}` is declared twice", name.text));
            self.checker.report(problem.related(first.name.span, "first declared here"));
        }
        self.bindings.push(Binding { name: name.clone(), meaning });
    }

    pub fn finish(mut self) -> (Code, Uses) {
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
