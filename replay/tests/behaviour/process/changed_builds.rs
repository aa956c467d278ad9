//! A process game whose build id is not the trace's: what is accepted, and what is told.

use super::{VERIFY, set_hook, sum};

/// Gives the game a build id, and then runs `hook`.
fn new_build(hook: &str) -> String {
    format!("if op == 'hello': reply['hello']['build'] = 'new'\n{hook}")
}

const DOUBLES: &str = "if op == 'step': total += n";

#[test]
fn a_new_build_id_does_not_excuse_the_clock() {
    let since_start = "if op == 'start': began = time.time()\n\
        if op == 'step' and tick >= 3: total += 1 + int(time.time() - began)";
    let at_start = "if op == 'start': total = int(time.time())";
    for hook in [since_start, at_start] {
        let project = sum(9, &new_build(hook));
        let before = project.read("t.ron.zst");
        let verdict = project.run(&format!("{VERIFY} --update --json")).exits(1).json().remove(0);
        assert_eq!(verdict["cause"], "unrepeatable");
        assert_eq!(project.read("t.ron.zst"), before);
    }
}

#[test]
fn a_process_of_another_name_is_another_game_unless_the_project_lists_it() {
    let project =
        sum(9, &new_build(&format!("if op == 'hello': reply['hello']['game'] = 'double'\n{DOUBLES}")));
    project.run(&format!("{VERIFY} --update")).refuses("another game");
    project.write("netinput.ron", r#"(games: {"sum": Exec(command: "python3 sum.py")})"#);
    project.run("t.ron.zst --headless --update").exits(0);
    project.run("t.ron.zst --headless").exits(0);
}

#[test]
fn a_report_holds_nothing_that_a_crashing_game_printed() {
    let project = sum(9, "");
    // The first replay finds the desync, and every experiment after it crashes.
    let crashes = "if op == 'start' and os.path.exists('ran'): sys.exit('TOKEN in ' + os.getcwd())\n\
        if tick == 8: open('ran', 'w').close()";
    set_hook(&project, &new_build(&format!("{DOUBLES}\n{crashes}")));
    assert!(project.run(VERIFY).exits(1).out.contains("TOKEN"));
    std::fs::remove_file(project.path("ran")).unwrap();
    project.run("report t.ron.zst -o bug.zip --exec 'python3 sum.py'").exits(0);
    let report = String::from_utf8_lossy(&project.read("bug.zip")).into_owned();
    assert!(report.contains("desync at tick"), "{report}");
    assert!(["TOKEN", "sum.py", "gâme"].iter().all(|secret| !report.contains(secret)), "{report}");
}

#[test]
fn a_long_run_tells_of_its_progress_where_there_is_no_terminal() {
    use std::io::{BufRead, BufReader};
    let project = sum(9, "while tick == 5 and not os.path.exists('seen'): time.sleep(0.05)");
    let mut command = project.command(VERIFY);
    let mut child =
        command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.starts_with("still working")).unwrap();
    assert!(line.contains("replaying 0/9"), "{line}");
    project.write("seen", "");
    assert!(child.wait().unwrap().success());
}
