//! Quoting for each shell, by its documented rules.

use netinput_runner::shell::Shell;

#[test]
fn each_shell_gets_its_own_quotes() {
    let cases = [
        ("--json", ["--json", "--json", "--json"]),
        ("", ["''", r#""""#, r#""""#]),
        (r"traces\a.ron", [r#""traces\\a.ron""#, r"traces\a.ron", r"traces\a.ron"]),
        ("a & b", ["'a & b'", r#""a & b""#, r#""a & b""#]),
        ("--exec=node a.js", ["--exec='node a.js'", r#"--exec="node a.js""#, r#"--exec="node a.js""#]),
        ("$(a) b", ["'$(a) b'", r#""$(a) b""#, "'$(a) b'"]),
        ("%A%", ["'%A%'", r#""%%cd:~,%A%%cd:~,%""#, r#""%A%""#]),
        (r#"a "b""#, [r#"'a "b"'"#, r#""a ""b""""#, r#"'a "b"'"#]),
    ];
    for (word, quoted) in cases {
        assert_eq!([Shell::Posix, Shell::Cmd, Shell::PowerShell].map(|shell| shell.argument(word)), quoted);
    }
    assert_eq!(Shell::Cmd.argument(r"my traces\"), r#""my traces\\""#);
    assert_eq!(Shell::PowerShell.argument("$it's ‘x’"), "'$it''s ‘‘x’’'");
}

#[test]
fn a_program_with_a_space_or_a_slash_in_its_path_is_still_run() {
    assert_eq!(Shell::PowerShell.line(r"C:\My Game\a.exe", ["serve"]), r#"& "C:\My Game\a.exe" serve"#);
    assert_eq!(Shell::Cmd.line("./a.exe", ["b/c"]), r#""./a.exe" b/c"#);
}

#[test]
fn the_systems_shell_passes_each_word_on_as_it_is() {
    let words =
        ["a b", "a&b|c>d", "$HOME `a`", "%PATH%", "50% ^", r#"say "a & b""#, r"a\ b\", "--x=it's", ""];
    let print = "import json, sys; print(json.dumps(sys.argv[1:]))";
    let line = Shell::SYSTEM.line("python3", ["-c", print].iter().chain(&words));
    let printed = netinput_runner::shell::command(&line).output().unwrap().stdout;
    assert_eq!(serde_json::from_slice::<Vec<String>>(&printed).unwrap(), words);
}
