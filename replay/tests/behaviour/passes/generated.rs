//! Games that are changed in generated ways, against traces that are kept in generated ways.

use netinput_formats::output::Existing;
use netinput_formats::trace::Trace;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use super::*;

const NAMES: [&str; 7] = ["t.ron.zst", "T.RON", "t.zst", "t.trace", "t-v1.2", ".t", "in/deep/t.ron"];

/// How a trace reaches the command line.
#[derive(Clone, Copy, Debug)]
enum Passed {
    File,
    Folder,
    Zip,
}

fn passed() -> impl Strategy<Value = Passed> {
    select(&[Passed::File, Passed::Folder, Passed::Zip][..])
}

/// Stores a trace under a folder of its own, and returns the argument that stands for it.
fn store(project: &Project, trace: &Trace, folder: &str, name: &str, passed: Passed) -> String {
    let file = format!("{folder}/{name}");
    project.write(&file, "");
    trace.save(&project.path(&file), Existing::Replace).unwrap();
    match passed {
        Passed::File => file,
        Passed::Folder => folder.into(),
        Passed::Zip => {
            let zip = format!("{folder}.zip");
            let out = std::fs::File::create(project.path(&zip)).unwrap();
            netinput_formats::report::write(out, "", &[(name.into(), project.read(&file))]).unwrap();
            zip
        }
    }
}

/// What the changed game does differently, from some tick on.
#[derive(Clone, Copy, Debug)]
enum Change {
    Pushed,
    Hurt,
    HurtForOneTick,
    BagReordered,
    BagEmptied,
    FieldLost,
}

impl Change {
    fn code(self, at: u64) -> String {
        match self {
            Self::Pushed => format!("s['x'] += tick == {at}"),
            Self::Hurt => format!("s['hp'] -= tick == {at}"),
            Self::HurtForOneTick => format!("s['hp'] += (tick == {at} + 1) - (tick == {at})"),
            Self::BagReordered => format!("if tick == {at}: s['bag'].reverse()"),
            Self::BagEmptied => format!("if tick == {at}: s['bag'] = []"),
            Self::FieldLost => format!("if tick == {at}: del s['camera']"),
        }
    }

    fn state(self, at: u64, tick: u64) -> Value {
        let mut state = state_after(tick);
        match self {
            _ if tick < at => {}
            Self::HurtForOneTick if tick > at => {}
            Self::Pushed => state["x"] = json!(x_after(tick) + 1),
            Self::Hurt | Self::HurtForOneTick => state["hp"] = json!(98 - tick),
            Self::BagReordered => state["bag"] = json!([2, 1]),
            Self::BagEmptied => state["bag"] = json!([]),
            Self::FieldLost => drop(state.as_object_mut().unwrap().remove("camera")),
        }
        state
    }
}

/// A checksum is `x` and `hp`, each times its weight. A weight of 0 leaves that field out.
fn checksum(weights: (u64, u64), state: &Value) -> u64 {
    weights.0 * state["x"].as_u64().unwrap() + weights.1 * state["hp"].as_u64().unwrap()
}

/// Whether a tick is one of every so many. A period of 0 has none.
fn is_due(period: u64, tick: u64) -> bool {
    period > 0 && tick.is_multiple_of(period)
}

proptest! {
    #![proptest_config(Config { cases: 10, max_shrink_iters: 10, ..crate::seeded(13) })]

    #[test]
    fn a_process_game_fails_on_the_first_tick_whose_evidence_differs(
        change in select(&[
            Change::Pushed, Change::Hurt, Change::HurtForOneTick, Change::BagReordered, Change::BagEmptied,
            Change::FieldLost,
        ][..]),
        at in 0..TICKS,
        weights in select(&[(1000, 1), (1, 0), (0, 1), (0, 0)][..]),
        kept in prop::collection::vec(
            (select(&[0, 1, 7, TICKS][..]), select(&[0, 1, 1, 3, 13][..]), select(&NAMES[..]), passed()),
            5,
        ),
    ) {
        let project = Project::new();
        write_game(&project, &format!("{} * s['x'] + {} * s['hp']", weights.0, weights.1), &change.code(at));
        let mut arguments = Vec::new();
        let mut partings = Vec::new();
        for (index, &(checksum_period, state_period, name, passed)) in kept.iter().enumerate() {
            let evidence = |tick, state: Value| {
                let checksum = is_due(checksum_period, tick).then(|| checksum(weights, &state));
                (checksum, is_due(state_period, tick).then_some(state))
            };
            let recorded = |tick| evidence(tick, state_after(tick));
            let today = |tick| evidence(tick, change.state(at, tick));
            let parting = (0..TICKS).find(|&tick| recorded(tick) != today(tick));
            import(&project, "t.ron.zst", |tick| recorded(tick).0, |tick| recorded(tick).1);
            import(&project, "peer.ron.zst", |tick| today(tick).0, |tick| today(tick).1);
            let compared = project.run("diff t.ron.zst peer.ron.zst --json");
            prop_assert_eq!(compared.json()[0]["tick"].as_u64(), parting);
            prop_assert_eq!(compared.code == 1, parting.is_some());
            arguments.push(store(&project, &project.trace(), &format!("kept{index}"), name, passed));
            partings.push(parting);
        }
        let ran = project.run(&format!("{} --headless --json --jobs 5 --reuse-process {EXEC}", arguments.join(" ")));
        let found: Vec<_> = ran.json().iter().map(|verdict| verdict["tick"].as_u64()).collect();
        prop_assert_eq!(&found, &partings, "{:?}", ran);
        prop_assert!(ran.code != 0 || partings.iter().all(Option::is_none));
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, ..crate::seeded(13) })]

    #[test]
    fn a_changed_declared_game_never_passes_wherever_it_and_its_trace_are(
        field in select(&["a", "b"][..]),
        at in 0..TICKS,
        checksums_end in 1..=TICKS,
        moved in any::<bool>(),
        game_name in select(&["game", "arena"][..]),
        name in select(&NAMES[..]),
        passed in passed(),
    ) {
        let source = |more: &str| {
            format!("singleton S {{ int a; int b; }} system Go(mut S s, Time t) {{ s.a += 1; s.b += s.a; {more} }}")
        };
        let project = Project::new();
        let file = format!("{game_name}.purr");
        project.write(&file, source(""));
        project.write("script.ron", format!("(ticks: {TICKS}, players: [0])"));
        project.run(&format!("run script.ron --game {file} -o t.ron.zst")).exits(0);
        let mut trace = project.trace();
        trace.body.checksums = trace.body.checksums.slice(&(trace.ticks().start..netinput_formats::Tick(checksums_end)));
        let argument = store(&project, &trace, "kept", name, passed);

        std::fs::remove_file(project.path(&file)).unwrap();
        let changed = source(&format!("if (t.tick == {at}) s.{field} += 1;"));
        project.write(&if moved { format!("moved/{file}") } else { file }, changed);
        let ran = project.run(&format!("{argument} --headless --json"));
        prop_assert_eq!(ran.code, if moved { 2 } else { 1 }, "{:?}", ran);
        prop_assert_eq!(ran.json()[0]["tick"].as_u64(), (!moved).then_some(at));
    }
}
