//! What netinput leaves out of the language, and the skipping of views that use it.
//!
//! Views and `local` declarations cannot affect the match, nor can what only they use. One of
//! those that has errors and uses something left out is skipped, with whatever depends on it.

use std::collections::HashMap;

use super::checker::Checker;
use super::symbols::Symbol;
use crate::diagnostics::Problem;
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{Declaration, File, Keyword, Name};

/// The error for a name from a part of the language that netinput leaves out.
pub(crate) fn foreign(name: &Name) -> Option<Problem> {
    let word = name.text.split('.').next()?;
    let (what, help) = match (word, word.as_bytes()) {
        ("char", _) => ("characters", "use a `string`"),
        ("Array", _) => ("arrays", "use a `List<...>`"),
        (_, [b'f', b'l', b'o', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']) => {
            ("matrices", "keep a vector for each axis")
        }
        ("Scene" | "Scenes" | "Load" | "LoadScene" | "Unload", _) => {
            ("loading scenes", "spawn the level from a handler")
        }
        ("Block", _) => ("blocks as parameters", "call a function by its name"),
        ("GUI" | "GUILayout", _) => ("GUI widgets", "show things with `Draw` in a view"),
        _ => return None,
    };
    Some(Problem::outside(name.span, format_args!("{what} (`{word}`)")).help(help))
}

fn is_local(keyword: Keyword) -> bool {
    matches!(
        keyword,
        Keyword::View
            | Keyword::Local
            | Keyword::LocalSingleton
            | Keyword::LocalFields
            | Keyword::LocalHandler
            | Keyword::MenuOverride
    )
}

/// What there is to say of a game whose declarations cannot all be told apart.
pub(super) fn syntax_errors(files: &[File]) -> Vec<Problem> {
    let required =
        files.iter().flat_map(|file| &file.declarations).filter(|syntax| !is_local(syntax.keyword));
    let unreadable = files.iter().flat_map(|file| &file.problems);
    unreadable.chain(required.flat_map(|syntax| &syntax.problems)).cloned().collect()
}

impl Checker<'_> {
    pub(super) fn mark_optional(&mut self) {
        let supporting =
            |keyword| matches!(keyword, Keyword::Function | Keyword::Const | Keyword::Struct | Keyword::Enum);
        let required = self.mentioned_from(|keyword| !is_local(keyword) && !supporting(keyword));
        let shown = self.mentioned_from(is_local);
        for (index, declared) in self.declared.iter_mut().enumerate() {
            let keyword = declared.syntax.keyword;
            declared.optional = is_local(keyword) || supporting(keyword) && shown[index] && !required[index];
        }
    }

    /// Notes that the current declaration uses another, in case that one is skipped.
    pub fn note_use(&mut self, declaration: usize, span: Span) {
        if self.declared[declaration].optional {
            self.declared[declaration].users.push((self.current, span));
        }
    }

    /// Which declarations are of these kinds, or are named by one that is, at any remove.
    fn mentioned_from(&self, is_root: impl Fn(Keyword) -> bool) -> Vec<bool> {
        let mut unvisited = HashMap::<&str, Vec<usize>>::new();
        for (index, declared) in self.declared.iter().enumerate().filter(|(_, it)| {
            !matches!(it.syntax.keyword, Keyword::View | Keyword::LocalHandler | Keyword::LocalFields)
        }) {
            unvisited.entry(&declared.syntax.name.text).or_default().push(index);
        }
        let mut reached = vec![false; self.declared.len()];
        let mut pending: Vec<_> =
            (0..reached.len()).filter(|&index| is_root(self.declared[index].syntax.keyword)).collect();
        while let Some(index) = pending.pop() {
            reached[index] = true;
            let mentions = self.declared[index].syntax.mentions.iter();
            pending.extend(mentions.filter_map(|name| unvisited.remove(&*name.text)).flatten());
        }
        reached
    }

    /// The first name in a declaration that is left out of the language, or is a local component or event.
    fn foreign_mention(&self, syntax: &Declaration) -> Option<Problem> {
        syntax.mentions.iter().find_map(|name| match self.by_name.get(&name.text) {
            Some(&other) if self.declared[other].syntax.keyword == Keyword::Local => Some(Problem::outside(
                name.span,
                format_args!("local components and events (`{}`)", name.text),
            )),
            Some(_) => None,
            None => foreign(name),
        })
    }

    /// Turns each declaration's problems into errors, or into one warning that it is skipped.
    pub(super) fn skip_or_report(&mut self) {
        let mut causes: Vec<Option<Problem>> = Vec::new();
        for declared in &self.declared {
            let excusable = declared.optional && !declared.problems.is_empty();
            let stated = || declared.problems.iter().find(|problem| problem.outside).cloned();
            // Version 1 skipped more, unread, so a game from then may have any mistake in these.
            let unread = || declared.problems.first().filter(|_| self.version == 1).cloned();
            let cause = || stated().or_else(|| self.foreign_mention(declared.syntax)).or_else(unread);
            causes.push(excusable.then(cause).flatten());
        }
        let mut skipped: Vec<_> = (0..causes.len()).filter(|&index| causes[index].is_some()).collect();
        while let Some(index) = skipped.pop() {
            let Some(cause) = causes[index].clone() else { continue };
            let declared = &self.declared[index];
            for &(user, span) in &declared.users {
                if !self.declared[user].optional {
                    let problem =
                        Problem::new(span, format!("`{}` cannot be used: {}", declared.name, cause.message));
                    self.errors.push(Problem {
                        help: cause.help.clone(),
                        ..problem.related(cause.span, "because of this")
                    });
                } else if causes[user].is_none() {
                    causes[user] = Some(Problem { span, ..cause.clone() });
                    skipped.push(user);
                }
            }
        }
        self.game.views.retain(|&view| causes[self.routine_uses[view].0].is_none());
        for (declared, cause) in self.declared.iter_mut().zip(causes) {
            let Some(cause) = cause else {
                self.errors.append(&mut declared.problems);
                continue;
            };
            if let Some(Symbol::Type(Type::Record(record))) = declared.symbol {
                self.game.types.records[record].keyword = Keyword::Local;
            }
            let noun = declared.syntax.keyword.noun();
            let message = format!("the {noun} `{}` is skipped: {}", declared.name, cause.message);
            let suggestion = cause.help.filter(|help| help.starts_with("did you mean"));
            let help = suggestion.unwrap_or_else(|| "the match runs the same without it".into());
            self.warnings.push(Problem::new(cause.span, message).help(help));
        }
    }
}
