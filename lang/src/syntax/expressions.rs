//! The grammar of expressions, with C#'s precedence.

use super::ast::{Expr, ExprKind, Operator};
use super::literals;
use super::parser::{Parsed, Parser};
use super::token::Kind;
use crate::diagnostics::Problem;
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            let left = parser.binary(1)?;
            let start = left.span;
            if parser.eat("?") {
                let then = parser.expression()?;
                parser.expect(":")?;
                let parts = [left, then, parser.expression()?];
                return Ok(parser.since(start, ExprKind::Conditional(Box::new(parts))));
            }
            let symbol = parser.peek();
            let Some(operator) = symbol.text.strip_suffix('=').filter(|_| symbol.kind == Kind::Symbol) else {
                return Ok(left);
            };
            parser.next();
            let operator = Operator::from_symbol(operator);
            let value = Box::new(parser.expression()?);
            Ok(parser.since(start, ExprKind::Assign { target: Box::new(left), operator, value }))
        })
    }

    fn since(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: start.to(self.last()) }
    }

    fn operator(&self) -> Option<Operator> {
        Operator::from_symbol(self.peek().text)
    }

    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(level) = self.operator().map(Operator::precedence).filter(|&level| level >= weakest) {
            let mut rest = Vec::new();
            while let Some(operator) = self.operator().filter(|operator| operator.precedence() == level) {
                self.next();
                rest.push((operator, self.binary(level + 1)?));
            }
            left = self.since(left.span, ExprKind::Chain(Box::new(left), rest));
        }
        Ok(left)
    }

    fn step(&mut self) -> Option<Operator> {
        [("++", Operator::Add), ("--", Operator::Subtract)]
            .into_iter()
            .find(|step| self.eat(step.0))
            .map(|step| step.1)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        if let Some(operator) = self.step() {
            let target = Box::new(self.nested(Self::unary)?);
            return Ok(self.since(start, ExprKind::Step { target, operator, prefix: true }));
        }
        let Some(operator @ (Operator::Add | Operator::Subtract | Operator::Not | Operator::Complement)) =
            self.operator()
        else {
            let depth = self.depth;
            let postfix = self.postfix();
            self.depth = depth;
            return postfix;
        };
        self.next();
        // The lowest int has no positive twin to negate.
        if operator == Operator::Subtract && self.peek().text.replace('_', "") == "2147483648" {
            self.next();
            return Ok(self.since(start, ExprKind::Int(i32::MIN)));
        }
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(self.since(start, ExprKind::Unary(operator, operand)))
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let mut expr = self.primary()?;
        loop {
            let start = expr.span;
            let kind = if self.eat(".") {
                ExprKind::Member(Box::new(expr), self.name("a field or a method")?)
            } else if self.eat("(") {
                ExprKind::Call(Box::new(expr), self.list(")", Self::argument)?)
            } else if let Some(operator) = self.step() {
                ExprKind::Step { target: Box::new(expr), operator, prefix: false }
            } else if self.eat("[") {
                ExprKind::Index(Box::new(expr), self.list("]", Self::expression)?)
            } else if let Some(ty) = self.is("{").then(|| expr.path()).flatten() {
                self.next();
                let fields = self.list("}", |parser| {
                    let name = parser.name("a field")?;
                    parser.expect("=")?;
                    Ok((name, parser.expression()?))
                })?;
                ExprKind::Build(ty, fields)
            } else {
                return Ok(expr);
            };
            expr = self.since(start, kind);
            self.descend()?;
        }
    }

    /// An argument may repeat its parameter's `mut`.
    fn argument(&mut self) -> Parsed<Expr> {
        if self.is("out") && self.is_name(1) {
            return Err(Problem::outside(self.peek().span, "`out` arguments").help("use a `mut` parameter"));
        }
        self.eat("mut");
        self.expression()
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let token = self.peek();
        let kind = match (token.kind, token.text) {
            (Kind::Number, _) => literals::number(token)?,
            (Kind::Text, _) => ExprKind::Text(literals::text(token, self.depth)?),
            (_, "true" | "false") => ExprKind::Bool(token.text == "true"),
            (_, "this") => ExprKind::This,
            (_, "(") => return self.parenthesized(),
            (_, "default") => ExprKind::Default,
            (_, "[") => {
                self.next();
                let items = self.list("]", Self::expression)?;
                return Ok(self.since(token.span, ExprKind::List(items)));
            }
            (_, "new") if self.is_name(1) => {
                return Err(Problem::new(token.span, "this language has no `new`")
                    .help("write a value as `Name { field = 1 }` or `float2(1, 2)`"));
            }
            _ => return Ok(Expr { kind: ExprKind::Name(self.name("a value")?.text), span: token.span }),
        };
        self.next();
        Ok(Expr { kind, span: token.span })
    }

    fn parenthesized(&mut self) -> Parsed<Expr> {
        let start = self.next().span;
        let inner = self.expression()?;
        self.expect(")")?;
        if let ExprKind::Name(ty) = &inner.kind
            && matches!(&**ty, "int" | "float")
            && (self.is_name(0) || self.peek().kind == Kind::Number)
        {
            return Err(Problem::new(start.to(self.last()), "this language has no casts")
                .help(format!("convert with `{ty}(...)`")));
        }
        Ok(self.since(start, inner.kind))
    }
}
