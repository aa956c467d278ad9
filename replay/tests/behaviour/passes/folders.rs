//! Which files of a folder are verified, and what the totals say.

use netinput_formats::output::Existing;

use crate::project::Project;

const COUNT: &str = "singleton Count { int ticks; } system Tick(mut Count count) { count.ticks += 1; }";

/// A project with a passing `traces/ok.ron.zst`, and the same trace's bytes and text.
fn suite() -> (Project, Vec<u8>, String) {
    let project = Project::recorded(COUNT, "(ticks: 5, players: [0])");
    let packed = project.read("t.ron.zst");
    let text = String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap();
    project.write("traces/ok.ron.zst", &packed);
    (project, packed, text)
}

fn zip_of(name: &str, trace: &[u8]) -> Vec<u8> {
    let mut zip = std::io::Cursor::new(Vec::new());
    netinput_formats::report::write(&mut zip, "", &[(name.into(), trace.into())]).unwrap();
    zip.into_inner()
}

#[test]
fn no_trace_is_passed_over_for_its_name() {
    let (project, packed, text) = suite();
    for name in ["a.zst", "b.trace", "c-v1.2", "d", ".e.ron.zst", ".old/f.ron.zst"] {
        project.write(&format!("traces/{name}"), &packed);
    }
    project.write("traces/g.txt", format!("\u{feff}// The boss fight\r\n{text}"));
    project.write("traces/h.zip", zip_of("boss", &packed));
    project.write("traces/i.report", zip_of("boss.ron.zst", &packed));
    let printed = project.run("traces --headless").exits(0).out;
    assert!(printed.ends_with("10 traces: 10 ok, 0 desyncs, 0 errors\n"), "{printed}");
}

#[test]
fn what_is_no_trace_is_passed_over() {
    let (project, packed, _) = suite();
    project.write("traces/script.ron", "(ticks: 5, players: [0], steps: [Bot(player: 0, seed: 1)])");
    project.write("traces/README.md", "# Traces\nEach has `format: 1, header: (`.");
    project.write("traces/log.jsonl.zst", zstd::encode_all(&b"{}"[..], 0).unwrap());
    project.write("traces/notes.docx", zip_of("word.xml", b"<w/>"));
    project.write("traces/._ok.ron.zst", b"\0\x05\x16\x07");
    project.write("traces/.gitkeep", "");
    project.write("traces/.git/lfs/objects/0a1b", &packed);
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", project.path("traces/.#script.ron")).unwrap();
    assert_eq!(project.run("traces --headless --json").exits(0).json().len(), 1);
}

#[test]
fn a_damaged_trace_is_an_error() {
    let (project, packed, text) = suite();
    let mut flipped = packed.clone();
    flipped[packed.len() / 4] ^= 0xff;
    let damaged = [
        ("zeroed.ron", vec![0; text.len()]),
        ("zeroed.zst", vec![0; packed.len()]),
        ("wide.ron", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("download.ron", b"<html>Not found</html>".into()),
        ("empty.trace", Vec::new()),
        ("flipped", flipped),
        ("unfetched", b"version https://git-lfs.github.com/spec/v1\n".into()),
    ];
    damaged.iter().for_each(|(name, bytes)| project.write(&format!("traces/{name}"), bytes));
    let printed = project.run("traces --headless").exits(2).out;
    assert!(printed.ends_with("8 traces: 1 ok, 0 desyncs, 7 errors\n"), "{printed}");
}

#[test]
fn the_totals_and_junit_count_the_recordings_that_were_cut_short() {
    let (project, ..) = suite();
    let mut cut = project.trace();
    cut.complete = false;
    cut.save(&project.path("traces/cut.ron.zst"), Existing::Refuse).unwrap();
    project.write("traces/empty.ron.zst", "");
    let printed = project.run("traces --headless --junit r.xml").exits(2).out;
    assert!(printed.ends_with("3 traces: 2 ok, 0 desyncs, 1 error; 1 cut short\n"), "{printed}");
    let xml = String::from_utf8(project.read("r.xml")).unwrap();
    assert!(xml.contains(r#"name="cut_short" value="1""#), "{xml}");
    assert_eq!(xml.matches(r#"name="cut_short" value="true""#).count(), 1);
}
