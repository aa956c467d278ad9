//! The state that checking builds up, and the limits on its work.

use std::collections::{HashMap, HashSet};

use super::symbols::{Details, Signature, Symbol, Uses};
use crate::diagnostics::Problem;
use crate::ir::Operand;
use crate::limits;
use crate::model::{Blueprint, CollectionKind, Query, Type};
use crate::source::Span;
use crate::syntax::ast::{Declaration, File};

/// Steps of checking that a game may take. Large types can make a short text cost many.
const WORK: usize = 20_000_000;
/// How deep expressions, and the constants and types that they need, may recurse together.
const DEPTH: usize = 10 * limits::NESTING;

/// An error that has been reported already, here or at its cause.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

pub(crate) type Checked<T> = Result<T, Reported>;

/// A declaration, and how far checking it has got.
pub(crate) struct Declared<'a> {
    pub syntax: &'a Declaration,
    pub(super) file: &'a File,
    /// With its namespace.
    pub name: String,
    /// None for a system, handler or view, and for what could not be read.
    pub symbol: Option<Symbol>,
    pub(super) stages: [Stage; 2],
    pub(super) problems: Vec<Problem>,
    /// Whether the match can do without it.
    pub(super) optional: bool,
    /// Where other declarations use it, if it is optional.
    pub(super) users: Vec<(usize, Span)>,
}

/// The parts of checking that happen on first use, since declarations come in any order.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    /// The types of a record's fields.
    Shape,
    /// A constant's value, an enum's members or a record's defaults.
    Values,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Waiting,
    Busy,
    Done(Checked<()>),
}

#[derive(Default)]
pub(crate) struct Checker<'a> {
    pub game: Blueprint,
    /// The version of the language.
    pub version: u32,
    /// How many of the declarations are the prelude's.
    pub(super) builtins: usize,
    pub declared: Vec<Declared<'a>>,
    /// The declaration that problems are reported under and names are looked up from.
    pub current: usize,
    pub(super) by_name: HashMap<String, usize>,
    pub(super) namespaces: HashSet<&'a str>,
    /// For each record.
    pub records: Vec<Details>,
    /// The declaration of each enum.
    pub enums: Vec<usize>,
    /// The type and the words of each declaration that is a constant.
    pub constants: HashMap<usize, (Type, Vec<Operand>)>,
    pub(super) collections: HashMap<(CollectionKind, Type), usize>,
    /// The handler of each command that has one declared with `command`.
    pub(super) command_handlers: HashMap<usize, Span>,
    pub functions: Vec<Signature<'a>>,
    /// The function of each declaration that is one, unless its signature has errors.
    pub function_of: HashMap<usize, usize>,
    /// The functions with each name in each record. Only operators share a name.
    pub(super) methods: HashMap<(usize, String), Vec<usize>>,
    pub function_uses: Vec<Uses>,
    /// For each routine: its declaration, and what it uses.
    pub routine_uses: Vec<(usize, Uses)>,
    pub queries: HashMap<Query, usize>,
    pub operations: usize,
    pub(super) work: usize,
    pub(super) depth: usize,
    /// Errors that no skipping can excuse.
    pub(super) errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Checker<'_> {
    pub fn report(&mut self, problem: Problem) -> Reported {
        let problems = &mut self.declared[self.current].problems;
        if problems.len() <= limits::DIAGNOSTICS {
            problems.push(problem);
        }
        Reported
    }

    /// Counts steps of checking, and fails from the first that is past the limit.
    pub fn spend(&mut self, steps: usize, span: Span) -> Checked<()> {
        if self.work > WORK {
            return Err(Reported);
        }
        self.work += steps;
        if self.work > WORK { Err(self.too_large(span, &format!("{WORK} steps to check"))) } else { Ok(()) }
    }

    /// Stops all checking with one error.
    pub fn too_large(&mut self, span: Span, limit: &str) -> Reported {
        self.work = usize::MAX;
        let problem =
            Problem::new(span, format!("the game is too large: it passes the limit of {limit} here"));
        self.errors.push(problem.help("pass and copy fields in place of whole structs"));
        Reported
    }

    /// Goes one level deeper, until [`Checker::ascend`].
    pub fn descend(&mut self, span: Span) -> Checked<()> {
        self.spend(1, span)?;
        if self.depth == DEPTH {
            let message =
                format!("this, with the declarations that it needs, nests deeper than {DEPTH} levels");
            return Err(self.report(Problem::new(span, message)));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Runs a phase of a declaration unless it has run. `span` is the use that needs it.
    pub fn once(
        &mut self,
        declaration: usize,
        phase: Phase,
        span: Span,
        run: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let declared = &self.declared[declaration];
        match (declared.stages[phase as usize], phase) {
            (Stage::Done(result), _) => return result,
            (Stage::Busy, Phase::Shape) => {
                let problem = Problem::new(span, format!("`{}` contains itself", declared.name));
                return Err(self.report(problem.help("refer to another entity with an `Entity` field")));
            }
            (Stage::Busy, Phase::Values) => {
                let message = format!("the value of `{}` depends on itself", declared.name);
                return Err(self.report(Problem::new(span, message)));
            }
            (Stage::Waiting, _) => self.descend(span)?,
        }
        self.declared[declaration].stages[phase as usize] = Stage::Busy;
        let user = std::mem::replace(&mut self.current, declaration);
        let result = run(self);
        self.current = user;
        self.declared[declaration].stages[phase as usize] = Stage::Done(result);
        self.ascend();
        result
    }
}

/// Every item's result, having run them all so that each reports its own errors.
pub(crate) fn all<T>(results: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let results: Vec<_> = results.into_iter().collect();
    results.into_iter().collect()
}
