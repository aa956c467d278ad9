//! Starting the window from Windows' Explorer, which opens a console for any program that can use one.
//!
//! netinput stays a console program, so that a terminal waits for `record` and can stop it. Started by
//! Explorer, it starts itself again with a console that has no window, and ends, which closes the first.
//! Its games share the hidden console, so they open none either.

use std::os::windows::process::CommandExt as _;
use std::process::{Command, Stdio};

use winsafe::prelude::Handle as _;
use winsafe::{HPROCESSLIST, HWND, co};

/// Set for the second process, whose errors nobody could read.
const HIDDEN_CONSOLE: &str = "NETINPUT_HIDDEN_CONSOLE";
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Returns whether another process has taken over, and this one is to end.
pub(crate) fn hand_over() -> bool {
    let start_again = || {
        let mut again = Command::new(std::env::current_exe()?);
        again.args(std::env::args_os().skip(1)).env(HIDDEN_CONSOLE, "1").creation_flags(CREATE_NO_WINDOW);
        again.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    };
    parent_name().is_some_and(|name| name.eq_ignore_ascii_case("explorer.exe")) && start_again().is_ok()
}

/// Shows why the window could not go on, if there is no console to say it in.
pub(crate) fn show_error(error: &anyhow::Error) {
    if std::env::var_os(HIDDEN_CONSOLE).is_some() {
        let _ = HWND::NULL.MessageBox(&format!("{error:#}"), "netinput has stopped", co::MB::ICONERROR);
    }
}

fn parent_name() -> Option<String> {
    let mut snapshot = HPROCESSLIST::CreateToolhelp32Snapshot(co::TH32CS::SNAPPROCESS, None).ok()?;
    let processes: Vec<_> = (snapshot.iter_processes().map_while(Result::ok))
        .map(|process| (process.th32ProcessID, process.th32ParentProcessID, process.szExeFile()))
        .collect();
    let &(_, parent, _) = processes.iter().find(|(id, ..)| *id == std::process::id())?;
    processes.into_iter().find(|&(id, ..)| id == parent).map(|(.., name)| name)
}
