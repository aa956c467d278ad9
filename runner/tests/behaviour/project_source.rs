//! Which files a probe's place may show.

use netinput_runner::project_source::read;

#[test]
fn only_a_plain_file_inside_the_project_is_read() {
    let outer = tempfile::tempdir().unwrap();
    let project = outer.path().join("project");
    for file in ["secret.txt", "project/.git/config", "project/.env", "project/game/src/loot.rs"] {
        let path = outer.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "\u{feff}a\r\nb").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(outer.path().join("secret.txt"), project.join("link.rs")).unwrap();
    let here = project.join("game");
    for file in
        ["src/loot.rs", "game/src/loot.rs", r"src\loot.rs", "res://src/loot.rs", "../game/src/loot.rs"]
    {
        assert_eq!(read(&here, file).as_deref(), Some("a\nb"), "{file}");
    }
    let absolute = outer.path().join("secret.txt");
    for file in [
        "../../secret.txt",
        "secret.txt",
        absolute.to_str().unwrap(),
        "link.rs",
        ".env",
        ".git/config",
        "src",
        "",
    ] {
        assert_eq!(read(&here, file), None, "{file}");
    }
}
