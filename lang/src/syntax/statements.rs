//! The grammar of statements.

use super::ast::{Block, Expr, ExprKind, Section, Statement};
use super::parser::{Parsed, Parser};
use super::token::Kind;
use crate::diagnostics::Problem;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        let mut block = Vec::new();
        while self.more_in_braces() {
            block.extend(self.recovering(Self::statement));
        }
        Ok(block)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.nested(|parser| {
            let span = parser.peek().span;
            let statement = match parser.peek().text {
                "{" => return parser.block().map(Statement::Block),
                "if" => return parser.branches(),
                "switch" => return parser.switch(),
                "for" | "while" => return parser.repetition(),
                "foreach" if parser.ahead(1).text == "(" => {
                    return parser.each();
                }
                "do" if parser.ahead(1).text == "{" => {
                    return Err(Problem::new(span, "this language has no `do`").help("use `while`"));
                }
                ";" => Statement::Block(Vec::new()),
                "break" => Statement::Break(parser.next().span),
                "continue" => Statement::Continue(parser.next().span),
                "return" => {
                    parser.next();
                    Statement::Return(span, (!parser.is(";")).then(|| parser.expression()).transpose()?)
                }
                _ => match parser.simple_statement()? {
                    Statement::Expr(call @ Expr { kind: ExprKind::Call(..), .. })
                        if parser.is("{") || parser.is(",") =>
                    {
                        return parser.scoped(call);
                    }
                    _ if parser.is("{") && parser.tokens[parser.at - 1].text == ")" => {
                        return Err(Problem::outside(parser.peek().span, "`Block` arguments after a call"));
                    }
                    statement => statement,
                },
            };
            parser.expect(";")?;
            Ok(statement)
        })
    }

    /// Locals or an expression, without the semicolon.
    fn simple_statement(&mut self) -> Parsed<Statement> {
        let typed = self.is_declaration() || self.is("var") && self.ahead(1).kind == Kind::Name;
        let mutable = self.eat("mut");
        if !(mutable || self.eat("const") || typed) {
            return self.expression().map(Statement::Expr);
        }
        let ty = if self.eat("var") { None } else { Some(self.type_name()?) };
        if mutable && self.is("=") {
            return Err(self.unexpected("a type and a name").help("write `mut var` before the name"));
        }
        let mut names = Vec::new();
        while names.is_empty() || self.eat(",") {
            names.push((self.name("a name for the local")?, self.initializer()?));
        }
        Ok(Statement::Locals { mutable, ty, names })
    }

    pub(super) fn initializer(&mut self) -> Parsed<Option<Expr>> {
        self.eat("=").then(|| self.expression()).transpose()
    }

    /// A keyword, then an expression in parentheses.
    fn heading(&mut self) -> Parsed<Expr> {
        self.next();
        self.expect("(")?;
        let subject = self.expression()?;
        self.expect(")")?;
        Ok(subject)
    }

    fn branches(&mut self) -> Parsed<Statement> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.heading()?, self.statement()?));
            if !self.eat("else") {
                return Ok(Statement::If { branches, otherwise: None });
            }
            if !self.is("if") {
                return Ok(Statement::If { branches, otherwise: Some(Box::new(self.statement()?)) });
            }
        }
    }

    fn switch(&mut self) -> Parsed<Statement> {
        let subject = self.heading()?;
        self.expect("{")?;
        let mut sections: Vec<Section> = Vec::new();
        while self.more_in_braces() {
            if !self.is("case") && !self.is("default") {
                let section = sections.last_mut().ok_or_else(|| self.unexpected("`case` or `default`"))?;
                section.body.extend(self.recovering(Self::statement));
                continue;
            }
            let word = self.next();
            let value = (word.text == "case").then(|| self.expression()).transpose()?;
            let label = (word.span.to(self.last()), value);
            self.expect(":")?;
            match sections.last_mut() {
                Some(section) if section.body.is_empty() => section.labels.push(label),
                _ => sections.push(Section { labels: vec![label], body: Vec::new() }),
            }
        }
        Ok(Statement::Switch { subject, sections })
    }

    fn each(&mut self) -> Parsed<Statement> {
        self.next();
        self.expect("(")?;
        let ty = if self.eat("var") { None } else { Some(self.type_name()?) };
        let name = self.name("a name for each item")?;
        self.expect("in")?;
        let source = self.expression()?;
        self.expect(")")?;
        Ok(Statement::Each { ty, name, source, body: Box::new(self.statement()?) })
    }

    fn scoped(&mut self, first: Expr) -> Parsed<Statement> {
        let mut calls = vec![first];
        while self.eat(",") {
            calls.push(self.expression()?);
        }
        Ok(Statement::Scoped { calls, body: self.block()? })
    }

    fn repetition(&mut self) -> Parsed<Statement> {
        let span = self.peek().span;
        let mut start = Vec::new();
        let mut steps = Vec::new();
        let condition = if self.eat("for") {
            self.expect("(")?;
            start = self.list(";", Self::simple_statement)?;
            let condition = (!self.is(";")).then(|| self.expression()).transpose()?;
            self.expect(";")?;
            steps = self.list(")", Self::expression)?;
            condition
        } else {
            Some(self.heading()?)
        };
        Ok(Statement::Loop { span, start, condition, steps, body: Box::new(self.statement()?) })
    }
}
