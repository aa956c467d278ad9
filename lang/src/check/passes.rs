//! The checks that come before bodies are lowered, and those that come after.

use super::checker::Checker;
use super::subset;
use super::symbols::Symbol;
use crate::diagnostics::Problem;
use crate::model::{Blueprint, Type};
use crate::syntax::ast::{File, Keyword};

impl<'a> Checker<'a> {
    /// Checks the names, the fields and the signatures. The first file is the prelude.
    pub fn new(files: &'a [File], version: u32) -> Result<Self, Vec<Problem>> {
        if files.iter().any(|file| !file.problems.is_empty()) {
            return Err(subset::syntax_errors(files));
        }
        let mut checker = Self { version, ..Self::default() };
        checker.declare(files).map_err(|problem| vec![problem])?;
        checker.mark_optional();
        checker.check_declarations();
        checker.lay_out();
        checker.declare_functions();
        Ok(checker)
    }

    /// Checks what nothing uses, too.
    fn check_declarations(&mut self) {
        for declaration in 0..self.declared.len() {
            self.current = declaration;
            let syntax = self.declared[declaration].syntax;
            if let Some(Symbol::Type(Type::Record(record))) = self.declared[declaration].symbol {
                let _ = self.shape(record, syntax.name.span);
            }
            let ordered = matches!(syntax.keyword, Keyword::System | Keyword::Handler | Keyword::View);
            if let Some(attribute) = syntax.attributes.first().filter(|_| !ordered) {
                let message =
                    format!("`[{}]` does not apply to this {}", attribute.name.text, syntax.keyword.noun());
                self.report(Problem::new(attribute.name.span, message));
            }
        }
    }

    /// Checks what depends on the bodies. Gives the game and its warnings, or its errors.
    pub fn finish(mut self) -> Result<(Blueprint, Vec<Problem>), Vec<Problem>> {
        self.order_routines();
        self.skip_or_report();
        self.check_realms();
        self.find_input_views();
        if self.errors.is_empty() {
            self.describe_interface();
        }
        if self.errors.is_empty() { Ok((self.game, self.warnings)) } else { Err(self.errors) }
    }
}
