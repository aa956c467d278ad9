//! The bodies of functions, methods and operators.

use super::body::{Body, Context, Exit};
use super::places::{Place, Value};
use crate::check::{Checker, Lock, Signature};
use crate::diagnostics::Problem;
use crate::ir::{Local, Operand};
use crate::model::Type;
use crate::syntax::ast::{Keyword, Statement};

pub(super) fn functions(checker: &mut Checker<'_>) {
    for index in 0..checker.functions.len() {
        let signature = checker.functions[index].clone();
        checker.current = signature.declaration;
        let owner = signature.receiver.map(|record| checker.game.types.records[record].keyword);
        let context =
            if owner == Some(Keyword::Component) { Context::ComponentMethod } else { Context::Function };
        let mut body = Body::new(checker, context, signature.syntax.name.span);
        body.function(&signature);
        let (code, uses) = body.finish();
        checker.game.function_code.push(code);
        checker.function_uses.push(uses);
    }
}

impl Body<'_, '_> {
    /// Inputs and outputs are in the order in which [`Body::invoke`] passes and takes them.
    fn function(&mut self, signature: &Signature<'_>) {
        let syntax = signature.syntax;
        let Some(statements) = &syntax.body else { return };
        if self
            .checker
            .spend(signature.parameters.iter().map(|it| self.types().size(it.0)).sum(), syntax.name.span)
            .is_err()
        {
            return;
        }
        self.entity = signature.takes_entity.then(|| self.input_value(Type::Entity));
        let receiver = signature.receiver.map(|_| None);
        let names =
            receiver.into_iter().chain(syntax.parameters.iter().map(|parameter| parameter.name.as_ref()));
        let mut changed = Vec::new();
        for (&(ty, mutable), name) in signature.parameters.iter().zip(names) {
            let place = if mutable {
                let locals = self.inputs(ty);
                changed.extend(&locals);
                Place::variables(ty, locals)
            } else {
                let place = Place::from(self.input_value(ty));
                let has_edges = self.types().keyword(ty) == Some(Keyword::Input);
                let before = has_edges.then(|| Place::from(self.input_value(ty)).cells);
                let lock = name.map_or(Lock::Method(syntax.name.span), |name| Lock::Declared(name.span));
                Place { before, lock: Some(lock), ..place }
            };
            match name {
                Some(name) => self.bind(name, Ok(place)),
                None => self.receiver = Some(place),
            }
        }
        let mut outputs = self.until_return(statements, signature.returns);
        outputs.append(&mut changed);
        self.code.code.outputs = outputs;
    }

    fn inputs(&mut self, ty: Type) -> Vec<Local> {
        self.checker.game.types.scalars(ty).iter().map(|&scalar| self.code.input(scalar)).collect()
    }

    fn input_value(&mut self, ty: Type) -> Value {
        Value { ty, words: self.inputs(ty).into_iter().map(Operand::from).collect() }
    }

    /// Lowers statements that `return` leaves, and gives the locals that then hold the result.
    pub(super) fn until_return(&mut self, statements: &[Statement], ty: Type) -> Vec<Local> {
        let scalars = self.checker.game.types.scalars(ty).iter();
        let results: Vec<_> = scalars.map(|&scalar| self.code.local(scalar)).collect();
        self.exit = Some(Exit { label: self.code.begin_block(), ty, results: results.clone() });
        self.block(statements);
        if ty != Type::Void && !self.code.unreachable {
            let message = format!("not every path through this function returns {}", self.types().name(ty));
            self.checker.report(Problem::new(self.code.code.span, message).help("add a `return` at its end"));
        }
        self.code.end();
        results
    }
}
