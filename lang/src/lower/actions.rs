//! What the code asks of the host: how any action is made, and spawning, changing entities and sending.

use super::body::{Body, Context};
use super::places::Value;
use crate::check::{Checked, Need, all};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Operand};
use crate::model::memory::Keeper;
use crate::model::{Action, Change, Role, Type, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Keyword, Name};

impl Body<'_, '_> {
    /// Hands words to the host. They are known to fit.
    pub(super) fn perform(&mut self, action: Action, words: &[Operand], span: Span) {
        for (index, &word) in words.iter().enumerate() {
            self.code.store(Address::fixed(memory::STAGING).word(index), word);
        }
        self.code.push(Inst::Act(self.checker.game.actions.len()));
        self.checker.game.actions.push((span, action));
    }

    /// Hands words to the host, and reads back a result of type `ty`.
    pub(super) fn act(&mut self, action: Action, words: &[Operand], ty: Type, span: Span) -> Checked<Value> {
        self.refuse_in_constant(span)?;
        if words.len() > memory::STAGING_WORDS {
            let message = format!("this takes more than the limit of {} values", memory::STAGING_WORDS);
            return self.fail(Problem::new(span, message));
        }
        self.perform(action, words, span);
        let result = self.in_memory(ty, Address::fixed(memory::RESULT));
        Ok(self.read(&result))
    }

    /// A string, list or grid whose contents are known while compiling.
    pub(super) fn literal(&mut self, ty: Type, contents: Vec<u8>) -> Value {
        if contents.is_empty() {
            return Value::one(ty, 0);
        }
        let literals = &mut self.checker.game.literals;
        literals.push(contents);
        Value::one(ty, Keeper::Source.handle(literals.len() - 1))
    }

    fn queue(&mut self, change: Change, target: Value, words: &[Operand], span: Span) -> Checked<Value> {
        if self.context == Context::Function {
            let problem = Problem::new(span, "a function cannot spawn, send or change entities");
            return self
                .fail(problem.help("return a value, and do this in the system or handler that calls it"));
        }
        self.need(Need::Queue, span)?;
        let ty = if matches!(change, Change::Spawn(_)) { Type::Entity } else { Type::Void };
        self.act(Action::Queue(change, words.len()), &[&target.words, words].concat(), ty, span)
    }

    /// The components' indexes, in order, and their words in the same order.
    fn components(&mut self, arguments: &[Expr]) -> Checked<(Vec<usize>, Vec<Operand>)> {
        let mut given = all(arguments.iter().map(|argument| match self.value(argument)? {
            Value { ty: Type::Record(record), words }
                if self.types().records[record].keyword == Keyword::Component =>
            {
                Ok((self.types().records[record].home as usize, words, argument.span))
            }
            Value { ty, .. } => self.fail(self.types().wrong_kind(ty, "a component", argument.span)),
        }))?;
        given.sort_by_key(|component| component.0);
        if let Some(pair) = given.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return self.fail(
                Problem::new(pair[1].2, "this component is given twice").related(pair[0].2, "first here"),
            );
        }
        Ok((
            given.iter().map(|component| component.0).collect(),
            given.into_iter().flat_map(|it| it.1).collect(),
        ))
    }

    pub(super) fn spawn(&mut self, arguments: &[Expr], span: Span) -> Checked<Value> {
        let (components, words) = self.components(arguments)?;
        self.queue(Change::Spawn(components), Value::null_entity(), &words, span)
    }

    pub(super) fn send(&mut self, target: Option<Value>, arguments: &[Expr], span: Span) -> Checked<Value> {
        self.check_count("`Send`", 1, arguments, span)?;
        let event = self.value(&arguments[0])?;
        let (Type::Record(record), Some(keyword @ (Keyword::Event | Keyword::Command))) =
            (event.ty, self.types().keyword(event.ty))
        else {
            return self.fail(self.types().wrong_kind(event.ty, "an event or a command", arguments[0].span));
        };
        let local = match self.context {
            Context::Routine(Role::Sample) => true,
            Context::Routine(Role::View) => self.checker.version > 1,
            _ => false,
        };
        if keyword == Keyword::Command && local {
            self.need(Need::Command, span)?;
            self.checker.game.aimed_commands.extend(target.is_some().then_some(record));
            let words = [target.unwrap_or_else(Value::null_entity).words, event.words].concat();
            return self.act(Action::Command(record), &words, Type::Void, span);
        }
        match target {
            Some(entity) => self.queue(Change::Send(record), entity, &event.words, span),
            None => self.queue(Change::Broadcast(record), Value::null_entity(), &event.words, span),
        }
    }

    /// Tells drawing not to smooth over a jump. netinput draws whole ticks, so it does nothing.
    pub(super) fn snap(&mut self, arguments: &[Expr], span: Span) -> Checked<Value> {
        self.check_count("`Snap`", 0, arguments, span).map(|()| Value::VOID)
    }

    pub(super) fn entity_method(
        &mut self,
        entity: Value,
        name: &Name,
        arguments: &[Expr],
        span: Span,
    ) -> Checked<Value> {
        match &*name.text {
            "Send" => self.send(Some(entity), arguments, span),
            "Snap" => self.snap(arguments, span),
            "Destroy" => {
                self.check_count("`Destroy`", 0, arguments, span)?;
                self.queue(Change::Destroy, entity, &[], span)
            }
            "Add" | "Remove" => {
                self.check_count(&format!("`{}`", name.text), arguments.len().max(1), arguments, span)?;
                let (components, words) = self.components(arguments)?;
                if name.text == "Add" {
                    self.queue(Change::Add(components), entity, &words, span)
                } else {
                    self.queue(Change::Remove(components), entity, &[], span)
                }
            }
            _ => {
                let problem = Problem::new(name.span, format!("`Entity` has no method `{}`", name.text));
                let problem = problem
                    .help("it has Add, Remove, Destroy, Send and Snap; a handler can read its components");
                self.fail(problem.suggest(&name.text, ["Add", "Remove", "Destroy", "Send", "Snap"]))
            }
        }
    }
}
