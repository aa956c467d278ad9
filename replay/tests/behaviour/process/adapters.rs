//! The Python and C# examples, run as their first lines tell.

use std::process::Command;

use netinput_analysis::edit;
use netinput_formats::Tick;
use netinput_formats::output::Existing;
use netinput_runner::process::{Launch, Program};
use netinput_runner::progress::UNWATCHED;
use serde_json::{Value, json};

use super::{copy_example, import};
use crate::project::{Project, Ran};

const PYTHON: &str = "python3 duel.py";

fn run_in(project: &Project, command: &str) {
    let words = shlex::split(command).unwrap();
    // In this locale a careless adapter writes 0,5.
    let mut command = Command::new(&words[0]);
    Ran::of(command.args(&words[1..]).env("LANG", "de_DE.UTF-8").current_dir(project.path(""))).exits(0);
}

fn played(project: Project, game: &str) -> Project {
    run_in(&project, &format!("{game} match.jsonl"));
    project.run("import match.jsonl -o t.ron.zst").exits(0);
    project
}

fn duel() -> Project {
    let project = Project::new();
    copy_example(&project, "python/duel.py");
    copy_example(&project, "python/netinput.py");
    played(project, PYTHON)
}

fn change(project: &Project, file: &str, from: &str, to: &str) {
    let source = String::from_utf8(project.read(file)).unwrap();
    assert!(source.contains(from));
    project.write(file, source.replace(from, to));
}

fn verdict(project: &Project, command: &str, game: &str, code: i32) -> Value {
    project.run(&format!("{command} --json --exec '{game}'")).exits(code).json().remove(0)
}

/// Verifies it, rolls it back, and verifies a part of it that starts in mid-match.
fn passes_every_check(project: &Project, game: &str) {
    let verified = verdict(project, "t.ron.zst --headless", game, 0);
    assert_eq!((&verified["ticks"], &verified["game_source"]), (&json!(600), &json!(game)));
    verdict(project, "synctest t.ron.zst --distance 3", game, 0);
    verdict(project, "sweep t.ron.zst --seeds 1", game, 0);

    let trace = project.trace();
    let program = Program::start(Launch::shell(game, &project.path(""))).unwrap();
    let source = program.source(Some(&trace.header)).unwrap();
    let part = edit::trim(&trace, Some(&*source), Tick(250)..Tick(450), UNWATCHED).unwrap();
    part.save(&project.path("part.ron.zst"), Existing::Refuse).unwrap();
    assert_eq!(verdict(project, "part.ron.zst --headless", game, 0)["ticks"], 200);
}

#[test]
fn the_python_game_passes_every_check() {
    passes_every_check(&duel(), PYTHON);
}

#[test]
fn a_changed_python_game_fails_at_its_tick_and_field() {
    let project = duel();
    change(&project, "duel.py", "+= command[\"repair\"]", "+= command[\"repair\"] + 1");
    let found = verdict(&project, "t.ron.zst --headless", PYTHON, 1);
    assert_eq!((&found["tick"], &found["fields"][0]["path"]), (&json!(199), &json!("ships[1].hp")));
    assert_eq!(found["cause"], "game-changed");
}

#[test]
fn a_log_of_states_alone_verifies_against_a_game_that_has_a_checksum_too() {
    let project = duel();
    change(&project, "duel.py", "checksum=game.checksum(), ", "");
    run_in(&project, "python3 duel.py states.jsonl");
    assert!(
        project.run("import states.jsonl -o s.ron.zst").exits(0).out.contains("worked out from its states")
    );
    assert_eq!(verdict(&project, "s.ron.zst --headless", PYTHON, 0)["ticks"], 600);
}

#[test]
fn a_field_that_a_python_game_does_not_save_is_found_from_its_log_of_rollbacks() {
    let project = Project::new();
    ["duel.py", "duel_online.py", "netinput.py"]
        .iter()
        .for_each(|file| copy_example(&project, &format!("python/{file}")));
    run_in(&project, "python3 duel_online.py sound.jsonl");
    assert_eq!(verdict(&project, "sound.jsonl --headless", PYTHON, 0)["ticks"], 597);

    let forgetful =
        r#"self.ships = [{**ship, "cooldown": now["cooldown"]} for ship, now in zip(saved, self.ships)]"#;
    change(&project, "duel.py", "self.ships = copy.deepcopy(saved)", forgetful);
    run_in(&project, "python3 duel_online.py match.jsonl");
    let found = verdict(&project, "match.jsonl --headless", PYTHON, 1);
    assert_eq!(found["cause"], "rollback");
    assert!(found["fields"][0]["path"].as_str().unwrap().ends_with("].cooldown"), "{found}");

    project.run(&format!("shrink match.jsonl -o t.ron.zst --exec '{PYTHON}'")).exits(0);
    assert!(project.trace().body.tick_count() <= 4, "{:?}", project.trace().ticks());
    assert_eq!(verdict(&project, "t.ron.zst --headless", PYTHON, 1)["cause"], "rollback");
}

