//! What the code asks of the host: spawning, changing entities, sending, drawing and making text.

use super::body::{Body, Context};
use super::places::Value;
use crate::check::{Checked, Need, all};
use crate::diagnostics::Problem;
use crate::ir::{Address, Inst, Operand};
use crate::model::{Action, Change, Figure, Role, Type, memory};
use crate::source::Span;
use crate::syntax::ast::{Expr, Keyword, Name, Piece};

const POINT: Type = Type::Float(2);
pub(super) const FIGURES: [(&str, (Figure, &[Type])); 8] = [
    ("Clear", (Figure::Clear, &[Type::Color])),
    ("Camera", (Figure::Camera, &[POINT, Type::FLOAT])),
    ("Circle", (Figure::Circle { filled: true }, &[POINT, Type::FLOAT, Type::Color])),
    ("WireCircle", (Figure::Circle { filled: false }, &[POINT, Type::FLOAT, Type::Color])),
    ("Rect", (Figure::Rect { filled: true }, &[POINT, POINT, Type::Color])),
    ("WireRect", (Figure::Rect { filled: false }, &[POINT, POINT, Type::Color])),
    ("Line", (Figure::Line, &[POINT, POINT, Type::Color])),
    ("Text", (Figure::Text, &[Type::Text, POINT, Type::FLOAT, Type::Color])),
];

impl Body<'_, '_> {
    /// Hands words to the host, and reads back a result of type `ty`.
    fn act(&mut self, action: Action, words: &[Operand], ty: Type, span: Span) -> Checked<Value> {
        if words.len() > memory::STAGING_WORDS {
            let message = format!("this takes more than the limit of {} values", memory::STAGING_WORDS);
            return self.fail(Problem::new(span, message));
        }
        for (index, &word) in words.iter().enumerate() {
            self.code.store(Address::fixed(memory::STAGING).word(index), word);
        }
        self.code.push(Inst::Act(self.checker.game.actions.len()));
        self.checker.game.actions.push((span, action));
        let result = self.in_memory(ty, Address::fixed(memory::RESULT));
        Ok(self.read(&result))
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
        match target {
            Some(entity) => self.queue(Change::Send(record), entity, &event.words, span),
            None if keyword == Keyword::Command && self.context == Context::Routine(Role::Sample) => {
                self.act(Action::Command(record), &event.words, Type::Void, span)
            }
            None => self.queue(Change::Broadcast(record), Value::null_entity(), &event.words, span),
        }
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
                let problem =
                    problem.help("it has Add, Remove, Destroy and Send; a handler can read its components");
                self.fail(problem.suggest(&name.text, ["Add", "Remove", "Destroy", "Send"]))
            }
        }
    }

    pub(super) fn draw(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Checked<Value> {
        let (figure, types) = self.look_up("Draw", &FIGURES, name)?;
        let needs = self.uses.needs.len();
        let values = self.arguments(&format!("`Draw.{}`", name.text), types, arguments, span)?;
        // Where drawing is refused, its text need not be refused as well.
        let others: Vec<_> = self.uses.needs.drain(needs..).filter(|need| need.0 != Need::Text).collect();
        self.uses.needs.extend(others);
        self.need(Need::Draw, span)?;
        let words: Vec<_> = values.into_iter().flat_map(|value| value.words).collect();
        self.act(Action::Draw(figure), &words, Type::Void, span)
    }

    pub(super) fn text(&mut self, pieces: &[Piece<Expr>], span: Span) -> Checked<Value> {
        if self.context == Context::Constant {
            return self.fail(Problem::outside(span, "text in constants and fields"));
        }
        self.need(Need::Text, span)?;
        let mut words = Vec::new();
        let pieces = all(pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => Ok(Piece::Literal(text.clone())),
            Piece::Hole(expr, format) => {
                let value = self.value(expr)?;
                if matches!(value.ty, Type::Record(_) | Type::Device(_) | Type::Button | Type::Null) {
                    let message = format!("{} cannot be written as text", self.types().name(value.ty));
                    return self.fail(Problem::new(expr.span, message).help("name one of its fields"));
                }
                words.extend(value.words);
                Ok(Piece::Hole(value.ty, *format))
            }
        }))?;
        self.act(Action::Text(pieces), &words, Type::Text, span)
    }
}
