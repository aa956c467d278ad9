//! What the user is being told.

use std::time::{Duration, Instant};

use netinput_runner::progress::Cancelled;

const MOST_SHOWN: usize = 4;

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Something worked. It goes after a few seconds.
    Info,
    /// Something worked in part. It stays longer.
    Warning,
    /// Something failed. It stays until it is dismissed.
    Error,
}

/// One thing to tell.
#[derive(Clone, Debug)]
pub struct Message {
    /// How much it matters.
    pub severity: Severity,
    /// What it says.
    pub text: String,
    /// When it goes by itself.
    pub until: Option<Instant>,
}

/// The messages in the corner of the window.
#[derive(Debug, Default)]
pub struct Messages(Vec<Message>);

impl Messages {
    /// Says that something worked.
    pub fn info(&mut self, text: impl Into<String>) {
        self.push(Severity::Info, text.into(), Some(Duration::from_secs(4)));
    }

    /// Says that something worked in part.
    pub fn warn(&mut self, text: impl Into<String>) {
        self.push(Severity::Warning, text.into(), Some(Duration::from_secs(12)));
    }

    /// The same, in the words of an error or a library's warning.
    pub fn warn_of(&mut self, cause: impl ToString) {
        self.warn(as_sentence(cause.to_string()));
    }

    /// Says that something failed and why, here and on the terminal.
    pub fn error(&mut self, error: impl Into<anyhow::Error>) {
        let error = error.into();
        if !error.is::<Cancelled>() {
            log::error!(target: "netinput", "{error:#}");
            self.push(Severity::Error, as_sentence(format!("{error:#}")), None);
        }
    }

    /// A result's value. Its error becomes a message.
    pub fn or_report<T>(&mut self, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    /// The messages that have not gone, oldest first.
    pub fn shown(&self) -> impl Iterator<Item = &Message> {
        self.0.iter().filter(|message| message.until.is_none_or(|until| Instant::now() < until))
    }

    /// Takes away the message with this text.
    pub fn dismiss(&mut self, text: &str) {
        self.0 = self.shown().filter(|message| message.text != text).cloned().collect();
    }

    fn push(&mut self, severity: Severity, text: String, lasts: Option<Duration>) {
        self.dismiss(&text);
        if self.0.len() == MOST_SHOWN {
            self.0.remove(self.0.iter().position(|message| message.severity != Severity::Error).unwrap_or(0));
        }
        self.0.push(Message { severity, text, until: lasts.map(|lasts| Instant::now() + lasts) });
    }
}

/// Errors begin in lower case. Only a plain word is given a capital, and never a file's name.
fn as_sentence(mut text: String) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if !first_word.is_empty() && first_word.bytes().all(|letter| letter.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    text
}
