//! Two builds over a folder of traces.

use super::{builds, recorded};

#[test]
fn a_folder_is_sharded_grouped_and_written_as_junit() {
    let project = recorded("");
    let log = String::from_utf8(project.read("t.jsonl")).unwrap();
    let before_the_fault: String = log.split_inclusive('\n').take(100).collect();
    for (name, text) in [("a", &log), ("b", &before_the_fault), ("c", &log)] {
        project.write(&format!("traces/{name}.jsonl"), text);
    }
    let run = |more: &str| project.run(&format!("traces --headless {} {more}", builds("", "rounds")));
    let all = run("--junit results.xml").exits(1);
    assert!(all.out.contains("2 traces: platform in drift, boat.x"), "{}", all.out);
    assert!(all.out.contains("3 traces: 1 ok, 2 desyncs, 0 errors"), "{}", all.out);
    let xml = String::from_utf8(project.read("results.xml")).unwrap();
    assert_eq!(xml.matches("<failure message=\"desync at tick 124 (platform)\"").count(), 2, "{xml}");
    let shard = run("--shard 2/2").exits(0);
    assert!(shard.out.contains("b.jsonl: ok, 99 ticks agree in both builds"), "{}", shard.out);
}
