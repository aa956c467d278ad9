//! Command lines: running one, and writing one so that a shell passes each word on as it is.

use std::process::Command;

/// Has [`Shell::SYSTEM`] run a line.
#[cfg(unix)]
pub fn command(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}

/// Has [`Shell::SYSTEM`] run a line.
#[cfg(windows)]
pub fn command(line: &str) -> Command {
    use std::os::windows::process::CommandExt as _;
    let mut shell = Command::new("cmd");
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    shell
}

/// A shell's rules for quoting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    /// sh, bash and zsh.
    Posix,
    /// Windows' cmd.exe.
    Cmd,
    /// PowerShell 7.3 or later. Earlier ones lose a double quote inside a word.
    PowerShell,
}

impl Shell {
    /// The shell that runs a game's command, such as that of `--exec`.
    pub const SYSTEM: Self = if cfg!(windows) { Self::Cmd } else { Self::Posix };

    /// The shell that the user is likely to paste a suggested command into.
    pub fn of_user() -> Self {
        // Git Bash sets the first variable, and cmd.exe the second.
        let is_set = |name| std::env::var_os(name).is_some();
        if !cfg!(windows) || is_set("MSYSTEM") {
            Self::Posix
        } else if is_set("PROMPT") {
            Self::Cmd
        } else {
            Self::PowerShell
        }
    }

    /// A program with its arguments.
    pub fn line<S: AsRef<str>>(self, program: &str, arguments: impl IntoIterator<Item = S>) -> String {
        let mut line = self.program(program);
        for argument in arguments {
            line.push(' ');
            line.push_str(&self.argument(argument.as_ref()));
        }
        line
    }

    /// The first word of a command.
    pub fn program(self, path: &str) -> String {
        match self {
            // cmd.exe takes a bare slash for the start of an option.
            Self::Cmd if path.contains('/') => cmd_quoted(path),
            // PowerShell would only print a quoted word.
            Self::PowerShell if !is_plain_on_windows(path) => format!("& {}", self.word(path)),
            _ => self.word(path),
        }
    }

    /// Any later word. In `--flag=value` only the value is quoted, which is easier to read.
    pub fn argument(self, word: &str) -> String {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        match word.split_once('=') {
            Some((name, value)) if is_name(name) => format!("{name}={}", self.word(value)),
            _ => self.word(word),
        }
    }

    fn word(self, word: &str) -> String {
        match self {
            // Only a NUL cannot be quoted, and no argument can hold one.
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into(),
            _ if is_plain_on_windows(word) => word.into(),
            Self::Cmd => cmd_quoted(word),
            Self::PowerShell => powershell_quoted(word),
        }
    }
}

fn is_plain_on_windows(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.:/\\".contains(c))
}

/// cmd.exe reads the line first, and then the program splits it by the rules of Microsoft's C library.
fn cmd_quoted(word: &str) -> String {
    let mut quoted = String::from('"');
    let mut backslashes = 0;
    for c in word.chars() {
        if c == '"' {
            // Backslashes that come before a quote count in pairs.
            quoted.push_str(&"\\".repeat(backslashes));
        }
        match c {
            '"' => quoted.push_str("\"\""),
            // Quotes do not stop `%NAME%` from being replaced. An empty part of `%cd%` after each sign does.
            '%' => quoted.push_str("%%cd:~,%"),
            _ => quoted.push(c),
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    format!("{quoted}{}\"", "\\".repeat(backslashes))
}

fn powershell_quoted(word: &str) -> String {
    // Double quotes are used where they can be, since the line then works in cmd.exe too.
    if !word.contains(['$', '`', '"', '“', '”', '„']) {
        return format!("\"{word}\"");
    }
    let doubled = |c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}
