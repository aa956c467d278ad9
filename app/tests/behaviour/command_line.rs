use std::process::{Command, Output};

use tempfile::TempDir;

fn netinput(folder: &TempDir, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netinput"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command.current_dir(folder).args(arguments).output().unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, cause: &str) {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{errors}");
    assert!(errors.contains(cause), "{errors}");
}

#[test]
fn help_version_and_completions_need_no_display() {
    let folder = TempDir::new().unwrap();
    let printed = |arguments| String::from_utf8(netinput(&folder, arguments).stdout).unwrap();
    assert!(printed(&["--help"]).contains("Examples:"));
    assert_eq!(printed(&["--version"]).trim(), concat!("netinput ", env!("CARGO_PKG_VERSION")));
    assert!(printed(&["completions", "bash"]).contains("--record"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_fails() {
    assert_refused(&netinput(&TempDir::new().unwrap(), &[]), "no display");
}

#[test]
fn a_recording_does_not_replace_a_file_unasked() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("old.ron.zst"), "precious").unwrap();
    assert_refused(&netinput(&folder, &["--record", "old.ron.zst"]), "--force");
    assert_eq!(std::fs::read_to_string(folder.path().join("old.ron.zst")).unwrap(), "precious");
}

#[test]
fn a_recording_of_a_missing_game_fails_before_the_window_opens() {
    let folder = TempDir::new().unwrap();
    assert_refused(&netinput(&folder, &["--game", "gone.purr", "--record", "new.ron.zst"]), "gone.purr");
    assert!(!folder.path().join("new.ron.zst").exists());
}
