//! Statements.

use std::collections::HashMap;

use super::body::Body;
use super::iteration::Each;
use super::places::{Meaning, Place, Value};
use crate::check::{Checked, Lock, Reported};
use crate::diagnostics::Problem;
use crate::ir::{Inst, Label, Op};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Name, Section, Statement};

impl Body<'_, '_> {
    /// Lowers each statement, whatever errors the earlier ones have.
    pub(super) fn block(&mut self, statements: &[Statement]) {
        self.scoped(|body| statements.iter().for_each(|statement| _ = body.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) -> Checked<()> {
        match statement {
            Statement::Block(statements) => self.block(statements),
            Statement::Locals { mutable, ty, names } => self.locals(*mutable, ty.as_ref(), names, *mutable),
            Statement::Expr(expr) => self.effect(expr)?,
            Statement::If { branches, otherwise } => {
                let end = self.code.begin_block();
                for (condition, then) in branches {
                    let next = self.code.begin_block();
                    let _ = self.jump_if(condition, false, next);
                    self.block(std::slice::from_ref(then));
                    self.code.jump(end);
                    self.code.end();
                }
                otherwise.iter().for_each(|otherwise| self.block(std::slice::from_ref(otherwise)));
                self.code.end();
            }
            Statement::Switch { subject, sections } => self.scoped(|body| body.switch(subject, sections)),
            Statement::Loop { span, start, condition, steps, body } => {
                self.scoped(|this| this.repeat(*span, start, condition.as_ref(), steps, body));
            }
            Statement::Each { ty, name, source, body } => {
                self.each(Each { ty: ty.as_ref(), name, body }, source)
            }
            Statement::Scoped { calls, body } => self.drawing_scope(calls, body)?,
            Statement::Break(span) => {
                self.leave(self.breaks, *span, "`break` is outside any loop or `switch`")?
            }
            Statement::Continue(span) => {
                self.leave(self.continues, *span, "`continue` is outside any loop")?
            }
            Statement::Return(span, value) => self.exit(*span, value.as_ref())?,
        }
        Ok(())
    }

    fn effect(&mut self, expr: &Expr) -> Checked<()> {
        self.place(expr)?;
        if matches!(expr.kind, ExprKind::Call(..) | ExprKind::Assign { .. } | ExprKind::Step { .. }) {
            return Ok(());
        }
        self.fail(
            Problem::new(expr.span, "this does nothing")
                .help("a statement assigns, calls, or uses `++` or `--`"),
        )
    }

    /// `variable` locals get storage that can be written, even if they are locked for now.
    fn locals(&mut self, mutable: bool, ty: Option<&Name>, names: &[(Name, Option<Expr>)], variable: bool) {
        let ty = ty.map(|name| self.checker.resolve_value_type(name)).transpose();
        for (name, value) in names {
            let place = ty.and_then(|ty| self.first_value(name, ty, value.as_ref())).map(|place| {
                let lock = (!mutable).then_some(Lock::Declared(name.span));
                if !variable {
                    return place.locked(lock);
                }
                let words = self.read(&place).words;
                Place::variables(place.ty, words.into_iter().map(|word| self.code.variable(word)))
                    .locked(lock)
            });
            self.bind(name, place);
        }
    }

    fn first_value(&mut self, name: &Name, ty: Option<Type>, value: Option<&Expr>) -> Checked<Place> {
        self.check_size()?;
        let place = match (value, ty) {
            (Some(value), _) => Some(self.copy_as(value, ty)?),
            (None, Some(ty)) => Some(self.default_value(ty, name.span)?.into()),
            (None, None) => None,
        };
        place.filter(|place| place.ty != Type::Null).ok_or_else(|| {
            let problem = Problem::new(name.span, format!("the type of `{}` is not known", name.text));
            self.checker.report(problem.help("write a type in place of `var`"))
        })
    }

    fn leave(&mut self, label: Option<Label>, span: Span, outside: &str) -> Checked<()> {
        let Some(label) = label else { return self.fail(Problem::new(span, outside)) };
        self.jump_out(label, span);
        Ok(())
    }

    fn exit(&mut self, span: Span, value: Option<&Expr>) -> Checked<()> {
        let exit = self.exit.clone().ok_or(Reported)?;
        let value = match (value, exit.ty) {
            (None, Type::Void) => Ok(Value::VOID),
            (Some(value), Type::Void) => {
                self.fail(Problem::new(value.span, "nothing is returned here").help("write `return;`"))
            }
            (Some(value), ty) => self.value_as(value, ty),
            (None, ty) => {
                self.fail(Problem::new(span, format!("this must return {}", self.types().name(ty))))
            }
        };
        let words = value.iter().flat_map(|value| &value.words);
        exit.results.iter().zip(words).for_each(|(&result, &word)| self.code.set(result, word));
        self.jump_out(exit.label, span);
        value.map(drop)
    }

    fn repeat(
        &mut self,
        span: Span,
        start: &[Statement],
        condition: Option<&Expr>,
        steps: &[Expr],
        body: &Statement,
    ) {
        for statement in start {
            match statement {
                Statement::Locals { mutable, ty, names } => self.locals(*mutable, ty.as_ref(), names, true),
                _ => _ = self.statement(statement),
            }
        }
        let end = self.code.begin_block();
        let again = self.code.begin_loop();
        self.code.push(Inst::Charge(span, 1.into()));
        if let Some(condition) = condition {
            let _ = self.jump_if(condition, false, end);
        }
        self.breaks = Some(end);
        self.continues = Some(self.code.begin_block());
        self.block(std::slice::from_ref(body));
        self.code.end();
        // The steps may change the loop's own variables, `mut` or not.
        for binding in &mut self.bindings[self.scope..] {
            if let Ok(Meaning::Place(place)) = &mut binding.meaning {
                place.lock = None;
            }
        }
        steps.iter().for_each(|step| _ = self.effect(step));
        self.code.jump(again);
        self.code.end();
        self.code.end();
    }

    fn switch(&mut self, subject: &Expr, sections: &[Section]) {
        let value = self.value(subject).and_then(|value| match value.ty {
            Type::INT | Type::Enum(_) => Ok(value),
            ty => self.fail(self.types().wrong_kind(ty, "an `int` or an enum", subject.span)),
        });
        // A copy, so that every section counts as reachable even if the subject is a constant.
        let word = self.code.variable(value.as_ref().map_or(0.into(), |value| value.words[0]));
        let end = self.code.begin_block();
        // The first section's block is the innermost: a jump out of it lands on that section.
        let mut starts: Vec<_> = sections.iter().map(|_| self.code.begin_block()).collect();
        starts.reverse();
        let mut seen = HashMap::new();
        let mut otherwise = end;
        for (section, &start) in sections.iter().zip(&starts) {
            for (span, label) in &section.labels {
                let case = label.as_ref().map(|label| {
                    let case = self.value_as(label, value.as_ref().map_err(|&error| error)?.ty)?;
                    Ok(self.require_constant(case, label.span)?.words[0])
                });
                let Ok(case): Checked<_> = case.transpose() else { continue };
                if let Some(first) = seen.insert(case, *span) {
                    self.checker
                        .report(Problem::new(*span, "this label is used twice").related(first, "first here"));
                }
                match case {
                    Some(case) => {
                        let equal = self.code.op(Op::Equal, word, case);
                        self.code.jump_if(equal, true, start);
                    }
                    None => otherwise = start,
                }
            }
        }
        self.code.jump(otherwise);
        self.breaks = Some(end);
        for (index, section) in sections.iter().enumerate() {
            if !self.code.unreachable {
                let problem =
                    Problem::new(sections[index - 1].labels[0].0, "this case runs on into the next");
                self.checker.report(problem.help("end it with `break;`"));
            }
            self.code.end();
            self.block(&section.body);
        }
        self.code.end();
    }
}
