//! Source text to tokens. What is no token is kept as one, since a skipped view may hold anything.

use logos::{FilterResult, Lexer, Logos};

use crate::source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x0c\u{a0}\u{feff}]")]
pub(super) enum Kind {
    #[regex("[A-Za-z_]", rest_of_name)]
    Name,
    #[regex(r"\.?[0-9]", rest_of_number)]
    Number,
    #[regex(r#"\$?""#, rest_of_text)]
    Text,
    #[regex(r"[-+*/%&|^<>=!]=?|<<=?|>>=?|&&|\|\||\+\+|--|=>|[(){}\[\],;:.?~]")]
    Symbol,
    /// A comment is never given to the parser.
    #[token("//", rest_of_line)]
    #[token("/*", rest_of_comment)]
    Comment,
    /// A stray character, a character literal, or text or a comment that is never closed.
    #[regex(r"'\\?[^\n]'")]
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

/// The tokens of a text whose first byte is at offset `base`. The last is [`Kind::End`].
pub(super) fn tokenize(text: &str, base: u32) -> Vec<Token<'_>> {
    let mut lexer = Kind::lexer(text);
    let mut tokens = Vec::new();
    while let Some(kind) = lexer.next() {
        let kind = kind.unwrap_or_else(|()| {
            // Letters outside ASCII are left out of the patterns, which they would make huge.
            if !lexer.slice().starts_with(char::is_alphabetic) {
                return Kind::Invalid;
            }
            rest_of_name(&mut lexer);
            Kind::Name
        });
        let span = Span { start: base + lexer.span().start as u32, end: base + lexer.span().end as u32 };
        tokens.push(Token { kind, text: lexer.slice(), span });
    }
    let end = tokens.last().map_or(base, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, text: "", span: Span { start: end, end } });
    tokens
}

fn take_until(lexer: &mut Lexer<'_, Kind>, stop: impl Fn(char) -> bool) {
    lexer.bump(lexer.remainder().find(stop).unwrap_or(lexer.remainder().len()));
}

fn rest_of_name(lexer: &mut Lexer<'_, Kind>) {
    take_until(lexer, |c| !c.is_alphanumeric() && c != '_');
}

fn rest_of_number(lexer: &mut Lexer<'_, Kind>) {
    rest_of_name(lexer);
    if let [b'.', b'0'..=b'9', ..] = lexer.remainder().as_bytes() {
        lexer.bump(1);
        rest_of_name(lexer);
    }
    let exponent = lexer.slice().ends_with(['e', 'E']) && !lexer.slice().contains(['x', 'X']);
    if exponent && matches!(lexer.remainder().as_bytes(), [b'+' | b'-', b'0'..=b'9', ..]) {
        lexer.bump(1);
        rest_of_name(lexer);
    }
}

fn rest_of_line(lexer: &mut Lexer<'_, Kind>) -> logos::Skip {
    take_until(lexer, |c| c == '\n' || c == '\r');
    logos::Skip
}

fn rest_of_comment(lexer: &mut Lexer<'_, Kind>) -> FilterResult<(), ()> {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    if end.is_some() { FilterResult::Skip } else { FilterResult::Error(()) }
}

fn rest_of_text(lexer: &mut Lexer<'_, Kind>) -> bool {
    let has_holes = lexer.slice().starts_with('$');
    let mut rest = lexer.remainder();
    let closed = loop {
        rest = &rest[rest.find(['"', '\\', '{', '\n']).unwrap_or(rest.len())..];
        let skipped = match rest.as_bytes() {
            [b'"', ..] => break true,
            [b'\\', b'"' | b'\\', ..] | [b'{', b'{', ..] => 2,
            [b'{', ..] if has_holes => match hole_length(rest) {
                Some(length) => length,
                None => break false,
            },
            [b'\\' | b'{', ..] => 1,
            _ => break false,
        };
        rest = &rest[skipped..];
    };
    lexer.bump(lexer.remainder().len() - rest.len() + usize::from(closed));
    if !closed {
        take_until(lexer, |c| c == '\n');
    }
    closed
}

/// The length of the `{...}` that `text` starts with, if it is closed on the same line.
pub(super) fn hole_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut quoted = false;
    for (at, byte) in text.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
        match byte {
            b'"' => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted && depth == 1 => return Some(at + 1),
            b'}' if !quoted => depth -= 1,
            _ => {}
        }
    }
    None
}
