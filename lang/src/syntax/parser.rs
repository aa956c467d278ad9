//! The cursor that the grammar's rules move, and how it gets past an error.

use super::ast::Name;
use super::token::{Kind, Token};
use crate::diagnostics::Problem;
use crate::limits;
use crate::source::Span;

pub(super) type Parsed<T> = Result<T, Problem>;

/// Words that are never names. Every other keyword is one only where it starts something.
const RESERVED: [&str; 15] = [
    "if", "else", "switch", "case", "default", "for", "while", "break", "continue", "return", "true",
    "false", "this", "mut", "const",
];

pub(super) struct Parser<'a> {
    pub tokens: &'a [Token<'a>],
    pub at: usize,
    pub depth: usize,
    pub problems: Vec<Problem>,
    /// Whether the first half of the `>>` that is next has closed a type's arguments.
    half_closed: bool,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token<'a>], depth: usize) -> Self {
        Self { tokens, at: 0, depth, problems: Vec::new(), half_closed: false }
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    /// The span of the token that was last taken.
    pub fn last(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn is(&self, text: &str) -> bool {
        self.peek().text == text && self.peek().kind != Kind::End
    }

    pub fn is_name(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        token.kind == Kind::Name && !RESERVED.contains(&token.text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        let problem = self.unexpected(&format!("`{text}`"));
        if text != ";" || self.peek().kind == Kind::Invalid || problem.help.is_some() {
            return Err(problem);
        }
        let end = self.last().end;
        Err(Problem { span: Span { start: end, end }, ..problem.help("add `;` here") })
    }

    pub fn unexpected(&self, wanted: &str) -> Problem {
        let Token { kind, text, span } = self.peek();
        let found = |what: &str| Problem::new(span, format!("expected {wanted}, found {what}"));
        match kind {
            Kind::End if text.is_empty() => found("the end of the file"),
            Kind::Text => found("text"),
            Kind::Invalid if text.starts_with("/*") => {
                Problem::new(span, "this comment is never closed").help("end it with `*/`")
            }
            Kind::Invalid if text.starts_with('"') || text.starts_with("$\"") => {
                Problem::new(span, "this text is never closed").help("end it with `\"` on the same line")
            }
            _ if text == "=>" => found("`=>`").help("write a body in braces, with `return`"),
            _ => found(&format!("`{}`", &text[..text.floor_char_boundary(limits::NAME)])),
        }
    }

    pub fn name(&mut self, wanted: &str) -> Parsed<Name> {
        if !self.is_name(0) {
            return Err(self.unexpected(wanted));
        }
        let token = self.next();
        short(Name::new(token.text, token.span))
    }

    /// A name that may be qualified.
    pub fn path(&mut self, wanted: &str) -> Parsed<Name> {
        let mut path = self.name(wanted)?;
        while self.eat(".") {
            let part = self.name("a name")?;
            path = short(Name::new(path.text + "." + &part.text, path.span.to(part.span)))?;
        }
        Ok(path)
    }

    pub fn type_name(&mut self) -> Parsed<Name> {
        let name = self.type_and_arguments();
        if std::mem::take(&mut self.half_closed) && name.is_ok() {
            return Err(self.unexpected("`>`"));
        }
        name
    }

    fn type_and_arguments(&mut self) -> Parsed<Name> {
        let mut name = self.path("a type")?;
        if self.eat("<") {
            while name.arguments.is_empty() || self.eat(",") {
                name.arguments.push(self.nested(Self::type_and_arguments)?);
            }
            if self.is(">>") {
                self.at += usize::from(self.half_closed);
                self.half_closed = !self.half_closed;
            } else {
                self.expect(">")?;
            }
        }
        if self.is("[") {
            return Err(Problem::outside(name.span, format_args!("arrays (`{}[]`)", name.text))
                .help("use a `List<...>`"));
        }
        Ok(name)
    }

    /// Whether a type and then a name come next, as they do in a declaration.
    pub fn is_declaration(&self) -> bool {
        let mut distance = 0;
        let mut open = 0;
        // No type is this long, and looking on from each of a list of statements would take too long.
        while distance < limits::NESTING && self.is_name(distance) {
            distance += 1;
            while let closing @ (">" | ">>") = self.ahead(distance).text {
                open -= closing.len() as isize;
                distance += 1;
            }
            match self.ahead(distance).text {
                "<" => open += 1,
                "," if open > 0 => {}
                "." => {}
                _ => return open == 0 && self.is_name(distance),
            }
            distance += 1;
        }
        false
    }

    /// Items between commas, up to and including `close`. A comma may follow the last.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    /// Goes one level deeper. [`Parser::nested`] comes back up.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("this nests deeper than the limit of {} levels", limits::NESTING);
        Err(Problem::new(self.peek().span, message).help("move a part into a local or a function"))
    }

    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = self.descend().and_then(|()| rule(self));
        self.depth = depth;
        parsed
    }

    /// Parses a statement or a member. If it has an error, notes that and moves to the next one.
    pub fn recovering<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let start = self.at;
        let problem = match rule(self) {
            Ok(parsed) => return Some(parsed),
            Err(problem) => problem,
        };
        if self.problems.len() <= limits::DIAGNOSTICS {
            self.problems.push(problem);
        }
        self.at = self.end_of_item(start).unwrap_or(self.tokens.len() - 1).max(start + 1);
        None
    }

    /// Where the statement or declaration at `start` ends, going by its braces and semicolons alone.
    /// The error is a brace that is never closed.
    pub fn end_of_item(&self, start: usize) -> Result<usize, Span> {
        let mut open = Vec::new();
        let in_header = self.tokens[start].text == "for";
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            let follows = |texts: &[&str]| texts.contains(&self.tokens[at + 1].text);
            match token.text {
                "{" => open.push(token.span),
                "}" if open.pop().is_none() => return Ok(at),
                "}" if open.is_empty() && !follows(&[";", ",", ")", ".", "else"]) => return Ok(at + 1),
                ";" if open.is_empty() && !in_header && !follows(&["else"]) => return Ok(at + 1),
                _ => {}
            }
        }
        open.pop().map_or(Ok(self.tokens.len() - 1), Err)
    }

    /// Whether a `{ ... }` has more in it. If not, takes the `}`.
    pub fn more_in_braces(&mut self) -> bool {
        !self.eat("}") && self.peek().kind != Kind::End
    }
}

fn short(name: Name) -> Parsed<Name> {
    if name.text.chars().count() <= limits::NAME {
        return Ok(name);
    }
    Err(Problem::new(name.span, format!("this name is longer than the limit of {} characters", limits::NAME)))
}
