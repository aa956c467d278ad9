//! The folders of this machine, whose names a report must not give away.

use netinput_formats::Value;

/// Each way of writing the home folder and the working directory, longest first.
pub(super) struct PrivateFolders(Vec<String>);

impl PrivateFolders {
    pub fn of_this_machine() -> Self {
        let folders = std::env::home_dir().into_iter().chain(std::env::current_dir());
        let resolved = folders.flat_map(|folder| folder.canonicalize().into_iter().chain([folder]));
        // A folder at the top, such as `/root`, names nobody, and a game's own paths can begin like it.
        let private =
            resolved.filter(|folder| folder.parent().is_some_and(|parent| parent.parent().is_some()));
        let texts = private.map(|folder| folder.to_string_lossy().trim_start_matches(r"\\?\").to_owned());
        let mut spellings: Vec<_> =
            texts.flat_map(|text| [text.replace('\\', "/"), text.replace('\\', r"\\"), text]).collect();
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        Self(spellings)
    }

    pub fn are_in_text(&self, text: &str) -> bool {
        self.0.iter().any(|folder| text.contains(folder))
    }

    pub fn are_in(&self, value: &Value) -> bool {
        match value {
            Value::Text(text) => self.are_in_text(text),
            Value::List(items) => items.iter().any(|item| self.are_in(item)),
            other => other.entries().iter().any(|(key, part)| self.are_in_text(key) || self.are_in(part)),
        }
    }

    pub fn hidden_in(&self, text: String) -> String {
        self.0.iter().fold(text, |text, folder| text.replace(folder, "<folder>"))
    }
}
