//! The values of number and text tokens.

use super::ast::{Expr, ExprKind, Format, Piece};
use super::parser::{Parsed, Parser};
use super::token::{Kind, Token, hole_length, tokenize};
use crate::diagnostics::Problem;
use crate::source::Span;

pub(super) fn number(token: Token<'_>) -> Parsed<ExprKind> {
    let digits = token.text.replace('_', "").to_ascii_lowercase();
    let fail = |message: &str, help: &str| Problem::new(token.span, message).help(help);
    let malformed =
        || fail("this is not a number", "numbers look like `12`, `1.5`, `1e6`, `0xFF` or `0b101`");
    if let Some(long) = digits.strip_suffix('l') {
        let parsed = match long.split_at_checked(2) {
            Some(("0x", pattern)) => u64::from_str_radix(pattern, 16).map(u64::cast_signed),
            Some(("0b", pattern)) => u64::from_str_radix(pattern, 2).map(u64::cast_signed),
            _ => long.parse(),
        };
        let help = "a `long` is a whole number of 64 bits";
        return parsed.map(ExprKind::Long).map_err(|_| fail("this is not a `long`", help));
    }
    for (prefix, radix) in [("0x", 16), ("0b", 2)] {
        let Some(pattern) = digits.strip_prefix(prefix) else { continue };
        return match u32::from_str_radix(pattern, radix) {
            Ok(bits) => Ok(ExprKind::Int(bits.cast_signed())),
            Err(error) if *error.kind() != std::num::IntErrorKind::PosOverflow => Err(malformed()),
            Err(_) => Err(fail("this pattern has more than 32 bits", "an `int` has 32 bits")),
        };
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let help = "an `int` goes up to 2147483647; add `L` for a `long`, or `.0` for a `float`";
        return digits.parse().map(ExprKind::Int).map_err(|_| fail("this number is too large", help));
    }
    match digits.strip_suffix('f').unwrap_or(&digits).parse::<f32>() {
        Ok(float) if float.is_finite() => Ok(ExprKind::Float(float)),
        Ok(_) => Err(fail("this number is too large", "a `float` goes up to 3.4e38")),
        Err(_) => Err(malformed()),
    }
}

pub(super) fn text(token: Token<'_>, depth: usize) -> Parsed<Vec<Piece<Expr>>> {
    let has_holes = token.text.starts_with('$');
    let mut rest = &token.text[1 + usize::from(has_holes)..token.text.len() - 1];
    let mut pieces = Vec::new();
    let mut literal = String::new();
    while let Some(first) = rest.chars().next() {
        let start = token.span.end - 1 - rest.len() as u32;
        let here = Span { start, end: start + 2 };
        let (character, length) = match rest.as_bytes() {
            [b'{', b'{', ..] | [b'}', b'}', ..] if has_holes => (first, 2),
            [b'{', ..] if has_holes => {
                let length =
                    hole_length(rest).ok_or_else(|| Problem::new(here, "this `{` is never closed"))?;
                pieces.push(Piece::Literal(std::mem::take(&mut literal)));
                pieces.push(hole(&rest[1..length - 1], start + 1, depth)?);
                rest = &rest[length..];
                continue;
            }
            [b'\\', b'n', ..] => ('\n', 2),
            [b'\\', b't', ..] => ('\t', 2),
            &[b'\\', quoted @ (b'"' | b'\'' | b'\\'), ..] => (char::from(quoted), 2),
            [b'\\', ..] => {
                return Err(Problem::new(here, "this is no escape").help(r#"use `\\`, `\"`, `\n` or `\t`"#));
            }
            _ => (first, first.len_utf8()),
        };
        literal.push(character);
        rest = &rest[length..];
    }
    pieces.push(Piece::Literal(literal));
    Ok(pieces)
}

/// The inside of `{value}` or `{value:format}`.
fn hole(source: &str, base: u32, depth: usize) -> Parsed<Piece<Expr>> {
    let mut tokens = tokenize(source, base);
    // What ends this text is the hole's brace, and errors should say so.
    tokens.last_mut().into_iter().for_each(|end| end.text = "}");
    let mut parser = Parser::new(&tokens, depth);
    let value = parser.expression()?;
    if parser.peek().kind == Kind::End {
        return Ok(Piece::Hole(value, Format::default()));
    }
    if !parser.eat(":") {
        return Err(parser.unexpected("`}`"));
    }
    let format = number_format(&source[(parser.last().end - base) as usize..]).ok_or_else(|| {
        Problem::outside(parser.peek().span, "this number format").help("use one like `F2`, `D3` or `00.0`")
    })?;
    Ok(Piece::Hole(value, format))
}

fn number_format(format: &str) -> Option<Format> {
    let zeros = |text: &str| (text.len() < 10 && text.bytes().all(|byte| byte == b'0')).then_some(text.len());
    Some(match *format.as_bytes() {
        [b'F' | b'f', count @ b'0'..=b'9'] => Format { digits: 0, decimals: Some(usize::from(count - b'0')) },
        [b'D' | b'd', count @ b'0'..=b'9'] => Format { digits: usize::from(count - b'0'), decimals: Some(0) },
        _ => {
            let (whole, fraction) = format.split_once('.').unwrap_or((format, ""));
            Format { digits: zeros(whole)?, decimals: Some(zeros(fraction)?) }
        }
    })
}