/// Its state is the text of all that it has been given, so any change of type or order shows.
const MIRROR: &str = r#"
import math, sys, netinput

class Mirror:
    def __init__(self, setup):
        self.seen = repr(setup)
        self.board = 1 << 80
    def step(self, turn):
        self.seen += repr((turn.inputs, list(turn.joined), list(turn.left), list(turn.commands)))
        self.board += STEP
    def state(self):
        return {"seen": self.seen, "board": self.board, "best": -math.inf}

if netinput.is_driven():
    netinput.serve(Mirror, "mirror")
else:
    a, b = IDS
    setup = {"seed": 2**100 + 1, "limit": math.inf}
    game = Mirror(setup)
    sent = [{"x": 0, "up": True}, {"up": False, "x": 0.0}, {"x": math.nan, "up": 3}, {"x": -math.inf}]
    with netinput.Log(sys.argv[1], "mirror", 59.94, setup=setup, players=[a, b]) as log:
        for tick, one in enumerate(sent):
            inputs = {a: one, b: sent[0]}
            commands = [(b, 3**50)] if tick == 2 else []
            game.step(netinput.Turn(tick, inputs, joined=[] if tick else [a, b], commands=commands))
            log.tick(tick, inputs, commands=commands, state=game.state())
"#;

fn mirror(ids: &str) -> Project {
    let project = Project::new();
    copy_example(&project, "python/netinput.py");
    project.write("mirror.py", MIRROR.replace("IDS", ids).replace("STEP", "1"));
    run_in(&project, "python3 mirror.py match.jsonl");
    project
}

#[test]
fn a_game_is_given_its_ids_inputs_set_up_and_commands_just_as_it_logged_them() {
    for ids in ["0, 16", "76561198012345678, 7", "'1', '1804289383'", "'zoe', 'al'"] {
        assert_eq!(
            verdict(&mirror(ids), "match.jsonl --headless", "python3 mirror.py", 0)["ticks"],
            4,
            "{ids}"
        );
    }
}

#[test]
fn a_change_in_the_last_digit_of_a_long_integer_is_a_desync() {
    let project = mirror("0, 1");
    change(&project, "mirror.py", "board += 1", "board += 2");
    let found = verdict(&project, "match.jsonl --headless", "python3 mirror.py", 1);
    assert_eq!((&found["tick"], &found["fields"][0]["path"]), (&json!(0), &json!("board")));
}

#[test]
fn the_listing_shows_what_the_childs_sanitize_does() {
    let project = duel();
    import(&project, "duel", r#"{"tick":0,"inputs":{"0":{"move":{"x":1.5,"y":-0.5},"fire":true}}}"#);
    change(&project, "duel.py", "setup[\"hp\"]", "100");
    let listed = project.run(&format!("inputs t.ron.zst --format json --exec '{PYTHON}'")).exits(0).json();
    assert_eq!(listed[0]["values"], json!({"move.x": 0.75, "move.y": -0.25, "fire": true}));
}

/// `scripts/setup.sh` installs Mono on Linux alone.
#[cfg(target_os = "linux")]
mod csharp {
    use super::{Project, change, copy_example, passes_every_check, played, run_in, verdict};

    const MONO: &str = "mono Race.exe";
    const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../integrations/csharp");

    /// Compiles the project's own `Race.cs` with the rest of the example.
    fn compile(project: &Project) {
        let rest = format!("'{FOLDER}/example/Peer.cs' '{FOLDER}/example/Program.cs'");
        run_in(project, &format!("mcs -out:Race.exe Race.cs {rest} '-recurse:{FOLDER}/package/*.cs'"));
    }

    fn race() -> Project {
        let project = Project::new();
        copy_example(&project, "../integrations/csharp/example/Race.cs");
        compile(&project);
        played(project, MONO)
    }

    #[test]
    fn the_csharp_game_passes_every_check() {
        passes_every_check(&race(), MONO);
    }

    #[test]
    fn a_csharp_field_that_load_forgets_is_found_by_the_sync_test() {
        let project = race();
        change(&project, "Race.cs", "random = ((Race)saved).random;", "");
        compile(&project);
        let found = verdict(&project, "synctest t.ron.zst", MONO, 1);
        assert_eq!(found["cause"], "rollback");
        assert!(found["fields"].as_array().unwrap().iter().any(|field| field["path"] == "random"), "{found}");
    }

    #[test]
    fn an_exception_is_an_error_with_its_tick() {
        let project = race();
        change(
            &project,
            "Race.cs",
            "var kart = karts[player];",
            "var kart = karts[turn.Tick == 77 ? 9 : player];",
        );
        compile(&project);
        project
            .run(&format!("t.ron.zst --headless --exec '{MONO}'"))
            .refuses("on tick 77: System.IndexOutOfRange");
    }
}
