//! A game's files, and positions in them.

use netinput_formats::game::{Place, SourceFile};

/// A range of bytes, counted through all of a game's files as if they were one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// The files, each with the offset at which its spans start.
#[derive(Debug)]
pub(crate) struct Sources {
    pub files: Vec<(u32, SourceFile)>,
}

/// The line that a span starts on, in three parts.
pub(crate) struct Excerpt<'a> {
    pub before: &'a str,
    pub marked: &'a str,
    pub after: &'a str,
}

impl Sources {
    pub fn new(files: impl IntoIterator<Item = SourceFile>) -> Self {
        let mut next = 0;
        let number = |file: SourceFile| {
            let start = next;
            // The gap keeps the end of one file apart from the start of the next.
            next += file.text.len() as u32 + 1;
            (start, file)
        };
        Self { files: files.into_iter().map(number).collect() }
    }

    fn find(&self, offset: u32) -> (&SourceFile, usize) {
        let (start, file) = &self.files[self.files.partition_point(|file| file.0 <= offset) - 1];
        (file, file.text.floor_char_boundary((offset - start) as usize))
    }

    pub fn place(&self, offset: u32) -> Place {
        let (file, at) = self.find(offset);
        let line = file.text[..at].bytes().filter(|&byte| byte == b'\n').count();
        let column = self.excerpt(Span { start: offset, end: offset }).before.chars().count();
        Place { file: file.path.clone(), line: line as u32 + 1, column: column as u32 + 1 }
    }

    pub fn excerpt(&self, span: Span) -> Excerpt<'_> {
        let (file, at) = self.find(span.start);
        let (before, rest) = file.text.split_at(at);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let rest = rest.lines().next().unwrap_or_default();
        let (marked, after) = rest.split_at(rest.floor_char_boundary((span.end - span.start) as usize));
        Excerpt { before, marked, after }
    }
}
