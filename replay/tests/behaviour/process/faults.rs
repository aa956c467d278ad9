//! A process that crashes, hangs or prints junk.

use super::{VERIFY, set_hook, sum};

#[test]
fn a_crash_is_an_error_with_the_tick_and_the_last_of_stderr() {
    let project =
        sum(5000, "print('at', tick, '\\x1b[2J', file=sys.stderr, flush=True)\nif tick == 3210: os._exit(3)");
    let error = project.run(VERIFY).exits(2).err;
    assert!(error.contains("3) on tick 3210") && error.contains("| at 3210 \\u{1b}[2J\n"), "{error}");
    assert!(!error.contains("at 3000"), "{error}");
}

#[test]
fn a_hang_is_an_error_with_the_tick_however_much_is_logged_meanwhile() {
    let project = sum(500, "while tick == 321: print('waiting', flush=True); time.sleep(0.01)");
    project.run(&format!("{VERIFY} --timeout 2")).refuses("gave no answer for 2 s on tick 321");
}

#[test]
fn a_program_that_does_not_speak_the_protocol_is_named() {
    let project = sum(1, "print('junk', flush=True); continue");
    project.run(&format!("{VERIFY} --start-timeout 0.5")).refuses("0.5 s before its hello");
    project.run("t.ron.zst --headless --exec 'echo usage'").refuses("| usage");
    project.run("t.ron.zst --headless --exec no-such-game").refuses("`no-such-game` ended");
}

#[test]
fn a_bad_reply_is_an_error_and_never_a_verdict() {
    let project = sum(50, "");
    for (hook, words) in [
        ("if tick == 20: del reply['checksum']", "on tick 20: it has no `checksum`"),
        ("if tick == 20: reply['checksum'] = True", "on tick 20: a checksum is a number, a string or a list"),
        ("if tick == 20: reply['cheksum'] = 1", "on tick 20: unknown field `cheksum`"),
        ("if tick == 20: continue", "on tick 20: the reply to request 22 is due"),
        (
            "if tick == 20: print(json.dumps(reply)[:-1]); continue",
            "on tick 20: the line ends before its JSON does",
        ),
        ("if tick == 20: reply['error'] = 'no such level'", "failed on tick 20: no such level"),
        ("if tick == 20: reply['unsupported'] = True", "cannot give a checksum, on tick 20"),
        (
            "if op == 'hello': reply['hello'] = {'version': 2, 'new': 1}",
            "it speaks version 2 of the protocol",
        ),
        ("if op == 'hello': reply['hello']['can'] = ['saev']", "unknown variant `saev`"),
    ] {
        set_hook(&project, hook);
        project.run(VERIFY).refuses(words);
    }
}

#[cfg(windows)]
#[test]
fn what_a_game_starts_ends_with_it() {
    // Windows deletes no file while a process has it open like this.
    let helper = "if op == 'start':
    subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(120)'], stdout=open('held', 'w'))";
    let project = sum(10, helper);
    project.run(VERIFY).exits(0);
    assert!(project.path("held").exists());
    let is_deleted = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        std::fs::remove_file(project.path("held")).is_ok()
    };
    assert!((0..300).any(is_deleted), "the helper is still running");
}

#[cfg(unix)]
mod nothing_is_left_running {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::super::lines_in;
    use super::{VERIFY, sum};
    use crate::project::Project;

    /// The game starts a helper that holds its pipes, and neither ends when asked politely.
    const STUBBORN: &str = "if op == 'start':
    import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); signal.signal(signal.SIGINT, signal.SIG_IGN)
    print(os.getpid(), subprocess.Popen(['sleep', '120']).pid, sep='\\n', file=open('pids', 'a'), flush=True)";

    fn eventually(what: &str, holds: impl Fn() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(30), "{what}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn is_running(pid: &str) -> bool {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        state.trim_ascii().first().is_some_and(|&state| state != b'Z')
    }

    fn all_end(project: &Project) {
        let pids = lines_in(project, "pids");
        assert!(pids.len() >= 2);
        eventually("a process is still running", || !pids.iter().any(|pid| is_running(pid)));
    }

    #[test]
    fn after_a_pass_a_crash_or_a_hang() {
        for (at_tick_5, words) in [("pass", ""), ("os._exit(1)", "ended"), ("time.sleep(120)", "no answer")] {
            let project = sum(10, &format!("{STUBBORN}\nif tick == 5: {at_tick_5}"));
            let ran = project.run(&format!("{VERIFY} --timeout 3"));
            if words.is_empty() {
                drop(ran.exits(0))
            } else {
                ran.refuses(words)
            }
            all_end(&project);
        }
    }

    #[test]
    fn after_ctrl_c_or_a_kill() {
        for signal in ["INT", "KILL"] {
            let project = sum(10, &format!("{STUBBORN}\nif tick == 5: time.sleep(120)"));
            let mut replay = project.command(VERIFY).stderr(Stdio::null()).spawn().unwrap();
            eventually("the game did not start", || lines_in(&project, "pids").len() == 2);
            assert!(lines_in(&project, "pids").iter().all(|pid| is_running(pid)));
            Command::new("sh").args(["-c", &format!("kill -s {signal} {}", replay.id())]).status().unwrap();
            assert!(!replay.wait().unwrap().success());
            all_end(&project);
        }
    }
}

#[test]
fn a_hang_behind_replies_that_are_held_back_is_placed_in_a_range_of_ticks() {
    let hook = "if op == 'hello': reply['hello']['buffers'] = True\nif tick == 9: time.sleep(600)\nif op == 'step': continue";
    let ran = sum(20, hook).run(&format!("{VERIFY} --timeout 2"));
    ran.refuses("on tick 0, or on a later one up to 19");
}
