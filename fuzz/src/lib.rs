//! Feeds any bytes to each of netinput's parsers, and goes on to use whatever they accept.
//!
//! A target may refuse its input. It panics only where netinput has a fault.

use std::sync::LazyLock;

use netinput_analysis::listing::{Format, write_inputs};
use netinput_analysis::{desync, findings, overview};
use netinput_formats::game::{SourceFile, Viewer};
use netinput_formats::log::{JsonReader, Layout};
use netinput_formats::script::Script;
use netinput_formats::trace::Trace;
use netinput_formats::wire::Endpoint;
use netinput_formats::{PlayerId, Slot, Tick};
use netinput_runner::game::{InputsOnly, SharedGame, compile_declared, identify};
use netinput_runner::live::play_script;
use netinput_runner::pipeline::Stage;
use netinput_runner::process::{Launch, Program, serve_over};
use netinput_runner::{Playback, import};

/// Takes an input as far as it goes. None if it was refused on the way.
pub type Target = fn(&[u8]) -> Option<()>;

/// Each target's name, which is also its folder under `inputs/`.
pub const TARGETS: &[(&str, Target)] = &[
    ("language", language),
    ("trace", trace),
    ("log", log),
    ("wire", wire),
    ("server", server),
    ("driver", driver),
];

/// A longer trace only takes longer.
const MOST_TICKS: u64 = 300;

static GAME: LazyLock<SharedGame> =
    LazyLock::new(|| compile(include_str!("../inputs/language/shop.purr")).expect("the seed compiles"));
static SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    let script = "(ticks: 3, players: [0, 1], steps: [Bot(player: 0, seed: 1), Leave(tick: 1, player: 1)])";
    script.parse().expect("the script is valid")
});

fn compile(text: &str) -> Option<SharedGame> {
    compile_declared(identify("shop", None, vec![SourceFile { path: "shop.purr".into(), text: text.into() }]))
        .ok()
}

fn language(bytes: &[u8]) -> Option<()> {
    let game = compile(str::from_utf8(bytes).ok()?)?;
    let trace = play_script(&SCRIPT, &*game).ok()?.trace;
    match desync::verify(&trace, &*game) {
        Ok(verdict) => assert!(verdict.is_ok(), "{verdict}"),
        Err(error) => assert!(matches!(error, desync::SearchError::NeverChanges), "{error}"),
    }
    let mut playback = Playback::new(game.open().ok()?, &trace).ok()?;
    playback.step_by_system().ok()?;
    let game = playback.running().game();
    game.state().ok()?;
    game.draw(&Viewer::default(), &mut Vec::new()).ok()
}

fn trace(bytes: &[u8]) -> Option<()> {
    use_trace(&Trace::from_bytes(bytes).ok()?)
}

fn log(bytes: &[u8]) -> Option<()> {
    let trace = import::from_bytes(bytes).ok()?.trace;
    let layout = Layout::new(trace.header.input.clone()).expect("a log's fields are paths");
    for player in trace.players().iter() {
        let sent = trace.sent(player.into(), trace.ticks().end - 1);
        let json = String::from_utf8(layout.to_json(&sent)).expect("JSON is text");
        JsonReader::new(&json).raw().expect("a game is given JSON");
    }
    import::rounding_note(&trace);
    use_trace(&trace)
}

fn use_trace(trace: &Trace) -> Option<()> {
    overview::facts(trace);
    if trace.body.tick_count() > MOST_TICKS {
        return None;
    }
    let again = Trace::from_bytes(&trace.to_bytes().ok()?).expect("what was written opens");
    assert_eq!((again.ticks(), &again.body.inputs), (trace.ticks(), &trace.body.inputs));
    assert!(again.body.states == trace.body.states, "the states come back");
    findings::findings(trace);
    let mut game = InputsOnly(trace.header.interface());
    write_inputs(trace, &mut game, Stage::Sanitized, Format::Json, std::io::sink()).ok()?;
    for verdict in [desync::diff(trace, &again), desync::verify(trace, &**GAME)] {
        verdict.map_or_else(|error| error.to_string(), |verdict| verdict.to_string());
    }
    Some(())
}

/// The input is packets, each after a byte that gives its length.
fn wire(mut bytes: &[u8]) -> Option<()> {
    let interface = GAME.open().ok()?.interface().clone();
    let defaults = interface.input.defaults();
    let mut endpoint = Endpoint::new(&interface, Tick(0), [Slot::Server]);
    let remote = endpoint.connect(PlayerId::all().take(2).map(Slot::Player));
    while let Some((&length, rest)) = bytes.split_first() {
        let packet;
        (packet, bytes) = rest.split_at_checked(length.into())?;
        endpoint.push(|_| &defaults, &[]).ok()?;
        let before = endpoint.received(remote);
        if endpoint.receive(remote, packet).is_err() {
            assert_eq!(endpoint.received(remote), before, "a refused packet changes nothing");
        }
        while let Some(tick) = endpoint.take(remote) {
            for (field, &word) in
                tick.inputs().flat_map(|(_, input)| interface.input.fields().iter().zip(input))
            {
                assert!(field.kind.holds(word));
            }
        }
        endpoint.send(remote, |_| {});
    }
    Some(())
}

/// The input is what a game is asked.
fn server(bytes: &[u8]) -> Option<()> {
    serve_over(&**GAME, bytes, std::io::sink()).ok()
}

/// The input is what a game's process prints.
fn driver(bytes: &[u8]) -> Option<()> {
    static TRACE: LazyLock<Trace> =
        LazyLock::new(|| play_script(&SCRIPT, &**GAME).expect("the seed plays").trace);
    let folder = tempfile::tempdir().ok()?;
    std::fs::write(folder.path().join("replies"), bytes).ok()?;
    let print = if cfg!(windows) { "type replies & more >nul" } else { "cat replies; exec cat >/dev/null" };
    let program = Program::start(Launch::shell(print, folder.path())).ok()?;
    let mut playback = Playback::new(program.source(Some(&TRACE.header)).ok()?.open().ok()?, &*TRACE).ok()?;
    playback.compare().ok()?;
    let game = playback.running().game();
    game.state().ok()?;
    game.draw(&Viewer::default(), &mut Vec::new()).ok()
}
