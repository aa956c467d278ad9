//! Errors and warnings about a game's source, and how they are shown.

use std::fmt;
use std::ops::{Deref, Range};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use netinput_formats::game::Place;
use netinput_formats::text::printable;

use crate::limits;
use crate::source::{Sources, Span};

/// Something wrong with the source, before its line and column are worked out.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Option<(Span, String)>,
    /// It is about a part of the language that netinput leaves out, not about a mistake.
    pub outside: bool,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, related: None, outside: false }
    }

    /// A use of something that netinput leaves out of the language.
    pub fn outside(span: Span, what: impl fmt::Display) -> Self {
        Self { outside: true, ..Self::new(span, format!("netinput does not support {what}")) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    /// Offers the candidate that `name` most looks like, in place of any other help.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match netinput_formats::text::nearest(name, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}

/// Whether a diagnostic stops the game from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The game does not compile.
    Error,
    /// The game runs, without the part that is named.
    Warning,
}

/// One error or warning. It prints with its source line, and is safe to print to a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// Where it is.
    pub place: Place,
    /// What is wrong, in one line.
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
    quotes: Vec<Quote>,
}

/// A source line with a mark under part of it.
#[derive(Clone, Debug, PartialEq)]
struct Quote {
    place: Place,
    line: String,
    mark: Range<usize>,
    label: Option<String>,
}

impl Quote {
    fn new(sources: &Sources, span: Span, label: Option<String>) -> Self {
        const CONTEXT: usize = 400;
        let excerpt = sources.excerpt(span);
        let shown = |text: &str| printable(&text.replace('\t', "    ")).into_owned();
        let head = |text: &str| shown(&text[..text.floor_char_boundary(CONTEXT)]);
        let cut = excerpt.before.ceil_char_boundary(excerpt.before.len().saturating_sub(CONTEXT));
        let before = shown(&excerpt.before[cut..]);
        let marked = head(excerpt.marked);
        let mark = before.len()..before.len() + marked.len();
        Self { place: sources.place(span.start), line: before + &marked + &head(excerpt.after), mark, label }
    }
}

impl Diagnostic {
    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        for quote in &self.quotes {
            let kind = if quote.label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            let mark = kind.span(quote.mark.clone()).label(quote.label.as_deref());
            let line = Snippet::source(&quote.line).line_start(quote.place.line as usize);
            group = group.element(line.path(printable(&quote.place.file)).annotation(mark));
        }
        let text = renderer.render(&[group.elements(self.help.iter().map(|help| Level::HELP.message(help)))]);
        // The library counts columns in the line that it is shown, which is escaped and may be cut.
        self.quotes.iter().fold(text, |text, quote| {
            let column = quote.line[..quote.mark.start].chars().count() as u32 + 1;
            text.replacen(&Place { column, ..quote.place.clone() }.to_string(), &quote.place.to_string(), 1)
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// The errors of a game that does not compile, or the warnings of one that does, in source order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    truncated: bool,
}

impl Diagnostics {
    pub(crate) fn new(sources: &Sources, severity: Severity, mut problems: Vec<Problem>) -> Self {
        problems.sort_by_key(|problem| problem.span.start);
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        let truncated = problems.len() > limits::DIAGNOSTICS;
        let locate = |problem: Problem| {
            let mut quotes = vec![Quote::new(sources, problem.span, None)];
            quotes.extend(problem.related.map(|(span, label)| Quote::new(sources, span, Some(label))));
            let message = printable(&problem.message).into_owned();
            let help = problem.help.map(|help| printable(&help).into_owned());
            Diagnostic { severity, place: quotes[0].place.clone(), message, help, quotes }
        };
        Self { list: problems.into_iter().take(limits::DIAGNOSTICS).map(locate).collect(), truncated }
    }

    /// The same text as [`Display`](fmt::Display) gives, with a terminal's colour codes.
    pub fn colored(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut parts: Vec<_> = self.iter().map(|diagnostic| diagnostic.render(renderer)).collect();
        parts.extend(self.truncated.then(|| format!("only the first {} are shown", limits::DIAGNOSTICS)));
        parts.join("\n\n")
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];
    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostics {}
