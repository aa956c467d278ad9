//! Finding the game's own process, where a shell started it.

/// The process that a shell is waiting for. Only Linux tells, so elsewhere it is the one that is given.
pub(super) fn process_behind_shell(process: u32) -> u32 {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{process}/{file}")).unwrap_or_default();
    let is_shell = matches!(read("comm").trim(), "sh" | "dash" | "bash");
    match read(&format!("task/{process}/children")).trim().parse() {
        Ok(only_child) if is_shell => process_behind_shell(only_child),
        _ => process,
    }
}
